"""What every chart has in common: points that can be hovered, chosen by keyboard and opened."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.study.charts import Chart, Figure, Point
from tdsim.ui.plotting.axes import Axis, Span
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_disc, draw_readout
from tdsim.ui.theme.theme import px

_STALE_OPACITY = 170


class ChartView:
    """A subclass fills `plot`, and says where its points are."""

    def __init__(self, open_point: Callable[[Point], None]) -> None:
        self._open = open_point
        self.has_picture = False
        self.chosen: Point | None = None  # by the keyboard
        self.stale = False
        self.plot = Plot(self)

    def show_chart(self, figure: Figure, chart: Chart, span: Span) -> None:
        """`span` is the range of the measure, which all of the figure's charts share."""
        self.figure, self.chart, self.span = figure, chart, span
        self.has_picture, self.stale = True, False
        subject = figure.study.figure, figure.study.environment, figure.study.state
        self.plot.begin(*self.axes(), subject, self.margins())
        self.fill_plot()
        self.plot.end()

    def axes(self) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def margins(self) -> QMargins:
        return QMargins()

    def fill_plot(self) -> None:
        raise NotImplementedError

    def place_of(self, point: Point) -> QPointF:
        """In the plot's pixels. A zoom may have put it outside the axes."""
        raise NotImplementedError

    def point_at(self, at: QPointF) -> Point | None:
        raise NotImplementedError

    def shows(self, point: Point) -> bool:
        return self.plot.area.adjusted(-1, -1, 1, 1).contains(self.place_of(point))

    def paint_chart(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, box: QRectF) -> None:
        ink, card = theme.palette().ink, theme.palette().card
        self.paint_chart(painter)
        if self.figure.by_setting and (best := self.chart.best) and self.shows(best):
            draw_disc(painter, self.place_of(best), px(6.5), card, ink, theme.MEDIUM)
        if self.stale:
            veil = QColor(card)
            veil.setAlpha(_STALE_OPACITY)
            painter.fillRect(box, veil)
        hovered = None if self.plot.hovered is None else self.point_at(self.plot.hovered)
        if (point := hovered or self.chosen) and self.shows(point):
            draw_disc(painter, self.place_of(point), px(7), ink, card, theme.MEDIUM)
            if not hovered:
                draw_readout(painter, box, self.place_of(point), self._lines(point, "Enter"))

    def readout(self, at: QPointF) -> Sequence[Line]:
        point = self.point_at(at)
        shape = Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor
        if self.plot.viewport().cursor().shape() != shape:
            self.plot.viewport().setCursor(shape)
        return self._lines(point, "A click") if point else ()

    def press(self, at: QPointF) -> None:
        if point := self.point_at(at):
            self._open(point)

    def _lines(self, point: Point, action: str) -> list[Line]:
        reading = self.figure.reading(self.chart, point)
        return list(map(Line, (*reading, f"{action} opens its first run")))
