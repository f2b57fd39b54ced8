"""What every chart has in common: points that can be hovered, chosen by keyboard and opened."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.study.charts import Chart, Figure, Point
from tdsim.ui.plotting.canvas import Canvas
from tdsim.ui.study.framing import shortened
from tdsim.ui.study.key import draw_ring
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_disc, draw_readout
from tdsim.ui.theme.theme import px

_STALE_OPACITY = 170


def draw_veil(painter: QPainter, box: QRectF) -> None:
    veil = QColor(theme.palette().card)
    veil.setAlpha(_STALE_OPACITY)
    painter.fillRect(box, veil)


class Panel:
    """A subclass makes `surface`, and says where its points are."""

    surface: Canvas
    figure: Figure
    chart: Chart

    def __init__(self, open_point: Callable[[Point], None]) -> None:
        self._open = open_point
        self.has_picture = False
        self.chosen: Point | None = None  # by the keyboard
        self.stale = False
        self.settled = True  # while runs still come in, labels on the curves would jump about

    def show_chart(self, figure: Figure, chart: Chart, span: tuple[float, float]) -> None:
        """`span` is the range of errors that all of the figure's charts show."""
        self.figure, self.chart, self.span, self.has_picture = figure, chart, span, True

    def clear(self) -> None:
        """Until the next chart is shown."""
        self.has_picture = False

    def place_of(self, point: Point) -> QPointF:
        raise NotImplementedError

    def point_at(self, at: QPointF) -> Point | None:
        raise NotImplementedError

    def paint_chart(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError

    def update(self) -> None:
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours = theme.palette()
        self.paint_chart(painter, box)
        if not self.figure.by_episode and (best := self.chart.best):
            draw_ring(painter, self.place_of(best), colours.card)
        if self.stale:
            draw_veil(painter, box)
        hovered = None if self.surface.hovered is None else self.point_at(self.surface.hovered)
        if point := hovered or self.chosen:
            at = self.place_of(point)
            draw_disc(painter, at, px(7), colours.ink, colours.card, theme.MEDIUM)
            if not hovered:
                draw_readout(painter, box, at, self._lines(point, "Enter"))

    def readout(self, at: QPointF) -> Sequence[Line]:
        point = self.point_at(at)
        shape = Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor
        if self.surface.cursor().shape() != shape:
            self.surface.setCursor(shape)
        return self._lines(point, "A click") if point else ()

    def press(self, at: QPointF) -> None:
        if point := self.point_at(at):
            self._open(point)

    def _lines(self, point: Point, action: str) -> list[Line]:
        method, *rest = self.figure.reading(self.chart, point)
        return list(map(Line, (shortened(method), *rest, f"{action} opens its first run")))
