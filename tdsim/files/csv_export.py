"""Writes CSV: as plain text, and as files for spreadsheets."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tdsim.files.writing import write_atomically

_FORMULA = re.compile(r"\s*(?![-+][\d.,]+$)[-+=@]")  # a signed number is none


def csv_text(rows: Iterable[Iterable[object]], line_end: str = "\n") -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def save_csv(rows: Iterable[Sequence[object]], path: Path) -> None:
    text = csv_text((map(as_cell, row) for row in rows), "\r\n")
    write_atomically(path, text.encode("utf-8-sig"))  # Excel needs the byte-order mark to read λ


def as_cell(value: object) -> object:
    """A missing number is an empty cell, and text is never something that a spreadsheet runs."""
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return None if isinstance(value, float) and not math.isfinite(value) else value
