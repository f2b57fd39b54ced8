"""Changes the policy that an environment is evaluated under."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.processes.actions import TIE
from tdsim.model.processes.behaviour import with_behaviour
from tdsim.model.processes.drawings import Arranged, Cells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import SUM_TOLERANCE

_CHANGED = " The policy has since been changed."

Choices = Mapping[str, str | list[str] | Mapping[str, float]]  # actions, or their chances


def policy_of(environment: Environment) -> Floats:
    environment.require_actions("a policy")
    if environment.policy is None:
        raise NoAnswerError("these episodes come without a process, so their policy is fixed")
    return environment.policy


def with_policy(environment: Environment, policy: Floats) -> Environment:
    """`policy` is each pair's chance. Going back to the original policy gives the original."""
    original = environment.original or environment
    drawing = environment.drawing if isinstance(environment.drawing, Arranged) else original.drawing
    if original.title != environment.title or original.drawing is not drawing:  # changed since
        original = replace(original, title=environment.title, drawing=drawing)
    changed = _with_policy(original, policy)
    if environment.behaviour is None:
        return changed if changed.data else changed.on_policy
    blend = environment.blend
    return with_behaviour(changed, environment.behaviour if blend is None else blend)


def with_start(environment: Environment, state: str) -> Environment:
    """A built-in environment with actions, whose every episode starts in this state."""
    original, policy = environment.original or environment, policy_of(environment)
    if state not in original.states:
        raise InputError(
            f"start must be a state, such as {original.states[0]!r}, not {state!r:.60}"
        )
    assert original.decisions
    decisions = original.decisions.starting_in(
        original.observed[:-1] == original.states.index(state)
    )
    process = decisions.under(policy_of(original)[original.observed_pair])
    started = replace(original.on_policy, decisions=decisions, process=process, start=state)
    return with_policy(replace(environment, original=started), policy)


def _with_policy(original: Environment, policy: Floats) -> Environment:
    if original.data is not None:
        return replace(original, policy=policy)
    if np.array_equal(policy, policy_of(original)):
        return original
    assert original.decisions
    drawing = original.drawing
    if isinstance(drawing, Cells):
        grid, by_cell = drawing.grid, policy.reshape(original.end, -1)
        certain = zip(*np.nonzero(by_cell == 1), strict=True)
        cells, moves = grid.cells, grid.actions
        arrows = {cells[state]: moves[action] for state, action in certain}
        drawing = replace(drawing, grid=replace(grid, arrows=arrows))
    return replace(
        original,
        description=original.description.removesuffix(_CHANGED) + _CHANGED,
        process=original.decisions.under(policy[original.observed_pair]),
        policy=policy,
        behaviour=None,
        blend=None,
        lacks_a_policy=False,
        drawing=drawing,
        original=original,
    )


def with_choices(environment: Environment, choices: Choices) -> Environment:
    """The policy changed in these states alone."""
    return with_policy(environment, policy_with(environment, choices))


def made_greedy(environment: Environment, action_values: Floats) -> Environment:
    return with_policy(environment, greedy_policy(environment, action_values))


def greedy_policy(environment: Environment, action_values: Floats) -> Floats:
    """Best actions share their state equally. A state that has no values keeps its policy."""
    old, actions = policy_of(environment), environment.require_actions("a policy")
    unknown = np.isnan(actions.largest(action_values))[actions.state_of_pair]
    return np.where(unknown, old, actions.greedy(action_values, TIE))


def with_policy_kept(made: Environment, old: Environment | None) -> Environment:
    """An edited environment, under the old one's policy wherever that still makes sense.

    A grid's arrows are part of what is edited, so of its policy only the mixed choices are kept.
    """
    if not (old and old.decisions and old.actions and made.actions):
        return made
    arrows = old.drawing.grid.policy() if isinstance(old.drawing, Cells) else old.actions.uniform()
    undecided = ~made.actions.any(policy_of(made) != made.actions.uniform())
    offered = dict(compress(zip(made.states, made.actions.of_state, strict=True), undecided))
    kept = {
        state: choice
        for state, choice in choices_in(old, arrows).items()
        if {*([choice] if isinstance(choice, str) else choice)} <= {*offered.get(state, ())}
    }
    return replace(with_choices(made, kept), description=made.description, original=None)


def policy_with(environment: Environment, choices: Choices, base: Floats | None = None) -> Floats:
    """Other states keep the chances of `base`, by default the environment's policy."""
    policy = (policy_of(environment) if base is None else base).copy()
    actions = environment.require_actions("a policy")
    number = {name: i for i, name in enumerate(environment.states)}
    for name, choice in choices.items():
        if (state := number.get(str(name))) is None:
            raise InputError(f"there is no state {name!r:.60}")
        policy[actions.pairs_of(state)] = 0
        if isinstance(choice, list | tuple):
            choice = {action: 1 / len(choice) for action in choice}
        for action, chance in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
            if str(action) not in actions.of_state[state]:
                known = ", ".join(actions.of_state[state])
                raise InputError(f"{name!r} has no action {action!r:.60}; it has {known}")
            if not (isinstance(chance, int | float) and 0 <= chance <= 1 + SUM_TOLERANCE):
                raise InputError(f"the chance of {action!r} in {name!r} must be from 0 to 1")
            policy[actions.pair(state, str(action))] = chance
        if abs((total := policy[actions.pairs_of(state)].sum()) - 1) > SUM_TOLERANCE:
            raise InputError(f"the chances of the actions in {name!r} sum to {total:.7g}, not 1")
    return policy


def choices_in(
    environment: Environment, beyond: Floats, policy: Floats | None = None
) -> dict[str, str | dict[str, float]]:
    """What `with_choices` takes, for the states where the policy differs from `beyond`."""
    policy = policy_of(environment) if policy is None else policy
    actions = environment.require_actions("a policy")
    choices: dict[str, str | dict[str, float]] = {}
    for state in np.unique(actions.state_of_pair[policy != beyond]).tolist():
        taken = {actions.names[p]: float(policy[p]) for p in actions.pairs_of(state) if policy[p]}
        certain = list(taken.values()) == [1]
        choices[environment.states[state]] = next(iter(taken)) if certain else taken
    return choices
