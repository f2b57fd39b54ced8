"""The exact mean and variance of a target that importance sampling has corrected.

The target is Σ decayᵏ gain_k, with each term multiplied by the ratios so far or by all of them.
Its mean is an expectation under b × ρ = π, and its square's under b × ρ², which may be infinite.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, totals
from tdsim.model.exact.target_spread import Origin, Spread, hidden_shares
from tdsim.model.processes.environment import Environment
from tdsim.model.stopping import check_stop

_ENDLESS = 1e90  # stands for an infinite sum, so that 0 times it is 0
_INFINITE_FROM = 1e80
_DOUBLINGS = 50


class CorrectedSum(NamedTuple):
    gains: Floats  # by the process's row
    decay: float
    per_decision: bool


def n_terms_spread(origin: Origin, terms: CorrectedSum, n: int, last: Floats) -> Spread:
    """The spread of n terms plus the value, in `last`, of the state that they reach."""
    process = origin.process
    later, (gains, decay, per_decision) = process.target, terms
    once, twice = (_chances(origin.environment, power) for power in (1, 2))
    mean, (weight, cross, square) = last, (np.ones(len(last)), last, last**2)
    for _ in range(n):
        check_stop()
        before = np.array([mean, weight, cross, square])
        alone, mixed = (1.0, mean[later]) if per_decision else (weight[later], cross[later])
        by_row = (
            once * (gains + decay * mean[later]),
            twice * alone,
            twice * (gains * alone + decay * mixed),
            twice * (gains**2 * alone + 2 * decay * gains * mixed + decay**2 * square[later]),
        )
        after = np.array([totals(process.source, each, len(last)) for each in by_row])
        after[:, -1] = 0, 1, 0, 0  # the end
        mean, weight, cross, square = after = after.clip(-_ENDLESS, _ENDLESS)
        if np.array_equal(before, after):
            break
    return _spread(origin, mean, square)


def all_terms_spread(origin: Origin, terms: CorrectedSum) -> Spread:
    """The spread of all the terms until the episode ends."""
    environment, process = origin.environment, origin.process
    later, (gains, decay, per_decision) = process.target, terms

    def summed(by_row: Floats, power: int, factor: float) -> Floats:
        expected = totals(process.source, _chances(environment, power) * by_row, process.end + 1)
        return np.append(_visits(environment, power, factor) @ expected[:-1], 0.0)

    mean = summed(gains, 1, decay)
    alone, mixed = np.ones(len(later)), mean[later]
    if not per_decision:
        ends = (later == process.end).astype(np.float64)
        alone = summed(ends, 2, 1.0)[later] + ends
        mixed = summed(gains * alone, 2, decay)[later]
    return _spread(origin, mean, summed(gains**2 * alone + 2 * decay * gains * mixed, 2, decay**2))


def _spread(origin: Origin, means: Floats, squares: Floats) -> Spread:
    shares = hidden_shares(origin)
    mean, square = float(shares @ means), float(shares @ squares)
    return Spread(mean, max(0.0, square - mean**2) if abs(square) < _INFINITE_FROM else math.inf)


def _chances(environment: Environment, power: int) -> Floats:
    assert environment.process
    chances: Floats = environment.process.probability[0] * environment.ratio_of_row**power
    return chances


@lru_cache(maxsize=8)
def _visits(environment: Environment, power: int, factor: float) -> Floats:
    """I + Q + Q² + …, by doubling. An inverse could not tell which of these sums are infinite."""
    process = environment.process
    assert process
    size = process.end + 1
    moves = process.source.astype(np.int64) * size + process.target
    Q = totals(moves, factor * _chances(environment, power), size**2).reshape(size, size)[:-1, :-1]
    total = np.eye(process.end)
    for _ in range(_DOUBLINGS):
        check_stop()
        more = Q @ total
        growing = (more > 1e-15 * total) & (total < _ENDLESS)
        total, Q = np.minimum(total + more, _ENDLESS), np.minimum(Q @ Q, _ENDLESS)
        if not growing.any():
            break
    return np.where(growing, _ENDLESS, total)
