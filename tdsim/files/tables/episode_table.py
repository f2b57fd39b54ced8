"""Episodes as a table, with a row for each step."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.boundaries import Steps, cut_into_episodes
from tdsim.files.tables.columns import EPISODES, Placement, role_of
from tdsim.files.tables.names import Names, note_on_lookalikes, too_many_states
from tdsim.files.tables.numbers import DecimalMarks, number_or_nan, plainly, quoted, read_number
from tdsim.files.tables.sheet import Block, Sheet
from tdsim.files.text import Progress, about, unwatched
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment, of_tape

_FLAGS = ("terminated", "done", "truncated")
_YES = "true t yes y x wahr ja vrai oui verdadero vero waar"
_NO = "false f no n falsch nein faux non falso onwaar"
_TRUTHS = {"": False} | dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


class _Truths(dict[str, int]):
    """1 or 0 for a flag's cell, and −1 for anything else."""

    def __missing__(self, cell: str) -> int:
        truth = _TRUTHS.get(cell.strip().casefold(), number_or_nan(cell))
        self[cell] = int(truth) if truth in (0, 1) else -1
        return self[cell]


class _Column:
    """Grows in place: joining thousands of parts at the end would hold up other threads."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def extend(self, part: NDArray[Any]) -> None:
        self._bytes += part.data
        self._kind = part.dtype

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._bytes, self._kind)


def parse_episode_table(
    sheet: Sheet, title: str, placed: Placement | None = None, progress: Progress = unwatched
) -> Environment:
    placed = placed or _place(sheet)
    names, marks = Names(), DecimalMarks(sheet.delimiter)
    episodes: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    truths = _Truths()
    left: set[str] = set()
    blank = {"terminated", "done"} & set(placed)  # those without a single value so far
    parts: defaultdict[str, _Column] = defaultdict(_Column)
    for block in sheet.blocks(placed, progress):
        parts["line"].extend(np.fromiter(block.lines, np.int32))
        marks.see(block.cells["reward"], block.lines)
        for role, cells in block.cells.items():
            if role in ("reward", "step"):
                column: NDArray[Any] = _numbers(cells)
            elif role in _FLAGS:
                column = _looked_up(truths.__getitem__, cells).astype(np.int8)
            elif role == "episode":
                column = _looked_up(episodes.__getitem__, [*map(str.strip, cells)])
            else:
                column = _looked_up(names.__getitem__, cells)
            _check(block, role, column)
            parts[role].extend(column)
        blank = {role for role in blank if not "".join(block.cells[role]).strip()}
        left.update(block.cells["state"])
        if len(left) > MAX_STATES and len({names[cell] for cell in left}) > MAX_STATES:
            raise too_many_states()
    marks.settle()
    if blank:
        raise InputError(f"line {sheet.header_line}: the {min(blank)} column is empty in every row")
    columns = {role: parts.pop(role).array() for role in list(parts)}
    flags = {role: columns.pop(role) == 1 for role in _FLAGS if role in columns}
    states, tape, notes = cut_into_episodes(Steps(names.spelled, **columns, **flags))
    return of_tape(title, states, tape, [*notes, *note_on_lookalikes(states)])


def _place(sheet: Sheet) -> Placement:
    placed = sheet.place(EPISODES)
    unknown = [name for name in sheet.names if name and not role_of(name)]
    if unknown and not {"episode", "next_state", *_FLAGS} & set(placed):
        cause = "no column is named episode, done or next_state, to say where episodes end"
        raise sheet.unplaced(cause, EPISODES, placed)
    return placed


def _looked_up(number_of: Callable[[str], int], cells: Sequence[str]) -> NDArray[np.int32]:
    return np.fromiter(map(number_of, cells), np.int32, len(cells))


def _numbers(cells: Sequence[str]) -> Floats:
    """NaN where there is none."""
    text = plainly("\0".join(cells)).replace("_", "?")  # to `float`, 1_0 is ten
    try:
        return np.fromiter(map(float, text.split("\0")), np.float64, len(cells)) + 0.0
    except ValueError:
        distinct = {cell: number_or_nan(cell) for cell in set(cells)}
        return np.fromiter(map(distinct.__getitem__, cells), np.float64, len(cells))


def _check(block: Block, role: str, column: NDArray[Any]) -> None:
    if role in ("next_state", "step"):
        return
    wrong = ~np.isfinite(column) if role == "reward" else column == (-1 if role in _FLAGS else 0)
    if wrong.any():
        row = int(wrong.argmax())
        cell = block.cells[role][row]
        with about(f"line {block.lines[row]}"):
            if role == "reward":
                read_number(cell, role)
            if role in _FLAGS:
                raise InputError(f"{role} must be true or false, or 1 or 0, not {quoted(cell)}")
            raise InputError(f"the {role} is missing")
