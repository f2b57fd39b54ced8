"""The present update's backup diagram, on the environment's own tree of outcomes."""

import math
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from tdsim.engine.analysis.backup import Backup, Level, backup_of
from tdsim.engine.analysis.forks import Branch
from tdsim.model.notation.formula import brief, figure
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.backup.tree import NODE, Node, Tree, pill_width
from tdsim.ui.panels.common.analysis import AnalysisView, Hotspot
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.charting import draw_pill, fill, first_fitting, stroke, write, write_note
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, ink_on
from tdsim.ui.theme.theme import px

_LOWEST_ROW, _TALLEST_ROW = 50, 190
_NARROWEST, _LARGEST_ZOOM = 380, 2  # with more room than it needs, the diagram is magnified
_NOTE = 54
_MARGIN = 78  # for the traces on the left, and the weights on the right


class BackupView(AnalysisView):
    title = "Backup diagram"
    usual_room = 1.0, 2.4
    parts = ("note",)
    analyse = staticmethod(backup_of)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        backup: Backup = self.prepared
        if not self.hides("note"):
            box = box.adjusted(0, 0, 0, -px(_NOTE))
            note = backup.note + self.start_hint * (self.frame.step == 0)
            write_note(painter, QRectF(0, box.bottom(), box.width(), px(_NOTE)), note)
        rows = backup.levels[0].fork.total if backup.full_width else backup.reach
        room = min(box.width() / px(_NARROWEST), box.height() / px(58 + _LOWEST_ROW * rows))
        zoom = min(max(room, 1), _LARGEST_ZOOM)
        self._width = box.width() / zoom
        painter.save()
        painter.scale(zoom, zoom)
        self._draw_diagram(painter, QRectF(0, 0, self._width, box.height() / zoom), backup)
        painter.restore()
        scaled = QTransform.fromScale(zoom, zoom)
        self.spots = [spot._replace(area=scaled.mapRect(spot.area)) for spot in self.spots]

    def _draw_diagram(self, painter: QPainter, box: QRectF, backup: Backup) -> None:
        margin = px(_MARGIN if backup.blended else 4)
        traced = not math.isnan(backup.levels[0].trace)
        left, top = (margin, px(32)) if traced else (px(4), px(22))  # traces go below the key
        area = box.adjusted(left, top, -margin, -px(36))
        if backup.full_width:
            self._draw_full_width(painter, area, backup)
        else:
            self._draw_path(painter, area, backup, traced=traced)

    def _draw_path(self, painter: QPainter, area: QRectF, backup: Backup, *, traced: bool) -> None:
        """A row for each step: the outcome that came about, beside those that did not."""
        rows = max(1, min(backup.reach, max(3, int(area.height() / px(_LOWEST_ROW)))))
        pitch = min(px(_TALLEST_ROW), area.height() / rows)
        levels = [each for each in backup.levels if each.fork.branches]  # data may have none yet
        if backup.depth > rows:  # one row goes to the gap
            levels[rows - 2 :] = levels[-1:]
        area.translate(0, (area.height() - rows * pitch) / 2)
        end = self.scene.environment.end
        decimals = self.scene.environment.decimals()
        tree, depth = Tree(backup.state, levels, area, pitch, self.state_name, end, decimals), 0
        for level in levels:
            if skipped := level.depth - 1 - depth:
                tree.skip(skipped, self._source(level))
                if backup.blended:
                    hidden = max(0.0, 1 - sum(each.weight for each in levels))
                    self._draw_weight(painter, tree.y - pitch / 2 + px(8), hidden)
            above, depth = tree.y, level.depth
            tree.grow(level, last=level is levels[-1])
            self._draw_margins(painter, level, above, tree.y)
        self._draw_tree(painter, tree, traced=traced)
        room = tree.nodes[0].box.left() - px(8)
        if tree.branches and (key := first_fitting(room, "(grey: not taken)")):
            write(painter, QPointF(0, px(7)), key, theme.palette().muted, LEFT)
        if backup.blended:
            at = QPointF(self._width, area.top() + px(4))
            write(painter, at, "weight", theme.palette().muted, RIGHT)

    def _source(self, level: Level) -> int:
        return int(self.frame.episode.states[self.prepared.time + level.depth - 1])

    def _draw_tree(self, painter: QPainter, tree: Tree, *, traced: bool) -> None:
        """Under a backward view only the last step, whose δ it is, is bold."""
        colours = theme.palette()
        stroke(painter, tree.branches, colours.axis, theme.HAIRLINE)
        stroke(painter, tree.skipped, self.colour, theme.MEDIUM, dashed=True)
        stroke(painter, tree.path[:-1], self.colour, theme.THIN if traced else theme.THICK)
        stroke(painter, tree.path[-1:], self.colour, theme.THICK)
        for node in tree.nodes:
            self._draw_node(painter, node)
        for labels, colour in ((tree.steps, colours.ink), (tree.asides, colours.muted)):
            for text, box in labels:
                write(painter, box.center(), text, colour)
        for text, box in tree.estimates:
            write(painter, box.center(), text, self.colour, bold=True)

    def _draw_margins(self, painter: QPainter, level: Level, above: float, y: float) -> None:
        if not math.isnan(level.trace):
            text = f"trace {figure(level.trace, 2)}"
            write(painter, QPointF(0, above), text, theme.palette().ink, LEFT)
        if self.prepared.blended:
            self._draw_weight(painter, y, level.weight)

    def _draw_weight(self, painter: QPainter, y: float, weight: float) -> None:
        right, width = self._width, px(_MARGIN - 14)
        write(painter, QPointF(right, y - px(5)), figure(weight), self.colour, RIGHT, bold=True)
        track = QRectF(right - width, y + px(5), width, px(6))
        fill(painter, [track], theme.palette().grid)
        fill(painter, [track.adjusted(0, 0, -width * (1 - weight), 0)], self.colour)

    def _draw_full_width(self, painter: QPainter, area: QRectF, backup: Backup) -> None:
        """The root on the left and an outcome a line, so that each has room for its numbers."""
        colours, fork = theme.palette(), backup.levels[0].fork
        area = area.adjusted(0, px(4), 0, px(34))
        fitting = max(2, int(area.height() / px(NODE - 6)))
        shown = len(fork.branches) if fork.total <= fitting else fitting - 1
        ranked = sorted(range(len(fork.branches)), key=lambda i: -fork.branches[i].chance)
        branches = [fork.branches[i] for i in sorted(ranked[:shown])]
        lines = len(branches) + (fork.total > len(branches))
        pitch = min(px(70), area.height() / lines)
        top = area.center().y() - pitch * (lines - 1) / 2
        root = QRectF(area.left(), 0, pill_width(self.state_name(backup.state)), px(NODE))
        root.moveTop(area.center().y() - root.height() / 2)
        rights = [area.right() - px(62) * i for i in (2, 1, 0)]
        widest = max(pill_width(self.state_name(each.state)) for each in branches)
        left = max(root.right() + px(12), rights[0] - px(58) - widest)
        for x, heading in zip(rights, ("chance", "R", "V"), strict=True):
            write(painter, QPointF(x, top - px(24)), heading, colours.muted, RIGHT)
        for i, branch in enumerate(branches):
            y, height = top + i * pitch, min(px(NODE), pitch - 2)
            edge = QLineF(root.right() - px(4), root.center().y(), left + px(2), y)
            stroke(painter, [edge], self.colour, theme.THIN)
            box = QRectF(left, y - height / 2, widest, height)
            self._draw_node(painter, Node(branch, box, True, 1.0))
            texts = (figure(branch.chance), brief(branch.reward), self.value_text(branch.value))
            for x, text in zip(rights, texts, strict=True):
                write(painter, QPointF(x, y), text, colours.ink, RIGHT)
        if more := fork.total - len(branches):
            at = QPointF(left, top + len(branches) * pitch)
            write(painter, at, f"and {more:,} more", colours.muted, LEFT)
        self._draw_node(painter, Node(Branch(backup.state, math.nan, 1, taken=True), root, True))

    def _draw_node(self, painter: QPainter, node: Node) -> None:
        """Filled where the target takes an estimate, outlined on the path, and otherwise faint."""
        colours, branch = theme.palette(), node.branch
        ended = branch.state == self.scene.environment.end
        inside, rim, ink = colours.card, colours.border, colours.muted
        if node.weight > 0:
            inside = rim = colours.ink if ended else self.colour
            ink = ink_on(inside)
        elif branch.taken:
            rim, ink = self.colour, colours.ink
        elif not node.named:
            inside = rim = theme.faint(colours.axis, 0.7)
        name = self.state_name(branch.state) * node.named
        draw_pill(painter, node.box, name, inside, rim, ink, square=ended)
        self.spots.append(Hotspot(node.box.adjusted(-2, -4, 2, 4), partial(self._read, branch)))

    def _read(self, branch: Branch, _: QPointF) -> list[str]:
        lines = [self.state_name(branch.state), branch.label]
        if not math.isnan(branch.reward):
            lines.append(f"Chance {figure(branch.chance)}, reward {brief(branch.reward)}")
        if not math.isnan(branch.value):
            lines.append(f"V = {self.value_text(branch.value)}")
        return [line for line in lines if line]

    def summary(self) -> str:
        backup: Backup = self.prepared
        first, root = backup.levels[0].fork, self.state_name(backup.state)
        branching = f"Backup of {root}, which has {counted(first.total, 'outcome')}"
        return f"{branching}, {backup.depth:,} deep. {backup.note}"

    def numbers(self) -> Table:
        rows: list[tuple[object, ...]] = [("depth", "state", "chance", "reward", "taken", "weight")]
        for level in self.prepared.levels:
            for each in level.fork.branches:
                weight = each.chance if self.prepared.full_width else level.weight * each.taken
                name = self.state_name(each.state)
                rows.append((level.depth, name, each.chance, each.reward, each.taken, weight))
        return rows
