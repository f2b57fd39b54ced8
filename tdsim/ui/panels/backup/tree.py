"""Where the parts of a sampled backup diagram go.

The path runs straight down, and the outcomes that did not come about branch off to one side of each
step. That leaves the other side free for the step's reward, however many outcomes there are.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from tdsim.engine.analysis.backup import Level
from tdsim.engine.analysis.forks import Branch, Fork
from tdsim.model.notation.formula import brief, figure
from tdsim.model.processes.environment import counted
from tdsim.ui.plotting.charting import label_width
from tdsim.ui.theme.painting import box_around
from tdsim.ui.theme.theme import px

NODE, _DOT = 28, 12  # heights of a state with its name, and without
_LINE, _STUB = 14, 8  # heights of a label, and of the beginning of a branch
_OFF_PATH = 8  # from the path to a label beside it
_COUNT = 40  # room to say how many outcomes are left out
_WIDEST_GAP, _STUBS_WIDTH, _MOST_STUBS = 70, 24, 5
_MOST_EITHER_SIDE = 3  # outcomes: more need the whole width, and all go to the right

Naming = Callable[[int], str]


class Node(NamedTuple):
    branch: Branch
    box: QRectF
    named: bool
    weight: float = 0.0  # the share of the target that it gives


class Label(NamedTuple):
    text: str
    box: QRectF


class Tree:
    """Built from the root downwards, a row at a time."""

    def __init__(
        self,
        root: int,
        levels: Sequence[Level],
        area: QRectF,
        pitch: float,
        name: Naming,
        end: int,
        decimals: int,
    ) -> None:
        self._area, self._pitch, self._name, self._end = area, pitch, name, end
        self._decimals = decimals
        self._either_side, self._x = self._place_path(root, [level.fork for level in levels])
        self.nodes = [self._on_path(root, area.top())]
        self.path: list[QLineF] = []
        self.skipped: list[QLineF] = []
        self.branches: list[QLineF] = []  # to what did not come about
        self.steps: list[Label] = []  # beside the path
        self.estimates: list[Label] = []
        self.asides: list[Label] = []  # about what did not come about
        self._latest = self.nodes[:]  # the lowest row, from the path outwards

    @property
    def _tip(self) -> QRectF:
        return self._latest[0].box

    @property
    def y(self) -> float:
        """Of the latest row."""
        return self._tip.center().y()

    def skip(self, steps: int, state: int) -> None:
        """A row that stands for so many steps, which lead to `state`."""
        node = self._on_path(state, self.y + self._pitch)
        self.skipped.append(QLineF(self._tip.center(), node.box.center()))
        wordings = (counted(steps, "more step"), f"{steps:,} more")
        room = self._area.right() - self._x - px(_OFF_PATH)
        self._label_step(wordings[label_width(wordings[0]) > room], side=1)
        self.nodes.append(node)
        self._hint_beneath(self._latest, None, node.box.top())
        self._latest = [node]

    def grow(self, level: Level, *, last: bool) -> None:
        taken = next((each for each in level.fork.branches if each.taken), None)
        side = -1 if self._either_side and level.fork.branches[-1].taken else 1
        row = self._row(level, self.y + self._pitch, side)
        fan = QPointF(self._x, self._tip.bottom())
        others = [node for node in row if not node.branch.taken]
        self.branches += [QLineF(fan, QPointF(n.box.center().x(), n.box.top())) for n in others]
        self.nodes += row
        if taken:
            self._label_step(f"R = {brief(taken.reward)}", -side)
            self.path.append(QLineF(self._tip.center(), row[0].box.center()))
            if taken.state != self._end and math.isfinite(taken.value):
                text = f"V = {figure(taken.value, self._decimals)}"
                self.estimates.append(_below(row[0], text, bold=True))
        outermost = self.branches[-1] if others else None
        self._hint_beneath(self._latest, outermost, row[0].box.top())
        self._latest = row
        if last:
            self._hint_beneath(row, None, math.inf)

    def _width(self, state: int) -> float:
        return pill_width(self._name(state))

    def _on_path(self, state: int, y: float) -> Node:
        box = _box(self._x, y, self._width(state), px(NODE))
        return Node(Branch(state, math.nan, 1, taken=True), box, True)

    def _place_path(self, root: int, forks: Sequence[Fork]) -> tuple[bool, float]:
        """Whether outcomes have room on either side of it, and its x."""
        area, half, reaches = self._area, self._width(root) / 2, []
        for fork in forks:
            widths = [self._width(each.state) for each in _taken_first(fork)]
            reaches.append((sum(widths) - widths[0] / 2, len(widths) - 1))
            half = max(half, widths[0] / 2)
        if all(
            others < _MOST_EITHER_SIDE and reach + others * px(8) <= area.width() / 2
            for reach, others in reaches
        ):
            return True, area.center().x()
        widest = max(reach + others * px(_WIDEST_GAP) for reach, others in reaches)
        # At least a usual reward's width from the edge, so that the path holds still.
        rewards = (brief(each.reward) for fork in forks for each in fork.branches if each.taken)
        labelled = max(label_width(f"R = {each}") for each in ("−00", *rewards)) + px(_OFF_PATH)
        return False, max(labelled, area.left() + half + px(4), area.center().x() - widest / 2)

    def _row(self, level: Level, y: float, side: int) -> list[Node]:
        """From the path outwards. If the names do not all fit, those off it shrink to dots."""
        first, *others = _taken_first(level.fork)
        others, width = others[::side], self._width(first.state)
        x = self._x + side * width / 2
        room = x - self._area.left() if side < 0 else self._area.right() - x
        widths = [self._width(each.state) for each in others]
        if not (named := sum(widths) + px(4) * len(widths) <= room):
            if level.fork.total - 1 > room / px(_DOT + 3):
                fitting = max(0, int((room - px(_COUNT)) / px(_DOT + 3)))
                likeliest = sorted(range(len(others)), key=lambda i: -others[i].chance)[:fitting]
                others = [others[i] for i in sorted(likeliest)]
            widths = [px(_DOT)] * len(others)
        if more := level.fork.total - 1 - len(others):
            room -= px(_COUNT)
            count = label_width(text := f"+{more:,}")
            self.asides.append(
                Label(text, _box(self._area.right() - count / 2, y, count, px(_LINE)))
            )
        gap = min(px(_WIDEST_GAP), (room - sum(widths)) / (len(widths) + 0.5))
        row = [Node(first, _box(self._x, y, width, px(NODE)), True, level.weight * first.taken)]
        for branch, width in zip(others, widths, strict=True):
            box = _box(x + side * (gap + width / 2), y, width, px(NODE if named else _DOT))
            row.append(Node(branch, box, named))
            x += side * (gap + width)
        if not first.taken and self._either_side:  # no step yet, so no path to make way for
            shift = (self._x - row[-1].box.center().x()) / 2
            row = [node._replace(box=node.box.translated(shift, 0)) for node in row]
        return row

    def _label_step(self, text: str, side: int) -> None:
        """Left out if the rows are too close for it. Hovering over the state still reads it."""
        if self._pitch >= px(NODE) + px(_LINE):
            width = label_width(text)
            x = self._x + side * (px(_OFF_PATH) + width / 2)
            self.steps.append(Label(text, _box(x, self.y + self._pitch / 2, width, px(_LINE))))

    def _hint_beneath(self, row: Sequence[Node], outermost: QLineF | None, floor: float) -> None:
        """Beneath outcomes not taken: stubs, or the reward of an end or of a state listed twice.

        Only where that is clear: `outermost` is the branch to the next row that passes nearest
        beneath this one, and `floor` is where that row begins.
        """
        labels = [each.box for each in (*self.steps, *self.estimates)]

        def is_clear(box: QRectF) -> bool:
            box = box.adjusted(-px(4), 0, px(4), px(2))
            return not (
                any(map(box.intersects, labels))
                or _undercuts(outermost, box)
                or box.bottom() > floor
            )

        others = [node for node in row if node.named and not node.branch.taken]
        met = [node.branch.state for node in row]
        paid = [n for n in others if n.branch.state == self._end or met.count(n.branch.state) > 1]
        for node in paid:
            label = _below(node, f"R = {brief(node.branch.reward)}")
            if is_clear(label.box) and label.box.right() <= self._area.right() + px(4):
                self.asides.append(label)
                labels.append(label.box)
        # All or none, since a state without them would seem to lead nowhere.
        going_on = [node for node in others if node.branch.onward and node not in paid]
        if all(is_clear(_under(node, px(_STUBS_WIDTH), px(_STUB))) for node in going_on):
            self.branches += [line for node in going_on for line in _stubs(node)]


def pill_width(name: str) -> float:
    return min(px(130), max(px(NODE), label_width(name, bold=True) + px(16)))


def _box(x: float, y: float, width: float, height: float) -> QRectF:
    return box_around(QPointF(x, y), width, height)


def _under(node: Node, width: float, height: float) -> QRectF:
    return QRectF(node.box.center().x() - width / 2, node.box.bottom(), width, height)


def _below(node: Node, text: str, *, bold: bool = False) -> Label:
    box = _under(node, label_width(text, bold=bold), px(_LINE))
    return Label(text, box.translated(0, px(4)))


def _taken_first(fork: Fork) -> list[Branch]:
    return sorted(fork.branches, key=lambda branch: not branch.taken)


def _undercuts(branch: QLineF | None, box: QRectF) -> bool:
    """Whether the box reaches down to a branch, or into the fan of others below that."""
    if branch is None or not branch.dx():
        return False
    near, far = sorted((x - branch.x1()) / branch.dx() for x in (box.left(), box.right()))
    return far > 0 and branch.pointAt(min(1, max(0, near))).y() < box.bottom()


def _stubs(node: Node) -> list[QLineF]:
    count = min(node.branch.onward, _MOST_STUBS)
    start = QPointF(node.box.center().x(), node.box.bottom())
    spacing = px(_STUBS_WIDTH) / count
    tips = (QPointF((i - (count - 1) / 2) * spacing, px(_STUB)) for i in range(count))
    return [QLineF(start, start + tip) for tip in tips]
