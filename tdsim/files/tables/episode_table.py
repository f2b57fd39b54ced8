"""Episodes as a table, with a row for each step."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.boundaries import cut_into_episodes
from tdsim.files.tables.cells import codes_of, flag_in, numbers_in
from tdsim.files.tables.columns import EPISODES, Placement, role_of
from tdsim.files.tables.doubts import check_state_names
from tdsim.files.tables.names import Names, name_in, too_many_states
from tdsim.files.tables.numbers import DecimalMarks, is_number, quoted, read_number
from tdsim.files.tables.readings import Ambiguous, Choices, Reading, choices_in
from tdsim.files.tables.sheet import NEGATED, Block, Sheet
from tdsim.files.tables.steps import Steps
from tdsim.files.text import Progress, ignore_progress, on_line
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment

_FLAGS = ("terminated", "done", "truncated", "is_first", "is_last")
_NOTHING = {"", "-", "–", "—", "nan", "na", "n/a", "none", "null"}


def parse_episode_table(
    sheet: Sheet,
    title: str,
    placed: Placement | None = None,
    progress: Progress = ignore_progress,
    choices: Choices | None = None,
) -> Environment:
    choices = {**choices_in(sheet.text), **(choices or {})}
    columns = placed or _place(sheet, choices)
    blocks = sheet.blocks(columns, progress)
    environment = episodes_in_blocks(blocks, title, sheet.delimiter, choices, sheet.header_line)
    if not placed and environment.cut_off_in_data:
        check_for_unread_flags(sheet, columns, choices)
    return environment


def check_for_unread_flags(sheet: Sheet, placed: Placement, choices: Choices) -> None:
    """Where no column is known to mark the ends, one of trues and falses may be meant to."""
    if "others" in choices or {"terminated", "done"} & {*placed}:
        return
    for number, name in _unknown_columns(sheet, placed).items():
        cells = next(sheet.blocks({**placed, "done": number})).cells["done"]
        if {*map(flag_in, cells)} == {0, 1}:
            raise Ambiguous(
                f"the column {quoted(name)} may say where episodes end",
                [
                    Reading("they end where it is true or 1", {"done": name}),
                    Reading("they end where it is false or 0", {"done": NEGATED + name}),
                    Reading("it says something else", {"others": "ignored"}),
                ],
                line=sheet.header_line,
            )


def episodes_in_blocks(
    blocks: Iterable[Block], title: str, delimiter: str, choices: Choices, header_line: int = 1
) -> Environment:
    names, actions, marks = Names(choices=choices), Names(), DecimalMarks(delimiter, choices)
    episodes: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    left: set[str] = set()
    blank = {"terminated", "done"}  # those without a single value so far
    after_gaps: list[int] = []
    parts: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    for block in blocks:
        parts["line"].append(np.fromiter(block.lines, np.int32))
        after_gaps += block.after_gaps
        runs = block.cells.pop("run", None)
        block.cells["reward"] = marks.see(block.cells["reward"], block.lines)
        for role, cells in block.cells.items():
            if role in ("reward", "step"):
                column: NDArray[Any] = numbers_in(cells)
            elif role == "behaviour":  # checked only if a policy is evaluated by it
                column = numbers_in([cell.replace(",", ".") for cell in cells])
            elif role in _FLAGS:
                column = codes_of(flag_in, cells).astype(np.int8)
            elif role == "episode":
                keys = [*map(_episode_in, cells)]
                if runs:  # each run numbers its episodes afresh
                    keys = [
                        key and f"{run.strip()}\0{key}" for run, key in zip(runs, keys, strict=True)
                    ]
                column = codes_of(episodes.__getitem__, keys)
            else:
                column = codes_of((actions if role == "action" else names).__getitem__, cells)
            _check(block, role, column)
            parts[role].append(column)
        blank = {role for role in blank & {*block.cells} if not "".join(block.cells[role]).strip()}
        left.update(block.cells["state"])
        if len(left) > 2 * MAX_STATES and len({names[cell] for cell in left}) > 2 * MAX_STATES:
            raise too_many_states()
    marks.check()
    if not parts:
        raise InputError("there are no episodes")
    if blank:
        raise InputError(f"the {min(blank)} column is empty in every row", header_line)
    columns = {role: np.concatenate(parts.pop(role)) for role in list(parts)}
    flags = {role: columns.pop(role) == 1 for role in _FLAGS if role in columns}
    if choices.get("done", "").startswith(NEGATED):
        flags["done"] = ~flags["done"]
    flags["after_gap"] = np.isin(columns["line"], after_gaps)
    steps = Steps(names.spelled, **columns, **flags)
    return check_state_names(cut_into_episodes(steps, actions.spelled, title, choices), choices)


def _place(sheet: Sheet, choices: Choices) -> Placement:
    placed = sheet.place(EPISODES, choices)
    clocks = [number for number, name in enumerate(sheet.names) if name in ("t", "time")]
    if "episode" in placed and clocks and clocks[0] not in placed.values():
        placed = {"step": clocks[0], **placed}  # with no episodes, `t` might as well be a flag
    if {"episode", "next_state", *_FLAGS} & set(placed):
        return placed
    if _unknown_columns(sheet, placed) or "run" in placed:
        cause = "no column is named episode, done or next_state, to say where episodes end"
        raise sheet.unplaced(cause, EPISODES, "episode")
    # The index that pandas writes has no name, and starts again in each frame that was joined.
    index = [*takewhile(lambda number: not sheet.names[number], range(len(sheet.names)))]
    if index and all(map(is_number, next(sheet.blocks({**placed, "i": index[-1]})).cells["i"])):
        return {"step": index[-1], **placed}
    return placed


def _unknown_columns(sheet: Sheet, placed: Placement) -> dict[int, str]:
    used = {n for each in placed.values() for n in (each if isinstance(each, tuple) else [each])}
    names = enumerate(sheet.names)
    return {n: name for n, name in names if name and n not in used and not role_of(name)}


@lru_cache(maxsize=1024)
def _episode_in(cell: str) -> str:
    """`1.0` and `1` are one episode, and `NaN` is none."""
    name = name_in(unicodedata.normalize("NFKC", cell))
    return "" if name.casefold() in ("nan", "n/a") else name


def _check(block: Block, role: str, column: NDArray[Any]) -> None:
    if role in ("next_state", "step", "action", "behaviour"):
        return
    wrong = ~np.isfinite(column) if role == "reward" else column == (-1 if role in _FLAGS else 0)
    for row in np.flatnonzero(wrong):
        cell = block.cells[role][row]
        if role == "reward" and cell.strip().casefold() in _NOTHING:
            continue  # an episode's first or last row may have none
        with on_line(block.lines[row]):
            if role == "reward":
                read_number(cell, role)
            if role in _FLAGS:
                raise InputError(f"{role} must be true or false, or 1 or 0, not {quoted(cell)}")
            raise InputError(f"the {role} is missing")
