"""pyqtgraph's curves between the theme's axes, set up to redraw within a frame."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsRectItem,
    QGraphicsView,
    QStyleOptionGraphicsItem,
)

from tdsim.model.arrays import Floats
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import on_card
from tdsim.ui.views.parts.axes import Axes, Axis
from tdsim.ui.views.parts.layer import Layer
from tdsim.ui.views.parts.surface import Painter, Pointer

_MOST_SWEEPS = 12  # of the plot's height; smoothing a denser zigzag costs much and shows little
_BAND_OPACITY = 45
_FRONT = 2  # what lies in lower layers is kept as pixels while it holds still

GHOSTS = -1  # the layer beneath the bands; it holds still even while a slider moves

Ground = Callable[[QPainter, Axes], None]


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """Curves are named, made once and then only given new data. The view paints on top.

    A `pg.PlotWidget` would bring sixty hidden widgets, and axes too slow for playback.
    """

    def __init__(self, view: Painter) -> None:
        self._axes: Axes | None = None
        self._ground: Ground | None = None
        self._laid_out_for: object = None
        super().__init__()
        self._backdrop, self._backdrop_with_still = Layer(opaque=True), Layer(opaque=True)
        self._below, self._above = QGraphicsRectItem(), QGraphicsRectItem()  # they clip the items
        for window in (self._below, self._above):
            window.setPen(Qt.PenStyle.NoPen)
            window.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
            self.addItem(window)
        self._items: dict[Hashable, _Curve | _Band] = {}
        self._contents: dict[Hashable, object] = {}
        self._drawn: dict[Hashable, int] = {}  # with their layers
        self._behind: list[dict[Hashable, object]] = []  # the lower layers; the ghosts alone
        self._still: dict[Hashable, object] = {}  # the first of those that two redraws had alike
        self.pointer = Pointer(self.viewport(), view)
        self.setInteractive(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # drops and right clicks are the window's
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # `end` asks for the one repaint. Left to themselves, the items would cause a second.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        on_card(self.viewport())

    @property
    def area(self) -> QRectF:
        """The part inside the axes."""
        return self._axes.area if self._axes else QRectF()

    @property
    def axes(self) -> tuple[Axis, Axis]:
        assert self._axes
        return self._axes.across, self._axes.up

    def x_of(self, values: Any) -> Any:
        assert self._axes
        return self._axes.x_of(values)

    def y_of(self, values: Any) -> Any:
        assert self._axes
        return self._axes.y_of(values)

    def to_pixels(self, x: float, y: float) -> QPointF:
        return QPointF(self.x_of(x), self.y_of(y))

    def from_pixels(self, at: QPointF) -> tuple[float, float]:
        assert self._axes
        return self._axes.values_at(at)

    def begin(self, across: Axis, up: Axis, ground: Ground | None = None) -> None:
        """Start a redraw. Whatever is not drawn again before `end` disappears.

        `ground` paints beneath the axes, and is kept as pixels until it or they change.
        """
        self._drawn, self._ground = {}, ground
        self._lay_out(across, up)

    def end(self) -> None:
        behind = [
            {name: self._contents[name] for name, layer in self._drawn.items() if layer <= top}
            for top in (_FRONT - 1, GHOSTS)
        ]
        self._still = next((contents for contents in behind if contents in self._behind), {})
        self._behind = behind
        for name, item in self._items.items():
            item.setVisible(name in self._drawn and name not in self._still)
        self.viewport().update()

    def curve(self, name: Hashable, x: Any, y: Floats, pen: QPen, layer: int = 0) -> None:
        """Draw a line, broken at NaN."""
        self._draw(name, _Curve, layer, (np.asarray(x, float), y), pen)

    def band(self, name: Hashable, x: Any, low: Floats, high: Floats, colour: str) -> None:
        self._draw(name, _Band, 0, (np.asarray(x, float), low, high), colour)

    def _draw(
        self, name: Hashable, kind: Any, layer: int, arrays: tuple[Floats, ...], ink: QPen | str
    ) -> None:
        assert self._axes
        self._drawn[name] = layer
        if name not in self._items:
            low = kind is _Band or layer == GHOSTS
            self._items[name] = kind(self._below if low else self._above)
        item = self._items[name]
        content = (self._axes, *(each.tobytes() for each in arrays), ink, layer)
        if self._contents.get(name) != content:
            self._contents[name] = content
            item.arrays, item.ink = arrays, ink
            if item.zValue() != layer:  # even setting the same one calls back into Python
                item.setZValue(layer)
            item.place(self._axes)

    def _lay_out(self, across: Axis, up: Axis) -> None:
        if self._laid_out_for != (state := (across, up, theme.current(), self.size())):
            self._laid_out_for, self._axes = state, Axes(across, up, self.size())
            self._below.setRect(self._axes.area)
            self._above.setRect(_with_bleed(self._axes.area))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._axes:
            self._lay_out(*self.axes)
            for name in self._drawn:
                self._items[name].place(self._axes)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        if self._still:
            key = self._axes, self._ground, self._still
            self._backdrop_with_still.paint(painter, QRectF(self.rect()), key, self._paint_still)
        else:
            self._paint_backdrop(painter)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self._axes:
            self.pointer.paint(painter)

    def _paint_backdrop(self, painter: QPainter) -> None:
        key = self._axes, self._ground
        self._backdrop.paint(painter, QRectF(self.rect()), key, self._paint_axes)

    def _paint_still(self, painter: QPainter) -> None:
        self._paint_backdrop(painter)
        still = [self._items[name] for name in self._still]
        for window in (self._below, self._above):
            for item in window.childItems():  # from back to front
                if item in still:
                    painter.save()
                    painter.setClipRect(window.rect(), Qt.ClipOperation.IntersectClip)
                    item.paint(painter, QStyleOptionGraphicsItem(), None)
                    painter.restore()

    def _paint_axes(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme.palette().card))
        if self._axes:
            if self._ground:
                self._ground(painter, self._axes)
            self._axes.paint(painter)


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    arrays: tuple[Floats, ...]
    ink: Any

    def __init__(self, window: QGraphicsRectItem) -> None:
        self._axes: Axes | None = None
        self._area = QRectF()
        self._inked: QPen | None = None
        super().__init__(parent=window)
        self.setSegmentedLineMode("on")  # Qt is slow to join thick segments

    def place(self, axes: Axes) -> None:
        if self._inked is not self.ink:
            self._inked, pen = self.ink, QPen(self.ink)
            if pen.capStyle() == Qt.PenCapStyle.RoundCap:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # round ones cost twice as much
            self.setPen(pen)
        x, y = _corners(*_in_pixels(axes, *self.arrays))
        rises = abs(y[1:] - y[:-1])
        unbroken = math.isfinite(sweep := rises.sum())
        smooth = (sweep if unbroken else np.nansum(rises)) < _MOST_SWEEPS * axes.area.height()
        if self._axes is not axes:
            self.prepareGeometryChange()
            self._axes, self._area = axes, _with_bleed(axes.area)
        connect = "all" if unbroken else "finite"
        self.setData(x, y, connect=connect, skipFiniteCheck=unbroken, antialias=bool(smooth))

    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        if painter.paintEngine().type() == QPaintEngine.Type.Raster:
            super().paint(painter, option, widget)
        else:  # a PDF is enlarged, and then loose segments show their corners
            painter.strokePath(self.getPath(), self.ink)

    def boundingRect(self) -> QRectF:
        return self._area  # measuring the data would cost as much as painting it


class _Band(QGraphicsPathItem):
    arrays: tuple[Floats, ...]
    ink: Any

    def __init__(self, window: QGraphicsRectItem) -> None:
        super().__init__(window)
        self.setPen(Qt.PenStyle.NoPen)

    def place(self, axes: Axes) -> None:
        x, low, high = self.arrays
        known = np.isfinite(low) & np.isfinite(high)
        x, low, high = x[known], low[known], high[known]
        around = np.concatenate((x, x[::-1])), np.concatenate((low, high[::-1]))
        self.setPath(pg.arrayToQPath(*_in_pixels(axes, *around)))
        fill = QColor(self.ink)
        fill.setAlpha(_BAND_OPACITY)
        self.setBrush(fill)


def _with_bleed(area: QRectF) -> QRectF:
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
