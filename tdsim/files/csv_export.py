"""Writes numbers as CSV, for spreadsheets."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from tdsim.files.writing import write_atomically

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def save_csv(rows: Iterable[Sequence[object]], path: Path) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    write_atomically(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read λ


def as_cell(value: object) -> object:
    """A missing number is an empty cell, and text is never something that a spreadsheet runs."""
    if isinstance(value, str) and value.lstrip().startswith(_STARTS_A_FORMULA):
        return f"'{value}"
    return None if isinstance(value, float) and not math.isfinite(value) else value
