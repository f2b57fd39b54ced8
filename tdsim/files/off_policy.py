"""The settings `policy` and `behaviour`, as users give them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tdsim.files.python_policies import choices_from, is_python_policy
from tdsim.files.tables.numbers import is_number
from tdsim.files.tables.policy import read_policy
from tdsim.model.arrays import Floats
from tdsim.model.processes.behaviour import BLEND, UNIFORM, with_behaviour, with_logged_behaviour
from tdsim.model.processes.drawings import NumberedCells
from tdsim.model.processes.environment import Environment, counted
from tdsim.model.processes.numbering import state_numbering
from tdsim.model.processes.policies import policy_with, with_choices

POLICY, BEHAVIOUR = "policy", "behaviour"
ON_POLICY, AT_RANDOM = "none", "uniform"  # as values of BEHAVIOUR


def pop_behaviour(settings: dict[str, object]) -> object | None:
    """Removes the setting, in British or American spelling, and returns it."""
    return settings.pop(BEHAVIOUR, settings.pop("behavior", None))


def names_a_column(behaviour: object) -> bool:
    """Whether it is a bare word, which is taken for a log's column of probabilities."""
    text = str(behaviour).strip()
    if text in (ON_POLICY, AT_RANDOM) or is_number(text) or not isinstance(behaviour, str):
        return False
    return not (Path(text).suffix or Path(text).parts[1:])


def behaving(environment: Environment, given: object | None) -> Environment:
    """With this behaviour: `uniform`, `none`, a blend from 0 to 1, a file or Python data."""
    if given is None:
        return environment
    environment.require_actions("a behaviour policy")
    text = "" if is_python_policy(given) else str(given).strip()
    if text in (ON_POLICY, AT_RANDOM):
        return with_behaviour(environment, UNIFORM if text == AT_RANDOM else None)
    if is_number(text):
        return with_behaviour(environment, BLEND.check(text))
    return with_behaviour(environment, chances_of(given, environment))


def evaluating(data: Environment, policy: object | None, behaviour: object | None) -> Environment:
    """Given episodes, with a policy to evaluate. Without `behaviour`, they have logged theirs."""
    if policy is None:
        return behaving(data, behaviour)
    if behaviour is None:
        return with_logged_behaviour(data, chances_of(policy, data))
    return behaving(replace(data, policy=chances_of(policy, data)), behaviour)


def following(environment: Environment, policy: object | None) -> Environment:
    """A process that has just been made, with the policy to evaluate."""
    if policy is None:
        return environment
    changed = with_choices(environment, choices := _choices(policy, environment))
    if environment.name:  # a built-in is saved as its changes from the original
        return changed
    offered = zip(environment.states, environment.require_actions("a policy").of_state, strict=True)
    omitted = sum(len(actions) > 1 and state not in choices for state, actions in offered)
    rest = f", or are uniform in the {counted(omitted, 'state')} it omits" if omitted else ""
    description = f"{environment.control_description} Actions follow the given policy{rest}."
    return replace(changed, description=description, lacks_a_policy=False, original=None)


def chances_of(policy: object, environment: Environment) -> Floats:
    """For each state–action pair. They are uniform in the states that the policy omits."""
    uniform = environment.require_actions("a policy").uniform()
    return policy_with(environment, _choices(policy, environment), uniform)


def _choices(policy: object, environment: Environment) -> Mapping[str, Any]:
    """By state, from Python data, the word `uniform` or a file."""
    if is_python_policy(policy):
        return choices_from(policy, environment)
    actions = environment.require_actions("a policy").of_state
    by_state = dict(zip(environment.states, actions, strict=True))
    if policy == AT_RANDOM:
        return by_state
    known = dict.fromkeys(_states_without_moves(environment), ()) | by_state
    return read_policy(Path(str(policy).strip()), known, among_others=environment.data is not None)


def _states_without_moves(environment: Environment) -> list[str]:
    """The ends, and numbers that nothing occupies, such as the cells of Gymnasium's cliff."""
    if not environment.decisions:
        return []
    ends = [*filter(None, environment.decisions.ends)]
    numbers, size = state_numbering(environment)
    if environment.states != tuple(map(str, numbers)):
        return ends
    # Off a map, an unknown 0 is more likely a policy that counts from 0 for states that do not.
    first = 0 if isinstance(environment.drawing, NumberedCells) else 1
    return [*ends, *map(str, range(first, size))]
