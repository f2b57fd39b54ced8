"""A chart as curves, with bands of two standard errors."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from tdsim.engine.study.charts import Curve, Point
from tdsim.model.arrays import Floats
from tdsim.model.documents.study import LOGARITHMIC
from tdsim.model.exact.visits import visit_shares
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.study.captions import names_of
from tdsim.ui.study.chart_view import ChartView
from tdsim.ui.study.colours import MOST_NAMED, colour_of, text_colour
from tdsim.ui.study.crowding import is_crowded
from tdsim.ui.study.spans import band_of
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_MARKER, _MOST_MARKERS = 11, 40
_NAMED_IN_A_CROWD = 12
_REACH = 36  # how near the pointer must be to a point


class LineChart(ChartView):
    def axes(self) -> tuple[Axis, Axis]:
        chart, charts = self.chart, self.figure.charts
        on_the_left = charts[::2] if len(charts) == 4 else charts[:1]
        up = Axis(chart.measure if chart in on_the_left else "", *self.span)
        if chart.names:
            return named_axis(chart.across, chart.names, 0.2), up
        last = max(float(curve.x[-1]) for curve in chart.curves)
        if self.figure.study.figure in LOGARITHMIC:
            return Axis(chart.across, 1, max(last, 2), log=True, whole=True), up
        return Axis(chart.across, 0, last or 1, whole=not self.figure.by_setting), up

    def fill_plot(self) -> None:
        self._crosses = list(filter(None, map(_first_divergence, self.chart.curves)))
        if self.figure.by_state:
            self._add_visits()
        if not is_crowded(self.chart):
            self.add_bands()
        self._add_lines()
        self._add_markers()
        self._add_names()

    def coordinates(self, curve: Curve) -> tuple[Floats, Floats]:
        """Across and up."""
        return curve.x, curve.y

    def add_bands(self) -> None:
        low, high = self.span
        for curve in self.chart.curves:
            if np.isnan(curve.standard_error).all():
                continue
            # Far outside the axes, a wide band's near edge would swing back into view.
            y, (lower, upper) = curve.y, band_of(curve)
            lower = np.where(y > high, np.maximum(lower, y - (y - low) / 4), lower)
            upper = np.where(y < low, np.minimum(upper, y + (high - y) / 4), upper)
            self.plot.band(curve.x, lower, upper, colour_of(self.chart, curve))

    def _add_visits(self) -> None:
        """Along the foot, without a scale, as in the book's Figure 9.1."""
        visits, (low, high) = visit_shares(self.figure.study.environment), self.span
        x, colour = self.chart.curves[0].x, theme.palette().muted
        heights = low + visits / visits.max() * (high - low) / 2
        self.plot.band(x, np.full(len(x), low), heights, colour)
        self.plot.curve(x, heights, theme.pen(theme.faint(colour)))
        self.plot.name(x, heights, colour, "Visits μ")

    def _add_lines(self) -> None:
        """Curves of one colour are one line with gaps, so that thousands are quick to draw."""
        curves, by_colour = self.chart.curves, defaultdict(list)
        for curve in curves:
            by_colour[colour_of(self.chart, curve)].append(curve)
        width = theme.THICK if len(curves) <= 4 else theme.MEDIUM
        width = theme.HAIRLINE if is_crowded(self.chart) else width
        for colour, alike in by_colour.items():
            x, y = np.hstack([np.c_[np.array(self.coordinates(c)), (0, np.nan)] for c in alike])
            self.plot.curve(x, y, theme.pen(colour, width, dashed=not alike[0].series))
            gaps = np.isnan(y)
            lone = ~gaps & np.roll(gaps, 1) & np.roll(gaps, -1)  # no line leads to these
            if lone.any() and not self._has_markers(alike[0]):
                self.plot.markers(x[lone], {1: y[lone]}, _MARKER, colour)

    def _has_markers(self, curve: Curve) -> bool:
        return curve.rank is None and len(curve.x) <= _MOST_MARKERS and self.figure.by_setting

    def _add_markers(self) -> None:
        """A method with a single curve has its shape on each point. Equal points nest."""
        rows: dict[object, tuple[Floats, dict[int, Floats]]] = {}
        for curve in filter(self._has_markers, self.chart.curves):
            _, heights = rows.setdefault((curve.x.tobytes(), curve.label), (curve.x, {}))
            heights[curve.series] = np.where(curve.y == curve.y.clip(*self.span), curve.y, np.nan)
        for x, heights in rows.values():
            self.plot.markers(x, heights, _MARKER)

    def _add_names(self) -> None:
        figure, chart = self.figure, self.chart
        # The same for all of a figure's charts, so that their axes line up.
        ends = (curve.y[-1] for each in figure.charts for curve in each.curves)
        steep = not all(end <= self.span[1] for end in ends)
        self.plot.names_above = steep and figure.by_setting and not chart.names
        count = len(chart.curves)
        for curve in chart.curves[:: 1 if count <= MOST_NAMED else count // _NAMED_IN_A_CROWD]:
            if names := names_of(figure, chart, curve):
                x, y = self.coordinates(curve)
                y = np.where(curve.diverged_runs > 0, np.inf, y)
                self.plot.name(x, y, text_colour(chart, curve), *names)

    def place_of(self, point: Point) -> QPointF:
        """A point that is off the scale, or has no value, lies on the edge."""
        plot = self.plot
        if not self.span[0] <= point.y <= self.span[1] and not plot.up.shows(point.y):
            edge = plot.area.bottom() if point.y < self.span[0] else plot.area.top()
            return QPointF(plot.x_of(point.x), edge)
        return plot.to_pixels(point.x, point.y)

    def point_at(self, at: QPointF) -> Point | None:
        plot, curves = self.plot, self.chart.curves
        x, y = np.hstack([self.coordinates(curve) for curve in curves])
        distances = np.hypot(plot.x_of(x) - at.x(), plot.y_of(y) - at.y())
        distances[~(plot.across.shows(x) & plot.up.shows(y))] = np.inf
        nearest, starts = int(distances.argmin()), np.cumsum([0, *(len(c.x) for c in curves)])
        number = int(starts.searchsorted(nearest, "right")) - 1
        near = {Point(curves[number], nearest - int(starts[number])): distances[nearest]}
        for cross in filter(self.shows, self._crosses):
            near[cross] = QLineF(self.place_of(cross), at).length()
        point = min(near, key=near.__getitem__)
        return point if near[point] <= px(_REACH) else None

    def paint_chart(self, painter: QPainter) -> None:
        for cross in filter(self.shows, self._crosses):
            at, arm = self.place_of(cross), px(4.5)
            painter.setPen(theme.pen(colour_of(self.chart, cross.curve), theme.MEDIUM))
            for slope in (arm, -arm):
                painter.drawLine(at - QPointF(arm, slope), at + QPointF(arm, slope))


def _first_divergence(curve: Curve) -> Point | None:
    lost = np.flatnonzero(curve.diverged_runs)
    return Point(curve, int(lost[0])) if len(lost) else None
