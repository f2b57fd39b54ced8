"""An environment's exact action values: those of its policy, and the optimal ones."""

from threading import Condition
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from tdsim.model.arrays import Flags, Floats, totals
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.linear import fixed_point
from tdsim.model.exact.policies import evaluate, optimal_action_values
from tdsim.model.exact.visits import shares_of_observed
from tdsim.model.processes.actions import TIE
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.environment import Environment


class Optimum(NamedTuple):
    """The optimal values. At γ = 1, an action that risks paying for ever is worth −∞."""

    values: Floats  # v*, by state
    action_values: Floats  # q*, by pair
    best: Flags  # by pair
    start: float  # the expected return of an episode


@cached(LRUCache(32), condition=Condition())
def optimum(environment: Environment, gamma: float, /) -> Optimum:
    process = decisions_of(environment, "finding the best policy")
    assert environment.actions
    hidden = optimal_action_values(process, gamma)
    action_values = as_observed_pairs(environment, hidden, process.actions.greedy(hidden, TIE))
    best = environment.actions.best(action_values, TIE)
    first = process.starts > 0
    start = float(process.starts[first] @ process.actions.largest(hidden)[first])
    return Optimum(environment.actions.largest(action_values), action_values, best, start)


def optimum_if_any(environment: Environment, gamma: float) -> Optimum | None:
    return None if why_no_optimum(environment, gamma) else optimum(environment, gamma)


@cached(LRUCache(32), condition=Condition())
def why_no_optimum(environment: Environment, gamma: float, /) -> str:
    """Empty if there are optimal values."""
    try:
        optimum(environment, gamma)
    except NoAnswerError as error:
        return str(error)
    return ""


@cached(LRUCache(32), condition=Condition())
def true_action_values(environment: Environment, gamma: float, /) -> Floats:
    """q of the environment's own policy, by pair. NaN where, at γ = 1, there may be no end."""
    process = decisions_of(environment)
    assert environment.policy is not None
    policy = environment.policy[environment.observed_pair]
    hidden = process.look_ahead(evaluate(process, policy, gamma), gamma)
    return as_observed_pairs(environment, hidden, policy)


def decisions_of(environment: Environment, purpose: str = "an action value") -> DecisionProcess:
    environment.require_actions(purpose)
    if environment.decisions is None:
        raise NoAnswerError("these episodes come without a process, so there are no true values")
    return environment.decisions


def as_observed_pairs(environment: Environment, hidden: Floats, policy: Floats) -> Floats:
    """Each observed pair's mean over its hidden ones, weighted by their states' expected visits."""
    if not environment.seen_as:
        return hidden + 0.0
    process = decisions_of(environment)
    flow = process.chance * np.append(policy, 0.0)[process.rows.pair]
    inner = (flow > 0) & (process.target != process.end)
    visits = fixed_point(process.starts, process.target[inner], process.source[inner], flow[inner])
    shares = shares_of_observed(environment, visits)[process.actions.state_of_pair]
    return totals(environment.observed_pair, shares * hidden)
