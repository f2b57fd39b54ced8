"""A pyqtgraph plot in the theme's dress, set up to redraw within a frame."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsView

from tdsim.model.arrays import Floats
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import elided, width_of
from tdsim.ui.drawing.scales import Ticks, linear_ticks, log_ticks
from tdsim.ui.drawing.theme import px
from tdsim.ui.views.parts.surface import Painter, Pointer

_MOST_SWEEPS = 12  # of the plot's height; smoothing a denser zigzag costs much and shows little
_BAND_OPACITY = 45
_CACHED, _UNCACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache, QGraphicsItem.CacheMode.NoCache


@dataclass(frozen=True)
class Axis:
    """On a logarithmic axis, `low` and `high` are still plain numbers."""

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    names: Sequence[str] = ()  # for places 0, 1, …

    def place(self, values: Any) -> Any:
        """Where values lie along the axis. pyqtgraph's curves ignore its own log mode."""
        return np.log10(np.maximum(values, self.low * 1e-3)) if self.log else values

    def value(self, place: float) -> float:
        return float(10**place) if self.log else place

    def ticks(self, pixels: float, each: float) -> Ticks:
        """As many as fit along `pixels`, at `each` pixels for a number."""
        if self.names:
            return _name_ticks(self.names, pixels)
        if self.log:
            return log_ticks(self.place(self.low), self.place(self.high), pixels / each)
        return linear_ticks(self.low, self.high, min(pixels / each, 8), whole=self.whole)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Curves are named, made once and then only given new data. The view paints on top."""

    def __init__(self, view: Painter) -> None:
        self._axes: tuple[Axis, Axis] | None = None
        self._laid_out_for: Hashable = None
        self._area = QRectF()
        self._density = 1.0  # of the device last painted on, in its pixels to one of ours
        super().__init__(enableMenu=False)
        self._items: dict[Hashable, Any] = {}
        self._contents: dict[Hashable, object] = {}
        self._drawn: set[Hashable] = set()
        self._grid: list[float] = []
        self.pointer = Pointer(self.viewport(), view)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # drops and right clicks are the window's
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # `end` asks for the one repaint. Left to themselves, the items would cause a second.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.disableAutoRange()
        for side in ("bottom", "left"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)

    @property
    def area(self) -> QRectF:
        """The part inside the axes."""
        return self._area

    @property
    def axes(self) -> tuple[Axis, Axis]:
        assert self._axes
        return self._axes

    def to_pixels(self, x: float, y: float) -> QPointF:
        area, (across, up) = self.area, self.axes
        return QPointF(
            area.left() + area.width() * _share(across, x),
            area.bottom() - area.height() * _share(up, y),
        )

    def from_pixels(self, at: QPointF) -> tuple[float, float]:
        place = self.plotItem.vb.mapSceneToView(at)
        return self.axes[0].value(place.x()), self.axes[1].value(place.y())

    def begin(self, across: Axis, up: Axis) -> None:
        """Start a redraw. Whatever is not drawn again before `end` disappears."""
        self._axes, self._drawn = (across, up), set()
        self._lay_out()

    def end(self) -> None:
        for name, item in self._items.items():
            item.setVisible(name in self._drawn)
        self.viewport().update()

    def curve(self, name: Hashable, x: Any, y: Floats, pen: QPen, layer: int = 0) -> None:
        """Draw a line, broken at NaN."""
        content = (np.asarray(x).tobytes(), y.tobytes(), pen)
        if item := self._changed_item(name, _new_curve, layer, content):
            cosmetic = QPen(pen)
            cosmetic.setCosmetic(True)
            cosmetic.setWidthF(pen.widthF() * self._density)
            if pen.capStyle() == Qt.PenCapStyle.RoundCap:
                cosmetic.setCapStyle(Qt.PenCapStyle.SquareCap)  # round ones cost twice as much
            x, y = self._placed(x, y)
            up = self.axes[1]
            sweeps = np.nansum(np.abs(np.diff(y))) / (up.place(up.high) - up.place(up.low))
            item.setData(
                x, y, pen=cosmetic, connect="finite", antialias=bool(sweeps < _MOST_SWEEPS)
            )

    def band(self, name: Hashable, x: Any, low: Floats, high: Floats, colour: str) -> None:
        content = (np.asarray(x).tobytes(), low.tobytes(), high.tobytes(), colour)
        if item := self._changed_item(name, _new_band, -10, content):
            known = np.isfinite(low) & np.isfinite(high)
            x, low, high = np.asarray(x)[known], low[known], high[known]
            item.setPath(pg.arrayToQPath(*self._placed(np.r_[x, x[::-1]], np.r_[low, high[::-1]])))
            fill = QColor(colour)
            fill.setAlpha(_BAND_OPACITY)
            item.setBrush(fill)

    def forget_pixels(self) -> None:
        """Paint every curve afresh next time, as a vector picture needs."""
        for item in self._items.values():
            item.setCacheMode(_UNCACHED)

    def _changed_item(
        self, name: Hashable, make: Callable[[], Any], layer: int, content: object
    ) -> Any:
        """The named item, or None if it shows `content` already. Then its pixels are kept."""
        self._drawn.add(name)
        if name not in self._items:
            self._items[name] = make()
            self.plotItem.vb.addItem(self._items[name], ignoreBounds=True)
        item, same = self._items[name], self._contents.get(name) == content
        self._contents[name] = content
        if item.cacheMode() != (mode := _CACHED if same else _UNCACHED):
            item.setCacheMode(mode)
        item.setZValue(layer)
        return None if same else item

    def _placed(self, x: Any, y: Floats) -> tuple[Floats, Floats]:
        """Far beyond the axes a line is bent back, out of sight: Qt crawls on huge coordinates."""
        across, up = self.axes
        low, high = up.place(up.low), up.place(up.high)
        reach = 20 * (high - low)
        return across.place(np.asarray(x, float)), np.clip(up.place(y), low - reach, high + reach)

    def _lay_out(self) -> None:
        state = (self._axes, theme.current(), self.width(), self.height())
        if self._axes is None or state == self._laid_out_for:
            return
        self._laid_out_for, self._contents = state, {}
        (across, up), font = self._axes, theme.font(theme.SMALL + 1)
        bottom = px(46 if across.label else 26)
        rows = up.ticks(self.height() - bottom, px(32))
        left = max((width_of(text, font) for _, text in rows), default=0)
        left = max(left, px(30)) + px(32 if up.label else 10)
        columns = across.ticks(self.width() - left, px(62))
        if any("\n" in text for _, text in columns):
            bottom += px(18)
        overhang = 0 if across.names or not columns else width_of(columns[-1][1], font) / 2
        self.plotItem.layout.setContentsMargins(0, px(9), max(overhang, px(8)) + 2, 0)
        self._dress("left", up, rows).setWidth(left)
        self._dress("bottom", across, columns).setHeight(bottom)
        self._grid = [up.value(place) for place, _ in rows]
        ranges = ([axis.place(axis.low), axis.place(axis.high)] for axis in self._axes)
        self.plotItem.vb.setRange(None, *ranges, padding=0)
        self.plotItem.layout.activate()
        self._area = self.plotItem.vb.sceneBoundingRect()

    def _dress(self, side: str, axis: Axis, ticks: Ticks) -> Any:
        item, colours = self.plotItem.getAxis(side), theme.palette()
        font = theme.font(theme.SMALL + 1)
        item.setPen(colours.axis)
        item.setTextPen(colours.muted)
        low, high = axis.place(axis.low), axis.place(axis.high)
        hair = (high - low) * 1e-7  # or rounding may put a tick at the very end outside the axis
        item.setTicks([[(min(max(at, low + hair), high - hair), text) for at, text in ticks]])
        item.setStyle(
            tickFont=font, tickLength=px(4), tickTextOffset=px(4), hideOverlappingLabels=px(40)
        )
        item.setLabel(escape(axis.label), color=colours.muted)
        item.showLabel(bool(axis.label))
        item.label.setFont(font)
        return item

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _suit_pens_to(self, density: float) -> None:
        """A curve's width is in the device's pixels, so it would thin on a dense screen."""
        for item in self._items.values():
            if isinstance(item, pg.PlotCurveItem):
                pen = QPen(item.opts["pen"])
                pen.setWidthF(pen.widthF() * density / self._density)
                item.setPen(pen)
        self._density = density

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        if (density := painter.deviceTransform().m11()) != self._density:
            self._suit_pens_to(density)
        painter.fillRect(rect, QColor(theme.palette().card))
        if self._axes:
            area = self.area
            heights = (round(self.to_pixels(self._axes[0].low, y).y()) for y in self._grid)
            painter.setPen(theme.pen(theme.palette().grid))
            painter.drawLines([QLineF(area.left(), y, area.right(), y) for y in heights])

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self._axes:
            self.pointer.paint(painter)


def _new_curve() -> Any:
    curve = pg.PlotCurveItem()
    curve.setSegmentedLineMode("on")  # Qt is slow to join thick segments
    return curve


def _new_band() -> QGraphicsPathItem:
    item = QGraphicsPathItem()
    item.setPen(Qt.PenStyle.NoPen)
    return item


def _share(axis: Axis, value: float) -> float:
    low, high = axis.place(axis.low), axis.place(axis.high)
    return float((axis.place(value) - low) / (high - low))


def _name_ticks(names: Sequence[str], pixels: float) -> Ticks:
    """Every name, in two lines or shortened if need be, when they are few; else every so many."""
    font, each = theme.font(theme.SMALL + 1), pixels / len(names)
    widest = min(width_of(max(names, key=len), font) + px(8), px(120))
    stride = 1 if each > px(44) else int(np.ceil(widest / each))
    room = stride * each - px(4)
    if stride == 1 and any(width_of(name, font) > room and " " in name for name in names):
        halves = ((elided(half, font, room) for half in name.split(" ", 1)) for name in names)
        return list(enumerate("\n".join(two) for two in halves))
    return [(i, elided(names[i], font, room)) for i in range(0, len(names), stride)]
