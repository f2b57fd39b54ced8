"""A policy as Python data: an array of actions, a matrix of chances, a dict or a function."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.numbering import action_numbering, state_numbering

_CALLS = 2_000  # in all, to notice a function that draws its action at random


def is_python_policy(policy: object) -> bool:
    """Whether it is data or a function, and not a file's name, a word or a number."""
    return not isinstance(policy, str | Path | Real | None)


def choices_from(policy: Any, environment: Environment) -> dict[str, Any]:
    """By state name, as `policies.policy_with` takes them. Terminal states are skipped."""
    actions, columns = environment.require_actions("a policy"), action_numbering(environment)
    number = {name: i for i, name in enumerate(environment.states)}
    choices = {}
    for state, given in _by_state(policy, environment, columns.size).items():
        pairs = actions.pairs_of(number[state])
        names = {columns.numbers[pair]: actions.names[pair] for pair in pairs}
        choices[state] = _choice(given, names, columns.size, state)
    return choices


def _by_state(policy: Any, environment: Environment, columns: int) -> Mapping[str, Any]:
    states, (numbers, size) = environment.states, state_numbering(environment)
    if hasattr(policy, "to_dict"):  # pandas, whose index names the states
        policy = policy.to_dict("index") if hasattr(policy, "columns") else policy.to_dict()
    if callable(policy):
        keys: Sequence[int | str] = numbers if states == tuple(map(str, numbers)) else states
        calls = max(2, _CALLS // len(states))
        return {state: _ask(policy, key, calls) for state, key in zip(states, keys, strict=True)}
    if isinstance(policy, Mapping):
        named = {str(n): state for n, state in zip(numbers, states, strict=True)}
        named |= {state: state for state in states}
        ends = environment.decisions.ends if environment.decisions else ()
        for key in {*map(str, policy)} - {*named, *ends, *map(str, range(size))}:
            raise InputError(f"there is no state {key!r:.60}")
        return {named[str(key)]: given for key, given in policy.items() if str(key) in named}
    table = np.array(policy, object)
    if table.ndim == 2 and table.size == size and len(table) != size:
        table = table.ravel()  # laid out as the grid is
    if table.shape[1:] not in ((), (columns,)) or table.shape[:1] not in ((size,), (len(states),)):
        raise InputError(
            f"a policy must be a dict, a function, {size:,} actions or a {size:,} × {columns} "
            f"matrix of chances, not of shape {table.shape}"
        )
    rows = table[list(numbers)] if len(table) == size else table
    return dict(zip(states, rows, strict=True))


def _ask(policy: Callable[[Any], Any], state: int | str, calls: int) -> Any:
    first = policy(state)
    if not all(np.array_equal(policy(state), first) for _ in range(calls)):
        raise InputError(
            f"the policy gave different actions in state {state!r}; "
            "to be random, it must return each action's chance"
        )
    return first


def _choice(given: Any, names: Mapping[int, str], columns: int, state: str) -> Any:
    def named(action: Any) -> Any:
        is_number = isinstance(action, int | float | np.number)
        return names.get(action, action) if is_number else action

    if isinstance(given, Mapping):
        return {named(a): float(p) if isinstance(p, Real) else p for a, p in given.items()}
    if isinstance(given, str) or not isinstance(given, Sequence | np.ndarray):
        return named(given)
    if not _are_chances(given, columns, state):
        return [*map(named, given)]
    return {named(column): float(chance) for column, chance in enumerate(given) if chance}


def _are_chances(given: Any, columns: int, state: str) -> bool:
    """Whether a list holds each action's chance, and not some equally likely actions."""
    if len(given) != columns or not all(isinstance(each, Real) for each in given):
        return False
    if isinstance(given, np.ndarray) or any(isinstance(each, float) for each in given):
        return True
    if sorted(given) == [0, 1]:
        raise InputError(
            f"in {state!r}, {given} may be two actions or their chances; give chances, as floats"
        )
    return sum(given) == 1
