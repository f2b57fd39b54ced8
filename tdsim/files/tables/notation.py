"""Typed episodes, such as the book's `A,0,B,1`.

`items` splits a line, `lines` takes off its label and brackets, and `orders` says what the items
stand for. Here they become a tape.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import isnan
from typing import NamedTuple

import numpy as np

from tdsim.files.tables.cells import CellError
from tdsim.files.tables.columns import EPISODES
from tdsim.files.tables.doubts import check_state_names
from tdsim.files.tables.episode_table import episodes_in_blocks
from tdsim.files.tables.evidence import Order
from tdsim.files.tables.items import without_comment
from tdsim.files.tables.lines import Line, lines_in
from tdsim.files.tables.names import (
    Names,
    is_end_word,
    note_on_lookalikes,
    tidy,
    too_many_states,
    with_actions,
)
from tdsim.files.tables.numbers import (
    DecimalMarks,
    number_or_nan,
    quoted,
    read_number,
    why_no_number,
)
from tdsim.files.tables.orders import (
    PLAIN,
    WITH_ACTIONS,
    Shape,
    is_cut_off_mark,
    order_named,
    shape_of,
    without_last_word,
)
from tdsim.files.tables.readings import (
    LITERAL,
    Choices,
    choices_in,
    either,
    takes_names_as_written,
    with_choices,
)
from tdsim.files.tables.sheet import Block
from tdsim.files.text import Progress, ignore_progress, lines_of
from tdsim.model.arrays import Flags, Index, Indices, Ints
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES
from tdsim.model.processes.environment import Environment, of_tape
from tdsim.model.processes.tape import Tape

_HEAD_ITEMS = 5_000  # which show how the rest are to be read
_BLOCK = 400


class Mistake(NamedTuple):
    line: int  # from 1
    start: int  # the characters of that line which are at fault
    stop: int
    cause: str


def parse_notation(
    text: str, title: str, progress: Progress = ignore_progress, choices: Choices | None = None
) -> Environment:
    made = {**choices_in(text), **(choices or {})}
    environment = read_lines(lines_in(text, made, progress), title, made, text)
    text = with_choices(text, choices or {})  # to read the same when edited or opened again
    return replace(environment, typed=text.encode(errors="replace"))


def read_lines(lines: Iterable[Line], title: str, choices: Choices, typed: str = "") -> Environment:
    shape, lines = shaped(lines, choices)
    if shape.lines_are_steps or shape.order not in (PLAIN, WITH_ACTIONS):
        environment = episodes_in_blocks(_blocks(lines, shape), title, ",", choices)
        return replace(check_state_names(environment, choices, typed), typed_freely=True)
    return check_state_names(_read_episodes(lines, shape.order, title, choices), choices, typed)


def shaped(lines: Iterable[Line], choices: Choices) -> tuple[Shape, Iterator[Line]]:
    """How the lines are to be read, and those that are left to read."""
    rest, head, items = iter(lines), [], 0
    for line in rest:
        head.append(line)
        if (items := items + len(line.items)) > _HEAD_ITEMS:
            break
    if len(head) > 1 and (legend := order_named(head[0].items)):
        del head[0]
        steps = all(len(line.items) == len(legend) and not line.width for line in head)
        choices = {**Shape(legend, steps).reading.choices, **choices}
    return shape_of(head, choices), chain(head, rest)


def mistakes_in(text: str) -> Iterator[Mistake]:
    """The first mistake of every line that has one, where each line is an episode."""
    try:
        shape, lines = shaped(lines_in(text, choices := choices_in(text)), choices)
        if shape.lines_are_steps or shape.order not in (PLAIN, WITH_ACTIONS):
            return
        written = [*lines_of(text)]
        for line in lines:
            try:
                items = without_last_word(line.items, len(shape.order))[0]
                _rewards(line, items, shape.order, choices)
            except CellError as error:
                span = _span(written[line.number - 1], line.items, error.column)
                yield Mistake(line.number, *span, str(error))
    except InputError:  # a fault of the whole text
        return


def _read_episodes(
    lines: Iterable[Line], order: Order, title: str, choices: Choices
) -> Environment:
    """Each line is an episode. State 0, which has no name, stands for the end."""
    literal, period = choices.get("order") == LITERAL, len(order)
    names, action_names = Names(tidy, choices), Names(tidy)
    states, actions, rewards, bounds = array("I"), array("I"), array("d"), array("q", [0])
    marks = {delimiter: DecimalMarks(delimiter, choices) for delimiter in ",;\t"}
    plain, under_heading, unexplained = order == PLAIN, False, True
    named_ends: dict[str, int] = {}  # a state that a word such as `terminal` follows, and where
    for line in lines:
        items, ended = without_last_word(line.items, period)
        goes_on = under_heading and not line.after and not line.label
        under_heading = goes_on or line.after == "heading"
        try:
            received = _rewards(line, items, order, choices)
            if goes_on and states[-1]:
                raise InputError("the line before it stops on a state, so this cannot follow on")
        except InputError as error:
            raise InputError(error.cause, line.number) from error
        cells = items[period - 1 :: period]
        if line.delimiter != "," or "," in "".join(cells):
            meant = marks[line.delimiter].see(cells, [line.number] * len(cells))
            received = received if meant is cells else [read_number(x, "reward") for x in meant]
        if ended:
            named_ends.setdefault(tidy(items[-1]), line.number)
        if goes_on:
            states.pop()
            bounds.pop()
        else:
            rewards.append(0.0)
            actions.append(0)
        states.extend([*map(names.__getitem__, items[: len(items) - ended : period])])
        if ended or len(items) % period == 0:
            states.append(0)
        rewards.extend(received)
        if order == WITH_ACTIONS:
            actions.extend([*map(action_names.__getitem__, items[1::period])])
        bounds.append(len(states))
        plain = plain and line.plain and line.after != "heading" and items is line.items
        unexplained = unexplained and items is line.items
        if len(names.spelled) > 2 * MAX_STATES:
            raise too_many_states()
    if not states:
        raise InputError("there are no episodes; write one to a line, such as A,0,B,1")
    for each in marks.values():
        each.check()
    for name in named_ends.keys() & {*names.spelled}:
        cause = f"{quoted(name)} is called an end here, but not elsewhere; give it a reward"
        raise InputError(cause, named_ends[name])
    codes, edges = np.array(states, Index), np.array(bounds, np.int64)
    ends = _ends(
        codes, edges, names.spelled, "cut-off" if literal else choices.get("last"), unexplained
    )
    kept = [name for name, is_end in zip(names.spelled, ends, strict=True) if not is_end]
    if len(kept) > MAX_STATES:
        raise too_many_states()
    visited = np.where(ends, len(kept), np.cumsum(~ends) - 1).astype(Index)[codes]
    if choices.get("last") == "ends":
        visited[edges[1:] - 1] = len(kept)
    tape = Tape(np.arange(len(codes), dtype=Index), edges, visited, np.array(rewards))
    environment = of_tape(title, kept, tape, note_on_lookalikes(kept, choices))
    if order == WITH_ACTIONS:
        environment = with_actions(environment, action_names.spelled, np.array(actions, Index))
    as_written = not ends[1:].any() and choices.get("last") != "ends" and "mark" not in choices
    return replace(environment, typed_freely=not (plain and as_written and not names.respelled))


def _ends(
    codes: Indices, bounds: Ints, names: Sequence[str], last: str | None, may_ask: bool
) -> Flags:
    """For each name, whether it stands for the end. A state that is ever left does not."""
    final = codes[bounds[1:] - 1]
    never_left: Flags = np.bincount(codes, minlength=len(names)) == np.bincount(
        final, minlength=len(names)
    )
    ends: Flags = never_left & np.array([not name or is_end_word(name) for name in names])
    if last is not None:
        return never_left if last == "ends" else np.arange(len(names)) == 0
    several = len(final) > 1 and np.diff(bounds).max() > 2
    if may_ask and several and never_left[final].all() and not ends[final].all() and final.all():
        example = quoted(names[final[~ends[final]][0]])
        cause = f"every episode stops on a state that none leaves, such as {example}"
        raise either(cause, "last", "the episodes end there", "they were cut off there")
    return ends


def _rewards(line: Line, items: Sequence[str], order: Order, choices: Choices) -> list[float]:
    """The rewards of a line that is an episode, if all is well with it."""
    period = len(order)
    if line.fault or line.width not in (0, period):
        raise CellError(-1, line.fault or f"its steps should have {period} items, like the others")
    if len(items) <= 1:
        raise CellError(0, f"{quoted(''.join(items))} is not followed by a comma and a reward")
    if not all(map(str.strip, states := items[: len(items) // period * period : period])):
        raise CellError(period * [*map(str.strip, states)].index(""), "a state has no name")
    rewards = [*map(number_or_nan, items[period - 1 :: period])]
    if any(map(isnan, rewards)):
        item = period * [*map(isnan, rewards)].index(True) + period - 1
        raise CellError(item, why_no_number(items[item], "reward"))
    if len(items) % period > 1:
        raise CellError(len(items) - 1, f"the action {quoted(items[-1])} has no reward after it")
    if len(items) % period and is_cut_off_mark(items[-1]) and not takes_names_as_written(choices):
        raise CellError(len(items) - 1, "to cut an episode off, stop on the state that it reached")
    return rewards


def _blocks(lines: Iterable[Line], shape: Shape) -> Iterator[Block]:
    """The steps, as the rows of a table."""
    steps = _steps(lines, shape)
    while rows := list(islice(steps, _BLOCK)):
        numbers, episodes, gaps, items = zip(*rows, strict=True)
        columns = zip(shape.order, zip(*items, strict=True), strict=True)
        cells: dict[str, Sequence[str]] = {r: each for r, each in columns if r in EPISODES.roles}
        if episodes[0]:
            cells.setdefault("episode", [*map(str, episodes)])
        yield Block(numbers, cells, [n for n, gap in zip(numbers, gaps, strict=True) if gap])


def _steps(lines: Iterable[Line], shape: Shape) -> Iterator[tuple[int, int, bool, Sequence[str]]]:
    """Each step's line, its episode (0 if nothing numbers them), a gap before it, and its items."""
    width, episode, ended = len(shape.order), 0, False
    for count, line in enumerate(lines):
        items = line.items
        if len(items) % width == 1 and is_end_word(items[-1]):
            items = items[:-1]
        if line.fault or len(items) % width or (shape.lines_are_steps and len(items) > width):
            roles = ", ".join(shape.order).replace("_", " ")
            cause = line.fault or f"a step should have {width} items: {roles}"
            raise InputError(cause, line.number)
        headed = line.after == "heading" or (line.label == "step" and not count)
        episode += not shape.lines_are_steps or (headed and bool(episode or not count))
        for start in range(0, len(items), width):
            yield line.number, episode, bool(line.after) or ended, items[start : start + width]
        ended = items is not line.items


def _span(line: str, items: Sequence[str], item: int) -> tuple[int, int]:
    """Where an item lies in its line; for an empty one, the separators around it."""
    start = stop = 0
    for each in items[: item + 1]:
        start = line.find(each.strip(), stop)
        stop = start + len(each.strip())
        if start < 0:
            break
    if start < 0 or item < 0:
        return 0, len(line) - len(line.lstrip()) + len(without_comment(line))
    return (start, stop) if stop > start else (start, start + 2)
