"""A table as people really save it: places its columns, and hands out its rows in blocks."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from typing import NamedTuple

from tdsim.files.tables.columns import Kind, Placement, UnplacedColumns, candidates, state_parts
from tdsim.files.tables.lines import HEADING
from tdsim.files.tables.names import name_in
from tdsim.files.tables.numbers import is_number, quoted
from tdsim.files.tables.readings import Choices
from tdsim.files.text import Progress, ignore_progress, lines_of
from tdsim.model.errors import InputError

NEGATED = "not:"  # before the name of a column that is false where an episode ends
_BLOCK = 400  # rows: too few to hold up other threads, or to wake the garbage collector
MARKDOWN_RULE = re.compile(r"^[ |:]*-{2,}[-+ |:]*\r?$|^[ :]*\|[ :]*-[- |:]*\r?$", re.M)
MARKDOWN_EMPHASIS = re.compile(r"\*\*|`(?!`)(?<!``)|\$")
_BRACKETED = re.compile(r'(^|,) *(\([^()"\n]*,[^()"\n]*\)|\[[^\[\]"\n]*,[^\[\]"\n]*\]) *(?=,|$)')
_TOP = 1 << 16  # characters


class Block(NamedTuple):
    lines: Sequence[int]
    cells: dict[str, Sequence[str]]  # by their column's role
    after_gaps: Sequence[int] = ()  # the lines that follow a blank row or a heading


@dataclass(frozen=True)
class Sheet:
    text: str
    header_line: int  # from 1
    delimiter: str
    names: tuple[str, ...]

    @property
    def has_usual_names(self) -> bool:
        return len(candidates(self.names)) >= 2

    def place(self, kind: Kind, choices: Choices | None = None) -> Placement:
        """By the columns' names, except for the roles that `choices` give columns to."""
        roles = kind.roles + kind.rare
        chosen = {
            role: self._named(names.removeprefix(NEGATED) if role == "done" else names)
            for role, names in (choices or {}).items()
            if role in roles
        }
        found = {
            role: each
            for role, each in candidates(self.names).items()
            if role in roles and role not in chosen and each[0] not in chosen.values()
        }
        placed = {role: columns[0] for role, columns in found.items()} | chosen
        if "state" not in placed and (parts := state_parts(self.names)):
            placed = {role: column for role, column in placed.items() if column not in parts}
            placed["state"] = parts
            if len(following := state_parts(self.names, following=True)) == len(parts):
                placed["next_state"] = following
        for role in kind.roles:
            if len(found.get(role, ())) > 1:
                raise self.unplaced(f"more than one column could be the {role}", kind, role)
            if role in kind.required and role not in placed:
                raise self.unplaced(f"no column is named {role}", kind, role)
        return placed

    def _named(self, names: str) -> int | tuple[int, ...]:
        # A `# set` line writes a name without its spaces.
        known = [names if name.replace(" ", "") == names else name for name in self.names]
        parts = [names] if names in known else [name.strip() for name in names.split(",")]
        for name in parts:
            if name not in known:
                raise InputError(f"there is no column {quoted(name)}", self.header_line)
        return tuple(map(known.index, parts)) if parts[1:] else known.index(parts[0])

    def unplaced(self, cause: str, kind: Kind, role: str) -> UnplacedColumns:
        shown = ", ".join(quoted(name) for name in self.names[:12] if name)
        message = f"{cause}; the columns are {shown}"
        return UnplacedColumns(message, self.header_line, kind, self.names, role)

    def blocks(self, placed: Placement, progress: Progress = ignore_progress) -> Iterator[Block]:
        below = islice(lines_of(self.text, progress), self.header_line, None)
        reader = csv.reader(self._as_csv(below), delimiter=self.delimiter, skipinitialspace=True)
        state, width, empty = _numbers(placed["state"])[0], len(self.names), True
        gap = False  # the block before this one ended with one
        while True:
            first = self.header_line + reader.line_num + 1
            try:
                rows = list(islice(reader, _BLOCK))
            except csv.Error as error:
                line = self.header_line + reader.line_num
                raise InputError(f"{error}; is a quotation mark left open?", line) from error
            if not rows:
                break
            lines: Sequence[int] = range(first, first + len(rows))
            cells = list(chain.from_iterable(rows))
            one_line_each = self.header_line + reader.line_num == lines[-1]
            if one_line_each and {*map(len, rows)} == {width} and self._all_data(cells, state):
                after_gaps, gap = [first] if gap else [], False
            else:
                lines, rows, after_gaps, gap = self._tidied(first, rows, placed, gap)
                cells = list(chain.from_iterable(rows))
            if rows:
                empty = False
                columns = {role: _column(cells, width, each) for role, each in placed.items()}
                yield Block(lines, columns, after_gaps)
        if empty:
            raise InputError("there is a header, but no rows below it", self.header_line)

    def _as_csv(self, lines: Iterator[str]) -> Iterator[str]:
        """Without Markdown's rules and emphasis, and with quotation marks around `(2,0)`."""
        top = self.text[:_TOP]
        if self.delimiter == "|" and MARKDOWN_RULE.search(top):
            return (
                "#" if MARKDOWN_RULE.match(line) else MARKDOWN_EMPHASIS.sub("", line)
                for line in lines
            )
        too_wide = (line for line in top.splitlines() if line.count(",") >= len(self.names))
        if self.delimiter == "," and any('"' not in x and _BRACKETED.search(x) for x in too_wide):
            return (line if '"' in line else _BRACKETED.sub(r'\1"\2"', line) for line in lines)
        return lines

    def _all_data(self, cells: list[str], state: int) -> bool:
        """A quick test that no row is blank, a comment or a repeat of the header."""
        states, firsts = cells[state :: len(self.names)], cells[:: len(self.names)]
        filled = all(map(str.strip, states))
        return filled and self.names[state] not in states and "#" not in "".join(firsts)

    def _tidied(
        self, first: int, rows: list[list[str]], placed: Placement, gap: bool
    ) -> tuple[list[int], list[list[str]], list[int], bool]:
        """Without blank rows, comments and repeats of the header, and all of one width.

        Also the lines that follow a gap, and whether the rows end with one.
        """
        used = [number for each in placed.values() for number in _numbers(each)]
        after_gaps = []
        heights = (1 + "".join(row).count("\n") for row in rows)
        width, lines, kept = len(self.names), [], []
        for line, row in zip(accumulate(heights, initial=first), rows, strict=False):
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if not cells or (len(cells) == 1 and HEADING.fullmatch(cells[0])):
                gap = True
                continue
            if _is_comment(cells, len(row) >= width):
                continue
            if len(cells) > width:
                raise InputError(
                    f"there are {len(cells)} cells, but the header has {width}; "
                    f"a cell with {self.delimiter!r} in it needs quotation marks",
                    line=line,
                )
            if any(cell.count(self.delimiter) >= width - 1 and "\n" in cell for cell in row):
                raise InputError("a quotation mark is not closed", line)
            cells += [""] * (width - len(cells))
            if all(cells[number] == self.names[number] for number in used):
                gap = True
            else:
                after_gaps += [line] * gap
                lines.append(line)
                kept.append(cells)
                gap = False
        return lines, kept, after_gaps, gap


def _numbers(placed: int | tuple[int, ...]) -> tuple[int, ...]:
    return placed if isinstance(placed, tuple) else (placed,)


def _column(cells: list[str], width: int, placed: int | tuple[int, ...]) -> Sequence[str]:
    if isinstance(placed, int):
        return cells[placed::width]
    rows = zip(*(map(name_in, cells[number::width]) for number in placed), strict=True)
    return [f"({', '.join(parts)})" if any(parts) else "" for parts in rows]


def _is_comment(cells: list[str], full_width: bool) -> bool:
    """A name may begin with #, too."""
    return cells[0].startswith(("#", "```")) and not (full_width and any(map(is_number, cells)))
