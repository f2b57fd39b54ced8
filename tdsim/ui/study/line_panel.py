"""A chart as curves, with bands of two standard errors."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.study.charts import Chart, Curve, Figure, Point
from tdsim.model.arrays import Flags, Floats
from tdsim.ui.plotting.old_axes import Axis
from tdsim.ui.plotting.old_markers import moved_apart
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.study.colours import colour_of
from tdsim.ui.study.framing import MANY_CURVES, band_of, label_of
from tdsim.ui.study.labels import label_boxes, label_font
from tdsim.ui.study.panel import Panel
from tdsim.ui.study.top_labels import HEADROOM, TopLabel, draw_top_labels, in_a_row
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_marker, draw_text, width_of
from tdsim.ui.theme.theme import px

_MARKER, _MOST_MARKERS = 11, 40
_REACH = 36  # how near the pointer must be to a point


@dataclass
class _Layout:
    area: QRectF
    paths: list[Floats]  # [point, xy] pixels, for each curve
    spots: list[Floats]  # where each point is shown; one without a value is at the top edge
    visible: Flags  # for all the points, end to end
    labels: list[tuple[str, QRectF | None]] = field(default_factory=list)
    on_top: list[TopLabel] = field(default_factory=list)


class LinePanel(Panel):
    def __init__(self, open_point: Callable[[Point], None]) -> None:
        super().__init__(open_point)
        self.surface = self._plot = Plot(self)
        self.named_at_ends = False  # by a column to the right of the chart
        self._layout: _Layout | None = None

    def show_chart(self, figure: Figure, chart: Chart, span: tuple[float, float]) -> None:
        super().show_chart(figure, chart, span)
        self._layout = None
        plot, few = self._plot, len(chart.curves) <= MANY_CURVES
        up = Axis(self._up_label(), *span, headroom=HEADROOM * _names_on_top(figure, span[1]))
        plot.begin(self._across(), up)
        by_colour = defaultdict(list)
        for number, curve in enumerate(chart.curves):
            by_colour[colour := colour_of(chart, curve)].append(curve)
            if few:
                # Far above the axes a band's lower edge would swing back into view.
                y, (lower, upper) = curve.y, band_of(curve)
                lower = np.maximum(lower, np.where(y > span[1], y - (y - span[0]) / 4, 0))
                plot.band(("band", number), curve.x, lower, upper, colour)
        width = theme.THICK if len(chart.curves) <= 4 else theme.MEDIUM if few else theme.HAIRLINE
        for number, (colour, curves) in enumerate(by_colour.items()):
            x = np.concatenate([np.r_[curve.x, 0] for curve in curves])
            y = np.concatenate([np.r_[curve.y, np.nan] for curve in curves])
            plot.curve(number, x, y, theme.pen(colour, width))
        plot.end()

    def clear(self) -> None:
        if self.has_picture:
            self._plot.begin(*self._plot.axes)
            self._plot.end()
        super().clear()

    @property
    def area(self) -> QRectF:
        return self._plot.area

    def place_of(self, point: Point) -> QPointF:
        curve = self.chart.curves.index(point.curve)
        return QPointF(*self._laid_out().spots[curve][point.place].tolist())

    def ends(self) -> list[float | None]:
        """The height at which each curve ends, unless it has left the axes by then."""
        pairs = zip(self.chart.curves, self._laid_out().paths, strict=True)
        return [float(path[-1, 1]) if self._ends_inside(curve) else None for curve, path in pairs]

    def _ends_inside(self, curve: Curve) -> bool:
        return bool(curve.y[-1] <= self.span[1])

    def point_at(self, at: QPointF) -> Point | None:
        layout = self._laid_out()
        distances = np.hypot(*(np.concatenate(layout.spots) - (at.x(), at.y())).T)
        distances[~layout.visible] = np.inf
        if distances[nearest := int(distances.argmin())] <= px(_REACH):
            for curve in self.chart.curves:
                if nearest < len(curve.x):
                    return Point(curve, nearest)
                nearest -= len(curve.x)
        return None

    def paint_chart(self, painter: QPainter, box: QRectF) -> None:
        layout, colours = self._laid_out(), theme.palette()
        for curve, spots in zip(self.chart.curves, self._apart(layout), strict=True):
            self._paint_points(painter, curve, spots)
            if self.named_at_ends and self._ends_inside(curve):
                x, y = spots[-1].tolist()
                painter.setPen(theme.pen(colour_of(self.chart, curve)))
                painter.drawLine(QPointF(x, y), QPointF(box.right(), y))
        for curve, (text, place) in zip(self.chart.curves, layout.labels, strict=False):
            if place:
                painter.setPen(theme.pen(colour_of(self.chart, curve), theme.THIN))
                painter.setBrush(QColor(colours.card))
                painter.drawRoundedRect(place, place.height() / 2, place.height() / 2)
                draw_text(painter, place, text, label_font(), colours.ink)
        draw_top_labels(painter, layout.on_top, layout.area)

    def _apart(self, layout: _Layout) -> list[Floats]:
        """The spots. Along an axis of names, those that would hide each other step aside."""
        spots = layout.spots
        if not self.chart.names or not all(np.array_equal(s[:, 0], spots[0][:, 0]) for s in spots):
            return spots
        heights = [each[:, 1].tolist() for each in spots]
        rows = moved_apart(spots[0][:, 0].tolist(), heights, px(_MARKER), layout.area)
        return [np.column_stack(pair) for pair in zip(rows, heights, strict=True)]

    def _paint_points(self, painter: QPainter, curve: Curve, spots: Floats) -> None:
        colour = colour_of(self.chart, curve)
        alone = curve.rank is None
        marked = curve.y <= self.span[1]
        if not alone or self.figure.by_episode or len(curve.x) > _MOST_MARKERS:
            gaps = np.isnan(np.r_[np.nan, curve.y, np.nan])
            marked &= gaps[:-2] & gaps[2:]  # no line leads to these
        for x, y in spots[marked].tolist():
            draw_marker(painter, QPointF(x, y), curve.series if alone else 1, _MARKER, colour)
        if lost := _first_divergence(curve):
            at, arm = QPointF(*spots[lost.place].tolist()), px(4.5)
            painter.setPen(theme.pen(colour, theme.MEDIUM))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for slope in (arm, -arm):
                painter.drawLine(at - QPointF(arm, slope), at + QPointF(arm, slope))

    def _across(self) -> Axis:
        chart = self.chart
        if chart.names:
            return Axis(chart.across, -0.4, len(chart.names) - 0.6, names=chart.names)
        last = max(float(curve.x[-1]) for curve in chart.curves)
        return Axis(chart.across, 0, last or 1, whole=self.figure.by_episode)

    def _up_label(self) -> str:
        charts = self.figure.charts
        on_the_left = charts[::2] if len(charts) == 4 else charts[:1]
        return self.chart.measure if self.chart in on_the_left else ""

    def _laid_out(self) -> _Layout:
        area = self._plot.area
        if self._layout is None or self._layout.area != area:
            (across, up), curves = self._plot.axes, self.chart.curves
            origin = np.array([area.left(), area.bottom()])
            scale = np.array(
                [area.width() / (across.high - across.low), -area.height() / (up.high - up.low)]
            )
            paths = [
                origin + scale * np.column_stack((curve.x - across.low, curve.y - up.low))
                for curve in curves
            ]
            spots = [np.fmax(path, (0, area.top())) for path in paths]
            visible = [curve.y <= up.high for curve in curves]
            for flags, curve in zip(visible, curves, strict=True):
                if lost := _first_divergence(curve):
                    flags[lost.place] = True
            self._layout = _Layout(area, paths, spots, np.concatenate(visible))
            if self.settled and _is_labelled(self.chart):
                self._layout.labels = self._labels(self._layout)
                self._layout.on_top = self._top_labels(self._layout)
        return self._layout

    def _labels(self, layout: _Layout) -> list[tuple[str, QRectF | None]]:
        curves = self.chart.curves
        texts = [label_of(self.figure, curve) for curve in curves]
        sizes = [
            None
            if self.named_at_ends and self._ends_inside(curve)
            else QSizeF(width_of(text, label_font()) + px(13), px(20))
            for curve, text in zip(curves, texts, strict=True)
        ]
        if not any(sizes):
            return [(text, None) for text in texts]
        best = None if self.figure.by_episode else self.chart.best
        marked = filter(None, (best, *map(_first_divergence, curves)))
        boxes = label_boxes(layout.paths, sizes, layout.area, list(map(self.place_of, marked)))
        return list(zip(texts, boxes, strict=True))

    def _top_labels(self, layout: _Layout) -> list[TopLabel]:
        """For each ×, and for a curve that leaves through the top without having been named."""
        if not _names_on_top(self.figure, self.span[1]):
            return []
        labels = []
        for curve, (text, box) in zip(self.chart.curves, layout.labels, strict=True):
            colour = colour_of(self.chart, curve)
            if lost := _first_divergence(curve):
                labels.append(TopLabel(f"× {text}", colour, self.place_of(lost).x()))
            elif not box and (x := _exit_of(curve, self.span[1])) is not None:
                labels.append(TopLabel(text, colour, float(self._plot.x_of(x))))
        return in_a_row(labels, self._plot.width())


def _is_labelled(chart: Chart) -> bool:
    return 1 < len(chart.curves) <= MANY_CURVES and not chart.names


def _names_on_top(figure: Figure, top: float) -> bool:
    """Alike for all of a figure's charts, so that their axes line up."""
    curves = (curve for chart in filter(_is_labelled, figure.charts) for curve in chart.curves)
    return not figure.by_episode and not all(curve.y[-1] <= top for curve in curves)


def _exit_of(curve: Curve, top: float) -> float | None:
    """The x at which it last rises through `top`, if it does."""
    rising = np.flatnonzero((curve.y[:-1] <= top) & (curve.y[1:] > top))
    if not len(rising):
        return None
    pair = slice(rising[-1], rising[-1] + 2)
    return float(np.interp(top, curve.y[pair], curve.x[pair]))


def _first_divergence(curve: Curve) -> Point | None:
    lost = np.flatnonzero(curve.diverged_runs)
    return Point(curve, int(lost[0])) if len(lost) else None
