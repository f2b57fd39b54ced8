"""The one linear solver: x = known + Wx, for a matrix W that is given by its entries."""

import math

import numpy as np

from tdsim.model.arrays import Floats, Ints, totals

_LARGE = 400  # unknowns; fewer take a millisecond as a full matrix, and SciPy is slow to import


def fixed_point(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    """Repeated entries add up. Raises LinAlgError if there is no single solution.

    Leading axes of both `known` and `weights` stack several systems. One further axis at the end
    of `known` asks for several solutions with the same W.
    """
    stack = weights.shape[:-1]
    size, band = known.shape[len(stack)], int(np.abs(rows - columns).max(initial=0))
    # In a large chain or grid, the band of diagonals in use is far smaller than the whole matrix.
    if not stack and size >= max(_LARGE, 4 * band):
        import scipy.linalg

        cells = (band + rows - columns) * size + columns
        diagonals = totals(cells, -weights, (2 * band + 1) * size).reshape(-1, size)
        diagonals[band] += 1
        x: Floats = scipy.linalg.solve_banded((band, band), diagonals, known, check_finite=False)
        return x
    matrix = stacked_totals(rows * size + columns, -weights, size**2)
    matrix[..., :: size + 1] += 1
    sides = known[..., None] if known.ndim == weights.ndim else known
    solved = np.linalg.solve(matrix.reshape(*stack, size, size), sides)
    return solved.astype(np.float64, copy=False).reshape(known.shape)


def entries_of(W: Floats) -> tuple[Ints, Ints, Floats]:
    """A full matrix as the rows, columns and weights that `fixed_point` takes."""
    rows, columns = np.nonzero(W != 0)
    return rows, columns, W[rows, columns]


def stacked_totals(groups: Ints, amounts: Floats, count: int) -> Floats:
    """`totals` along the last axis."""
    if not (stack := amounts.shape[:-1]):
        return totals(groups, amounts, count)
    firsts = count * np.arange(math.prod(stack))
    sums = totals((firsts[:, None] + groups).ravel(), amounts.ravel(), count * len(firsts))
    return sums.reshape(*stack, count)
