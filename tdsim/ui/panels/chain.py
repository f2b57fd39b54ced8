"""A walk: states in a row between two exits."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Chain
from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.panels.values.ordered import state_readout
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    Line,
    draw_arrow,
    draw_disc,
    draw_marker,
    draw_text,
    draw_texts,
    ink_on,
    width_of,
)
from tdsim.ui.theme.theme import px

_LARGEST_RADIUS, _SMALLEST_RADIUS = 40, 6
_VALUE_ROW, _ARROW_ROOM = 21, 26


class _Geometry:
    """Places −1 and `count` are the exits."""

    def __init__(self, size: QSize, count: int, learners: int) -> None:
        box, self.count = QRectF(QPointF(), size), count
        self.exit_size = min(px(_LARGEST_RADIUS), max(px(14), box.width() / (count + 2) * 0.3))
        inset = self.exit_size + px(7)
        self.pitch = (box.width() - 4 * inset) / count
        if self.pitch > 2 * inset:
            self.pitch = min((box.width() - 2 * inset) / (count + 1), px(170))
        tall_enough = box.height() >= px(_VALUE_ROW * learners + _ARROW_ROOM + 42)
        self.shows_values = self.pitch >= px(48) and tall_enough
        values = px(_VALUE_ROW) * learners * self.shows_values + px(8)
        spare = (box.height() - values - px(_ARROW_ROOM)) / 2
        share = 0.33 if self.pitch >= px(48) else 0.45
        self.radius = max(0.5, min(px(_LARGEST_RADIUS), self.pitch * share, spare - px(4)))
        self.exit_size = min(self.exit_size, max(self.radius * 0.9, px(14)))
        self._middle = QPointF(box.center().x(), box.top() + px(_ARROW_ROOM) + spare)
        self._exit_reach = min(box.width() / 2 - inset, self.pitch * (count + 1) / 2 + inset * 2)
        if self.pitch >= px(48):
            self._exit_reach = min(self._exit_reach, self.pitch * (count + 1) / 2)
        self.shows_states, large = self.radius >= px(_SMALLEST_RADIUS) / 2, self.radius >= px(17)
        self.font = theme.font(theme.TITLE + 2 if large else theme.SMALL, bold=large)
        self.value_font = theme.font(theme.TITLE if self.pitch > px(64) else theme.SMALL, bold=True)
        self.rim = theme.THIN if large else theme.HAIRLINE
        self.centres = [self.centre(state) for state in range(count)]

    def holds(self, name: str) -> bool:
        return width_of(name, self.font) <= 2 * self.radius - 2

    def centre(self, place: int) -> QPointF:
        if 0 <= place < self.count:
            return self._middle + QPointF(self.pitch * (place - (self.count - 1) / 2), 0)
        return self._middle + QPointF(self._exit_reach * (1 if place > 0 else -1), 0)

    def to_row(self, row: int) -> QPointF:
        """From a state to one of the values beneath it."""
        return QPointF(0, self.radius + px(8) + px(_VALUE_ROW) * (row + 0.5))

    def reach(self, place: int) -> float:
        return max(self.radius, px(_SMALLEST_RADIUS)) if 0 <= place < self.count else self.exit_size


@lru_cache(maxsize=2)
def _geometry_for(size: QSize, count: int, learners: int, look: theme.Theme) -> _Geometry:
    return _Geometry(size, count, learners)


class ChainView(ExperienceView):
    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        if scene.environment.end >= 12:  # too many states to write their values
            return 1.35, 1.12
        return 1.1, 1.12 + 0.11 * max(0, len(scene.learners) - 2)

    def _geometry(self) -> _Geometry:
        count, learners = self.scene.environment.end, len(self.scene.learners)
        return _geometry_for(self.surface.size(), count, learners, theme.current())

    def paint(self, painter: QPainter, box: QRectF) -> None:
        geometry, (levels, scale) = self._geometry(), self.trace_colours()
        self._paint_walk(painter, geometry, [scale.colour(level) for level in levels.tolist()])
        if geometry.shows_values:
            self._paint_values(painter, geometry)
        self._paint_step(painter, geometry)

    def _paint_walk(self, painter: QPainter, geometry: _Geometry, fills: list[str]) -> None:
        colours, environment = theme.palette(), self.scene.environment
        drawing, states = environment.drawing, range(geometry.count)
        assert isinstance(drawing, Chain)
        painter.setPen(theme.pen(colours.axis, theme.MEDIUM))
        painter.drawLine(geometry.centre(-1), geometry.centre(geometry.count))
        for place, reward in ((-1, drawing.left_reward), (geometry.count, drawing.right_reward)):
            self._paint_exit(painter, geometry, place, reward)
        if geometry.shows_values:
            self._paint_row_names(painter, geometry)
        if not geometry.shows_states:
            return
        for at, fill in zip(geometry.centres, fills, strict=False):
            draw_disc(painter, at, geometry.radius, fill, colours.muted, geometry.rim)
        if geometry.holds(environment.states[-1]):
            named = zip(geometry.centres, environment.states, map(ink_on, fills), strict=False)
            draw_texts(painter, geometry.font, named)
        else:
            widest = width_of(environment.states[-1], geometry.font)
            for state in states[:: int((widest + px(8)) // geometry.pitch) + 1]:
                below = geometry.centre(state) + QPointF(0, geometry.radius + px(17))
                draw_text(painter, below, environment.states[state], geometry.font, colours.muted)

    def _paint_row_names(self, painter: QPainter, geometry: _Geometry) -> None:
        for row, number in enumerate(self.scene.learners):
            at, ink = geometry.centre(-1) + geometry.to_row(row), theme.learner_colour(number)
            draw_marker(painter, at - QPointF(px(10), 0), number, 11)
            draw_text(painter, at + QPointF(px(8), 0), "V", geometry.value_font, ink)

    def _paint_exit(
        self, painter: QPainter, geometry: _Geometry, place: int, reward: float
    ) -> None:
        colours, half = theme.palette(), geometry.exit_size
        square = QRectF(-half, -half, 2 * half, 2 * half).translated(geometry.centre(place))
        painter.setPen(theme.pen(colours.muted, theme.THIN))
        painter.setBrush(theme.brush(colours.grid))
        painter.drawRoundedRect(square, half / 5, half / 5)
        font = theme.font(theme.TITLE if half > px(20) else theme.SMALL, bold=True)
        draw_text(painter, square, reward_text(reward), font, colours.ink)

    def _paint_values(self, painter: QPainter, geometry: _Geometry) -> None:
        for row, (number, track) in enumerate(self.frame.tracks.items()):
            below, font = geometry.to_row(row), geometry.value_font
            values = zip(geometry.centres, track.values.tolist(), strict=True)
            ink = theme.learner_colour(number)
            draw_texts(painter, font, ((at + below, figure(v, 2), ink) for at, v in values))

    def _paint_step(self, painter: QPainter, geometry: _Geometry) -> None:
        here = self._place(self.frame.step)
        before = self._place(max(0, self.frame.step - 1))
        start, end = geometry.centre(before), geometry.centre(here)
        if before != here:
            lift = QPointF(0, -max(geometry.reach(before), geometry.reach(here)) - px(6))
            lean = (end - start) * 0.08
            bend = min(px(15), abs(end.x() - start.x()) / 2.5) * (1 if here > before else -1)
            width = theme.THICK if geometry.shows_values else theme.THIN
            draw_arrow(
                painter, start + lift + lean, end + lift - lean, theme.palette().ink, width, bend
            )
        at, radius = start + (end - start) * self.progress, geometry.reach(here) + px(2)
        self.draw_agent(painter, at, radius, square=not 0 <= here < geometry.count)

    def _place(self, step: int) -> int:
        state, count = int(self.frame.episode.states[step]), self.scene.environment.end
        process = self.scene.environment.process
        assert process
        fell_left = state == count and process.outcomes[self.frame.rows[step]].label == "left"
        return -1 if fell_left else state

    def readout(self, at: QPointF) -> Sequence[Line]:
        geometry = self._geometry()
        state = round((at.x() - geometry.centre(0).x()) / geometry.pitch)
        return state_readout(self.frame, state) if 0 <= state < geometry.count else ()
