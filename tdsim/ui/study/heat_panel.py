"""A chart as a heat map: a column for each α, and a row for each λ or n."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from tdsim.engine.study.charts import Chart, Figure, Point
from tdsim.ui.plotting.canvas import Canvas
from tdsim.ui.plotting.cell_maps import draw_key
from tdsim.ui.plotting.scales import linear_ticks
from tdsim.ui.study.panel import Panel
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, RIGHT, ColourScale, draw_text, ink_on, width_of
from tdsim.ui.theme.theme import px

_BELOW, _BAR = 48, 12


class HeatPanel(Panel):
    def __init__(self, open_point: Callable[[Point], None]) -> None:
        super().__init__(open_point)
        self.surface = Canvas(self)

    def show_chart(self, figure: Figure, chart: Chart, span: tuple[float, float]) -> None:
        super().show_chart(figure, chart, span)
        self._errors = np.array([curve.y for curve in chart.curves])[::-1]  # the top row first
        self._diverged = np.array([curve.diverged_runs > 0 for curve in chart.curves])[::-1]
        self._widest = max((curve.label for curve in chart.curves), key=len)
        self._ticks = linear_ticks(*span, 7)
        self.update()

    def place_of(self, point: Point) -> QPointF:
        row = len(self._errors) - 1 - self.chart.curves.index(point.curve)
        return self._cell(self._area(), row, point.place).center()

    def point_at(self, at: QPointF) -> Point | None:
        area, (rows, columns) = self._area(), self._errors.shape
        row = math.floor((area.bottom() - at.y()) / area.height() * rows)
        column = math.floor((at.x() - area.left()) / area.width() * columns)
        inside = 0 <= row < rows and 0 <= column < columns
        return Point(self.chart.curves[row], column) if inside else None

    def paint_chart(self, painter: QPainter, box: QRectF) -> None:
        area, colours = self._area(), theme.palette()
        scale = ColourScale(colours.heat[::-1], *self.span)  # the least error is the strongest
        scale.draw_cells(painter, area, np.nan_to_num(self._errors, nan=self.span[1]))
        self._paint_numbers(painter, area, scale)
        self._paint_diverged(painter, area)
        painter.setPen(theme.pen(colours.axis))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        self._paint_axes(painter, area)
        bar = QRectF(area.right() + px(10), area.top(), px(_BAR), area.height())
        draw_key(painter, bar, scale, self.span, self._ticks)

    def _area(self) -> QRectF:
        left = width_of(self._widest, theme.font(theme.SMALL + 1)) + px(10)
        numbers = max(width_of(text, theme.font(theme.SMALL)) for _, text in self._ticks)
        right = px(10 + _BAR + 12) + numbers
        return QRectF(self.surface.rect()).adjusted(round(left), px(9), -round(right), -px(_BELOW))

    def _cell(self, area: QRectF, row: int, column: int) -> QRectF:
        width, height = area.width() / self._errors.shape[1], area.height() / len(self._errors)
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def _paint_numbers(self, painter: QPainter, area: QRectF, scale: ColourScale) -> None:
        font, cell = theme.font(theme.SMALL), self._cell(area, 0, 0)
        if cell.width() < px(62) or cell.height() < px(56):
            return
        for row, column in np.argwhere(np.isfinite(self._errors)).tolist():
            error, at = self._errors[row, column], self._cell(area, row, column).center()
            at += QPointF(0, px(17))  # clear of the best point's ring
            draw_text(painter, at, f"{error:.3g}", font, ink_on(scale.colour(error)))

    def _paint_diverged(self, painter: QPainter, area: QRectF) -> None:
        """Hatched, and named in its longest stretch."""
        edges = np.diff(self._diverged.astype(int), axis=1, prepend=0, append=0)
        starts, stops = np.argwhere(edges > 0).tolist(), np.argwhere(edges < 0).tolist()
        stretches = [
            self._cell(area, row, first).united(self._cell(area, row, stop - 1))
            for (row, first), (_, stop) in zip(starts, stops, strict=True)
        ]
        if not stretches:
            return
        colours, region = theme.palette(), QPainterPath()
        for stretch in stretches:
            region.addRect(stretch)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # slow within a clip
        painter.setClipPath(region)
        painter.fillRect(area, QColor(theme.faint(colours.warning, 0.08)))
        painter.setPen(theme.pen(theme.faint(colours.warning, 0.4)))
        starts_at = np.arange(area.left() - area.height(), area.right(), px(9)).tolist()
        painter.drawLines(
            [QLineF(x, area.bottom(), x + area.height(), area.top()) for x in starts_at]
        )
        painter.restore()
        font, longest = theme.font(theme.SMALL + 1, bold=True), max(stretches, key=QRectF.width)
        name = QRectF(0, 0, width_of("diverged", font) + px(12), px(22))
        if name.width() <= longest.width():
            name.moveCenter(longest.center())
            name.moveTop(max(name.top(), area.top() + 1))
            painter.fillRect(name, QColor(theme.faint(colours.warning, 0.08)))
            draw_text(painter, name, "diverged", font, colours.warning)

    def _paint_axes(self, painter: QPainter, area: QRectF) -> None:
        colours, font = theme.palette(), theme.font(theme.SMALL + 1)
        chart, cell = self.chart, self._cell(area, 0, 0)
        widest = width_of(max(chart.names, key=len), font) + px(12)
        painter.setPen(theme.pen(colours.axis))
        columns = range(0, len(chart.names), math.ceil(widest / max(cell.width(), 0.01)))
        places = [self._cell(area, 0, column).center().x() for column in columns]
        painter.drawLines([QLineF(x, area.bottom(), x, area.bottom() + px(4)) for x in places])
        for column, x in zip(columns, places, strict=True):
            at = QPointF(x, area.bottom() + px(15))
            draw_text(painter, at, chart.names[column], font, colours.muted)
        for row in range(0, len(chart.curves), math.ceil(px(19) / max(cell.height(), 0.01))):
            at = QPointF(area.left() - px(7), self._cell(area, row, 0).center().y())
            draw_text(painter, at, chart.curves[-1 - row].label, font, colours.muted, RIGHT)
        if chart.across:
            at = QPointF(area.center().x(), area.bottom() + px(_BELOW - 11))
            draw_text(painter, at, f"{chart.across}, not to scale", font, colours.muted, CENTRE)
