"""How often episodes visit each state, and what is weighted by that."""

from functools import lru_cache

import numpy as np

from tdsim.model.arrays import Floats, totals
from tdsim.model.exact.linear import fixed_point
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process
from tdsim.model.processes.sampling import CUT_OFF_STEPS
from tdsim.model.stopping import check_stop

_MOST_STRETCHES = 1_000  # of CUT_OFF_STEPS steps, over which visits are followed


@lru_cache(maxsize=16)
def expected_visits(process: Process, phase: int) -> Floats:
    """In one episode, to each of the process's states."""
    end, chances = process.end, process.probability[phase]
    here = totals(process.target, chances * (process.source == end), end + 1)[:end]
    inside = np.append(process.reachable, False)
    rows = inside[process.source] & inside[process.target]
    sources, targets = process.source[rows].astype(np.int64), process.target[rows].astype(np.int64)
    if not process.trapped[process.reachable].any():
        solved = fixed_point(here, targets, sources, chances[rows])
        return np.where(process.reachable, solved.clip(min=0), 0)
    # Episodes that cannot end are cut off, which no equation knows: follow them step by step.
    visits, chances = np.zeros(end), chances[rows]
    for step in range(1, CUT_OFF_STEPS * _MOST_STRETCHES):
        visits += here
        if step % CUT_OFF_STEPS == 0:
            check_stop()
            if (here := here * ~process.trapped).sum() < 1e-15:
                break
        here = totals(targets, here[sources] * chances, end)
    return visits


@lru_cache(maxsize=16)
def visit_shares(environment: Environment) -> Floats:
    """μ: each state's share of the episodes' steps. Phases count equally; data is counted."""
    if (process := environment.process) is None:
        visits = np.bincount(environment.source_of_row, minlength=environment.end + 1)[:-1] * 1.0
    else:
        hidden = sum(expected_visits(process, phase) for phase in range(len(process.probability)))
        visits = totals(environment.observed[:-1], np.asarray(hidden), environment.end)
    shares: Floats = visits / visits.sum()
    return shares


def shares_of_observed(environment: Environment, visits: Floats) -> Floats:
    """Each hidden state's share of the visits to the state that it is seen as; equal, if none."""
    observed = environment.observed[:-1]
    visits = np.where(totals(observed, visits)[observed] > 0, visits, 1.0)
    return visits / totals(observed, visits)[observed]


@lru_cache(maxsize=16)
def hidden_weights(environment: Environment, phase: int) -> Floats:
    """`shares_of_observed`, for the visits that the environment's own episodes make."""
    assert environment.process
    if not environment.seen_as:
        return np.ones(environment.end)
    return shares_of_observed(environment, expected_visits(environment.process, phase))


def as_observed(environment: Environment, hidden_values: Floats, phase: int) -> Floats:
    """Each observed state's mean over its hidden states, weighted by their expected visits."""
    weighted = hidden_weights(environment, phase) * hidden_values
    return totals(environment.observed[:-1], weighted, environment.end)
