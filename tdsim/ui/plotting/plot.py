"""An x–y chart. A view says what is in it, between `begin` and `end`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from tdsim.ui.plotting import items
from tdsim.ui.plotting.axes import Axis, Span
from tdsim.ui.plotting.canvas import Painter
from tdsim.ui.plotting.cell_maps import Pixels
from tdsim.ui.plotting.end_labels import (
    ROOM_ABOVE,
    EndLabel,
    Placed,
    column_width,
    draw_end_label,
    draw_on_card,
    laid_out,
)
from tdsim.ui.plotting.plot_widget import ThemedPlotWidget
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, elided, width_of
from tdsim.ui.theme.theme import px

_WARNING = 19  # the height of its line
_CLIPS = QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape
_UNCLIPPED = (items.Markers, items.Dots, items.Text)  # on the edge, they stay whole


class Plot(ThemedPlotWidget):
    """What is drawn later lies on top. Items are made once, and refilled when they change."""

    def __init__(self, view: Painter) -> None:
        super().__init__(view)
        self.labels: list[EndLabel] = []
        self.warnings: Sequence[Line] = ()  # written at the top right, in their learners' colours
        self.warns_above = False  # in room of their own, for warnings that seldom come and go
        self.names_above = False  # a curve that leaves through the top is named there
        self._margins = QMargins()
        self._drawn: list[tuple[type, tuple[Any, ...]]] = []  # each kind of item, and its contents
        self._items: dict[type, list[Any]] = defaultdict(list)
        self._filled: dict[object, object] = {}  # by item: with what
        self.box.setFlag(_CLIPS, False)
        self._clip = QGraphicsRectItem()
        self._clip.setFlag(_CLIPS)
        self._clip.setPen(Qt.PenStyle.NoPen)
        self.box.addItem(self._clip, ignoreBounds=True)

    def begin(
        self, across: Axis, up: Axis, subject: object = None, margins: QMargins | None = None
    ) -> None:
        """Start afresh. A zoom is dropped when the `subject` changes, such as the environment.

        `margins` keep room around the axes for what the view paints there.
        """
        self.axes, self._margins = (across, up), margins or QMargins()
        self._drawn, self.labels, self.warnings = [], [], ()
        self.box.set_axes(across, up, subject)

    def end(self) -> None:
        """Show it. From now on `area`, `to_pixels` and the like are up to date."""
        self.refresh()

    def curve(self, x: Any, y: Any, pen: QPen, *names: str, notes: Sequence[str] = ()) -> None:
        """A line, broken at NaN. The first of its `names` that fits is written at its end."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        self._drawn.append((items.Curve, (x, y, pen, self.devicePixelRatioF())))
        if names:
            self.name(x, y, pen.color().name(), *names, notes=notes)

    def name(self, x: Any, y: Any, colour: str, *names: str, notes: Sequence[str] = ()) -> None:
        """Name any series at its end, with a note beneath."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        self.labels.append(EndLabel(x, y, colour, names, notes))

    def vertical(self, x: float, pen: QPen) -> None:
        self.curve((x, x), (-np.inf, np.inf), pen)

    def horizontal(self, y: float, pen: QPen, *names: str) -> None:
        self.curve((-np.inf, np.inf), (y, y), pen, *names)

    def band(self, x: Any, low: Any, high: Any, colour: str) -> None:
        self._drawn.append((items.Band, (*np.array([x, low, high], float), colour)))

    def bars(self, x: Any, tips: Any, width: Any, colour: str, base: Any = 0.0) -> None:
        """Centred on `x`. From −∞ to ∞, they are stripes."""
        left = np.subtract(x, np.divide(width, 2))
        edges = np.array(np.broadcast_arrays(left, left + width, base, tips), float).reshape(4, -1)
        if (known := ~np.isnan(edges).any(axis=0)).any():
            self._drawn.append((items.Bars, (edges[:, known], colour)))

    def capped_bars(self, x: Any, tips: Any, width: Any, colour: str) -> None:
        """A break is drawn across each bar that is too tall for the axis."""
        self.bars(x, tips, width, colour)
        top, pen = self.axes[1].high, theme.pen(theme.palette().card, theme.THICK)
        for middle, tip, wide in np.broadcast(x, tips, width):
            if tip > top * (1 + 1e-9):
                self.curve((middle - wide / 2, middle + wide / 2), (0.86 * top, 0.92 * top), pen)

    def segments(self, starts: Any, ends: Any, y: Any, pen: QPen) -> None:
        """Level lines, each from its start to its end at its height."""
        x = np.column_stack(np.broadcast_arrays(starts, ends, np.full(len(y), np.nan)))
        self.curve(x.ravel(), np.where(np.isnan(x), np.nan, np.c_[y]).ravel(), pen)

    def markers(
        self, x: Any, values: Mapping[int, Any], size: float = theme.MARKER, colour: str = ""
    ) -> None:
        """Each learner's `values` at the places `x`. Equal ones nest, and none is moved."""
        if values:
            colours = {number: colour or theme.learner_colour(number) for number in values}
            y = np.array([*values.values()], float)
            self._drawn.append((items.Markers, (np.asarray(x, float), y, colours, size)))

    def dots(self, x: Any, y: Any, size: float, colour: str | list[str]) -> None:
        self._drawn.append((items.Dots, (*np.array([x, y], float), size, colour)))

    def cells(self, pixels: Pixels, box: QRectF) -> None:
        """A heat map that fills `box`, in the axes' values. Row 0 is the lowest."""
        self._drawn.append((items.Cells, (pixels, box)))

    def text(
        self, at: Span, text: str, colour: str, anchor: Span = (0.5, 0.5), *, bold: bool = False
    ) -> None:
        """`anchor` is the point of the text that lies `at` those values: (0, 0) is its top left."""
        self._drawn.append((items.Text, (at, text, anchor, colour, bold)))

    def margins(self) -> QMargins:
        top = px(_WARNING) * len(self.warnings) + px(6) if self.warns_above else 0
        top = max(top + self._margins.top(), px(ROOM_ABOVE) * self.names_above)
        return self._margins | QMargins(0, top, column_width(self.labels, self.width()), 0)

    def refresh(self) -> None:
        super().refresh()
        (left, right), (bottom, top) = self.across.shown, self.up.shown
        bleed = px(2) * (top - bottom) / self.up.length  # a line along the axis keeps its width
        self._clip.setRect(left, bottom - bleed, right - left, top - bottom + 2 * bleed)
        spare = {kind: iter(made.copy()) for kind, made in self._items.items()}
        for height, (kind, contents) in enumerate(self._drawn):
            item = next(spare.get(kind, iter(())), None) or self._make(kind)
            plain = [each.tobytes() if isinstance(each, np.ndarray) else each for each in contents]
            if self._filled.get(item) != (state := (plain, self.across, self.up, theme.current())):
                self._filled[item] = state
                item.refill(self.across, self.up, *contents)
            item.on_show = self._clip.rect()
            item.setZValue(height + 1)
            item.show()
        for unused in spare.values():
            for item in unused:
                item.hide()

    def _make(self, kind: type) -> Any:
        self._items[kind].append(item := kind())
        self.box.addItem(item, ignoreBounds=True)
        if kind not in _UNCLIPPED:
            item.setParentItem(self._clip)
        return item

    def placed_labels(self) -> list[Placed]:
        box = QRectF(self.rect())
        if self._margins.top():  # the view writes there
            box.setTop(self.area.top())
        return laid_out(self.labels, self.across, self.up, box, above=self.names_above)

    def paint_labels(self, painter: QPainter, box: QRectF) -> None:
        for placed in self.placed_labels():
            draw_end_label(painter, placed)
        font = theme.font(theme.SMALL, bold=True)
        room = box if self.warns_above else self.area
        for i, (text, learner) in enumerate(self.warnings):
            shown = elided(text, font, room.width())
            at = room.topRight() + QPointF(-width_of(shown, font), px(_WARNING) * (i + 0.5))
            colour = theme.learner_colour(learner) if learner else theme.palette().ink
            draw_on_card(painter, at, shown, font, colour)
