"""A chart as a heat map: a column for each α, and a row for each λ or n."""

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from tdsim.engine.study.charts import Point
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.cell_maps import draw_key
from tdsim.ui.plotting.scales import linear_ticks
from tdsim.ui.study.chart_view import ChartView
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale, draw_text, ink_on, width_of
from tdsim.ui.theme.theme import px

_KEY_GAP, _KEY_BAR = 10, 12


class HeatMap(ChartView):
    def axes(self) -> tuple[Axis, Axis]:
        chart = self.chart
        across = named_axis(chart.across and f"{chart.across}, not to scale", chart.names)
        return across, named_axis("", [curve.label for curve in chart.curves])

    def margins(self) -> QMargins:
        font = theme.font(theme.SMALL)
        numbers = max(width_of(text, font) for _, text in linear_ticks(*self.span, 7))
        return QMargins(0, 0, px(_KEY_GAP + _KEY_BAR + 12) + round(numbers), 0)

    def fill_plot(self) -> None:
        chart, heat = self.chart, theme.palette().heat
        self._values = np.array([curve.y for curve in chart.curves])
        self._diverged = np.array([curve.diverged_runs > 0 for curve in chart.curves])
        # The best value has the strongest colour, and a missing one the weakest.
        ramp, worst = (heat, 0) if chart.higher_is_better else (heat[::-1], 1)
        self._scale = ColourScale(ramp, *self.span)
        pixels = self._scale.pixels(np.nan_to_num(self._values, nan=self.span[worst]))
        self.plot.grid = False
        self.plot.cells(pixels, QRectF(-0.5, -0.5, len(chart.names), len(chart.curves)))

    def place_of(self, point: Point) -> QPointF:
        return self.plot.to_pixels(point.place, self.chart.curves.index(point.curve))

    def point_at(self, at: QPointF) -> Point | None:
        (column, row), (rows, columns) = map(round, self.plot.from_pixels(at)), self._values.shape
        inside = self.plot.area.contains(at) and 0 <= row < rows and 0 <= column < columns
        return Point(self.chart.curves[row], column) if inside else None

    def paint_chart(self, painter: QPainter) -> None:
        area = self.plot.area
        painter.save()
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        self._paint_numbers(painter)
        self._paint_diverged(painter)
        painter.restore()
        painter.setPen(theme.pen(theme.palette().axis))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        bar = QRectF(area.right() + px(_KEY_GAP), area.top(), px(_KEY_BAR), area.height())
        draw_key(painter, bar, self._scale, self.span, linear_ticks(*self.span, 7))

    def _cells(self, row: int, first: int, stop: int) -> QRectF:
        to_pixels = self.plot.to_pixels
        return QRectF(to_pixels(first - 0.5, row + 0.5), to_pixels(stop - 0.5, row - 0.5))

    def _paint_numbers(self, painter: QPainter) -> None:
        plot, font, cell = self.plot, theme.font(theme.SMALL), self._cells(0, 0, 1)
        if cell.width() < px(62) or cell.height() < px(56):
            return
        rows, columns = np.indices(self._values.shape)
        shown = np.isfinite(self._values) & plot.up.shows(rows) & plot.across.shows(columns)
        for row, column in np.argwhere(shown).tolist():
            value = self._values[row, column]
            at = plot.to_pixels(column, row) + QPointF(0, px(17))  # clear of the best point's ring
            draw_text(painter, at, f"{value:.3g}", font, ink_on(self._scale.colour(value)))

    def _paint_diverged(self, painter: QPainter) -> None:
        """Hatched, and named in its longest stretch."""
        edges = np.diff(self._diverged.astype(int), axis=1, prepend=0, append=0)
        starts, stops = np.argwhere(edges > 0).tolist(), np.nonzero(edges < 0)[1].tolist()
        stretches = [
            self._cells(row, first, stop) & self.plot.area
            for (row, first), stop in zip(starts, stops, strict=True)
        ]
        warning = theme.palette().warning
        ground = QColor(theme.faint(warning, 0.08))
        hatch = QBrush(QColor(theme.faint(warning, 0.5)), Qt.BrushStyle.BDiagPattern)
        for stretch in stretches:
            painter.fillRect(stretch, ground)
            painter.fillRect(stretch, hatch)
        font = theme.font(theme.SMALL + 1, bold=True)
        name = QRectF(0, 0, width_of("diverged", font) + px(12), px(22))
        if name.width() <= (longest := max(stretches, key=QRectF.width, default=QRectF())).width():
            name.moveCenter(longest.center())
            name.moveTop(max(name.top(), self.plot.area.top() + 1))
            painter.fillRect(name, ground)
            draw_text(painter, name, "diverged", font, warning)
