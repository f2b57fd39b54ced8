"""The exact mean and variance of a target, from the process.

`values` are V for each of the process's own states, with the end's 0.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, totals
from tdsim.model.exact.truth import sums_to_go
from tdsim.model.exact.visits import hidden_weights
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process
from tdsim.model.stopping import check_stop


class Origin(NamedTuple):
    """Where targets are taken from: an observed state, in one phase of the process."""

    environment: Environment
    state: int
    phase: int

    @property
    def process(self) -> Process:
        assert self.environment.process
        return self.environment.process

    @property
    def may_never_end(self) -> bool:
        return bool(self.process.endless[hidden_shares(self)[:-1] > 0].any())

    @property
    def cannot_end(self) -> bool:
        return bool(self.process.trapped[hidden_shares(self)[:-1] > 0].all())


class Spread(NamedTuple):
    mean: float
    variance: float


@lru_cache(maxsize=16)
def hidden_shares(origin: Origin) -> Floats:
    """The chance of being in each of the process's states on a visit to the observed one."""
    environment, state, phase = origin
    weights = np.append(hidden_weights(environment, phase), 0.0)
    return np.where(environment.observed == state, weights, 0.0)


def n_step_spread(origin: Origin, values: Floats, gamma: float, n: int) -> Spread:
    chances, rewards, squares = _after_steps(origin, gamma, n)
    bootstraps = gamma**n * values
    mean = rewards.sum() + chances @ bootstraps
    square = squares + 2 * rewards @ bootstraps + chances @ bootstraps**2
    return Spread(float(mean), max(0.0, float(square - mean**2)))


@lru_cache(maxsize=16)
def _after_steps(origin: Origin, gamma: float, n: int) -> tuple[Floats, Floats, float]:
    """With X the sum of n discounted rewards: P(S_n = s), E[X; S_n = s] and E[X²]."""
    process, end = origin.process, origin.process.end
    rows = slice(process.first_row[end])
    source, target = process.source[rows], process.target[rows]
    probability = process.probability[origin.phase, rows]

    def moved(by_row: Floats, before: Floats) -> Floats:
        after = totals(target, by_row, end + 1)
        after[end] += before[end]  # what has ended stays there
        return after

    chances, sums, squares = hidden_shares(origin), np.zeros(end + 1), 0.0
    for k in range(n):
        check_stop()
        reward = gamma**k * process.reward[rows]
        chance, so_far = probability * chances[source], probability * sums[source]
        squares += float(reward @ (2 * so_far + chance * reward))
        chances, sums = moved(chance, chances), moved(so_far + chance * reward, sums)
        if not chances[:end].any():
            break
    return chances, sums, squares


def lambda_spread(origin: Origin, values: Floats, gamma: float, lam: float) -> Spread:
    """G = R + γ [(1 − λ) V(S′) + λ G′] gives a Bellman equation each for its mean and variance."""
    process, decay = origin.process, gamma * lam

    def summed(by_row: Floats, factor: float) -> Floats:
        """From each state, the expected sum of `by_row` along the way, discounted by `factor`."""
        expected = totals(process.source, process.probability[origin.phase] * by_row)
        solvable, sums = ~process.endless | (factor < 1), np.zeros(process.end + 1)
        sums[:-1][solvable] = sums_to_go(process, solvable, expected[:-1], factor, origin.phase)
        return sums

    first_step = process.reward + gamma * (1 - lam) * values[process.target]
    means = summed(first_step, decay)
    surprises = first_step + decay * means[process.target] - means[process.source]
    variances = summed(surprises**2, decay**2)
    shares = hidden_shares(origin)
    mean = float(shares @ means)
    return Spread(mean, float(shares @ (variances + (means - mean) ** 2)))


@lru_cache(maxsize=16)
def return_spread(origin: Origin, gamma: float) -> Spread:
    """The spread of the full return, in which V plays no part."""
    return lambda_spread(origin, np.zeros(origin.process.end + 1), gamma, 1.0)
