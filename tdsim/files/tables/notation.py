"""Episodes as the book writes them: `A,0,B,1`, one to a line."""

import csv
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.files.tables.names import note_on_lookalikes, tidy, too_many_states
from tdsim.files.tables.numbers import DecimalMarks, quoted, read_number, write_number
from tdsim.files.text import Progress, lines_of, unwatched
from tdsim.model.arrays import Index
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment, of_tape
from tdsim.model.processes.tape import Tape

_BEFORE_COMMENT = re.compile(r'(?:[^"#]+|"[^"]*"|")*')
# Whatever follows a line's first state separates its fields: a spreadsheet may have saved it.
_FIRST_SEPARATOR = re.compile(r'\s*(?:"[^"]*")*[^,;\t]*(?:\s*([,;])|(\t))')
_NEEDS_QUOTES = re.compile(r'[,;"#]')
_END = np.iinfo(Index).max  # until the states have been counted

_name = lru_cache(maxsize=2 * MAX_STATES)(tidy)


class Mistake(NamedTuple):
    line: int  # from 1
    start: int  # the characters of that line which are at fault
    stop: int
    cause: str


class _FieldError(InputError):
    def __init__(self, field: int, cause: str) -> None:
        super().__init__(cause)
        self.field = field


def parse_notation(text: str, title: str, progress: Progress = unwatched) -> Environment:
    numbers: dict[str, int] = {}
    states, rewards, bounds = array("I"), array("d"), array("q", [0])
    marks = {delimiter: DecimalMarks(delimiter) for delimiter in ",;\t"}
    for number, line in enumerate(lines_of(text, progress), start=1):
        try:
            fields, delimiter = _split(line)
            if not fields:
                continue
            names, received = _episode(fields)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
        if delimiter != "," or '"' in line:
            marks[delimiter].see(fields[1::2], [number] * len(received))
        states.extend([numbers.setdefault(name, len(numbers)) for name in names])
        if len(names) == len(received):
            states.append(_END)
        rewards.extend([0.0, *received])
        bounds.append(len(states))
        if len(numbers) > MAX_STATES:
            raise too_many_states()
    if not numbers:
        raise InputError("there are no episodes; write one to a line, such as A,0,B,1")
    for each in marks.values():
        each.settle()
    visited = np.minimum(np.array(states, Index), len(numbers))
    rows = np.arange(len(states), dtype=Index)
    tape = Tape(rows, np.array(bounds, np.int64), visited, np.array(rewards))
    environment = of_tape(title, list(numbers), tape, note_on_lookalikes(numbers))
    return replace(environment, typed=text.encode(errors="replace"))


def mistakes_in(text: str) -> Iterator[Mistake]:
    """The first mistake of every line that has one."""
    for number, line in enumerate(lines_of(text), start=1):
        try:
            if fields := _split(line)[0]:
                _episode(fields)
        except _FieldError as error:
            yield Mistake(number, *_span(line, error.field), str(error))


def notation_of(environment: Environment) -> str:
    """The episodes as they were typed, or else written out."""
    if environment.typed:
        return environment.typed.decode()
    tape, end = environment.given, environment.end
    names = np.array([*map(_write_name, environment.states), ""], object)
    distinct, which = np.unique(tape.reward_of_row[tape.rows], return_inverse=True)
    states = tape.state_of_row[tape.rows]
    pieces = np.empty((len(states), 4), object)  # reward, comma, state, comma or line end
    pieces[:, 0] = np.array([*map(write_number, distinct.tolist())], object)[which]
    pieces[:, 1] = pieces[:, 3] = ","
    pieces[:, 2] = names[states]
    pieces[tape.bounds[:-1], :2] = pieces[states == end, 1] = ""
    pieces[tape.bounds[1:] - 1, 3] = "\n"
    return "".join(pieces.ravel().tolist())


def _write_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


def _content(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if '"' in line else None
    return (before[0] if before else line.partition("#")[0]).rstrip()


def _split(line: str) -> tuple[list[str], str]:
    """A line's fields, without the empty ones that a spreadsheet pads it with."""
    content = _content(line).lstrip()
    first = _FIRST_SEPARATOR.match(content) if ";" in content or "\t" in content else None
    delimiter = first[1] or first[2] if first else ","
    if '"' not in content:
        fields = content.split(delimiter)
    elif content.count('"') % 2:
        raise _FieldError(-1, "a quotation mark is not closed")
    else:
        try:
            fields = next(csv.reader([content], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise _FieldError(-1, str(error)) from error
    while fields and not fields[-1].strip():
        fields.pop()
    return fields, delimiter


def _episode(fields: list[str]) -> tuple[list[str], list[float]]:
    names, rewards = [*map(_name, fields[::2])], []
    if len(fields) == 1:
        raise _FieldError(0, f"{quoted(fields[0])} is not followed by a comma and a reward")
    if "" in names:
        raise _FieldError(2 * names.index(""), "a state has no name")
    for field in fields[1::2]:
        try:
            rewards.append(read_number(field, "reward"))
        except InputError as error:
            raise _FieldError(2 * len(rewards) + 1, str(error)) from error
    return names, rewards


def _span(line: str, field: int) -> tuple[int, int]:
    """Where a field lies in its line; for an empty one, the separators around it."""
    content = _content(line)
    if field < 0 or '"' in content:
        return 0, len(content)
    fields = _split(line)[0]
    start = len(content) - len(content.lstrip()) + sum(len(each) + 1 for each in fields[:field])
    stop = start + len(fields[field])
    return (start, stop) if fields[field].strip() else (max(0, start - 1), stop + 1)
