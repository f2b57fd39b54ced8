"""Finds a table's header in a text, below any title or comments."""

import csv
import re
from itertools import islice, zip_longest

from tdsim.files.tables.columns import PROCESS, role_of
from tdsim.files.tables.items import ARROW
from tdsim.files.tables.numbers import is_number
from tdsim.files.tables.sheet import MARKDOWN_EMPHASIS, MARKDOWN_RULE, Sheet
from tdsim.files.text import lines_of
from tdsim.model.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 100  # lines
_LONGEST_HEADER = 20_000  # characters


def require_sheet(text: str, header: str = ",".join(PROCESS.required)) -> Sheet:
    if (sheet := sheet_in(text)) is None:
        cause, line = ("no header was found", 1) if text.strip() else ("it is empty", None)
        raise InputError(f"{cause}; the table should start with {header}", line)
    return sheet


def sheet_in(text: str) -> Sheet | None:
    """The table in `text`, if there is a header near its top."""
    top = [line[:_LONGEST_HEADER] for line in islice(lines_of(text), _HEADER_WITHIN)]
    number = _header_among(top)
    if number is None:
        return None
    return sheet_at(text, number, top[number])


def sheet_at(text: str, number: int, header: str) -> Sheet:
    """The table whose header is `header`, with `number` lines above it."""
    header = header.rstrip("\n")
    if header.lstrip().startswith("|"):
        header, delimiter = MARKDOWN_EMPHASIS.sub("", header), "|"
    else:
        try:
            delimiter = csv.Sniffer().sniff(header, _DELIMITERS).delimiter
        except csv.Error as error:
            raise InputError("what separates the columns is unclear", number + 1) from error
    cells = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True))
    names = [cell.strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return Sheet(text, number + 1, delimiter, tuple(names))


def _header_among(lines: list[str]) -> int | None:
    """The line with the most usual names; failing that, one of words above one with numbers."""
    words = {
        number: found
        for number, line in enumerate(lines)
        if (found := _words(line)) and not MARKDOWN_RULE.match(line)
    }
    content = [number for number, found in words.items() if not found[0].startswith("#")]
    # An episode's second field is a reward, even if its states are named s and r.
    usual = {
        number: len({role_of(word) for word in found} - {None})
        for number, found in words.items()
        if len(found) > 1 and not is_number(found[1]) and not _is_typed(found)
    }
    best = max((number for number in content if number in usual), key=usual.__getitem__, default=-1)
    if usual.get(best, 0) >= 3:
        return best
    # NumPy writes a header as a comment.
    if content and usual.get(above := content[0] - 1, 0) >= 3:
        widths = {len(words[number]) for number in (above, *content)}
        rewards = [role_of(word) for word in words[above]].count("reward")
        if len(widths) == 1 and rewards < 2:  # with more, it describes the book's notation
            return above
    for number, below in zip_longest(content, content[1:]):
        if any(map(is_number, words[number])) or _is_typed(words[number]):
            break
        under = words.get(below, [])
        if usual.get(number, 0) >= 2 and len(under) != 1:
            return number
        if number in usual and any(map(is_number, under)) and len(under) >= len(words[number]):
            return number
    return None


def _is_typed(words: list[str]) -> bool:
    """Typed episodes, or their legend in brackets, may have states named as columns are."""
    if words[0].startswith(("(", "[", "⟨", "<")) or re.search(ARROW, "".join(words)):
        return True
    named = {"state", "reward"} <= {*map(role_of, words)}
    return len(words) > 2 and is_number(words[2]) and not named


def _words(line: str) -> list[str]:
    fields = (field.strip().strip('"') for field in re.split(f"[{_DELIMITERS}]", line))
    return [field for field in fields if field]
