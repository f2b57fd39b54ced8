"""States and actions as the row and column numbers of an array, as Gymnasium has them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.processes.drawings import NumberedCells
from tdsim.model.processes.environment import Environment

_MOST_UNUSED = 1_000  # places beyond ten for each name; sparser numbers are only names


class Numbering(NamedTuple):
    numbers: tuple[int, ...]  # for each name
    size: int  # of the array, which may have places that no name uses


def numbering_of(names: Sequence[str], size: int = 0) -> Numbering:
    """Names that are all whole numbers stand for themselves. Any others are counted from 0."""
    if all(map(_is_index, names)):
        numbers = tuple(map(int, names))
        if (needed := max(size, max(numbers) + 1)) <= 10 * len(names) + _MOST_UNUSED:
            return Numbering(numbers, needed)
    return Numbering(tuple(range(len(names))), len(names))


def state_numbering(environment: Environment) -> Numbering:
    """Numbered ends, such as FrozenLake's holes and goal, have places too."""
    if environment.decisions:
        ends = environment.decisions.ends
    else:
        ends = tuple(row.next_state for _, row in environment.table or ())
    size = max((int(end) + 1 for end in ends if end and _is_index(end)), default=0)
    if isinstance(drawing := environment.drawing, NumberedCells):
        size = drawing.grid.rows * drawing.grid.columns
    return numbering_of(environment.states, size)


def action_numbering(environment: Environment) -> Numbering:
    """For each pair, its action's column."""
    names = environment.require_actions("an action value").names
    distinct = list(dict.fromkeys(names))
    numbering = numbering_of(distinct)
    column = dict(zip(distinct, numbering.numbers, strict=True))
    return Numbering(tuple(column[name] for name in names), numbering.size)


def keys_of(names: Sequence[str]) -> list[int] | list[str]:
    """Integers, if that is what all the names are."""
    return [*map(int, names)] if all(map(_is_index, names)) else [*names]


def by_name(environment: Environment, values: Floats) -> dict[str, Any]:
    rows = values.tolist() if values.ndim == 1 else np.moveaxis(values, -1, 0)
    return dict(zip(environment.states, rows, strict=True))


def by_number(environment: Environment, values: Floats) -> Floats:
    """Values by state number, along the last axis. A state that is never left is worth 0."""
    numbers, size = state_numbering(environment)
    table = np.zeros((*values.shape[:-1], size))
    table[..., list(numbers)] = values
    return table


def actions_by_number(
    environment: Environment, values: Mapping[str, Mapping[str, float]]
) -> Floats:
    """Q[state, action], by number. An action that a state lacks is worth −∞."""
    actions, columns = environment.require_actions("an action value"), action_numbering(environment)
    table = np.full((environment.end, columns.size), -np.inf)
    pairs = zip(actions.state_of_pair, actions.names, strict=True)
    table[actions.state_of_pair, columns.numbers] = [
        values[environment.states[s]][a] for s, a in pairs
    ]
    return by_number(environment, table.T).T


def _is_index(name: str) -> bool:
    return name.isdecimal() and len(name) < 10 and name == str(int(name))
