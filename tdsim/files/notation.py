"""Episodes as the book writes them: `A,0,B,1`, one to a line."""

import math

from tdsim.files.text import about
from tdsim.model.environment import Environment, of_data
from tdsim.model.errors import InputError


def parse_notation(text: str, title: str) -> Environment:
    episodes = []
    for number, line in enumerate(text.splitlines(), start=1):
        if content := line.partition("#")[0].rstrip(", \t"):
            with about(f"line {number}"):
                episodes.append(_parse_episode([field.strip() for field in content.split(",")]))
    if not episodes:
        raise InputError("there are no episodes; write one to a line, such as A,0,B,1")
    return of_data(title, episodes)


def _parse_episode(fields: list[str]) -> tuple[list[str], list[float]]:
    states, rewards = fields[::2], [_parse_reward(field) for field in fields[1::2]]
    if not rewards:
        raise InputError(f"{states[0]!r} is not followed by a comma and a reward")
    if "" in states:
        raise InputError("a state has no name")
    return states, rewards


def _parse_reward(field: str) -> float:
    try:
        reward = float(field.replace("−", "-"))
    except ValueError:
        reward = math.nan
    if not math.isfinite(reward):
        raise InputError(f"{field!r} stands where a reward should, but is not a finite number")
    return reward
