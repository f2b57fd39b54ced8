"""Numbers as people write them: 0.5, 0,5, 1/2, 50%, −3."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from tdsim.files.tables.readings import Choices, either
from tdsim.model.errors import InputError

_MINUSES = "−–‐‑‒"
_GROUPED = re.compile(
    r"([-+]?[1-9]\d{0,2}(?P<by>[.,'’\s])\d{3}(?:(?P=by)\d{3})*)(?!(?P=by))([.,]\d+)?"
)
# In 1,234 and 1.234 the mark may be a decimal one, or may set thousands apart.
_DOUBTFUL = re.compile(rf"^[^\S\n]*[-+{_MINUSES}]?[1-9]\d{{0,2}}([.,])\d{{3}}[^\S\n]*$", re.M)


def with_plain_signs(text: str) -> str:
    """With the minus and the decimal mark that `float` knows."""
    for minus in "" if text.isascii() else _MINUSES:
        text = text.replace(minus, "-")
    return text.replace(",", ".")


@lru_cache(maxsize=4096)  # rewards repeat
def number_or_nan(text: str) -> float:
    """NaN for anything but a finite number."""
    try:
        number = float(with_plain_signs(text))
    except ValueError:
        number = _spelled_out(text.strip())
    return number + 0.0 if math.isfinite(number) and "_" not in text else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(number_or_nan(text))


def read_number(text: str, what: str) -> float:
    if math.isnan(number := number_or_nan(text)):
        raise InputError(why_no_number(text, what))
    return number


def why_no_number(text: str, what: str) -> str:
    if not text.strip():
        return f"the {what} is missing"
    return f"{quoted(text)} stands where a {what} should, but is not a finite number"


def read_probability(text: str) -> float:
    if not 0 <= (chance := read_number(text, "probability")) <= 1:
        cause = "is negative" if chance < 0 else "is more than 1"
        raise InputError(f"the probability {text.strip()} {cause}")
    return chance


def write_number(number: float) -> str:
    """Short text that reads back as the very same number."""
    text = repr(float(number)).removesuffix(".0")
    if len(text) > 12:
        fraction = Fraction(number).limit_denominator(10_000)
        if fraction.numerator / fraction.denominator == number and len(str(fraction)) < len(text):
            return str(fraction)
    return text


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


class DecimalMarks:
    """Judges numbers such as 1,234 by the others in their file, and refuses to guess."""

    def __init__(self, delimiter: str, choices: Choices | None = None) -> None:
        self._chosen = (choices or {}).get("mark")
        self._usual = "," if delimiter == ";" else "."
        self._certain: set[str] = set()
        self._doubts: dict[str, tuple[int, str]] = {}

    def see(self, cells: Sequence[str], lines: Sequence[int]) -> Sequence[str]:
        """Notes the cells' marks, and returns them without any chosen as thousands marks."""
        if self._chosen == "thousands":
            return [re.sub("[.,]", "", cell) if _DOUBTFUL.match(cell) else cell for cell in cells]
        text = "\n".join(cells)
        for mark in ".,":
            if mark not in text or (mark in self._certain and mark == self._usual):
                continue
            for cell, line in zip(cells, lines, strict=True):
                if _DOUBTFUL.match(cell) and mark in cell:
                    self._doubts.setdefault(mark, (line, cell))
                elif cell.count(mark) == 1 and cell.rfind(mark) == max(map(cell.rfind, ".,")):
                    self._certain.add(mark)
                    break
        return cells

    def see_probabilities(self, cells: Sequence[str]) -> None:
        """They are too small to have thousands, so any mark in them is a decimal one."""
        self._certain |= set(".,") & set("".join(cells))

    def check(self) -> None:
        """Once every cell has been seen: refuse a number that could still mean two things."""
        for mark, (line, cell) in self._doubts.items():
            if not self._chosen and mark not in (self._certain or self._usual):
                whole, small = cell.strip().replace(mark, ""), with_plain_signs(cell.strip())
                cause = f"{quoted(cell)} could mean {whole} or {small}"
                raise either(cause, "mark", f"it is {small}", f"it is {whole}", line=line)


def _spelled_out(text: str) -> float:
    if text[:1] in _MINUSES:
        text = f"-{text[1:]}"
    top, slash, bottom = with_plain_signs(text).partition("/")
    try:
        if slash:
            return float(top) / float(bottom)
        if top.endswith("%"):
            return float(f"{top[:-1].strip()}e-2")
    except (ValueError, ZeroDivisionError):
        return math.nan
    if grouped := _GROUPED.fullmatch(text):
        return float(grouped[1].replace(grouped["by"], "") + with_plain_signs(grouped[3] or ""))
    return math.nan
