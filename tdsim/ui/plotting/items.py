"""pyqtgraph's items, given plain values and the theme's pens, and fit for any painter."""

from collections.abc import Mapping
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem, QWidget

from tdsim.model.arrays import Floats, Ints
from tdsim.model.notation.direction import in_order_written
from tdsim.ui.plotting.axes import Axis, Span
from tdsim.ui.plotting.canvas import is_on_screen
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_FAR = 20  # axis lengths away, where huge numbers are drawn: Qt crawls on huge coordinates
_MOST_POINTS = 160  # that a curve keeps, however close together
_STRETCH = 3  # pixels, for which one point of a longer curve will do
_MOST_SWEEPS = 12  # of the plot's height; smoothing a denser zigzag costs much and shows little
_MOST_ROUNDED = 40  # segments with round ends, which cost twice as much as square ones
_BAND_OPACITY = 45
_GROWTH, _SHRINKAGE = 0.4, 0.15  # of a marker, for each one on top of it and beneath it
_SMALLEST_MARKER, _MOST_OF_PITCH = 6, 0.85
# By learner: pyqtgraph's name for its shape, and a size that makes all look equally large.
_SYMBOLS: dict[int, Any] = {1: ("o", 1.0), 2: ("s", 0.88), 3: ("t1", 1.12), 4: ("d", 1.3)}
_ARROW = ((0, 0), (0.2, 0.3), (0.06, 0.3), (0.06, 0.5), (-0.06, 0.5), (-0.06, 0.3), (-0.2, 0.3))


class Scale(NamedTuple):
    """An axis as it is on show."""

    axis: Axis
    shown: Span  # in the view box's coordinates
    pixels: Span  # where those two ends lie

    def place(self, values: Any) -> Any:
        low, high = self.axis.span
        far = _FAR * (high - low)
        return np.minimum(np.maximum(self.axis.place(values), low - far), high + far)

    def pixel(self, values: Any) -> Any:
        (low, high), (start, end) = self.shown, self.pixels
        return start + (self.place(values) - low) * ((end - start) / (high - low))

    def value_at(self, pixel: float) -> float:
        (low, high), (start, end) = self.shown, self.pixels
        return self.axis.value(low + (pixel - start) / (end - start) * (high - low))

    def shows(self, values: Any) -> Any:
        return abs(self.pixel(values) - sum(self.pixels) / 2) <= self.length / 2 + 0.01

    @property
    def length(self) -> float:
        return abs(self.pixels[1] - self.pixels[0])


def _worth_drawing(across: Scale, x: Floats, y: Floats) -> Ints | slice:
    """Of a long curve without breaks or upright jumps: what is on show, a few pixels apart."""
    if len(x) <= _MOST_POINTS or np.isnan(y).any() or (x[1:] <= x[:-1]).any():
        return slice(None)
    pixels = across.pixel(x)
    first, last = pixels.searchsorted(across.pixels)
    near = np.arange(max(first - 1, 0), min(last + 1, len(x)))
    gaps = np.diff(pixels[near] // _STRETCH, prepend=-np.inf, append=np.inf)
    return near.compress((gaps[:-1] > 0) | (gaps[1:] > 1))


class Unmeasured:
    """Takes its bounds from the plot. Measuring an item costs pyqtgraph more than painting it."""

    on_show = QRectF()

    def boundingRect(self) -> QRectF:
        return self.on_show


class Curve(Unmeasured, pg.PlotCurveItem):  # type: ignore[misc]
    def refill(
        self, across: Scale, up: Scale, x: Floats, y: Floats, pen: QPen, ratio: float
    ) -> None:
        kept = _worth_drawing(across, x, y)
        x, y = across.place(x[kept]), up.place(y[kept])
        corners = np.ones(len(y), bool)  # along a level stretch, the joints would look like beads
        corners[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])
        sweeps = np.nansum(abs(np.diff(y.clip(*up.shown)))) / (up.shown[1] - up.shown[0])
        self._pen, on_screen = pen, QPen(pen)
        on_screen.setCosmetic(True)  # its width is then in the device's pixels
        on_screen.setWidthF(pen.widthF() * ratio)
        if len(x) > _MOST_ROUNDED and pen.style() == Qt.PenStyle.SolidLine:
            on_screen.setCapStyle(Qt.PenCapStyle.SquareCap)
        # Qt is slow to join thick segments, but dashes must run on from one to the next.
        self.setSegmentedLineMode("on" if pen.style() == Qt.PenStyle.SolidLine else "off")
        smooth = bool(sweeps < _MOST_SWEEPS) and pen.widthF() > 1
        self.setData(x[corners], y[corners], pen=on_screen, connect="finite", antialias=smooth)

    def paint(self, painter: QPainter, option: object, widget: QWidget | None) -> None:
        if is_on_screen(painter, widget):
            super().paint(painter, option, widget)
        else:  # one joined path, whose width grows with the picture
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(pg.invertQTransform(self.sceneTransform()), combine=True)
            painter.strokePath(self.sceneTransform().map(self.getPath()), self._pen)


class Band(QGraphicsPathItem):
    """Many times quicker than pyqtgraph's `FillBetweenItem`."""

    def refill(
        self, across: Scale, up: Scale, x: Floats, low: Floats, high: Floats, colour: str
    ) -> None:
        known = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
        kept = known[_worth_drawing(across, x[known], low[known])]
        around = np.r_[x[kept], x[kept][::-1]], np.r_[low[kept], high[kept][::-1]]
        self.setPath(pg.arrayToQPath(across.place(around[0]), up.place(around[1])))
        tint = QColor(colour)
        tint.setAlpha(_BAND_OPACITY)
        self.setBrush(tint)
        self.setPen(Qt.PenStyle.NoPen)


class Bars(Unmeasured, pg.BarGraphItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[], pen=QPen(Qt.PenStyle.NoPen))

    def refill(self, across: Scale, up: Scale, edges: Floats, colour: str) -> None:
        """`edges` holds the lefts, rights, bases and tips. No bar is too thin to be seen."""
        (x0, x1), (y0, y1) = across.place(edges[:2]), up.place(edges[2:])
        wide, high = ((each.shown[1] - each.shown[0]) / each.length for each in (across, up))
        y1 = y0 + np.sign(y1 - y0) * np.maximum(abs(y1 - y0), high)
        self.setOpts(x0=x0, x1=np.maximum(x1, x0 + wide), y0=y0, y1=y1, brush=theme.brush(colour))


class Cells(pg.ImageItem):  # type: ignore[misc]
    def refill(self, across: Scale, up: Scale, pixels: Any, box: QRectF) -> None:
        channels = pixels[..., None] >> np.array([16, 8, 0], np.uint32)
        self.setImage(channels.astype(np.uint8), autoLevels=False, axisOrder="row-major")
        self.setRect(box)

    def render(self) -> None:
        super().render()
        self.qimage.convertTo(QImage.Format.Format_RGB32)  # which Qt enlarges much more quickly

    def paint(self, painter: QPainter, option: object, widget: QWidget | None = None) -> None:
        if is_on_screen(painter, widget):
            super().paint(painter, option, widget)
            return
        # A PDF would hold a JPEG, and viewers blur an image that has one pixel to a cell.
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self.render()
        size = self.qimage.size().expandedTo(painter.transform().mapRect(self.qimage.rect()).size())
        painter.drawImage(self.boundingRect(), self.qimage.scaled(2 * size))


class Text(pg.TextItem):  # type: ignore[misc]
    def refill(
        self, across: Scale, up: Scale, at: Span, text: str, anchor: Span, colour: str, bold: bool
    ) -> None:
        self.setFont(theme.font(theme.SMALL, bold=bold))
        self.setColor(colour)
        text = in_order_written(text)
        self.setPlainText(text if across.shows(at[0]) and up.shows(at[1]) else "")
        self.setAnchor(anchor)
        self.setPos(across.place(at[0]), up.place(at[1]))


class Dots(Unmeasured, pg.ScatterPlotItem):  # type: ignore[misc]
    """One that is off the scale lies on the edge."""

    def refill(
        self, across: Scale, up: Scale, x: Floats, y: Floats, size: float, colour: str | list[str]
    ) -> None:
        kept = across.shows(x) & ~np.isnan(y)
        x, y = across.place(x[kept]), up.place(y[kept]).clip(*up.shown)
        if isinstance(colour, str):
            brush: Any = theme.brush(colour)
        else:
            brush = [theme.brush(each) for each in compress(colour, kept)]
        self.setData(x, y, size=px(size), pen=None, brush=brush, antialias=True)

    def paint(self, painter: QPainter, option: object, widget: QWidget | None) -> None:
        self.setExportMode(not is_on_screen(painter, widget))  # shapes instead of pixels
        super().paint(painter, option, widget)


class Markers(Unmeasured, pg.ScatterPlotItem):  # type: ignore[misc]
    """Learners' shapes. One that is off the scale becomes an arrow that points to where it went."""

    def refill(
        self,
        across: Scale,
        up: Scale,
        x: Floats,
        y: Floats,  # [learner, place]
        colours: Mapping[int, str],
        size: float,
    ) -> None:
        pitch = abs(np.diff(across.pixel(x))).min(initial=np.inf)
        room = _MOST_OF_PITCH * pitch / (1 + _GROWTH * (len(y) - 1))
        width = max(min(px(size), room), px(_SMALLEST_MARKER))
        sizes = width * nested_sizes(up.pixel(y).clip(*up.pixels[::-1]) / width)
        places, heights, inside, spots = across.place(x), up.place(y), up.shows(y), []
        drawn = across.shows(x) & ~np.isnan(y)
        for row, (number, colour) in enumerate(colours.items()):
            for i in np.flatnonzero(drawn[row]).tolist():
                height = heights[row, i]
                symbol, share = _SYMBOLS[number]
                if not inside[row, i]:
                    symbol, share = _ARROWS[bool(height > up.shown[1])], 3
                at = places[i], min(max(height, up.shown[0]), up.shown[1])
                look = {"symbol": symbol, "size": sizes[row, i] * share}
                spots.append({"pos": at, "brush": theme.brush(colour), **look})
        self.setData(spots, pen=None, antialias=True, useCache=False)


def nested_sizes(heights: Floats) -> Floats:
    """Factors for markers at `heights[learner, place]`, which are in marker sizes.

    Where they coincide, those beneath grow and those on top shrink, so that each shows.
    """
    overlap = np.nan_to_num((0.7 - abs(heights[:, None] - heights)) / 0.5).clip(0, 1)
    order = np.arange(len(heights))
    effect = _GROWTH * (order[:, None] < order) - _SHRINKAGE * (order[:, None] > order)
    return np.asarray(1 + (overlap * effect[..., None]).sum(axis=1))


def _arrow(upwards: bool) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y if upwards else -y) for x, y in _ARROW]))
    return path


_ARROWS = {upwards: _arrow(upwards) for upwards in (False, True)}
