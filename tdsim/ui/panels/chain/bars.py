"""Estimates as bars beneath a walk's states, with the part that a step changed in full colour."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.engine.simulation import Frame
from tdsim.ui.panels.chain.geometry import Geometry
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_WIDEST, _HEADROOM = 48, 17


class Bars:
    def __init__(self, frame: Frame, geometry: Geometry) -> None:
        self._frame, self._geometry = frame, geometry
        low, high = value_range(frame.scene)
        self._low, self._high = min(low, 0), max(high, 0)
        self._width = min(px(_WIDEST * geometry.zoom), geometry.pitch * 0.8 / len(frame.tracks))
        self._lone = len(frame.tracks) == 1
        if self._lone:
            self._width = min(self._width, geometry.pitch * 0.36)

    def box(self, number: int, state: int, first: float, second: float) -> QRectF:
        """The part of a learner's bar between two values."""
        numbers = list(self._frame.tracks)
        left = self._geometry.centre(state).x()
        left += self._width * (numbers.index(number) - len(numbers) / 2)
        corners = (
            QPointF(left + 1, self._y(first)),
            QPointF(left + self._width - 1, self._y(second)),
        )
        return QRectF(*corners).normalized()

    def label_at(self, state: int, change: float) -> QPointF:
        """Where the chosen learner's change is written: beside a lone bar, or else above it."""
        value, chosen = self._frame.track.values[state], self._frame.scene.chosen
        if self._lone:
            changed = self.box(chosen, state, value - change, value)
            return changed.center() + QPointF(self._geometry.pitch / 2, 0)
        bar = self.box(chosen, state, 0, max(value, value - change, 0))
        return QPointF(bar.center().x(), bar.top() - px(_HEADROOM * 0.7 * self._geometry.zoom))

    def paint(self, painter: QPainter, changes: Mapping[int, tuple[float, float]]) -> None:
        """`changes` has the chosen learner's, each with the share of it that has arrived."""
        geometry, chosen = self._geometry, self._frame.scene.chosen
        for number, track in self._frame.tracks.items():
            colour = theme.learner_colour(number)
            for state, value in enumerate(track.values.tolist()):
                change, share = changes.get(state, (0, 1)) if number == chosen else (0, 1)
                before, now = value - change, value - change * (1 - share)
                painter.fillRect(self.box(number, state, 0, now), theme.brush(theme.faint(colour)))
                if now != before:  # what a bar has lost stays as an outline
                    grew = abs(now) > abs(before)
                    painter.setPen(theme.pen(colour, theme.THIN))
                    painter.setBrush(theme.brush(colour) if grew else Qt.BrushStyle.NoBrush)
                    painter.drawRect(self.box(number, state, before, now))
        first, last = geometry.centre(0).x(), geometry.centre(geometry.count - 1).x()
        reach, zero = geometry.pitch * 0.45, self._y(0)
        painter.setPen(theme.pen(theme.palette().axis, theme.THIN))
        painter.drawLine(QPointF(first - reach, zero), QPointF(last + reach, zero))

    def _y(self, value: float) -> float:
        """A value that is off the scale stops at its edge, and a missing one at its foot."""
        area = self._geometry.bars
        share = min(1.0, max(0.0, (value - self._low) / (self._high - self._low)))
        headroom = 0 if self._lone else px(_HEADROOM * self._geometry.zoom) / 2
        return area.bottom() - share * (area.height() - headroom)
