"""What an axis means, which ticks it gets, and pyqtgraph's axis in the theme."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QWidget

from tdsim.ui.plotting.canvas import is_on_screen
from tdsim.ui.plotting.scales import Ticks, linear_ticks, log_ticks
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import elided, width_of
from tdsim.ui.theme.theme import px

Span = tuple[float, float]

_FEW_NAMES = 16
_NUMBERED_FROM = 100  # names that just count from 1 get round ticks
_ROW = 14  # the least height in which a name can be read
_WIDEST_NAME = 150


def tick_font() -> QFont:
    return theme.font(theme.SMALL + 1)


@dataclass(frozen=True)
class Axis:
    """From `low` to `high` before any zoom. They are plain numbers even if it is logarithmic."""

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False  # it counts something
    names: Sequence[str] = ()  # of the categories at 0, 1, …
    own_ticks: Sequence[tuple[float, str]] | None = None  # most important first
    zooms: bool = True

    @property
    def span(self) -> Span:
        return float(self.place(self.low)), float(self.place(self.high))

    def place(self, values: Any) -> Any:
        """The view box's coordinates: the values, or their logarithms."""
        if not self.log:
            return values
        with np.errstate(divide="ignore"):
            return np.log10(np.maximum(values, 0))

    def value(self, place: float) -> float:
        return float(10**place) if self.log else place

    def ticks(self, shown: Span, pixels: float, *, upright: bool = False) -> Ticks:
        """As many as fit, when the places in `shown` take up `pixels`."""
        low, high = shown
        pitch, most = max(pixels, 1) / (high - low), pixels / px(32 if upright else 62)
        if self.own_ticks is not None or (self.names and upright):
            ticks = _uncrowded(self.own_ticks or list(enumerate(self.names)), pitch, upright)
        elif self.names:
            ticks = _whole_names(self.names, pitch) or _some_names(self.names, pitch)
        elif self.log:
            ticks = log_ticks(low, high, most)
            if len(ticks) < 2:  # zoomed in between two round numbers
                plain = linear_ticks(10**low, 10**high, min(most, 8), whole=self.whole)
                ticks = [(math.log10(value), text) for value, text in plain if value > 0]
        else:
            ticks = linear_ticks(low, high, most if self.whole else min(most, 8), whole=self.whole)
        first = max(low, self.span[0]) if self.whole else low  # there is no episode −20
        slack = (high - low) * 1e-9
        inside = (tick for tick in ticks if first - slack <= tick[0] <= high + slack)
        return [(min(max(place, low), high), text) for place, text in inside]


def named_axis(label: str, names: Sequence[str], margin: float = 0.5) -> Axis:
    if len(names) > _NUMBERED_FROM and list(names) == [str(i + 1) for i in range(len(names))]:
        marks = [*linear_ticks(0, len(names), 6)[1:], (1, "1")]
        ticks = [(number - 1, text) for number, text in marks]
        return Axis(label, -margin, len(names) - 1 + margin, names=names, own_ticks=ticks)
    return Axis(label, -margin, len(names) - 1 + margin, names=names)


def _uncrowded(ticks: Sequence[tuple[float, str]], pitch: float, upright: bool) -> Ticks:
    """Drops each tick whose text would overlap that of a more important one."""
    kept: list[tuple[float, str, float]] = []
    for place, name in ticks:
        text = elided(name, tick_font(), px(_WIDEST_NAME))
        half = (px(_ROW) if upright else width_of(text, tick_font()) + px(8)) / 2
        if all(abs(place - other) * pitch >= half + its_half for other, _, its_half in kept):
            kept.append((place, text, half))
    return sorted((place, text) for place, text, _ in kept)


def _whole_names(names: Sequence[str], pitch: float) -> Ticks:
    """All the names in full: on one line, on two, or staggered. Empty if none of these fits."""
    if len(names) > _FEW_NAMES:
        return []
    halves = np.array([width_of(name, tick_font()) for name in names]) / 2
    if (halves[1:] + halves[:-1] + px(12) <= pitch).all():
        return list(enumerate(names))
    broken = [name.split(" ", 1) for name in names]
    if all(width_of(half, tick_font()) <= pitch - px(4) for two in broken for half in two):
        return list(enumerate("\n".join(two) for two in broken))
    for rows in (2, 3):
        if (halves[rows:] + halves[:-rows] + px(8) <= rows * pitch).all():
            return [(i, "\n" * (i % rows) + name) for i, name in enumerate(names)]
    return []


def _some_names(names: Sequence[str], pitch: float) -> Ticks:
    """Every name, shortened if need be; or if there are too many, every nth."""
    widest = min(width_of(max(names, key=len), tick_font()) + px(8), px(120))
    stride = 1 if pitch > px(44) else math.ceil(widest / pitch)
    room = round(stride * pitch) - px(4)
    return [(i, elided(names[i], tick_font(), room)) for i in range(0, len(names), stride)]


class ThemedAxisItem(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._styled_for: object = None
        self._ticks_shown: object = None
        self.enableAutoSIPrefix(False)

    def restyle(self, label: str, pixel_ratio: float, *, grid: bool = False) -> None:
        if self._styled_for == (state := (label, pixel_ratio, grid, theme.current())):
            return
        self._styled_for, colours = state, theme.palette()
        hairline = round(pixel_ratio) / pixel_ratio  # whole device pixels, or lines are uneven
        self.setPen(QPen(QColor(colours.axis), hairline))
        self.setTickPen(QPen(QColor(colours.grid if grid else colours.axis), hairline))
        self.setTextPen(colours.muted)
        self.setGrid(255 if grid else False)
        self.setStyle(
            tickFont=tick_font(),
            tickLength=px(4),
            tickTextOffset=px(4 if self.orientation == "left" else 2),
            tickAlpha=255,
        )
        self.label.setFont(tick_font())
        self.setLabel(html.escape(label), color=colours.muted)
        self.setZValue(-1000)  # the grid lies beneath the curves

    def show_ticks(self, ticks: Ticks, thickness: int) -> None:
        """pyqtgraph would lay the axis out again even if they have not changed."""
        if self._ticks_shown != (ticks, thickness):
            self._ticks_shown = ticks, thickness
            self.setTicks([ticks])
            (self.setWidth if self.orientation == "left" else self.setHeight)(thickness)

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a tick's text that would overhang this."""
        return QRectF(self.mapRectFromParent(self.parentItem().rect()))

    def paint(self, painter: QPainter, option: object, widget: QWidget | None) -> None:
        if is_on_screen(painter, widget):
            super().paint(painter, option, widget)
        elif specs := self.generateDrawSpecs(painter):  # its cached picture suits only the screen
            self.drawPicture(painter, *specs)
