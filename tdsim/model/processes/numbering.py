"""States and actions as the row and column numbers of an array, as Gymnasium has them."""

from collections.abc import Sequence
from typing import NamedTuple

from tdsim.model.processes.drawings import NumberedCells
from tdsim.model.processes.environment import Environment

_MOST_UNUSED = 1_000  # beyond ten times their count, numbers such as postcodes are only names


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


def _is_index(name: str) -> bool:
    return name.isdecimal() and len(name) < 10 and name == str(int(name))
