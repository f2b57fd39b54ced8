"""pyqtgraph's curves between the theme's axes, set up to redraw within a frame."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent

from tdsim.model.arrays import Floats
from tdsim.ui.plotting.canvas import Canvas, Painter
from tdsim.ui.plotting.layer import Layer
from tdsim.ui.plotting.old_axes import Axes, Axis
from tdsim.ui.plotting.old_plot_items import Band, Content, Curve, with_bleed
from tdsim.ui.theme import theme

_ROOM_ABOUT_CURSOR = 3.2 * theme.MARKER  # four of them, side by side
_FRONT = 2  # what lies in lower layers is kept as pixels while it holds still
_BANDS = -1

GHOSTS = -2  # the layer beneath the bands; it holds still even while a slider moves

Ground = Callable[[QPainter, Axes], None]


class Plot(Canvas):
    """Curves are named, made once and then only given new data. The view paints on top.

    A `pg.PlotWidget` would bring sixty hidden widgets, and a scene and axes too slow for playback.
    """

    def __init__(self, view: Painter) -> None:
        super().__init__(view)
        self._axes: Axes | None = None
        self._ground: Ground | None = None
        self._laid_out_for: object = None
        self._backdrop, self._backdrop_with_still = Layer(opaque=True), Layer(opaque=True)
        self._items: dict[Hashable, Curve | Band] = {}
        self._contents: dict[Hashable, Content] = {}
        self._drawn: dict[Hashable, int] = {}  # with their layers
        self._behind: list[dict[Hashable, Content]] = []  # the lower layers; the ghosts alone
        self._still: dict[Hashable, Content] = {}  # the first of those that two redraws had alike
        self._grown: list[float] | None = None  # the xs between which curves did, if that is all
        self._repainted: tuple[object, float] | None = None  # what for, and with which cursor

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
        self._drawn, self._ground, self._grown = {}, ground, []
        self._lay_out(across, up)

    def end(self, cursor: float | None = None) -> None:
        """With a `cursor`, the view paints only about that x, and its curves run left to right."""
        behind = [
            {name: self._contents[name] for name, layer in self._drawn.items() if layer <= top}
            for top in (_FRONT - 1, GHOSTS)
        ]
        self._still = next((contents for contents in behind if contents in self._behind), {})
        self._behind = behind
        self._repaint(cursor)

    def _repaint(self, cursor: float | None) -> None:
        """Where curves have only grown, the stretch that they and the cursor have covered."""
        before, state = self._repainted, (self._axes, self._ground, self._drawn)
        self._repainted = None if cursor is None else (state, cursor)
        hovered = self.hovered is not None
        if cursor is None or not before or before[0] != state or self._grown is None or hovered:
            self.update()
            return
        covered, margin = (before[1], cursor, *self._grown), theme.px(_ROOM_ABOUT_CURSOR)
        left, right = round(self.x_of(min(covered))), round(self.x_of(max(covered)))
        self.update(left - margin, 0, right - left + 2 * margin, self.height())

    def curve(self, name: Hashable, x: Any, y: Floats, pen: QPen, layer: int = 0) -> None:
        """Draw a line, broken at NaN."""
        self._draw(name, Curve, layer, (np.asarray(x, float), y), pen)

    def band(self, name: Hashable, x: Any, low: Floats, high: Floats, colour: str) -> None:
        self._draw(name, Band, _BANDS, (np.asarray(x, float), low, high), colour)

    def _draw(
        self, name: Hashable, kind: Any, layer: int, arrays: tuple[Floats, ...], ink: QPen | str
    ) -> None:
        assert self._axes
        self._drawn[name] = layer
        if name not in self._items:
            self._items[name] = kind()
        item = self._items[name]
        content = Content((self._axes, ink, layer), tuple(each.tobytes() for each in arrays))
        if (before := self._contents.get(name)) != content:
            self._contents[name] = content
            if self._grown is not None and before and content.continues(before):
                self._grown += arrays[0][len(item.arrays[0]) - 2], item.arrays[0][-1], arrays[0][-1]
            else:
                self._grown = None
            item.arrays, item.ink = arrays, ink
            item.place(self._axes)

    def _lay_out(self, across: Axis, up: Axis) -> None:
        if self._laid_out_for != (state := (across, up, theme.current(), self.size())):
            self._laid_out_for, self._axes = state, Axes(across, up, self.size())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._axes:
            self._lay_out(*self.axes)
            for name in self._drawn:
                self._items[name].place(self._axes)

    def paint_ground(self, painter: QPainter, box: QRectF) -> None:
        if self._still:
            key = self._axes, self._ground, self._still
            self._backdrop_with_still.paint(painter, box, key, self._paint_still)
        else:
            self._paint_backdrop(painter)
        self._paint_items(painter, (name for name in self._drawn if name not in self._still))

    def _paint_backdrop(self, painter: QPainter) -> None:
        key = self._axes, self._ground
        self._backdrop.paint(painter, QRectF(self.rect()), key, self._paint_axes)

    def _paint_still(self, painter: QPainter) -> None:
        self._paint_backdrop(painter)
        self._paint_items(painter, self._still)

    def _paint_items(self, painter: QPainter, names: Iterable[Hashable]) -> None:
        painter.save()
        painter.setClipRect(with_bleed(self.area), Qt.ClipOperation.IntersectClip)
        for name in sorted(names, key=self._drawn.__getitem__):
            self._items[name].paint(painter)
        painter.restore()

    def _paint_axes(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme.palette().card))
        if self._axes:
            if self._ground:
                self._ground(painter, self._axes)
            self._axes.paint(painter)
