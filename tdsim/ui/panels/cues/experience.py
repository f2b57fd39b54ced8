"""Cues in time, and the event that follows them."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from tdsim.model.documents.scene import Scene
from tdsim.model.processes.drawings import Cues
from tdsim.ui.panels.common.experience import reward_text
from tdsim.ui.panels.common.timeline import TimelineView
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_arrow, draw_disc, draw_text, elided, ink_on
from tdsim.ui.theme.theme import px

_LARGEST_RADIUS = 80
_BOLT = ((0.3, -1), (-0.6, 0.15), (-0.08, 0.15), (-0.3, 1), (0.6, -0.2), (0.08, -0.2))


def _bell() -> QPainterPath:
    path = QPainterPath(QPointF(-0.85, 0.55))
    path.cubicTo(-0.4, 0.15, -0.8, -0.8, 0, -0.8)
    path.cubicTo(0.8, -0.8, 0.4, 0.15, 0.85, 0.55)
    path.closeSubpath()
    path.addEllipse(QPointF(0, 0.8), 0.18, 0.18)
    path.addRect(-0.08, -0.98, 0.16, 0.18)
    return path


def _bulb() -> QPainterPath:
    path = QPainterPath(QPointF(-0.28, 0.48))
    path.cubicTo(-0.28, 0.1, -0.65, 0.05, -0.65, -0.35)
    path.cubicTo(-0.65, -1.15, 0.65, -1.15, 0.65, -0.35)
    path.cubicTo(0.65, 0.05, 0.28, 0.1, 0.28, 0.48)
    path.closeSubpath()
    path.addRect(-0.28, 0.58, 0.56, 0.15)
    path.addRect(-0.18, 0.83, 0.36, 0.13)
    return path


def _bolt() -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in _BOLT]))
    return path


# Within a square from −1 to 1. Any other cue goes by its name alone.
_SYMBOLS = {"bell": _bell(), "light": _bulb(), "shock": _bolt()}


class CuesView(TimelineView):
    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.1, 1.05 + 0.08 * len(scene.learners)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        below = self.line_height * (1 + len(self.frame.tracks)) + px(7)
        above = max(px(24), box.height() * 0.16)  # for the error's arcs
        spare = (box.height() - below - above) / 2
        radius = max(px(8), min(px(_LARGEST_RADIUS), self.pitch * 0.3, spare))
        y = spare + above
        self._paint_steps(painter, y, radius)
        self._paint_events(painter, y, radius)
        estimates = y + radius + px(7) + self.line_height
        self.paint_estimates(painter, estimates, 2)
        self.draw_agent(painter, QPointF(self.agent_x, y), radius + px(2))
        self.paint_learning(painter, self.learning_along(y, radius, estimates))

    def _paint_steps(self, painter: QPainter, y: float, radius: float) -> None:
        """An arrow for each step, with its reward once it has been taken."""
        colours, now, clear = theme.palette(), self.frame.step, radius + px(6)
        font = theme.font(self.type_size, bold=True)
        for step, reward in enumerate(self.frame.episode.rewards[1:].tolist(), start=1):
            ends = QPointF(self.x_of(step - 1) + clear, y), QPointF(self.x_of(step) - clear, y)
            look = (colours.ink, theme.THICK) if step == now else (colours.axis, theme.THIN)
            draw_arrow(painter, *ends, *look)
            if step <= now:
                at = QPointF(self.x_of(step - 0.5), y - self.line_height * 0.85)
                colour = colours.reward if step == now else colours.muted
                draw_text(painter, at, reward_text(reward), font, colour)

    def _paint_events(self, painter: QPainter, y: float, radius: float) -> None:
        colours, environment = theme.palette(), self.scene.environment
        assert isinstance(environment.drawing, Cues)
        names = (*environment.states, environment.drawing.event)
        levels, scale = self.trace_colours()
        font = theme.font(self.type_size)
        for time, state in enumerate(self.frame.episode.states.tolist()):
            at, fill, ink = QPointF(self.x_of(time), y), colours.card, colours.axis
            if time <= self.frame.step:
                fill = colours.warning if state == environment.end else scale.colour(levels[state])
                ink = ink_on(fill)
            chosen = names[state] == self.scene.state
            rim = (colours.accent, theme.THICK) if chosen else (colours.axis, theme.THIN)
            draw_disc(painter, at, radius, fill, *rim)
            if symbol := _SYMBOLS.get(names[state]):
                _draw_symbol(painter, symbol, at, radius * 0.62, ink)
            below = at + QPointF(0, radius + px(7) + self.line_height / 2)
            draw_text(painter, below, elided(names[state], font, self.pitch), font, colours.ink)


def _draw_symbol(painter: QPainter, path: QPainterPath, at: QPointF, size: float, ink: str) -> None:
    painter.save()
    painter.translate(at)
    painter.scale(size, size)
    painter.fillPath(path, QColor(ink))
    painter.restore()
