"""Gives an environment a behaviour policy, which its episodes follow in place of the evaluated."""

from dataclasses import replace

import numpy as np

from tdsim.model.arrays import Flags, Floats
from tdsim.model.errors import InputError
from tdsim.model.parameters import Number, spaced
from tdsim.model.processes.environment import Environment

UNIFORM = 1.0  # as a blend
BLEND = Number("blend", "Blend", "share of random actions", UNIFORM, 0, 1, spaced(0, 1, 0.05))
_KEPT_FOR_POLICY = 0.4  # of a painted state's chance, if it would leave out a needed action
NO_POLICY = "these episodes need the policy to evaluate too; give it with --set policy=FILE"


def with_behaviour(environment: Environment, behaviour: Floats | float | None) -> Environment:
    """`behaviour` is each pair's chance, a blend towards uniform, or None for on-policy."""
    if behaviour is None:
        return environment.on_policy
    actions, policy = environment.require_actions("a behaviour policy"), environment.policy
    if policy is None:
        raise InputError(NO_POLICY)
    blend = None
    if not isinstance(behaviour, np.ndarray):
        blend, uniform = BLEND.check(behaviour), actions.uniform()
        behaviour = np.where(policy == uniform, policy, (1 - blend) * policy + blend * uniform)
    changed = replace(environment, behaviour=behaviour, blend=blend)
    if decisions := environment.decisions:
        apart = not np.array_equal(behaviour, policy)  # else a seed gives the on-policy episodes
        changed = replace(changed, process=decisions.under(behaviour[changed.observed_pair], apart))
    else:
        taken = np.isin(np.arange(actions.pairs), environment.pair_of_row)
        _refuse(changed, taken & (behaviour == 0), "but the episodes do")
    needed = (policy > 0) & changed.reachable[actions.state_of_pair]
    _refuse(changed, needed & (behaviour == 0), "which the evaluated policy needs")
    return changed


def with_behaviour_kept(made: Environment, old: Environment | None) -> Environment:
    """An edited environment under the old one's behaviour; uniform if that no longer fits."""
    if not (old and old.actions and made.actions and bool(old.decisions) == bool(made.decisions)):
        return made
    alike = (made.states, made.actions.of_state) == (old.states, old.actions.of_state)
    if made.data is not None:  # its policy was given along with its behaviour
        if not alike or old.behaviour is None:
            return made
        return with_behaviour(replace(made, policy=old.policy), old.blend or old.behaviour)
    if old.blend is not None or old.behaviour is None:
        return with_behaviour(made, old.blend)
    if alike:
        return with_behaviour(made, covering(made, old.behaviour))
    return with_behaviour(made, UNIFORM)


def covering(environment: Environment, behaviour: Floats) -> Floats:
    """The behaviour, mixed with the policy in each state where it lacks a needed action."""
    actions, policy = environment.require_actions("a behaviour policy"), environment.policy
    assert policy is not None
    lacking = actions.any((policy > 0) & (behaviour == 0))[actions.state_of_pair]
    mixed = (1 - _KEPT_FOR_POLICY) * behaviour + _KEPT_FOR_POLICY * policy
    return np.where(lacking, mixed, behaviour)


def with_logged_behaviour(environment: Environment, policy: Floats) -> Environment:
    """Given episodes that come with each action's chance, and a policy to evaluate from them."""
    if (chances := environment.logged_chances) is None:
        raise InputError(
            "to evaluate a policy from these episodes, their behaviour must be known: give "
            "--set behaviour=uniform, a file, or the column that holds each action's probability"
        )
    bounds = environment.given.bounds
    for row in np.flatnonzero(~((chances > 0) & (chances <= 1)))[:1]:
        episode = bounds.searchsorted(row, "right")
        raise InputError(
            f"episode {episode:,}, step {row - bounds[episode - 1]:,}: the behaviour's probability "
            "must be a number above 0 and at most 1"
        )
    actions, pairs = environment.require_actions("a policy"), environment.pair_of_row
    least = np.full(actions.pairs + 1, np.inf)
    np.minimum.at(least, pairs, chances)
    unseen = np.isinf(least[:-1])
    used_up = np.bincount(actions.state_of_pair, np.where(unseen, 0, least[:-1])) > 1 - 1e-9
    never = unseen & used_up[actions.state_of_pair]
    _refuse(environment, never & (policy > 0), "which the evaluated policy needs")
    return replace(environment, policy=policy)


def _refuse(environment: Environment, pairs: Flags, because: str) -> None:
    actions = environment.require_actions("a behaviour policy")
    for pair in np.flatnonzero(pairs)[:1]:
        state = environment.states[actions.state_of_pair[pair]]
        raise InputError(
            f"the behaviour never takes the action {actions.names[pair]!r} in {state!r}, {because}"
        )
