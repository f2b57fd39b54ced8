"""Marks a table of answers against the key."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tdsim.engine.lessons.pages import Solution
from tdsim.files.homework.class_tables import class_sheet, comparable_id, heading, rows_of
from tdsim.files.tables.numbers import number_or_nan, quoted, read_number
from tdsim.files.tables.sheet import Sheet
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import about, on_line
from tdsim.model.errors import InputError

RIGHT, WRONG, BLANK, UNREADABLE = "right", "wrong", "blank", "not a number"
_QUESTION = re.compile(r"(?:q|question|answer|response|problem) ?(\d{1,4})\b|(\d{1,4})\b")
# As East Asian keyboards type them. Unicode keeps each a fixed way above its usual form.
_FULL_WIDTH = {ord(sign) + 0xFEE0: sign for sign in ".,-/="}
_KEY_COLUMNS = {"question", "calculation", "answer"}


class Key(NamedTuple):
    solutions: dict[str, dict[int, Solution]]  # by student, then question
    calculations: dict[int, str]  # by question


class Mark(NamedTuple):
    id: str
    question: int
    given: str
    answer: float
    result: str
    slip: str  # the usual one that gives this number, if any does


def read_key(path: Path) -> Key:
    key = Key({}, {})
    with about(path):
        sheet = class_sheet(read_table_text(path), lambda n: {*map(heading, n)} >= _KEY_COLUMNS)
        if sheet is None:
            raise InputError("this is not a key.csv from 'tdsim homework'")
        names = [*map(heading, sheet.names)]
        for line, student, cells in rows_of(sheet):
            row = dict(zip(names, cells, strict=True))
            with on_line(line):
                question = int(read_number(row["question"], "question"))
                slips = tuple(
                    (read_number(row[name], "slip"), row[f"{name} means"].removeprefix("'"))
                    for name in names
                    if f"{name} means" in row and row[name].strip()
                )
                solution = Solution("", None, (), read_number(row["answer"], "number"), slips)
            key.solutions.setdefault(student, {})[question] = solution
            key.calculations[question] = row["calculation"].strip()
    return key


def mark_answers(path: Path, key: Key, latest: bool) -> tuple[list[Mark], list[str]]:
    """A mark for each of the key's questions, and a note for each row that could not be used."""
    students = {comparable_id(student): student for student in key.solutions}
    given: dict[tuple[str, int], tuple[int, str]] = {}
    strangers: dict[int, str] = {}
    with about(path):
        for line, typed_id, question, cell in _answers(read_table_text(path), key.calculations):
            student = students.get(comparable_id(typed_id)) if typed_id else None
            if student is None:
                strangers[line] = typed_id
            elif cell := cell.strip():
                first, before = given.get((student, question), (line, cell))
                if before != cell and not latest:
                    raise InputError(
                        f"lines {first} and {line}: {quoted(student)} has two answers to question "
                        f"{question}; delete one, or use --latest to mark the lower"
                    )
                given[student, question] = line, cell
        if strangers and not given:
            raise InputError(
                f"no id with answers is in the key, such as {min(strangers.values())!r}"
            )
    marks = [
        _mark(student, question, given.get((student, question), (0, ""))[1], solution)
        for student, solutions in key.solutions.items()
        for question, solution in solutions.items()
    ]
    notes = [
        f"Line {n} is not marked: the key has no id {quoted(s)}." for n, s in strangers.items()
    ]
    return marks, notes


def _mark(student: str, question: int, cell: str, solution: Solution) -> Mark:
    assert solution.answer is not None
    last = re.split("[=≈~]", cell.translate(_FULL_WIDTH))[-1]  # as in V(C) = 0.584
    typed = number_or_nan(last.strip(" '’"))
    if math.isnan(typed):
        return Mark(student, question, cell, solution.answer, UNREADABLE if cell else BLANK, "")
    right = solution.judge(typed)[0]
    slip = "" if right else solution.slip_for(typed)
    return Mark(student, question, cell, solution.answer, RIGHT if right else WRONG, slip)


def _answers(text: str, calculations: Mapping[int, str]) -> Iterator[tuple[int, str, int, str]]:
    """Line, id, question and answer, from a row for each student or a row for each answer."""
    sheet = class_sheet(
        text,
        lambda names: (
            _has_row_per_answer(names) or any(_question(name, calculations) for name in names)
        ),
    )
    if sheet is None:
        raise InputError("the header must be id,q1,q2,… or id,question,answer")
    if not _has_row_per_answer(sheet.names):
        columns = _question_columns(sheet, calculations)
        for line, student, cells in rows_of(sheet):
            yield from ((line, student, question, cells[n]) for question, n in columns.items())
        return
    asked, answered = map([*map(heading, sheet.names)].index, ("question", "answer"))
    for line, student, cells in rows_of(sheet):
        if (question := _question(cells[asked], calculations)) is None:
            raise InputError(f"the key has no question {quoted(cells[asked])}", line)
        yield line, student, question, cells[answered]


def _has_row_per_answer(names: Collection[str]) -> bool:
    return {*map(heading, names)} >= {"question", "answer"}


def _question_columns(sheet: Sheet, calculations: Mapping[int, str]) -> dict[int, int]:
    asked = [_question(name, calculations) for name in sheet.names]
    for question in calculations:
        if (count := asked.count(question)) != 1:
            cause = f"question {question} needs one column, named q{question}, and has {count}"
            raise InputError(cause, sheet.header_line)
    return {question: asked.index(question) for question in calculations}


def _question(name: str, calculations: Mapping[int, str]) -> int | None:
    """From such as 2, q2, Question 2, or its calculation's name."""
    named = [n for n, each in calculations.items() if heading(each) == heading(name)]
    if len(named) == 1:
        return named[0]
    found = _QUESTION.match(heading(name))
    return number if found and (number := int(found[1] or found[2])) in calculations else None
