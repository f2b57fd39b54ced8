"""Exact true values and episode lengths, and the bound past which estimates have diverged."""

from functools import lru_cache
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached

from tdsim.model.arrays import Flags, Floats, totals
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.linear import fixed_point
from tdsim.model.exact.visits import as_observed
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process
from tdsim.model.processes.sampling import CUT_OFF_STEPS
from tdsim.model.stopping import check_stop

DIVERGENCE_FACTOR = 1e6
_LONGEST_SOLVED = 1e11  # expected steps; each power of ten costs the solution a digit of its 16


def true_values(environment: Environment, gamma: float, /) -> Floats:
    """v[phase, state], from the Bellman equations v = r + γPv.

    They are the evaluated policy's. A state that it never reaches and that has no value is NaN.
    """
    return sampled_values(environment.on_policy, gamma)


# With a condition, threads that ask at the same moment share one computation.
@cached(LRUCache(64), condition=Condition())
def sampled_values(environment: Environment, gamma: float, /) -> Floats:
    """The values of the policy that episodes follow, to which an uncorrected learner tends."""
    process = environment.process
    if process is None:
        raise NoAnswerError("these episodes come without a process, so there are no true values")
    if gamma == 1 and environment.may_never_end:
        raise NoAnswerError(
            "episodes here may never end, so with γ = 1 the return is an endless sum "
            "and there are no true values; choose γ below 1"
        )
    if gamma == 1 and _steps_to_go(environment)[~process.endless].max() >= _LONGEST_SOLVED:
        raise NoAnswerError(
            "episodes here end so seldom that with γ = 1 the true values are lost in rounding; "
            "choose γ below 1"
        )
    solvable = ~process.endless | (gamma < 1)
    hidden = np.full((len(process.probability), process.end), np.nan)
    for phase, values in enumerate(hidden):
        rewards = process.expected_rewards(phase)
        values[solvable] = sums_to_go(process, solvable, rewards, gamma, phase)
    truth = np.array([as_observed(environment, v, phase) for phase, v in enumerate(hidden)]) + 0.0
    truth.flags.writeable = False  # the cache hands the same array to everyone
    return truth


def true_values_if_any(environment: Environment, gamma: float) -> Floats | None:
    try:
        return true_values(environment, gamma)
    except NoAnswerError:
        return None


def behaviour_values(environment: Environment, gamma: float) -> Floats | None:
    """v_b[state], if episodes are off-policy and it exists."""
    try:
        return sampled_values(environment, gamma)[0] if environment.is_off_policy else None
    except NoAnswerError:
        return None


def why_no_truth(environment: Environment, gamma: float) -> str:
    """Empty if there are true values."""
    try:
        true_values(environment, gamma)
    except NoAnswerError as error:
        return str(error)
    return ""


def divergence_bound(environment: Environment, gamma: float, initial: Floats) -> float:
    """The |V| past which a run has diverged: far beyond anything in the problem itself."""
    truth = true_values_if_any(environment, gamma)
    return bound_beyond(gamma, np.array([environment.largest_reward]), initial, truth)


def bound_beyond(gamma: float, rewards: Floats, initial: Floats, truth: Floats | None) -> float:
    """Without true values, the rewards and γ say how large they could be."""
    if truth is None:
        truth = rewards / (1 - gamma) if gamma < 1 else rewards
    sizes = np.abs(np.concatenate((rewards, initial, truth.ravel())))
    return DIVERGENCE_FACTOR * float(np.nanmax(sizes, initial=1.0))


@lru_cache(maxsize=16)
def mean_length(environment: Environment) -> float:
    """The expected number of steps in an episode; at most that, if some are cut off."""
    process = environment.process
    if process is None:
        data = environment.given
        return data.steps_before(data.episodes) / data.episodes
    if process.trapped.all():
        return CUT_OFF_STEPS
    starts = process.rows_from(process.end)
    return float(process.probability[0, starts] @ _steps_to_go(environment)[process.target[starts]])


@cached(LRUCache(16), condition=Condition())
def _steps_to_go(environment: Environment) -> Floats:
    """Expected steps from each hidden state to the end or cut-off, up to `_LONGEST_SOLVED`."""
    process = environment.process
    assert process
    ending, steps = ~process.trapped, np.full(process.end, float(CUT_OFF_STEPS))
    into_trap = process.probability[0] * np.append(process.trapped, False)[process.target]
    gains = 1 + CUT_OFF_STEPS * totals(process.source, into_trap)[: process.end]
    try:
        solved = sums_to_go(process, ending, gains, 1.0, 0)
    except np.linalg.LinAlgError:
        solved = np.full(ending.sum(), np.inf)
    steps[ending] = np.where(solved > 0, np.minimum(solved, _LONGEST_SOLVED), _LONGEST_SOLVED)
    return steps


def sums_to_go(process: Process, among: Flags, gains: Floats, gamma: float, phase: int) -> Floats:
    """x = gains + γPx for the states `among`, taking x to be 0 in all others."""
    check_stop()
    inside = np.append(among, False)
    place, rows = np.cumsum(inside) - 1, inside[process.source] & inside[process.target]
    sources, targets = place[process.source[rows]], place[process.target[rows]]
    return fixed_point(gains[among], sources, targets, gamma * process.probability[phase, rows])
