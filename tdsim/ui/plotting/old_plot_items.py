"""The curves and bands of a plot, which are given their points in pixels."""

import math
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tdsim.model.arrays import Floats
from tdsim.ui.plotting.layer import pixel_ratio
from tdsim.ui.plotting.old_axes import Axes
from tdsim.ui.theme import theme

_MOST_SWEEPS = 12  # of the plot's height; smoothing a denser zigzag costs much and shows little
_BAND_OPACITY = 45
_FLOAT = 8  # bytes


class Content(NamedTuple):
    """What an item shows, in a form that is quick to compare."""

    look: object
    numbers: tuple[bytes, ...]

    def continues(self, earlier: "Content") -> bool:
        """Whether it has all of the other's points but the last, which may have moved."""
        return self.look == earlier.look and all(
            _FLOAT < len(old) <= len(new) and new.startswith(old[:-_FLOAT])
            for old, new in zip(earlier.numbers, self.numbers, strict=True)
        )


class Curve:
    arrays: tuple[Floats, ...]
    ink: Any

    def __init__(self) -> None:
        self._inked: QPen | None = None
        self._item = pg.PlotCurveItem()
        self._item.setSegmentedLineMode("on")  # Qt is slow to join thick segments

    def place(self, axes: Axes) -> None:
        if self._inked is not self.ink:
            self._inked, pen = self.ink, QPen(self.ink)
            if pen.capStyle() == Qt.PenCapStyle.RoundCap:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # round ones cost twice as much
            self._item.setPen(pen)
        x, y = _corners(*_in_pixels(axes, *self.arrays))
        seen = y.clip(axes.area.top(), axes.area.bottom())
        rises = abs(seen[1:] - seen[:-1])
        unbroken = math.isfinite(sweep := rises.sum())
        smooth = (sweep if unbroken else np.nansum(rises)) < _MOST_SWEEPS * axes.area.height()
        connect = "all" if unbroken else "finite"
        self._item.setData(x, y, connect=connect, skipFiniteCheck=unbroken, antialias=bool(smooth))

    def paint(self, painter: QPainter) -> None:
        if pixel_ratio(painter):
            self._item.paint(painter, None, None)
        else:  # a PDF is enlarged, and then loose segments show their corners
            painter.strokePath(self._item.getPath(), self.ink)


class Band:
    arrays: tuple[Floats, ...]
    ink: Any

    def place(self, axes: Axes) -> None:
        x, low, high = self.arrays
        known = np.isfinite(low) & np.isfinite(high)
        x, low, high = x[known], low[known], high[known]
        around = np.concatenate((x, x[::-1])), np.concatenate((low, high[::-1]))
        self._outline, self._area = pg.arrayToQPath(*_in_pixels(axes, *around)), axes.area

    def paint(self, painter: QPainter) -> None:
        fill = QColor(self.ink)
        fill.setAlpha(_BAND_OPACITY)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setClipRect(self._area, Qt.ClipOperation.IntersectClip)
        painter.fillPath(self._outline, fill)
        painter.restore()


def with_bleed(area: QRectF) -> QRectF:
    """A line along the top or the bottom keeps its whole width."""
    half = math.ceil(theme.pen(theme.palette().ink, theme.THICK).widthF() / 2)
    return area.adjusted(0, -half, 0, half)


def _corners(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A level stretch becomes one segment: where smoothed ones overlap, they look like beads."""
    sloped = y[1:] != y[:-1]
    kept = np.ones(len(y), bool)
    kept[1:-1] = sloped[1:] | sloped[:-1]
    return x[kept], y[kept]


def _in_pixels(axes: Axes, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Far beyond the axes a line is bent back, out of sight: Qt crawls on huge coordinates."""
    reach = 20 * axes.area.height()
    with np.errstate(over="ignore"):
        return axes.x_of(x), axes.y_of(y).clip(-reach, reach)
