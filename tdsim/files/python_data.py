"""Episodes given as Python data."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeGuard

from tdsim.files.text import about
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment, of_data

_EXAMPLE = "such as ['A', 0, 'B', 1] or [('A', 0), ('B', 1)]"


def parse_data(episodes: object, title: str) -> Environment:
    """Each episode is states and rewards in turn, or pairs of them; a spare state cuts it off."""
    if not _is_list(episodes):
        raise InputError(f"episodes must be text, or a list of episodes {_EXAMPLE}")
    parsed = []
    for number, episode in enumerate(episodes, start=1):
        with about(f"episode {number}"):
            parsed.append(_parse_episode(episode))
    if not parsed:
        raise InputError("there are no episodes")
    return of_data(title, parsed)


def _parse_episode(episode: object) -> tuple[list[str], list[float]]:
    if not _is_list(episode):
        raise InputError(f"must be a list {_EXAMPLE}, not {episode!r}")
    fields = list(episode)
    if fields and _is_list(fields[0]):
        last = [] if _is_list(fields[-1]) else [fields.pop()]
        if not all(_is_list(step) and len(list(step)) == 2 for step in fields):
            raise InputError("each step must be a pair: a state, and the reward on leaving it")
        fields = [field for step in fields for field in step] + last
    if len(fields) < 2:
        raise InputError("needs at least a state and a reward")
    return [_name(state) for state in fields[::2]], [_reward(field) for field in fields[1::2]]


def _name(state: object) -> str:
    if isinstance(state, float) and state.is_integer():
        state = int(state)  # as in an array, where the rewards have made floats of the states
    if state is None or not str(state).strip():
        raise InputError("a state has no name")
    return str(state)


def _reward(field: Any) -> float:
    try:
        reward = float(field)
    except (TypeError, ValueError, OverflowError):
        reward = math.nan
    if not math.isfinite(reward):
        raise InputError(f"{field!r} stands where a reward should, but is not a finite number")
    return reward


def _is_list(thing: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes | Mapping)
