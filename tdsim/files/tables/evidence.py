"""How well an order fits typed steps: by the kinds of their items, and by their next states."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tdsim.files.tables.names import name_in, without_spaces
from tdsim.files.tables.numbers import is_number, number_or_nan

Order = tuple[str, ...]  # the role of each item of a step
Blocks = Sequence[Sequence[Sequence[str]]]  # runs of steps, each step a row of items

_FLAGS = ("done", "terminated", "truncated")


def fitting(orders: Iterable[Order], blocks: Blocks) -> list[Order]:
    """Those under which every item is of a kind that suits its role."""
    columns = [*zip(*(step for block in blocks for step in block), strict=True)]
    as_wide = (order for order in orders if len(order) == len(columns))
    return [order for order in as_wide if _suits(dict(zip(order, columns, strict=True)))]


def kind_of(item: str) -> str:
    if not is_number(item):
        return "word"
    return "count" if (number := number_or_nan(item)) >= 0 and number.is_integer() else "number"


def is_action(item: str) -> bool:
    """Actions are words or whole numbers; −1 is often a move to the left."""
    return kind_of(item) != "number" or number_or_nan(item) == -1


def _suits(columns: dict[str, Sequence[str]]) -> bool:
    flags = {item.strip().casefold() for role in _FLAGS for item in columns.get(role, ())}
    kinds = {*map(kind_of, columns["state"])} | {"word"}
    return (
        all(map(is_number, columns["reward"]))
        and all(map(is_action, [*columns.get("action", ()), *columns.get("next_action", ())]))
        and (flags <= {"true", "false"} or flags <= {"0", "1"})
        and {*map(kind_of, columns.get("next_state", ()))} <= kinds
        and ("episode" not in columns or _counts_episodes(columns["episode"]))
    )


def _counts_episodes(items: Sequence[str]) -> bool:
    """As 1, 1, 2, 3, 3 does: up from 0 or 1, and with some number repeated."""
    numbers = [*map(number_or_nan, items)]
    distinct, first = [*dict.fromkeys(numbers)], int(numbers[0] == 1)
    counts_up = distinct == [*range(first, first + len(distinct))] and numbers == sorted(numbers)
    return counts_up and 1 < len(distinct) < len(numbers)


class Links(NamedTuple):
    """How often a step's next state is the state in which the following step begins."""

    joints: int  # steps that another follows
    joined: int  # of those, the ones whose next state is where it begins
    broken: int  # not joined, although the episode has not ended
    ends: int

    @classmethod
    def of(cls, order: Order, blocks: Blocks) -> "Links":
        def name(step: Sequence[str], role: str) -> str:
            return without_spaces(name_in(step[order.index(role)])) if role in order else ""

        left = {name(step, "state") for block in blocks for step in block}
        joints = joined = broken = ends = 0
        for block in blocks:
            for step, following in zip(block, [*block[1:], None], strict=True):
                flags = {name(step, role).casefold() for role in _FLAGS} - {""}
                reached = name(step, "next_state")
                ended = bool(flags & {"1", "true"}) if flags else reached not in left
                ends += ended
                joints += following is not None
                if following is None or ended:
                    continue
                if reached == name(following, "state"):
                    joined += 1
                elif name(step, "episode") == name(following, "episode"):
                    broken += 1
        return cls(joints, joined, broken, ends)

    @property
    def is_chain(self) -> bool:
        return self.joined > 3 * self.broken

    def is_convincing(self, least: int) -> bool:
        return self.joined >= (least if self.ends else 5)
