"""Splits one line of typed episodes into items: names, numbers and bracketed groups of them."""

import csv
import re
from collections.abc import Sequence

from tdsim.files.tables.columns import role_of
from tdsim.files.tables.numbers import is_number
from tdsim.model.errors import InputError

ARROW = r"(?:[-–—=]+>|[→⟶⇒⟹➔➜↦]|\\(?:to|rightarrow)\b|(?<=\s)>(?=\s))"
_MASK = "\0"  # stands for each character of a quotation or a group, while separators are sought
_BEFORE_COMMENT = re.compile(r'(?:[^"#]+|"[^"]*"|")*')
# Whatever follows a line's first state separates its fields: a spreadsheet may have saved it.
_FIRST_SEPARATOR = re.compile(r'\s*(?:"[^"]*")*[^,;\t]*(?:\s*([,;])|(\t))')
_QUOTATION = re.compile(r'"[^"]*"')
_INNERMOST = re.compile(r"[(\[⟨{][^()\[\]⟨⟩{}]*[)\]⟩}]|(?<!\S)<[^<>]*,[^<>]*>")
_MOST_NESTED = 8
_LONE_ARROW = re.compile(rf",\s*{ARROW}\s*(?=,)")  # an action's name
_ON_ARROW = re.compile(r"(?:[-–—]{1,3}[(\[]([^()\[\]]*)[)\]]|--\s*([^>,]*?[^->]))\s*[-–—]*[>→]")
_DASH_OR_MINUS = re.compile(r"\s-[\d.]+-+>")
_WITH_REWARD = re.compile(
    r"(.*?[^\s:/])(?:\s*[(\[]([^()\[\]]+)[)\]]|\s*[:/]\s*(\S+)|\s*([-+−–]\s?[\d.][\d./]*)|\s+(\S+))"
)
_LONGEST_PAIR = 200  # characters
_KEY = re.compile(r"((?:next |new )?[\w'′]+)\s*[=:]\s*(.+)", re.I)
_REWARD_KEY = re.compile(r"\b(?:r|reward)\s*[=:]", re.I)


class Group(str):
    """Items in brackets: a state's name such as `(15, 7)`, a step or an episode."""

    def items(self) -> list[str]:
        return [_without_apostrophes(item) for item in split_items(self[1:-1])]

    @property
    def is_tuple(self) -> bool:
        return self[0] != "["


def without_comment(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if '"' in line else None
    return (before[0] if before else line.partition("#")[0]).strip()


def split_plainly(content: str) -> list[str]:
    """As a row of CSV, without the empty fields that a spreadsheet pads it with."""
    delimiter = delimiter_of(content)
    if '"' not in content:
        fields = content.split(delimiter)
    elif content.count('"') % 2:
        raise InputError("a quotation mark is not closed")
    else:
        try:
            fields = next(csv.reader([content], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(str(error)) from error
    while fields and not fields[-1].strip():
        fields.pop()
    return fields


def delimiter_of(content: str) -> str:
    first = _FIRST_SEPARATOR.match(content) if ";" in content or "\t" in content else None
    return first[1] or first[2] if first else ","


def is_plain(fields: Sequence[str]) -> bool:
    """Whether they are states and rewards in turn, and no bracket or arrow says otherwise."""
    if len(fields) < 2 or not all(map(is_number, fields[1::2])):
        return False
    if len(fields) == 2 and re.search(rf"\w\s*{ARROW}\s*\w", fields[0]):
        return False
    first = fields[0].strip()
    opens = first.startswith(("(", "[", "⟨", "<", "{")) and _masked(first)[0] != _MASK
    return not (opens and any(re.search(r"[)\]⟩>}]\s*$", field) for field in fields[1:]))


def split_at_semicolons(content: str) -> list[str]:
    """The line whole, if they separate its items; otherwise the parts that they separate."""
    hidden = _masked(content)
    bars = "," in hidden and ";" not in hidden  # then they serve as semicolons do
    parts = [part for part in _split(content, hidden, r"\|" if bars else ";") if part]
    between_items = delimiter_of(hidden) == ";" and any(map(is_number, parts))
    return [content] if between_items or not parts else parts


def has_decimal_commas(content: str) -> bool:
    """As in `A 0,5 B 1`."""
    if not re.search(r"\d,\d+\s+[^\s,]", content):
        return False
    hidden = _masked(content)
    return "," in hidden and not re.search(r"(?<!\d),|,(?!\d)|[;\t]", hidden)


def split_items(content: str, decimal_commas: bool = False) -> list[str]:
    """At arrows and commas (or semicolons, tabs or bars), and failing those at spaces."""
    if content.count('"') % 2:
        raise InputError("a quotation mark is not closed")
    if _DASH_OR_MINUS.search(content):
        raise InputError("a dash before a reward may be its sign; write A -(1)-> B or A -(-1)-> B")
    content = _ON_ARROW.sub(lambda on: f"→{on[1] or on[2]}→", content.strip())
    hidden = _LONE_ARROW.sub(lambda lone: "," + _MASK * (len(lone[0]) - 1), _masked(content))
    marks = ";" if ";" in hidden else r"\t|" if decimal_commas else r",\t|"
    separator = rf"\s*(?:{ARROW}|[{marks}])\s*"
    if not re.search(separator, hidden):
        separator = r"\s+"
        if _REWARD_KEY.search(hidden):
            separator = r"(?<![=:\s])\s+(?![=:\s])"
    items = _split(content, hidden, separator)
    while items and not items[-1]:
        items.pop()
    items = [part for item in items for part in _adjacent_groups(item)]
    if _REWARD_KEY.search(hidden):
        items = [_without_key(item) for item in items]
    if not any(map(is_number, items)):
        items = [part for item in items for part in _state_and_reward(item)]
    return [_as_item(item) for item in items]


def _masked(content: str) -> str:
    def hide(found: re.Match[str]) -> str:
        return _MASK * len(found[0])

    hidden = _QUOTATION.sub(hide, content)
    for _ in range(_MOST_NESTED):
        hidden, count = _INNERMOST.subn(hide, hidden)
        if not count:
            break
    return hidden


def _split(content: str, hidden: str, separator: str) -> list[str]:
    edges = [0, *(at for found in re.finditer(separator, hidden) for at in found.span()), None]
    return [
        content[start:stop].strip() for start, stop in zip(edges[::2], edges[1::2], strict=True)
    ]


def _adjacent_groups(item: str) -> list[str]:
    """`(A,0)(B,1)` is two."""
    if item[:1] in ("(", "[") and not _masked(item).strip(_MASK + " "):
        depth, start, groups = 0, 0, []
        for at, character in enumerate(item):
            depth += (character in "([") - (character in ")]")
            if not depth and character in ")]":
                groups.append(item[start : at + 1].strip())
                start = at + 1
        return groups if start == len(item) else [item]
    return [item]


def _without_key(item: str) -> str:
    keyed = _KEY.fullmatch(item)
    return keyed[2] if keyed and role_of(keyed[1]) else item


def _state_and_reward(item: str) -> list[str]:
    """`A+2`, `A (2)`, `A: 2` and `A 2` are each two."""
    if len(item) <= _LONGEST_PAIR and (pair := _WITH_REWARD.fullmatch(item)):
        reward = next(filter(None, pair.groups()[1:])).replace(" ", "")
        if is_number(reward):
            return [pair[1], reward]
    return [item]


def _as_item(item: str) -> str:
    if len(item) > 1 and item[0] == item[-1] == '"':
        return item[1:-1].replace('""', '"')
    if item[:1] in tuple("([⟨<{") and not _masked(item).strip(_MASK):
        return item[1:-1] if is_number(item[1:-1]) and item[1] in "+-−" else Group(item)
    return item


def _without_apostrophes(item: str) -> str:
    return item[1:-1] if len(item) > 2 and item[0] == item[-1] == "'" else item
