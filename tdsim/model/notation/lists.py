"""Lists of a parameter's values, as people type them: `0, 0.05, ..., 1` or `1, 2, 4, ..., 512`."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from tdsim.model.errors import InputError, LimitError
from tdsim.model.parameters import Number, Value

MAX_SETTINGS = 5_000

_DOTS = "…"


def read_list(parameter: Number, given: object) -> tuple[Any, ...]:
    """Text, one number or several, as checked values in their order and without repeats."""
    if isinstance(given, str):
        values = _parse(parameter, given)
    elif isinstance(given, Iterable) and getattr(given, "shape", None) != ():
        values = [parameter.check(each) for each in islice(given, MAX_SETTINGS + 1)]
    else:
        values = [parameter.check(given)]
    if not values:
        raise InputError(f"{parameter.name} needs at least one value, and its list is empty")
    _check_length(parameter, len(values))
    return tuple(dict.fromkeys(values))


def write_list(values: Sequence[Value]) -> str:
    """What `read_list` reads back as these values, with dots for long progressions."""
    numbers = [math.nan if isinstance(value, str) else value for value in values]
    words: list[str] = []
    place = 0
    while place < len(values):
        stop = place
        while stop < len(values) and _same(numbers[stop], _following(numbers[:stop][-3:])):
            stop += 1
        if stop - place >= 3 and _read_back(numbers[:place][-3:], numbers[place:stop]):
            words.append(_DOTS)
            place = stop - 1
        value = values[place]
        words.append(value if isinstance(value, str) else f"{value:.12g}")
        place += 1
    return ", ".join(words)


def _parse(parameter: Number, text: str) -> list[Any]:
    words = text.replace("...", _DOTS).replace(_DOTS, f" {_DOTS} ")
    values: list[Any] = []
    dots = False
    for word in re.findall(r"[^,;\s]+", words):
        if word == _DOTS:
            dots = True
        elif dots:
            values += _continued(parameter, values[-3:], parameter.check(word))
            _check_length(parameter, len(values))
            dots = False
        else:
            values.append(parameter.check(word))
    if dots:
        raise InputError(f"in {parameter.name}, the dots need a number after them")
    return values


def _continued(parameter: Number, before: list[Any], last: Any) -> list[Any]:
    if len(before) < 2 or any(isinstance(value, str) for value in (*before, last)):
        raise InputError(f"in {parameter.name}, dots need two numbers before them and one after")
    if not before[-2] < before[-1] < last:
        raise InputError(f"in {parameter.name}, the numbers around the dots must rise")
    values = _progression(before, last)
    _check_length(parameter, len(values))
    if not _same(values[-1], last):
        raise InputError(
            f"in {parameter.name}, going on from {before[-2]:g}, {before[-1]:g} misses {last:g}"
        )
    return [*map(parameter.check, values[:-1]), last]


def _progression(before: Sequence[float], last: float) -> list[float]:
    """The terms after `before` until `last` is reached or passed, or there are too many."""
    gap, doubling = before[-1] - before[-2], _doubles(before)
    values = [_following(before)]
    while values[-1] < last and not _same(values[-1], last) and len(values) <= MAX_SETTINGS:
        following = 2 * values[-1] if doubling else before[-1] + gap * (len(values) + 1)
        values.append(round(following, 10))
    return values


def _following(before: Sequence[float]) -> float:
    if len(before) < 2 or not before[-2] < before[-1]:
        return math.nan
    return round(2 * before[-1] - (0 if _doubles(before) else before[-2]), 10)


def _read_back(before: Sequence[float], terms: list[float]) -> bool:
    return not math.isnan(sum(before)) and _progression(before, terms[-1]) == terms


def _doubles(before: Sequence[float]) -> bool:
    return len(before) == 3 and before[2] == 2 * before[1] == 4 * before[0]


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9)


def _check_length(parameter: Number, count: int) -> None:
    if count > MAX_SETTINGS:
        raise LimitError(f"{parameter.name} has more than {MAX_SETTINGS:,} values, the limit")
