"""The settings `policy` and `behaviour`, as users give them."""

from dataclasses import replace
from pathlib import Path

from tdsim.files.python_policies import choices_from, is_python_policy
from tdsim.files.tables.numbers import is_number
from tdsim.files.tables.policy import read_policy
from tdsim.model.arrays import Floats
from tdsim.model.processes.behaviour import BLEND, UNIFORM, with_behaviour, with_logged_behaviour
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.policies import policy_of, policy_with, with_policy

POLICY, BEHAVIOUR = "policy", "behaviour"
ON_POLICY, AT_RANDOM = "none", "uniform"  # as values of BEHAVIOUR


def pop_behaviour(settings: dict[str, object]) -> object | None:
    """In either spelling."""
    return settings.pop(BEHAVIOUR, settings.pop("behavior", None))


def names_a_column(behaviour: object) -> bool:
    text = str(behaviour).strip()
    if text in (ON_POLICY, AT_RANDOM) or is_number(text) or not isinstance(behaviour, str):
        return False
    return not (Path(text).suffix or Path(text).parts[1:])


def behaving(environment: Environment, given: object | None) -> Environment:
    """`uniform`, `none`, a blend from 0 to 1, a file, or choices by state as for a policy."""
    if given is None:
        return environment
    uniform = environment.require_actions("a behaviour policy").uniform()
    if is_python_policy(given):
        return with_behaviour(environment, _chances(given, environment, uniform))
    if (text := str(given).strip()) in (ON_POLICY, AT_RANDOM):
        return with_behaviour(environment, UNIFORM if text == AT_RANDOM else None)
    if is_number(text):
        return with_behaviour(environment, BLEND.check(text))
    return with_behaviour(environment, policy_in(Path(text), environment, uniform))


def evaluating(data: Environment, policy: object | None, behaviour: object | None) -> Environment:
    """Given episodes, with a policy to evaluate. Without `behaviour`, they have logged theirs."""
    if policy is None:
        return behaving(data, behaviour)
    uniform = data.require_actions("a policy").uniform()
    chances = _chances(policy, data, uniform)
    if behaviour is None:
        return with_logged_behaviour(data, chances)
    return behaving(replace(data, policy=chances), behaviour)


def following(environment: Environment, policy: object | None) -> Environment:
    """A process that has just been made, with the policy to evaluate."""
    if policy is None:
        return environment
    changed = with_policy(environment, _chances(policy, environment, policy_of(environment)))
    if environment.name:  # a built-in is saved as its changes from the original
        return changed
    description = environment.description.replace("are chosen uniformly", "follow the given policy")
    return replace(changed, description=description, lacks_a_policy=False, original=None)


def _chances(policy: object, environment: Environment, base: Floats) -> Floats:
    if is_python_policy(policy):
        return policy_with(environment, choices_from(policy, environment), base)
    return policy_in(Path(str(policy)), environment, base)


def policy_in(path: Path, environment: Environment, base: Floats) -> Floats:
    """The states that the file does not list keep the chances of `base`."""
    actions = environment.require_actions("a policy").of_state
    ends = environment.decisions.ends if environment.decisions else ()
    by_state = dict(zip(environment.states, actions, strict=True)) | {e: () for e in ends if e}
    choices = read_policy(path, by_state, among_others=environment.data is not None)
    return policy_with(environment, choices, base)
