"""A plot's two axes: their ticks, the room that they leave, and where a value lies in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from tdsim.ui.plotting.scales import Ticks, linear_ticks, log_ticks
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, draw_text, elided, width_of
from tdsim.ui.theme.theme import px

_TYPE, _LINE, _TICK = theme.SMALL + 1, 18, 4
_FEW_NAMES = 16
_SHORT_NAME = 5  # letters: a longer one at the axis's end is given room to overhang


@dataclass(frozen=True)
class Axis:
    """On a logarithmic axis, `low` and `high` are still plain numbers."""

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    names: Sequence[str] = ()  # for places 0, 1, …
    headroom: float = 0  # above an upright one, in the theme's pixels

    def place(self, values: Any) -> Any:
        """The values, or on a logarithmic axis their logarithms."""
        return np.log10(np.maximum(values, self.low * 1e-3)) if self.log else values

    def value(self, place: float) -> float:
        return float(10**place) if self.log else place

    def laid_along(self, start: float, length: float) -> Callable[[Any], Any]:
        """From values to pixels."""
        low = self.place(self.low)
        scale = length / (self.place(self.high) - low)
        return lambda values: start + (self.place(values) - low) * scale

    def at_share(self, share: float) -> float:
        low, high = self.place(self.low), self.place(self.high)
        return self.value(low + share * (high - low))

    def ticks(self, pixels: float, each: float) -> Ticks:
        """As many as fit along `pixels`, at `each` pixels for a number."""
        if self.names:
            pitch = max(pixels, 1) / (self.high - self.low)
            return _whole_names(self, pixels) or names_in_a_row(self.names, pitch)
        if self.log:
            return log_ticks(self.place(self.low), self.place(self.high), pixels / each)
        return linear_ticks(self.low, self.high, min(pixels / each, 8), whole=self.whole)


def named_axis(label: str, names: Sequence[str]) -> Axis:
    overhang = 0.4 * (len(names[-1]) > _SHORT_NAME)
    return Axis(label, -0.5, len(names) - 0.5 + overhang, names=names)


class Axes:
    """Two axes, laid out in a widget of some size."""

    def __init__(self, across: Axis, up: Axis, size: QSize) -> None:
        self.across, self.up, self._size = across, up, size
        font = theme.font(_TYPE)
        bottom = px(46 if across.label else 26)
        self._rows = up.ticks(size.height() - bottom, px(32))
        left = max((width_of(text, font) for _, text in self._rows), default=0)
        left = round(max(left, px(30))) + px(32 if up.label else 10)
        self._columns = columns = across.ticks(size.width() - left, px(62))
        if any("\n" in text for _, text in columns):
            bottom += px(_LINE)
        overhang = 0 if across.names or not columns else width_of(columns[-1][1], font) / 2
        right, top = round(max(overhang, px(8))) + 2, px(9 + up.headroom)
        self.area = QRectF(
            left, top, max(1, size.width() - left - right), max(1, size.height() - top - bottom)
        )
        self.x_of = across.laid_along(self.area.left(), self.area.width())
        self.y_of = up.laid_along(self.area.bottom(), -self.area.height())

    def values_at(self, at: QPointF) -> tuple[float, float]:
        area = self.area
        return (
            self.across.at_share((at.x() - area.left()) / area.width()),
            self.up.at_share((area.bottom() - at.y()) / area.height()),
        )

    def paint(self, painter: QPainter) -> None:
        area, colours, font = self.area, theme.palette(), theme.font(_TYPE)
        left, bottom, tick = area.left(), area.bottom(), px(_TICK)
        rows = [(round(self.y_of(self.up.value(at))), text) for at, text in self._rows]
        columns = [(round(self.x_of(self.across.value(at))), text) for at, text in self._columns]
        painter.setPen(theme.pen(colours.grid))
        painter.drawLines([QLineF(left, y, area.right(), y) for y, _ in rows])
        painter.setPen(theme.pen(colours.axis))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        painter.drawLines([QLineF(left - tick, y, left, y) for y, _ in rows])
        painter.drawLines([QLineF(x, bottom, x, bottom + tick) for x, _ in columns])

        for y, text in rows:
            draw_text(painter, QPointF(left - 2 * tick, y), text, font, colours.muted, RIGHT)
        for x, text in columns:
            for i, line in enumerate(text.split("\n")):
                at = QPointF(x, bottom + px(16 + i * _LINE))
                draw_text(painter, at, line, font, colours.muted)
        at = QPointF(area.center().x(), self._size.height() - px(10))
        draw_text(painter, at, elided(self.across.label, font, area.width()), font, colours.muted)
        self._paint_upright_label(painter)

    def _paint_upright_label(self, painter: QPainter) -> None:
        """On a low plot it runs on below the axis, where the corner is free."""
        font = theme.font(_TYPE)
        text = elided(self.up.label, font, self._size.height() - 2)
        painter.save()
        painter.translate(px(10), max(self.area.center().y(), width_of(text, font) / 2 + 1))
        painter.rotate(-90)
        draw_text(painter, QPointF(), text, font, theme.palette().muted)
        painter.restore()


def names_in_a_row(names: Sequence[str], pitch: float) -> Ticks:
    """For places `pitch` pixels apart: each name, shortened if need be, or else every so many."""
    font = theme.font(_TYPE)
    widest = min(width_of(max(names, key=len), font) + px(8), px(120))
    stride = 1 if pitch > px(44) else int(np.ceil(widest / pitch))
    room = stride * pitch - px(4)
    return [(i, elided(names[i], font, room)) for i in range(0, len(names), stride)]


def _whole_names(axis: Axis, pixels: float) -> Ticks:
    """A few names borrow room, break in two or take turns on two rows. Empty if nothing helps."""
    names, font, pitch = axis.names, theme.font(_TYPE), pixels / (axis.high - axis.low)
    if len(names) > _FEW_NAMES:
        return []
    halves = np.array([width_of(name, font) for name in names]) / 2
    last_fits = halves[-1] <= (axis.high - len(names) + 1) * pitch + px(8)
    if last_fits and (halves[1:] + halves[:-1] + px(12) <= pitch).all():
        return list(enumerate(names))
    broken = [name.split(" ", 1) for name in names]
    if all(width_of(half, font) <= pitch - px(4) for two in broken for half in two):
        return list(enumerate("\n".join(two) for two in broken))
    if last_fits and (halves[2:] + halves[:-2] + px(12) <= 2 * pitch).all():
        return [(i, "\n" * (i % 2) + name) for i, name in enumerate(names)]
    return []
