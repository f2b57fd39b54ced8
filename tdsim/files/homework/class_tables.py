"""Tables with a student's id in each row: the class list, the key and the answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tdsim.files.tables.headers import sheet_at
from tdsim.files.tables.names import name_in
from tdsim.files.tables.numbers import quoted
from tdsim.files.tables.sheet import Sheet
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import about, lines_of, on_line
from tdsim.model.errors import InputError, LimitError

MOST_STUDENTS = 2_000
_HEADER_WITHIN = 20  # lines
# What a column of ids is called, the surest first.
_ID_HEADINGS = (
    r"(student|sis ?user|matriculation|candidate) ?(ids?|number|no|nr)|id number",
    r"ids?",
    r"user ?(id|name)|login|net ?id|e ?mail( address)?",
    r"students?",
)
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.I)

Row = tuple[int, str, list[str]]  # its line, its id, and its cells


def heading(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def id_in(cell: str) -> str:
    """Without the apostrophe that keeps it text in a spreadsheet."""
    student = name_in(cell).removeprefix("'")
    if _ROUNDED.fullmatch(cell.strip()):
        raise InputError(f"a spreadsheet has rounded the id {quoted(cell)}; format ids as text")
    return student


def comparable_id(student: str) -> str:
    """Without case or leading zeros: students change the one, and spreadsheets drop the other."""
    return student.casefold().lstrip("0")


def class_sheet(
    text: str, suits: Callable[[Sequence[str]], object] = lambda names: True
) -> Sheet | None:
    """The table under the first line that names a column of ids, and whose names suit."""
    for number, line in enumerate(islice(lines_of(text), _HEADER_WITHIN)):
        sheet = Sheet(text, number + 1, ",", (line.strip().strip('"'),))
        if re.search("[,;\t|]", line):
            with suppress(InputError):  # a title, perhaps
                sheet = sheet_at(text, number, line)
        if _id_column(sheet) is not None and suits(sheet.names):
            return sheet
    return None


def rows_of(sheet: Sheet) -> Iterator[Row]:
    column = _id_column(sheet)
    assert column is not None
    for block in sheet.blocks({"state": column} | {str(n): n for n in range(len(sheet.names))}):
        for line, student, *cells in zip(block.lines, *block.cells.values(), strict=True):
            with on_line(line):
                student = id_in(student)
            yield line, student, cells


def read_class_list(path: Path) -> list[str]:
    """An id to a line, or a table with a column of them."""
    with about(path):
        text = read_table_text(path)
        sheet = class_sheet(text)
        listed = [row[:2] for row in rows_of(sheet)] if sheet else list(_bare_ids(text))
        if not listed:
            raise InputError("there are no ids")
        if len(listed) > MOST_STUDENTS:
            raise LimitError(f"there are {len(listed):,} ids, and the limit is {MOST_STUDENTS:,}")
        numbered = [any(map(str.isdigit, student)) for _, student in listed]
        if not sheet and len(listed) > 2 and not numbered[0] and all(numbered[1:]):
            raise InputError(
                f"{quoted(listed[0][1])} may be a heading or an id; "
                "put a line that says id just above the first id",
                line=listed[0][0],
            )
        first_line: dict[str, int] = {}
        for line, student in listed:
            if not student:
                raise InputError("the id is missing", line)
            if (first := first_line.setdefault(comparable_id(student), line)) != line:
                raise InputError(f"the id {quoted(student)} is on line {first} too", line)
        return [student for _, student in listed]


def _bare_ids(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), start=1):
        with on_line(number):
            student = id_in(line.strip(",; \t\n").strip('"'))
            if student.startswith("#") or not student:
                continue
            if re.search("[,;\t]", line.strip(",; \t\n")):
                raise InputError("give one id to a line, or a table with a column named id")
        yield number, student


def _id_column(sheet: Sheet) -> int | None:
    names = [*map(heading, sheet.names)]
    found = (n for form in _ID_HEADINGS for n, name in enumerate(names) if re.fullmatch(form, name))
    return next(found, None)
