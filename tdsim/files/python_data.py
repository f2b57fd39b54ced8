"""Episodes given as Python data, in the shapes that typed ones have."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import Any, TypeGuard

import numpy as np

from tdsim.files.csv_export import csv_text
from tdsim.files.tables.columns import EPISODES, role_of
from tdsim.files.tables.episode_table import episodes_in_blocks
from tdsim.files.tables.lines import Line, steps_line
from tdsim.files.tables.notation import read_lines
from tdsim.files.tables.readings import Choices, check_choices
from tdsim.files.tables.sheet import Block
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment

_COLUMN = list, np.ndarray
_EXAMPLE = "such as ['A', 0, 'B', 1] or [('A', 0), ('B', 1)]"


def parse_data(episodes: object, title: str, settings: Mapping[str, object]) -> Environment:
    """A list of episodes, each a flat list or a list of steps; or one list of steps."""
    choices = check_choices(settings)
    if not _is_list(episodes):
        raise InputError(f"episodes must be text, or a list of episodes {_EXAMPLE}")
    listed: list[Any] = [
        each if isinstance(each, tuple) or not _is_list(each) else [*each] for each in episodes
    ]
    if not listed:
        raise InputError("there are no episodes")
    try:
        if _fields(listed[0]) or (
            isinstance(listed[0], list | tuple) and listed[0] and _fields(listed[0][0])
        ):
            return _of_records(listed, title, choices)
        return read_lines(_lines(listed), title, choices)
    except InputError as error:
        error.unit = "episode"
        raise


def columns_of(table: Any) -> dict[str, Any]:
    """Those of a DataFrame, a structured array or a dict of arrays; nothing for anything else."""
    names = getattr(table, "columns", getattr(getattr(table, "dtype", None), "names", None))
    if isinstance(table, Mapping) and all(isinstance(name, str) for name in table):
        names = list(table)
    if names is None:
        return {}
    if any(getattr(getattr(table, "index", None), "names", ())):  # such as episode and step
        return columns_of(table.reset_index(drop=table.index.names[0] in names))
    columns = {str(name): table[name] for name in names}
    if not all(map(_is_list, columns.values())):
        raise InputError("each of a table's columns must be an array or a list")
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"the columns differ in length: {min(lengths):,} and {max(lengths):,}")
    return columns


def as_csv(columns: Mapping[str, Any]) -> str:
    """A table in memory is read as CSV, so that it means the same as in a file."""

    def text_of(cell: object) -> str:
        is_missing = cell != cell if isinstance(cell, float) else repr(cell) == "<NA>"
        return "" if is_missing else _item(cell)

    def cells(column: Any) -> Iterable[object]:
        listed = column.tolist() if hasattr(column, "tolist") else list(column)
        kind = getattr(getattr(column, "dtype", None), "kind", "")
        plain = {*map(type, listed)} <= ({int, bool} if kind in ("i", "u", "b") else {str})
        return listed if plain else map(text_of, listed)

    return csv_text(chain([columns], zip(*map(cells, columns.values()), strict=True)))


def _lines(episodes: Sequence[Any]) -> Iterator[Line]:
    for number, episode in enumerate(episodes, start=1):
        if not _is_list(episode):
            raise InputError(f"must be a list {_EXAMPLE}, not {_item(episode):.60}", number)
    flat = any(not _is_list(item) for episode in episodes for item in [*episode][1:-1])
    for number, episode in enumerate(episodes, start=1):
        items = [*episode]
        if isinstance(episode, tuple) and items and all(isinstance(x, _COLUMN) for x in items):
            raise InputError(
                "a tuple of lists may hold its states and rewards apart, or its "
                "steps; give zip(states, rewards) for the first, and a list for the second",
                line=number,
            )
        if len(items) < 2 and not (items and _is_list(items[0])):
            raise InputError("needs at least a state and a reward", number)
        if not _are_steps(items, flat):
            yield Line(number, [*map(_item, items)], bracketed=isinstance(episode, tuple))
            continue
        steps = [[*map(_item, step)] for step in items if _is_list(step)]
        spare = [] if _is_list(items[-1]) else [_item(items[-1])]
        if len(steps) > 1 and len(steps[-1]) == 1:
            spare = steps.pop()
        if len({*map(len, steps)}) > 1 or len(steps[0]) < 2:
            raise InputError("its steps must be alike, such as (state, reward)", number)
        yield steps_line(number, steps, spare)


def _are_steps(items: Sequence[Any], others_are_flat: bool) -> bool:
    """Whether the items are steps, and not states that are tuples with rewards between them."""
    if not all(map(_is_list, items[: max(1, len(items) - 1)])):
        return False
    if len(items) == 2 and isinstance(items[1], Real):
        # Either a state and its reward, or a step and the state where it was cut off.
        return len([*items[0]]) == 2 and not others_are_flat and not isinstance(items[1], float)
    return True


def _fields(step: object) -> Mapping[str, Any]:
    """A dict's or named tuple's fields by role; nothing unless they name a state and a reward."""
    named = step._asdict() if hasattr(step, "_asdict") else step
    if not isinstance(named, Mapping):
        return {}
    roles = {role_of(str(name)) or "": value for name, value in named.items()}
    known = {role: roles[role] for role in EPISODES.roles if role in roles}
    return known if known.keys() >= {*EPISODES.required} else {}


def _of_records(listed: Sequence[Any], title: str, choices: Choices) -> Environment:
    nested = not _fields(listed[0])
    rows = [
        (number, {"episode": number} | {**_fields(step)} if nested else _fields(step))
        for number, each in enumerate(listed, start=1)
        for step in (each if nested and _is_list(each) else [each])
    ]
    cells: dict[str, Sequence[str]] = {
        role: [_item(fields.get(role)) for _, fields in rows] for role in rows[0][1]
    }
    return episodes_in_blocks([Block([number for number, _ in rows], cells)], title, ",", choices)


def _item(thing: object) -> str:
    if isinstance(thing, np.ndarray | np.generic):
        thing = thing.tolist()
    if isinstance(thing, list | tuple):
        parts = (repr(part) if isinstance(part, str) else _item(part) for part in thing)
        return f"({', '.join(parts)})"
    if isinstance(thing, int) and thing.bit_length() > 1_024:
        return str(math.inf)  # too long to write, and too large for a reward
    if isinstance(thing, float):  # as in an array, where the rewards have made floats of the states
        return repr(thing).removesuffix(".0")
    return "" if thing is None else str(thing)


def _is_list(thing: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes | Mapping)
