"""The thousand-state walk: the agent's jumps above a line, and what an update lifts beneath it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from tdsim.engine.analysis.lift import lift_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import signed
from tdsim.model.processes.drawings import Chain
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import box_around, draw_arrow, draw_rounded, draw_text
from tdsim.ui.theme.theme import px

_EXIT, _ROW = 34, 22
_RECENT_JUMPS, _TICKS = 8, 5


class JumpsView(ExperienceView):
    usual_room = 1.5, 1.12
    needs_trace_key = shows_estimates = False

    @staticmethod
    def prepare(frame: Frame) -> Floats:
        return np.nan_to_num(lift_of(frame.track), posinf=0, neginf=0)

    def _at(self, state: float) -> QPointF:
        """The exits are just past the first and the last state."""
        count, width, side = self.scene.environment.end, self.surface.width(), px(_EXIT)
        x = side + px(6) + (width - 2 * side - px(12)) * (state + 0.5) / count
        x = side / 2 + px(3) if state < 0 else width - side / 2 - px(3) if state >= count else x
        return QPointF(x, self.surface.height() * 0.3)

    def _place(self, step: int) -> int:
        states, count = self.frame.episode.states, self.scene.environment.end
        fell_left = states[step] == count and states[step - 1] < count / 2
        return -1 if fell_left else int(states[step])

    def _has_ended(self, step: int) -> bool:
        return bool(self.frame.episode.states[step] == self.scene.environment.end)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self._paint_ground(painter)
        self._paint_lift(painter, box)
        colours, step = theme.palette(), self.frame.step
        for t in range(max(1, step - _RECENT_JUMPS + 1), step + 1):
            start, end = self._at(self._place(t - 1)), self._at(self._place(t))
            if self._has_ended(t):  # on the exit's rim, clear of its reward
                end -= QPointF(0, px(_EXIT / 2))
            bend = np.clip((end - start).x(), -start.y(), start.y())
            colour = colours.ink if t == step else theme.faint(colours.muted, 0.8 ** (step - t + 2))
            width = theme.MEDIUM if t == step else theme.THIN
            draw_arrow(painter, start, end, colour, width, float(bend))
        start, end = self._at(self._place(max(0, step - 1))), self._at(self._place(step))
        ended = self._has_ended(step)
        radius = px(_EXIT / 2 if ended else 8)
        self.draw_agent(painter, start + (end - start) * self.motion.glide, radius, square=ended)

    def _paint_ground(self, painter: QPainter) -> None:
        colours, font = theme.palette(), theme.font(theme.SMALL)
        environment = self.scene.environment
        drawing, count, side = environment.drawing, environment.end, px(_EXIT - 4)
        assert isinstance(drawing, Chain)
        painter.setPen(theme.pen(colours.axis, theme.MEDIUM))
        painter.drawLine(self._at(-1), self._at(count))
        for place, reward in ((-1, drawing.left_reward), (count, drawing.right_reward)):
            exit_box = box_around(self._at(place), side, side)
            fill, rim = theme.faint(colours.reward, 0.12), theme.pen(colours.reward, theme.THIN)
            draw_rounded(painter, exit_box, side / 8, fill, rim)
            draw_text(painter, exit_box, reward_text(reward), font, colours.reward)
        for state in (np.linspace(0, count, _TICKS).astype(int) - 1).clip(0).tolist():
            below = self._at(state) + QPointF(0, px(_ROW + 4))
            draw_text(painter, below, environment.states[state], font, colours.muted)

    def _paint_lift(self, painter: QPainter, box: QRectF) -> None:
        """How far this step moved each estimate, on a scale that makes one update visible."""
        lift, colour = self.prepared, self.colour
        caption = QRectF(0, box.bottom() - px(_ROW), box.width(), px(_ROW))
        draw_text(painter, caption, self._about_lift(), theme.font(theme.SMALL, bold=True), colour)
        if not lift.any():
            return
        top, bottom = self._at(0).y() + px(_ROW * 1.8), caption.top() - px(2)
        span = min(lift.min(), 0), max(lift.max(), 0)
        ys = np.interp(np.r_[0, lift.repeat(2), 0], span, (bottom, top))
        edges = np.linspace(self._at(0).x(), self._at(len(lift) - 1).x(), len(lift) + 1).repeat(2)
        painter.setPen(theme.pen(colour))
        painter.setBrush(theme.brush(theme.faint(colour)))
        outline = QPolygonF([QPointF(x, y) for x, y in np.column_stack((edges, ys))])
        painter.drawPolygon(outline, Qt.FillRule.OddEvenFill)

    def _about_lift(self) -> str:
        if not (moved := np.count_nonzero(lift := self.prepared)):
            return "No estimate moved" * bool(self.frame.step)
        most = float(lift[abs(lift).argmax()])
        decimals = min(max(3, 1 - int(np.floor(np.log10(abs(most))))), 9)
        return (
            f"This step moved {counted(int(moved), 'estimate')}, by up to {signed(most, decimals)}"
        )

    def describe(self) -> str:
        return f"{super().describe()}. {self._about_lift()}".strip()

    def state_at(self, at: QPointF) -> int | None:
        count = self.scene.environment.end
        left, right = self._at(0).x(), self._at(count - 1).x()
        state = round((at.x() - left) / (right - left) * (count - 1))
        return state if 0 <= state < count else None
