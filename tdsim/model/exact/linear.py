"""Solves x = known + Wx, for a matrix W that is given by its entries."""

import math
from collections.abc import Callable

import numpy as np

from tdsim.model.arrays import Floats, Ints, totals

_AIM, _TOLERANCE = 1e-14, 1e-12  # of what is left of the equations, relative to the values
_FEWEST_ROUNDS = 20  # fewer seldom get there


def fixed_point(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    """Repeated entries add up. Leading axes of `known` and `weights` stack several systems.

    Elimination costs the cube of the size, and a round of iteration only the number of entries.
    So a large system is first iterated, for about as long as elimination would take.
    """
    size = known.shape[-1]
    rounds = size**3 // (400 * len(rows) + 2_000_000)
    if known.ndim == 1 and rounds >= _FEWEST_ROUNDS:

        def left_side(x: Floats) -> Floats:
            return x - totals(rows, weights * x[columns], size)

        with np.errstate(all="ignore"):
            x = _bicgstab(left_side, known, rounds)
            if abs(left_side(x) - known).max() <= _TOLERANCE * abs(x).max() < np.inf:
                return x
    return eliminate(known, rows, columns, weights)


def eliminate(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    """As `fixed_point`, but never by iteration, which loses digits where episodes are long."""
    size = known.shape[-1]
    matrix = stacked_totals(rows * size + columns, -weights, size**2)
    matrix[..., :: size + 1] += 1
    solved = np.linalg.solve(matrix.reshape(*known.shape, size), known[..., None])
    return solved[..., 0].astype(np.float64, copy=False)


def stacked_totals(groups: Ints, amounts: Floats, count: int) -> Floats:
    """`totals` along the last axis."""
    if not (stack := amounts.shape[:-1]):
        return totals(groups, amounts, count)
    firsts = count * np.arange(math.prod(stack))
    sums = totals((firsts[:, None] + groups).ravel(), amounts.ravel(), count * len(firsts))
    return sums.reshape(*stack, count)


def _bicgstab(times: Callable[[Floats], Floats], known: Floats, rounds: int) -> Floats:
    """Van der Vorst's stabilised biconjugate gradients. It may fail, so check its answer."""
    answer, rest, direction = np.zeros(len(known)), known, known
    shadow = known + np.cos(np.arange(len(known))) * abs(known).max()  # sparse rewards would stall
    overlap = shadow @ rest
    for _ in range(rounds):
        if not abs(rest).max() > _AIM * abs(answer).max():
            break
        moved = times(direction)
        step = overlap / (shadow @ moved)
        halfway = rest - step * moved
        turned = times(halfway)
        smoothing = turned @ halfway / (turned @ turned) if turned.any() else 0.0
        answer = answer + step * direction + smoothing * halfway
        rest = halfway - smoothing * turned
        overlap, before = shadow @ rest, overlap
        direction = rest + overlap / before * step / smoothing * (direction - smoothing * moved)
    return answer
