"""Evaluates and improves policies of a known process. A policy may never end."""

import numpy as np

from tdsim.model.arrays import Flags, Floats, totals
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.linear import fixed_point
from tdsim.model.processes.actions import TIE
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.process import may_never_end, reached_from
from tdsim.model.stopping import check_stop

_NEVER_ENDS = (
    "the best policy here may never end, so with γ = 1 its return is an endless sum "
    "and there are no optimal values; choose γ below 1"
)
_MOST_SWEEPS = 200  # between two evaluations


def evaluate(process: DecisionProcess, policy: Floats, gamma: float) -> Floats:
    """v by state. NaN where γ = 1 and the policy may never end."""
    chance = process.chance * np.append(policy, 0.0)[process.rows.pair]
    taken = chance > 0
    solvable = np.append(np.ones(process.end, np.bool_), False)
    if gamma == 1:
        solvable[:-1] = ~may_never_end(process.end, process.source[taken], process.target[taken])
    place = np.cumsum(solvable) - 1
    inner = taken & solvable[process.source] & solvable[process.target]
    rewards = totals(process.source, chance * process.rows.reward)[solvable]
    values = np.full(process.end, np.nan)
    links = place[process.source[inner]], place[process.target[inner]]
    try:
        values[solvable[:-1]] = fixed_point(rewards, *links, gamma * chance[inner])
    except np.linalg.LinAlgError:
        raise NoAnswerError(
            "episodes here end so seldom that with γ = 1 the values are lost in rounding; "
            "choose γ below 1"
        ) from None
    return values


def action_values_of(process: DecisionProcess, policy: Floats, gamma: float) -> Floats:
    """q by pair, with −∞ for what may never end, so that no improvement chooses it."""
    values = evaluate(process, policy, gamma)
    return process.look_ahead(np.where(np.isnan(values), -np.inf, values), gamma)


def safe_pairs(process: DecisionProcess, gamma: float) -> Flags:
    """The pairs with a finite return: at γ = 1, those after which some policy surely ends."""
    safe = np.ones(process.actions.pairs, np.bool_)
    while gamma == 1:
        rows = process.possible & np.append(safe, False)[process.rows.pair]
        end = np.arange(process.end + 1) == process.end
        can_end = reached_from(end, process.target[rows], process.source[rows])
        if not (risky := safe & process.may_lead_to(~can_end)).any():
            break
        safe &= ~risky
    return safe


def optimal_action_values(process: DecisionProcess, gamma: float) -> Floats:
    """Policy iteration from a policy that ends, changing a state only for a strict gain.

    Such a change makes an endless policy only if a loop pays more than nothing.
    """
    actions = process.actions
    safe = safe_pairs(process, gamma)
    doomed = np.append(~actions.any(safe), False)
    among_doomed = process.possible & (doomed & process.reachable)[process.source]
    costless = among_doomed & doomed[process.target] & (process.rows.reward >= 0)
    if costless.any() or process.starts[doomed[:-1]].any():
        raise NoAnswerError(_NEVER_ENDS)

    policy = _towards_the_end(process, safe) if gamma == 1 else actions.uniform()
    while True:
        check_stop()
        Q = action_values_of(process, policy, gamma)
        if np.isinf(Q[safe]).any():
            raise NoAnswerError(_NEVER_ENDS)
        if (improved := _improved(process, policy, Q)) is policy:
            break
        policy = improved
        for _ in range(min(_MOST_SWEEPS, process.end // 10)):  # far cheaper than solving again
            Q = process.look_ahead(actions.largest(Q), gamma)
            policy = _improved(process, policy, Q)
    if gamma == 1 and _can_stall(process, Q):
        raise NoAnswerError(_NEVER_ENDS)
    return Q


def _towards_the_end(process: DecisionProcess, safe: Flags) -> Floats:
    """A policy whose every action may get closer to the end. The uniform one can take for ever."""
    states = process.actions.state_of_pair
    near, chosen = np.arange(process.end + 1) == process.end, np.zeros_like(safe)
    while (new := safe & ~near[states] & process.may_lead_to(near)).any():
        chances = totals(process.rows.pair, process.chance * near[process.target])[:-1]
        chosen |= new & process.actions.best(chances * new)
        near[states[new]] = True
    return process.actions.among(chosen)


def _improved(process: DecisionProcess, policy: Floats, Q: Floats) -> Floats:
    """Greedy in the states where the policy takes a worse action; itself if there is none."""
    actions = process.actions
    best = actions.best(Q, TIE / 100)
    wrong = actions.any((policy > 0) & ~best)[actions.state_of_pair]
    return np.where(wrong, actions.among(best), policy) if wrong.any() else policy


def _can_stall(process: DecisionProcess, Q: Floats) -> bool:
    """Whether circling for ever at no cost would beat the best policy that ends."""
    actions = process.actions
    values, best = actions.largest(Q), actions.best(Q, TIE)
    scale = np.abs(process.rows.reward).max()
    inside = np.append(np.isfinite(values) & (values < -TIE * scale), False) & process.reachable
    while True:
        stays = best & ~process.may_lead_to(~inside)
        kept = inside & np.append(actions.any(stays), False)
        if (kept == inside).all():
            return bool(inside.any())
        inside = kept
