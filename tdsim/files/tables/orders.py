"""Works out what the items of typed episodes stand for, and whether a line is a step."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tdsim.files.tables.columns import role_of
from tdsim.files.tables.evidence import Blocks, Links, Order, fitting, is_action, kind_of
from tdsim.files.tables.lines import Line
from tdsim.files.tables.names import is_end_word
from tdsim.files.tables.numbers import is_number
from tdsim.files.tables.readings import LITERAL, Ambiguous, Choices, Reading
from tdsim.model.errors import InputError

_ROLES = {
    "e": "episode",
    "s": "state",
    "a": "action",
    "r": "reward",
    "n": "next_state",
    "d": "done",
    "T": "terminated",
    "t": "truncated",
    "A": "next_action",
}


def _orders(letters: str) -> list[Order]:
    return [tuple(_ROLES[letter] for letter in word) for word in letters.split()]


PLAIN, WITH_ACTIONS = _orders("sr sar")
_LINKED = _orders("srn snr sarn sanr srnd snrd sarnd sanrd sarnA sarnTt esrn esarn esanr esarnd")
_UNLINKED = _orders("sr sar srd sard esr esar")
_CUT_OFF = re.compile(r"\W*(\.\.\.|…|truncated|cut[ -]?off|time[ -]?out)\W*", re.I)


class Shape(NamedTuple):
    order: Order
    lines_are_steps: bool = False

    @property
    def reading(self) -> Reading:
        roles = ", ".join(self.order).replace("_", " ")
        meaning = f"a step to a line: {roles}" if self.lines_are_steps else f"episodes of {roles}"
        lines = {"lines": "steps"} if self.lines_are_steps else {}
        return Reading(meaning, {"order": ",".join(self.order), **lines})


def order_named(names: Sequence[str]) -> Order | None:
    """The order that a legend such as `(s, a, r, s′)` gives, if it is one."""
    order = tuple(name if name in _ROLES.values() else role_of(name) or "" for name in names)
    return order if len({*order} - {""}) == len(order) and {*PLAIN} <= {*order} else None


def shape_of(lines: Sequence[Line], choices: Choices) -> Shape:
    """The shape of a text, from its first lines. Raises `Ambiguous` rather than guess."""
    if (named := choices.get("order")) == LITERAL:
        return Shape(PLAIN)
    if named is not None:
        if (order := order_named(named.split(","))) is None:
            raise InputError(f"order must be such as state,action,reward, not {named!r:.60}")
        return Shape(order, choices.get("lines") == "steps")
    lines = [line for line in lines if len(line.items) > 1]
    if not lines:
        return Shape(PLAIN)
    if any(line.width for line in lines):
        shapes = [*map(Shape, _orders_in_brackets([line for line in lines if line.width]))]
    else:
        shapes = _shapes_of_lines(lines)
        if "lines" in choices:
            steps = choices["lines"] == "steps"
            chosen = [shape for shape in shapes if shape.lines_are_steps == steps]
            shapes = chosen or [shapes[0]._replace(lines_are_steps=steps)]
    if len(shapes) > 1:
        readings = [shape.reading for shape in shapes]
        raise Ambiguous("these items can be read in more than one way", readings, lines[0].number)
    return shapes[0]


def without_last_word(items: Sequence[str], period: int) -> tuple[Sequence[str], bool]:
    """Without a word after the last state, such as `…` or `terminal`; and whether it was an end."""
    if len(items) > period + 1 and (len(items) - 2) % period == 0 and not is_number(items[-1]):
        if _CUT_OFF.fullmatch(items[-1].strip()):
            return items[:-1], False
        if is_end_word(items[-1]):
            return items[:-1], True
    return items, False


def is_cut_off_mark(item: str) -> bool:
    """Such as `…` or `(cut off)`. A bare word such as `timeout` may be a state."""
    return bool(_CUT_OFF.fullmatch(item := item.strip())) and not item[0].isalnum()


def _shapes_of_lines(lines: Sequence[Line]) -> list[Shape]:
    """Lines without brackets around their steps are episodes, or steps if they are all as long."""
    orders = _orders_of_episodes(lines)
    episodes = [*map(Shape, orders)] or [Shape(_nearest(lines))]
    if len({len(line.items) for line in lines}) > 1 or lines[0].label == "episode":
        return episodes
    blocks = _between_gaps(lines)
    if len(blocks) == len(lines):  # double spacing separates nothing
        if any(line.after == "heading" for line in lines) and orders:
            return episodes
        blocks = [[line.items for line in lines]]
    declared = any(line.after == "heading" or line.label == "step" for line in lines)
    bracketed = all(line.bracketed for line in lines)
    if PLAIN in orders and not declared and not (bracketed and len(lines[0].items) == 3):
        return [Shape(order, True) for order in _rivals_to_plain(blocks, bracketed)] + episodes
    steps = _orders_of_steps(blocks, marked=declared or bracketed)
    shapes = [Shape(order, True) for order in steps]
    unlinked = all("next_state" not in order for order in steps)
    if orders and unlinked and not declared and len(blocks) == 1:  # nothing tells them apart
        return episodes if len(lines) == 1 else shapes + episodes
    return shapes or episodes


def _between_gaps(lines: Sequence[Line]) -> Blocks:
    starts = [at for at, line in enumerate(lines) if line.after or not at]
    return [[line.items for line in lines[a:b]] for a, b in pairwise([*starts, len(lines)])]


def _rivals_to_plain(blocks: Blocks, bracketed: bool) -> list[Order]:
    """The lines fit the book's own notation, so it takes good evidence that they are steps."""
    width, count = len(blocks[0][0]), sum(map(len, blocks))
    least = 1 if width == 3 or bracketed else 2
    links = {order: Links.of(order, blocks) for order in fitting(_LINKED, blocks)}
    rivals = [order for order, seen in links.items() if seen.is_chain and seen.is_convincing(least)]
    if width == 2 and count > 1 and (bracketed or len(blocks) > 1):
        rivals = [PLAIN]
    numbered = [order for order in fitting(_UNLINKED, blocks) if "episode" in order and count > 3]
    return rivals + numbered[:1]


def _orders_of_steps(blocks: Blocks, marked: bool) -> list[Order]:
    """`marked` lines are shown to be steps by their brackets, labels or headings."""
    links = {order: Links.of(order, blocks) for order in fitting(_LINKED, blocks)}
    chained = [order for order in links if links[order].is_chain]
    # Unmarked, `C,D,E,1` is more likely a path than a step.
    linked = [order for order in links if marked or order in chained or order[-1] != "reward"]
    unbroken = [order for order in linked if not links[order].broken]
    likeliest = _likeliest(chained, unbroken, fitting(_UNLINKED, blocks), blocks)
    return likeliest or [order for order in linked if order[-1] != "reward" or len(order) > 3][:2]


def _orders_in_brackets(lines: Sequence[Line]) -> list[Order]:
    blocks = [[*zip(*[iter(line.items)] * lines[0].width, strict=False)] for line in lines]
    blocks = [block for block in blocks if block]
    linked = [order for order in fitting(_LINKED, blocks) if "episode" not in order]
    links = {order: Links.of(order, blocks) for order in linked}
    unbroken = [order for order in linked if links[order].joined == links[order].joints]
    chained = [order for order in unbroken if links[order].joined]
    unlinked = [order for order in fitting(_UNLINKED, blocks) if "episode" not in order]
    # With none that fits, reading by the usual order for this width will name the fault.
    usual = [
        order for order in linked + _orders("sr sar sarn sarnd") if len(order) == lines[0].width
    ]
    return _likeliest(chained, unbroken, unlinked, blocks) or usual[:1] or [PLAIN]


def _likeliest(
    chained: list[Order], unbroken: list[Order], unlinked: list[Order], blocks: Blocks
) -> list[Order]:
    """Next states are seen to link up in `chained`, may in `unbroken`; `unlinked` has none."""
    if chained:
        by_chance = Links.of(chained[0], blocks).joined < 2 and is_number(blocks[0][0][0])
        flagged = [order for order in chained if "done" in order]
        chained = [order for order in chained if not flagged or "next_action" not in order]
        return chained + unlinked[:1] * by_chance
    if WITH_ACTIONS in unlinked:  # the usual meaning of three items that end on a number
        numbers = all(is_number(step[0]) for block in blocks for step in block)
        unbroken = [order for order in unbroken if order[-1] != "reward" and numbers]
        return [*unbroken, *(order for order in unlinked if "done" not in order)]
    return unlinked or unbroken


def _orders_of_episodes(lines: Sequence[Line]) -> list[Order]:
    possible = [order for order in (PLAIN, WITH_ACTIONS) if all(_fits(order, x) for x in lines)]
    if len(possible) < 2:
        return possible
    states, others = ({x for line in lines for x in line.items[::step]} for step in (2, 3))
    if any(kind_of(item) == "number" for line in lines for item in line.items[1::3]):
        return [PLAIN]
    if len({len(line.items) % 3 for line in lines}) > 1:
        return [PLAIN]
    others_alike = {*map(kind_of, others)} in ({"word"}, {"count"})
    mixed = len({*map(kind_of, states)}) > 1 and any(map(is_number, states - others))
    lengths = {len(line.items) for line in lines}
    in_threes = len(lengths) > 1 and {length % 6 for length in lengths} == {0, 3}
    odd_states = mixed and others_alike
    return possible if odd_states or (in_threes and all(map(is_number, states))) else [PLAIN]


def _nearest(lines: Sequence[Line]) -> Order:
    """The order by which the fewest lines are at fault."""
    return max((PLAIN, WITH_ACTIONS), key=lambda order: sum(_fits(order, x) for x in lines))


def _fits(order: Order, line: Line) -> bool:
    items, period = without_last_word(line.items, len(order))[0], len(order)
    whole = len(items) >= period and len(items) % period < 2
    actions = items[1::period] if "action" in order else ()
    return (
        whole and all(map(is_number, items[period - 1 :: period])) and all(map(is_action, actions))
    )
