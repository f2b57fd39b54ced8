"""A process as a transition matrix, with a column of rewards."""

from collections.abc import Iterator
from itertools import islice

from tdsim.files.tables.columns import role_of
from tdsim.files.tables.headers import sheet_at
from tdsim.files.tables.names import name_in
from tdsim.files.tables.numbers import DecimalMarks, is_number, number_or_nan
from tdsim.files.tables.process_table import moves_in_blocks
from tdsim.files.tables.readings import Choices
from tdsim.files.tables.sheet import Block, Sheet
from tdsim.files.text import lines_of
from tdsim.model.errors import InputError
from tdsim.model.processes.moves import Moves

_HEADER_WITHIN = 10  # lines
_LONGEST_HEADER = 100_000  # characters
_ZEROS = ("", "-", "–", ".")


def matrix_in(text: str) -> Sheet | None:
    """A table of numbers in which every row's state has a column too."""
    for number, line in enumerate(islice(lines_of(text), _HEADER_WITHIN)):
        try:
            if _is_matrix(sheet := sheet_at(text, number, line[:_LONGEST_HEADER])):
                return sheet
        except InputError:  # not a header
            continue
    return None


def read_matrix(sheet: Sheet, choices: Choices) -> Moves:
    """A row's reward is the one for leaving its state. A row of zeros is an end."""
    rows = [
        row
        for block in _blocks(sheet)
        for row in zip(block.lines, *block.cells.values(), strict=True)
    ]
    states = {name_in(row[1]) for row in rows}
    names = sheet.names[_label_column(sheet) + 1 :]
    roles = [None if name_in(name) in states else _role(name) for name in names]
    if roles.count("reward") != 1:
        raise InputError(
            "a transition matrix needs one column named reward, "
            "with the reward for leaving each row's state",
            line=sheet.header_line,
        )
    listed = []
    for line, state, *cells in rows:
        given = dict(zip(roles, cells, strict=True))
        reward = given["reward"]
        outcomes = [
            (line, state, given.get("action", ""), name, cell, reward)
            for name, role, cell in zip(names, roles, cells, strict=True)
            if role is None and not _is_zero(cell)
        ]
        if not outcomes and not _is_zero(reward):
            raise InputError("this state has a reward, but no way to leave it", line)
        listed += outcomes
    if not listed:
        raise InputError("every probability in the matrix is 0")
    lines, *columns = zip(*listed, strict=True)
    order = ("state", "action", "next_state", "probability", "reward")
    block = Block(lines, dict(zip(order, columns, strict=True)))
    return moves_in_blocks([block], DecimalMarks(sheet.delimiter, choices))


def _is_matrix(sheet: Sheet) -> bool:
    corner, *names = sheet.names[_label_column(sheet) :] or ("",)
    if len(names) < 2 or len({*names}) < len(names) or is_number(corner):
        return False
    if corner and role_of(corner) != "state" and "reward" not in map(_role, names):
        return False
    labels, *columns = next(_blocks(sheet)).cells.values()
    states = {*map(name_in, labels)}
    others = {role_of(name) for name in names if name_in(name) not in states}
    if not states <= {*map(name_in, names)} or {"probability", "next_state"} <= others:
        return False
    chances = [
        [0.0 if _is_zero(cell) else number_or_nan(cell) for cell in cells]
        for name, cells in zip(names, columns, strict=True)
        if name_in(name) in states or not _role(name)
    ]
    if not all(0 <= chance <= 1 for column in chances for chance in column):
        return False
    return not corner or 1 in {round(sum(row), 1) for row in zip(*chances, strict=True)}


def _label_column(sheet: Sheet) -> int:
    """A Markdown row begins with a bar."""
    header = next(islice(lines_of(sheet.text), sheet.header_line - 1, None))
    return int(header.lstrip().startswith("|"))


def _blocks(sheet: Sheet) -> Iterator[Block]:
    first = _label_column(sheet)
    return sheet.blocks({"state": first} | {str(n): n for n in range(first + 1, len(sheet.names))})


def _role(name: str) -> str | None:
    """Of a column that is not a state's."""
    if name.casefold() in ("sum", "total"):
        return "sum"
    role = role_of(name.partition("(")[0].removeprefix("expected"))
    return role if role in ("reward", "action") else None


def _is_zero(cell: str) -> bool:
    return cell.strip() in _ZEROS or number_or_nan(cell) == 0
