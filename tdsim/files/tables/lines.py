"""The lines of typed episodes, without their labels, comments and outer brackets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tdsim.files.tables.columns import role_of
from tdsim.files.tables.items import (
    ARROW,
    Group,
    delimiter_of,
    has_decimal_commas,
    is_plain,
    split_at_semicolons,
    split_items,
    split_plainly,
    without_comment,
)
from tdsim.files.tables.names import is_end_word
from tdsim.files.tables.numbers import is_number
from tdsim.files.tables.readings import LITERAL, Ambiguous, Choices, either
from tdsim.files.text import Progress, ignore_progress, lines_of
from tdsim.model.errors import InputError

_EPISODE = r"(?:episode|épisode|ep\.?|trajectory|traj|trial|game|rollout|τ)"
_BULLET = r"[-*•◦▪–—+>]"
HEADING = re.compile(rf"[#*_=\-\s]*{_EPISODE}[\s_#]*(?:\d+|(?:\s[a-z])?\s*:)[*_=\-:.,;\s]*", re.I)
LABEL = re.compile(
    rf"\s*(?:{_BULLET}\s+(?!\d))?(?:(?:step|t|time)\s*=?\s*(?P<step>\d{{1,9}})\s*[:.)]\s*"
    rf"|\**(?P<episode>{_EPISODE}[\s_#]*\d+)(?:\s*\([^()]*\)(?=\**:))?\**"
    r"(?:\s*[:=)]\**|\.\s|\s+[-–—]\s"
    r"|\s+(?=[^\s,;])|\s*[,;]\s*(?=[^\W\d]|\())\s*"
    r"|(?:[(\[]?(?:\d+|[a-z]|[ivx]+)[)\]]|[ivx]+\.|[a-z]+\s?\d+\s+=)\s+(?![-+−\d→>=])"
    r"|\d+\)|\d+\.\s+|\d+:(?!\d)\s*"
    r"|[^\W\d]+\d+:(?=[^\W\d])|[^\W\d][\w .]{0,40}(?::(?:\s+|$)|[:=]\s*(?=[(\[]))"
    rf"|(?<={_BULLET}\s))",
    re.I,
)
_NEXT_LABEL = re.compile(r"\s*;\s*(?=[^\W\d]*\s?\d+[:.)]\s|\(?\w\)\s)")
_COUNTED = re.compile(r"\s*(\d{1,9})(\s*[,;\t]\s*|\s+)(?=[^\d\s,;.+\-−–])")
_SIMPLE = re.compile(r"[^:;\t()\[\]{}<>⟨=→⟶⇒⟹➔➜↦\\|*•\"#]*")
_GOES_ON = re.compile(rf"(?<![,\s])\s*{ARROW}$")
_GOES_BACK = re.compile(rf"{ARROW}(?!\s*,)")
_REMARK = re.compile(r"(?<=[^\s,])\s+\((terminal|end|cut.?off|truncated)\)$", re.I)
_KEYED = re.compile(r"\b(r|reward)\s*:", re.I)
_SEPARATOR = re.compile(rf"[,;\t|]|{ARROW}")
_HEAD = 500  # lines, which show how the rest are written


class Line(NamedTuple):
    number: int  # from 1
    items: Sequence[str]
    width: int = 0  # of each step, where the line holds steps in brackets of their own
    bracketed: bool = False
    after: str = ""  # "heading" or "gap", if one comes before it
    label: str = ""  # "episode" or "step", if its label says which it is
    delimiter: str = ","
    plain: bool = False  # it is a row of CSV and no more
    fault: str = ""


def lines_in(text: str, choices: Choices, progress: Progress = ignore_progress) -> Iterator[Line]:
    """The lines that are not blank. One that cannot be split has a `fault`."""
    if choices.get("order") == LITERAL:
        yield from _literal_lines(text, progress)
        return
    top = _split_at_labels(enumerate(islice(lines_of(text), _HEAD)))
    head = [each for _, line in top if (each := without_comment(line))]
    title = head.pop(0) if _has_title(head) else None
    numbered = _is_numbered(head, choices)
    labels = _COUNTED if numbered else None if any(map(_has_names_like_labels, head)) else LABEL
    decimal_commas = any(map(has_decimal_commas, head))
    after, last_step = "heading" if any(map(is_end_word, head)) else "", -1
    lines = lines_of(text, progress)
    may_go_on = any(mark in text for mark in "[>→⟶⇒⟹➔➜↦\\")
    whole = _joined(lines) if may_go_on else enumerate(map(str.rstrip, lines), 1)
    for number, line in _split_at_labels(whole) if ";" in text else whole:
        found = labels.match(line) if labels else None
        if not found and not decimal_commas and _SIMPLE.fullmatch(line):
            fields = line.split(",")  # the usual line, and the quickest way through
            if len(fields) > 1 and fields[-1] and is_number(fields[1]):
                yield Line(number, fields, after=after, plain=True)
                after = ""
                continue
        if title and without_comment(line) == title:
            title = None
            continue
        content = without_comment(line[found.end() :] if found else line)
        if found and ":" in found[0] and is_number(content) and "," not in content:
            found, content = None, without_comment(line)  # `A: 2` is a state and its reward
        if divider := _divider(line, content):
            after = "heading" if "heading" in (after, divider) else divider
        if divider or not content:
            continue
        label = (found and found.lastgroup) or ""
        if found and label == "step":
            after = "heading" if int(found["step"]) <= last_step else after
            last_step = int(found["step"])
        try:
            for part in _lines_of(number, content, decimal_commas, choices):
                yield part._replace(after=after, label=label, plain=part.plain and not found)
                after = ""
        except Ambiguous:
            raise
        except InputError as error:  # a fault of this line alone
            yield Line(number, (), fault=str(error))


def _divider(line: str, content: str) -> str:
    """ "heading" if an episode must begin after this line, "gap" if one may, or else ""."""
    if HEADING.fullmatch(line):
        return "gap" if line.lstrip().startswith("#") else "heading"
    if is_end_word(content):
        return "heading"
    return "gap" if not content.strip(",;\t-=*`_ ") and not line.lstrip().startswith("#") else ""


def _has_title(head: Sequence[str]) -> bool:
    """Words above the episodes, which are neither a legend nor an episode written with spaces."""
    if len(head) < 2 or len(words := head[0].split()) < 2 or HEADING.fullmatch(head[0]):
        return False
    if _SEPARATOR.search(head[0]) or all(map(role_of, words)) or head[0].endswith("["):
        return False
    if not re.search(r"\d", head[0]):
        return True
    is_a_state = words[0] in re.split(r"[\s,;|]+", " ".join(head[1:]))
    is_prose = len(words[0]) > 3 and sum(map(is_number, words)) < 2 and not is_a_state
    return is_prose and all(_SEPARATOR.search(line) or HEADING.fullmatch(line) for line in head[1:])


def unwrapped(number: int, items: Sequence[str], *, bracketed: bool = False) -> Iterator[Line]:
    """`items` as one line; or as several, if they are episodes in brackets."""
    if not _are_groups(items):
        yield Line(number, items, bracketed=bracketed)
        return
    groups = [item.items() for item in items if isinstance(item, Group)]
    spare = [] if isinstance(items[-1], Group) else [items[-1]]
    if len(groups) > 1 and len(groups[-1]) == 1 and not _are_groups(groups[-1]):
        spare = groups.pop()
    widths = {*map(len, groups)}
    if (len(items) > 1 or bracketed) and len(widths) == 1 and not any(map(_are_groups, groups)):
        yield steps_line(number, groups, spare)
    elif spare:
        yield Line(number, items, fault="its steps do not all have as many items")
    else:
        for item, group in zip(items, groups, strict=True):
            wraps = _are_groups(group) or (isinstance(item, Group) and item.is_tuple)
            yield from unwrapped(number, group, bracketed=wraps)


def steps_line(number: int, steps: Sequence[Sequence[str]], spare: Sequence[str] = ()) -> Line:
    return Line(number, [*(item for step in steps for item in step), *spare], len(steps[0]))


def _are_groups(items: Sequence[str]) -> bool:
    """Whether they are steps or episodes in brackets, and not states with rewards between."""
    if not items or not all(isinstance(item, Group) for item in items[: max(1, len(items) - 1)]):
        return False
    return len(items) != 2 or not is_number(items[1])


def _lines_of(number: int, content: str, decimal_commas: bool, choices: Choices) -> list[Line]:
    if "," in content and (remark := _REMARK.search(content)):
        items = split_items(content[: remark.start()])
        return [Line(number, [*items, remark[1]])]
    if is_plain(fields := split_plainly(content)) and not decimal_commas:
        return [Line(number, fields, delimiter=delimiter_of(content), plain=True)]
    parts = [split_items(part, decimal_commas) for part in split_at_semicolons(content)]
    lines = [line for part in parts for line in unwrapped(number, part)]
    if len(parts) == 1:
        return [line._replace(delimiter=delimiter_of(content)) for line in lines]
    steps, spare = [line.items for line in lines], []
    if len(steps[0]) == 1:  # s; a, r, s; a, r, s
        return [Line(number, [item for step in steps for item in step])]
    if len(steps[-1]) == 1:
        spare = [*steps.pop()]
    if len({*map(len, steps)}) > 1 or any(sum(map(is_number, step)) > 1 for step in steps):
        return lines
    if len(steps[0]) < 4 and not spare and "semicolons" not in choices:
        cause = "the semicolons may separate episodes or steps"
        meanings = "they separate episodes", "they separate steps"
        raise either(cause, "semicolons", *meanings, line=number)
    return lines if choices.get("semicolons") == "episodes" else [steps_line(number, steps, spare)]


def _literal_lines(text: str, progress: Progress) -> Iterator[Line]:
    for number, line in enumerate(lines_of(text, progress), start=1):
        try:
            if fields := split_plainly(content := without_comment(line)):
                yield Line(number, fields, delimiter=delimiter_of(content), plain=True)
        except InputError as error:
            yield Line(number, (), fault=str(error))


def _joined(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """A line goes on while a bracket that began it is open, and across an arrow at its edge."""
    first, held, depth = 0, list[str](), 0
    for number, line in enumerate(lines, start=1):
        line = line.rstrip()
        if held and (
            depth > 0 or _GOES_ON.search(held[-1][-12:]) or _GOES_BACK.match(line.lstrip())
        ):
            held[-1] = without_comment(held[-1])
        else:
            if held:
                yield first, " ".join(held)
            first, held, depth = number, [], 0
        held.append(line)
        if depth > 0 or ("[" in line and re.match(r"\s*(\w+\s*=\s*)?\[", line)):
            content = re.sub(r'"[^"]*"', "", without_comment(line))
            depth += sum(map(content.count, "([")) - sum(map(content.count, ")]"))
    if held:
        yield first, " ".join(held)


def _split_at_labels(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """`E1: A,1; E2: B,4` is two lines."""
    for number, line in lines:
        if ";" in line and '"' not in line and "," in line and LABEL.match(line):
            yield from ((number, part) for part in _NEXT_LABEL.split(without_comment(line)))
        else:
            yield number, line


def _has_names_like_labels(content: str) -> bool:
    """As in `1. Class,0,2. Pub,1`, or `A: 0, B: 1`."""
    later = _SEPARATOR.split(content)[1:]
    labels = (LABEL.match(item) for item in later if not is_number(item.strip(" )]")))
    if any(found and found[0].strip().endswith((":", ".")) for found in labels):
        return True
    return bool(_KEYED.search(content)) and not HEADING.match(content)


def _is_numbered(head: Sequence[str], choices: Choices) -> bool:
    """Whether the lines begin with 1, 2, 3… and no mark to say that these are labels."""
    found = [*filter(None, map(_COUNTED.match, head))]
    alone = len(head) == 1 and re.match(r"1 [^,]+,[^,]+,\s*[^\d\s]", head[0])
    if "numbered" in choices or len(found) < max(1 if alone else 2, len(head)):
        return choices.get("numbered") == "yes"
    counts = [int(each[1]) for each in found]
    rests = [re.split(r"\s*[,;\t]\s*|\s+", each.string[each.end() :]) for each in found]
    later = [item for each in found for item in _SEPARATOR.split(each.string)[1:]]
    if counts != sorted({*counts}) or any(re.match(r"\s*\d+ ", item) for item in later):
        return False
    if any(is_number(item) for rest in rests for item in rest[2::6]):
        return any(len(rest) > 2 and not is_number(rest[1]) for rest in rests)
    if max(map(len, rests)) > 2 and not alone:
        return True
    if counts[0] > 1 or counts[-1] - counts[0] >= len(counts):
        return False
    cause = "the lines begin with 1, 2…, which may be their numbers or part of the episodes"
    raise either(cause, "numbered", "they number the lines", "they belong to the states")
