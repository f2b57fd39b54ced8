"""The present update's backup diagram, on the environment's own tree of outcomes."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.backup import Backup, Level, backup_of
from tdsim.engine.analysis.outcomes import Branch
from tdsim.engine.simulation import Frame
from tdsim.model.formula import brief, figure
from tdsim.model.scene import Scene
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import LEFT, RIGHT, ink_on
from tdsim.ui.drawing.theme import px
from tdsim.ui.views.analyses.analysis import AnalysisView, Spot
from tdsim.ui.views.parts.charting import (
    draw_pill,
    fill,
    label_width,
    stroke,
    write,
    write_note,
    write_tag,
)
from tdsim.ui.views.parts.view import Table

_NODE, _DOT = 28, 12  # heights of a state with its name, and without
_LOWEST_ROW, _TALLEST_ROW = 50, 190
_MARGIN = 78  # for the traces on the left, and the weights on the right
_MOST_STUBS = 5


class Node(NamedTuple):
    branch: Branch
    box: QRectF
    named: bool


class BackupView(AnalysisView):
    title = "Backup diagram"

    @staticmethod
    def analyse(frame: Frame) -> Backup:
        return backup_of(frame)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.0, 2.4

    def draw(self, painter: QPainter, box: QRectF) -> None:
        backup: Backup = self.prepared
        write_note(painter, QRectF(0, box.bottom() - px(54), box.width(), px(54)), backup.note)
        margin = px(_MARGIN if backup.blended else 4)
        traced = not math.isnan(backup.levels[0].trace)
        area = box.adjusted(margin if traced else px(4), px(22), -margin, -px(54 + 36))
        if backup.full_width:
            self._draw_full_width(painter, area, backup)
        else:
            self._draw_path(painter, area, backup, traced=traced)

    def _draw_path(self, painter: QPainter, area: QRectF, backup: Backup, *, traced: bool) -> None:
        """A row for each step: the outcome that came about, among those that did not."""
        rows = max(1, min(backup.reach, max(3, int(area.height() / px(_LOWEST_ROW)))))
        pitch = min(px(_TALLEST_ROW), area.height() / rows)
        levels = list(backup.levels)
        if backup.depth > rows:  # one row goes to the gap
            levels[rows - 2 :] = levels[-1:]
        area.translate(0, (area.height() - rows * pitch) / 2)
        parent = self._pill(backup.state, QPointF(area.center().x(), area.top()))
        nodes = [Node(Branch(backup.state, math.nan, 1, taken=True), parent, True)]
        weights, depth = [math.nan], 0
        for level in levels:
            if level.depth > depth + 1:
                hidden = 1 - sum(each.weight for each in levels)
                parent = self._draw_gap(painter, parent, pitch, level, depth, hidden)
                nodes.append(
                    Node(Branch(self._source(level), math.nan, 1, taken=True), parent, True)
                )
                weights.append(math.nan)
            y, depth = parent.center().y() + pitch, level.depth
            row = self._laid_out(painter, level, area, y)
            self._draw_edges(painter, parent, row, nodes, last=level is levels[-1] or not traced)
            self._draw_margins(painter, level, parent.center().y(), y)
            nodes += row
            weights += [level.weight] * len(row)
            parent = next((node.box for node in row if node.branch.taken), parent)
        for node, weight in zip(nodes, weights, strict=True):
            self._draw_node(painter, node, weight if node.branch.taken else 0)
        if backup.blended:
            at = QPointF(self.surface.width(), area.top())
            write(painter, at, "weight", theme.palette().muted, RIGHT)

    def _source(self, level: Level) -> int:
        return int(self.frame.episode.states[self.prepared.time + level.depth - 1])

    def _pill(self, state: int, centre: QPointF) -> QRectF:
        width = label_width(self.state_name(state), bold=True) + px(16)
        box = QRectF(0, 0, min(px(130), max(px(_NODE), width)), px(_NODE))
        box.moveCenter(centre)
        return box

    def _laid_out(self, painter: QPainter, level: Level, area: QRectF, y: float) -> list[Node]:
        """With names if all of them fit; otherwise the branches not taken shrink to dots."""
        branches = list(level.fork.branches)
        widths = [self._pill(each.state, QPointF()).width() for each in branches]
        named = sum(widths) + px(8) * len(widths) <= area.width()
        if not named:
            widths = [w if b.taken else px(_DOT) for b, w in zip(branches, widths, strict=True)]
        while len(branches) > 1 and sum(widths) + px(3) * len(widths) > area.width() - px(40):
            least = min(range(len(branches)), key=lambda i: (branches[i].taken, branches[i].chance))
            del branches[least], widths[least]
        room = area.width()
        if more := level.fork.total - len(branches):
            room -= px(40)
            write(painter, QPointF(area.right(), y), f"+{more:,}", theme.palette().muted, RIGHT)
        gap = min(px(110), (room - sum(widths)) / max(1, len(widths)))
        x = area.left() + (room - sum(widths) - gap * (len(widths) - 1)) / 2
        nodes = []
        for branch, width in zip(branches, widths, strict=True):
            height = px(_NODE if named or branch.taken else _DOT)
            box = QRectF(x, y - height / 2, width, height)
            nodes.append(Node(branch, box, named or branch.taken))
            x += width + gap
        return nodes

    def _draw_edges(
        self, painter: QPainter, parent: QRectF, row: list[Node], above: list[Node], last: bool
    ) -> None:
        colours, start = theme.palette(), parent.center()
        others = [node for node in row if not node.branch.taken]
        lines = [QLineF(start, node.box.center()) for node in others]
        for node in others:
            lines += _stubs(node)
        stroke(painter, lines, colours.axis, theme.HAIRLINE)
        for node in (node for node in row if node.branch.taken):
            edge = QLineF(start, node.box.center())
            stroke(painter, [edge], self.colour, theme.THICK if last else theme.THIN)
            text = f"R = {brief(node.branch.reward)}"
            crowded_right = sum(other.box.center().x() > edge.x2() for other in others)
            side = -1 if 2 * crowded_right > len(others) else 1
            at = _beside(edge, label_width(text), side, [each.box for each in (*above, *row)])
            write_tag(painter, at, text, colours.ink)

    def _draw_margins(self, painter: QPainter, level: Level, above: float, y: float) -> None:
        if not math.isnan(level.trace):
            text = f"trace {figure(level.trace, 2)}"
            write(painter, QPointF(0, above), text, theme.palette().ink, LEFT)
        if self.prepared.blended:
            self._draw_weight(painter, y, level.weight)

    def _draw_weight(self, painter: QPainter, y: float, weight: float) -> None:
        right, width = self.surface.width(), px(_MARGIN - 14)
        write(painter, QPointF(right, y - px(5)), figure(weight), self.colour, RIGHT, bold=True)
        track = QRectF(right - width, y + px(5), width, px(6))
        fill(painter, [track], theme.palette().grid)
        fill(painter, [track.adjusted(0, 0, -width * (1 - weight), 0)], self.colour)

    def _draw_gap(
        self,
        painter: QPainter,
        parent: QRectF,
        pitch: float,
        level: Level,
        depth: int,
        weight: float,
    ) -> QRectF:
        """The steps left out before `level`. Returns the place of the state that they lead to."""
        steps, start = level.depth - 1 - depth, parent.center()
        edge = QLineF(start, start + QPointF(0, pitch))
        stroke(painter, [edge], self.colour, theme.MEDIUM, dashed=True)
        text = f"{steps:,} more step{'s' * (steps > 1)}"
        leftwards = start.x() > self.surface.width() / 2
        at = edge.center() + QPointF(px(-10 if leftwards else 10), px(4))
        write(painter, at, text, theme.palette().ink, RIGHT if leftwards else LEFT)
        if self.prepared.blended:
            self._draw_weight(painter, edge.center().y() + px(8), max(0.0, weight))
        return self._pill(self._source(level), edge.p2())

    def _draw_full_width(self, painter: QPainter, area: QRectF, backup: Backup) -> None:
        """The root on the left and an outcome a line, so that each has room for its numbers."""
        colours, fork = theme.palette(), backup.levels[0].fork
        area = area.adjusted(0, px(4), 0, px(34))
        fitting = max(2, int(area.height() / px(_NODE - 6)))
        shown = len(fork.branches) if fork.total <= fitting else fitting - 1
        ranked = sorted(range(len(fork.branches)), key=lambda i: -fork.branches[i].chance)
        branches = [fork.branches[i] for i in sorted(ranked[:shown])]
        lines = len(branches) + (fork.total > len(branches))
        pitch = min(px(70), area.height() / lines)
        top = area.center().y() - pitch * (lines - 1) / 2
        root = self._pill(backup.state, area.center())
        root.moveLeft(area.left())
        rights = [area.right() - px(62) * i for i in (2, 1, 0)]
        widest = max(self._pill(each.state, QPointF()).width() for each in branches)
        left = max(root.right() + px(12), rights[0] - px(58) - widest)
        for x, heading in zip(rights, ("chance", "R", "V"), strict=True):
            write(painter, QPointF(x, top - px(24)), heading, colours.muted, RIGHT)
        for i, branch in enumerate(branches):
            y, height = top + i * pitch, min(px(_NODE), pitch - 2)
            edge = QLineF(root.right() - px(4), root.center().y(), left + px(2), y)
            stroke(painter, [edge], self.colour, theme.THIN)
            box = QRectF(left, y - height / 2, widest, height)
            self._draw_node(painter, Node(branch, box, True), 1.0)
            texts = (figure(branch.chance), brief(branch.reward), figure(branch.value))
            for x, text in zip(rights, texts, strict=True):
                write(painter, QPointF(x, y), text, colours.ink, RIGHT)
        if more := fork.total - len(branches):
            at = QPointF(left, top + len(branches) * pitch)
            write(painter, at, f"and {more:,} more", colours.muted, LEFT)
        self._draw_node(painter, Node(Branch(backup.state, math.nan, 1, taken=True), root, True), 0)

    def _draw_node(self, painter: QPainter, node: Node, weight: float) -> None:
        """Filled where the target takes an estimate, outlined on the path, and otherwise faint."""
        colours, branch = theme.palette(), node.branch
        ended = branch.state == self.scene.environment.end
        inside, rim, ink = colours.card, colours.border, colours.muted
        if weight > 0:
            inside = rim = colours.ink if ended else self.colour
            ink = ink_on(inside)
        elif branch.taken:
            rim, ink = self.colour, colours.ink
        elif not node.named:
            inside = rim = theme.faint(colours.axis, 0.7)
        name = self.state_name(branch.state) * node.named
        draw_pill(painter, node.box, name, inside, rim, ink, square=ended)
        below = QPointF(node.box.center().x(), node.box.bottom() + px(11))
        if branch.taken and not ended and math.isfinite(branch.value):
            write(painter, below, f"V = {figure(branch.value)}", self.colour, bold=True)
        elif ended and node.named and not branch.taken and not weight:
            write_tag(painter, below, f"R = {brief(branch.reward)}", colours.muted)
        self.spots.append(Spot(node.box.adjusted(-2, -4, 2, 4), partial(self._read, branch)))

    def _read(self, branch: Branch, _: QPointF) -> list[str]:
        lines = [self.state_name(branch.state), branch.label]
        if not math.isnan(branch.reward):
            lines.append(f"Chance {figure(branch.chance)}, reward {brief(branch.reward)}")
        if not math.isnan(branch.value):
            lines.append(f"V = {figure(branch.value)}")
        return [line for line in lines if line]

    def summary(self) -> str:
        backup: Backup = self.prepared
        first, root = backup.levels[0].fork, self.state_name(backup.state)
        branching = f"Backup of {root}, which has {first.total} outcome{'s' * (first.total != 1)}"
        return f"{branching}, {backup.depth:,} deep. {backup.note}"

    def numbers(self) -> Table:
        rows: list[tuple[object, ...]] = [("depth", "state", "chance", "reward", "taken", "weight")]
        for level in self.prepared.levels:
            for each in level.fork.branches:
                weight = each.chance if self.prepared.full_width else level.weight * each.taken
                name = self.state_name(each.state)
                rows.append((level.depth, name, each.chance, each.reward, each.taken, weight))
        return rows


def _beside(edge: QLineF, width: float, side: int, nodes: list[QRectF]) -> QPointF:
    """The centre of a label right (1) or left (−1) of a downward edge; on it, if nodes crowd it."""
    away = QPointF(edge.dy(), -edge.dx()) * (side / edge.length())
    away *= abs(away.x()) * width / 2 + abs(away.y()) * px(7) + px(7)
    label = QRectF(0, 0, width, px(14))
    label.moveCenter(edge.center() + away)
    return edge.center() if any(map(label.intersects, nodes)) else label.center()


def _stubs(node: Node) -> list[QLineF]:
    """The beginnings of the branches that would have followed."""
    count = min(node.branch.onward, _MOST_STUBS) * node.named
    start = QPointF(node.box.center().x(), node.box.bottom())
    tips = (QPointF((i - (count - 1) / 2) * px(24) / count, px(8)) for i in range(count))
    return [QLineF(start, start + tip) for tip in tips]
