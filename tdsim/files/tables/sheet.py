"""A table as people really save it: finds its header, and hands out its rows a block at a time."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, zip_longest
from typing import NamedTuple

from tdsim.files.tables.columns import Kind, Placement, UnplacedColumns, candidates, role_of
from tdsim.files.tables.numbers import is_number, quoted
from tdsim.files.text import Progress, lines_of, unwatched
from tdsim.model.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 100  # lines
_LONGEST_HEADER = 20_000  # characters
_BLOCK = 400  # rows: too few to hold up other threads, or to wake the garbage collector


class Block(NamedTuple):
    lines: Sequence[int]
    cells: dict[str, Sequence[str]]  # by their column's role


@dataclass(frozen=True)
class Sheet:
    text: str
    header_line: int  # from 1
    delimiter: str
    names: tuple[str, ...]

    @property
    def has_usual_names(self) -> bool:
        return len(candidates(self.names)) >= 2

    def place(self, kind: Kind) -> Placement:
        found = {role: each for role, each in candidates(self.names).items() if role in kind.roles}
        placed = {role: columns[0] for role, columns in found.items()}
        for role in kind.roles:
            if len(found.get(role, ())) > 1:
                raise self.unplaced(f"more than one column could be the {role}", kind, placed)
            if role in kind.required and role not in placed:
                raise self.unplaced(f"no column is named {role}", kind, placed)
        return placed

    def unplaced(self, cause: str, kind: Kind, placed: Placement) -> UnplacedColumns:
        shown = ", ".join(quoted(name) for name in self.names[:12] if name)
        message = f"line {self.header_line}: {cause}; the columns are {shown}"
        return UnplacedColumns(message, kind, self.names, placed)

    def blocks(self, placed: Placement, progress: Progress = unwatched) -> Iterator[Block]:
        below = islice(lines_of(self.text, progress), self.header_line, None)
        reader = csv.reader(below, delimiter=self.delimiter, skipinitialspace=True)
        state, width, empty = placed["state"], len(self.names), True
        while True:
            first = self.header_line + reader.line_num + 1
            try:
                rows = list(islice(reader, _BLOCK))
            except csv.Error as error:
                line = self.header_line + reader.line_num
                raise InputError(f"line {line}: {error}; is a quotation mark left open?") from error
            if not rows:
                break
            lines: Sequence[int] = range(first, first + len(rows))
            cells = list(chain.from_iterable(rows))
            one_line_each = self.header_line + reader.line_num == lines[-1]
            if not (
                one_line_each and {*map(len, rows)} == {width} and self._all_data(cells, state)
            ):
                lines, rows = self._tidied(first, rows, placed)
                cells = list(chain.from_iterable(rows))
            if rows:
                empty = False
                yield Block(lines, {role: cells[number::width] for role, number in placed.items()})
        if empty:
            raise InputError(f"line {self.header_line}: there is a header, but no rows below it")

    def _all_data(self, cells: list[str], state: int) -> bool:
        """A quick look for what `_tidied` deals with."""
        states, firsts = cells[state :: len(self.names)], cells[:: len(self.names)]
        filled = all(map(str.strip, states))
        return filled and self.names[state] not in states and "#" not in "".join(firsts)

    def _tidied(
        self, first: int, rows: list[list[str]], placed: Placement
    ) -> tuple[list[int], list[list[str]]]:
        """Without blank rows, comments and repeats of the header, and all of one width."""
        heights = (1 + "".join(row).count("\n") for row in rows)
        width, lines, kept = len(self.names), [], []
        for line, row in zip(accumulate(heights, initial=first), rows, strict=False):
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if not cells or _is_comment(cells, len(row) >= width):
                continue
            if len(cells) > width:
                raise InputError(
                    f"line {line}: there are {len(cells)} cells, but the header has {width}; "
                    f"a cell with {self.delimiter!r} in it needs quotation marks"
                )
            if any(cell.count(self.delimiter) >= width - 1 and "\n" in cell for cell in row):
                raise InputError(f"line {line}: a quotation mark is not closed")
            cells += [""] * (width - len(cells))
            if any(cells[number] != self.names[number] for number in placed.values()):
                lines.append(line)
                kept.append(cells)
        return lines, kept


def _is_comment(cells: list[str], full_width: bool) -> bool:
    """A name may begin with #, too."""
    return cells[0].startswith(("#", "```")) and not (full_width and any(map(is_number, cells)))


def sheet_in(text: str) -> Sheet | None:
    """The table in `text`, if there is a header near its top."""
    top = [line[:_LONGEST_HEADER] for line in islice(lines_of(text), _HEADER_WITHIN)]
    number = _header_among(top)
    if number is None:
        return None
    header = top[number].rstrip("\n")
    try:
        delimiter = csv.Sniffer().sniff(header, _DELIMITERS).delimiter
    except csv.Error as error:
        raise InputError(f"line {number + 1}: what separates the columns is unclear") from error
    cells = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True))
    names = [cell.strip() for cell in cells]
    while not names[-1]:
        names.pop()
    return Sheet(text, number + 1, delimiter, tuple(names))


def _header_among(lines: list[str]) -> int | None:
    """The line with the most usual names; failing that, one of words above one with numbers."""
    words = {number: found for number, line in enumerate(lines) if (found := _words(line))}
    content = [number for number, found in words.items() if not found[0].startswith("#")]
    # An episode's second field is a reward, even if its states are named s and r.
    usual = {
        number: len({role_of(word) for word in found} - {None})
        for number, found in words.items()
        if len(found) > 1 and not is_number(found[1])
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
        if any(map(is_number, words[number])):
            break
        under = words.get(below, [])
        if usual.get(number, 0) >= 2 and len(under) != 1:
            return number
        if number in usual and any(map(is_number, under)) and len(under) >= len(words[number]):
            return number
    return None


def _words(line: str) -> list[str]:
    fields = (field.strip().strip('"') for field in re.split(f"[{_DELIMITERS}]", line))
    return [field for field in fields if field]
