"""The card that shows a study's figure."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from tdsim.engine.study.charts import Figure, Point
from tdsim.ui.panels.common.view import Table
from tdsim.ui.study.chart_grid import ChartGrid
from tdsim.ui.study.end_labels import column_for
from tdsim.ui.study.framing import captions_of, notes_of
from tdsim.ui.study.key import Key, keys_of
from tdsim.ui.study.panel import Panel
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_message
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Caption, claims_key, label
from tdsim.ui.widgets.layout import column, row

_KEY = Qt.Key
_MOVES = {  # by curves, and by points
    _KEY.Key_Left: (0, -1),
    _KEY.Key_Right: (0, 1),
    _KEY.Key_Up: (1, 0),
    _KEY.Key_Down: (-1, 0),
    _KEY.Key_Home: (0, -(10**6)),
    _KEY.Key_End: (0, 10**6),
}
_OPENING = (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Space)


class FigureCard(QFrame):
    opened = Signal(object)  # the scene of a point

    def __init__(self) -> None:
        super().__init__()
        self.shown: Figure | None = None
        self.message = ""  # in place of a figure
        self._settled = True
        self._cursor: tuple[int, int] | None = None  # the curve, counted over all charts; the point
        self._heading, self._caption, self._legend = label("", "title"), Caption(), Key()
        self._note = Caption(LEFT)
        self.charts = ChartGrid(self._open)
        header = row(None, self._heading, (self._caption, 1))
        self._content = QWidget(visible=False)
        column(self._content, header, self._legend, (self.charts, 1), self._note, gap=6)
        column(with_role(self, "card"), self._content, margin=(theme.PADDING + 2, 10))
        self.setAccessibleName("Figure")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        follow_theme(self, self._restyle)

    @property
    def title(self) -> str:
        return self.shown.title if self.shown else "Study"

    @property
    def panels(self) -> list[Panel]:
        return self.charts.panels

    def table(self) -> Table:
        return list(self.shown.rows()) if self.shown else [("message",), (self.message,)]

    def describe(self) -> str:
        return self.shown.describe() if self.shown else self.message

    def show_figure(self, figure: Figure, *, settled: bool) -> None:
        """It is `settled` once no more runs will come in."""
        self.shown, self.message, self._settled = figure, "", settled
        self.charts.set_stale(False)
        self._redraw()

    def show_message(self, message: str) -> None:
        self.shown, self.message = None, message
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.shown and column_for(self.shown, self.size()) != self.charts.column:
            self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def _restyle(self) -> None:
        if self.isVisible():
            self._redraw()

    def _redraw(self) -> None:
        self._content.setVisible(self.shown is not None)
        self.setAccessibleDescription(self.describe())
        if (figure := self.shown) is None:
            self.update()
            return
        ends = column_for(figure, self.size())
        shared, own = keys_of(figure, bool(ends))
        self.charts.arrange(figure, ends, own)
        self._heading.setText(figure.title)
        self._caption.set_text(*captions_of(figure))
        self._note.set_text(*notes_of(figure))
        self._note.setFixedHeight(px(20))
        self._legend.set_entries(shared)
        self._lay_out_now()
        self.charts.draw(figure, settled=self._settled)
        self._choose(self._cursor)

    def _lay_out_now(self) -> None:
        """Or the charts would be drawn at their old size first. A key's height needs its width."""
        for _ in range(2):
            for widget in (self, self._content, self.charts):
                if layout := widget.layout():
                    layout.activate()

    def _open(self, point: Point) -> None:
        if figure := self.shown:
            self.opened.emit(figure.study.scene(point.learner, figure.episode_of(point)))

    def _choose(self, cursor: tuple[int, int] | None) -> None:
        for panel in self.panels:
            if panel.chosen:
                panel.chosen = None
                panel.update()
        self._cursor = None
        if cursor and self.shown:
            curves = [(panel, curve) for panel in self.panels for curve in panel.chart.curves]
            panel, curve = curves[number := cursor[0] % len(curves)]
            panel.chosen = Point(curve, min(max(cursor[1], 0), len(curve.x) - 1))
            panel.update()
            self._cursor = number, panel.chosen.place
            self.setAccessibleDescription(", ".join(self.shown.reading(panel.chart, panel.chosen)))

    def _first_cursor(self) -> tuple[int, int] | None:
        if not self.shown:
            return None
        chart = self.shown.charts[0]
        if self.shown.by_episode or not chart.best:
            return 0, len(chart.curves[0].x) - 1
        return chart.curves.index(chart.best.curve), chart.best.place

    def event(self, event: QEvent) -> bool:
        return claims_key(event, (*_MOVES, *_OPENING)) or super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._choose(self._first_cursor())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._choose(None)
        self.setAccessibleDescription(self.describe())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key not in (*_MOVES, *_OPENING):
            super().keyPressEvent(event)
        elif self._cursor is None:
            self._choose(self._first_cursor())
        elif key in _MOVES:
            self._choose((self._cursor[0] + _MOVES[key][0], self._cursor[1] + _MOVES[key][1]))
        else:
            self._open(next(panel.chosen for panel in self.panels if panel.chosen))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.message:
            with QPainter(self) as painter:
                inset = self.width() // 6
                draw_message(
                    painter, self.rect().adjusted(inset, 0, -inset, 0).toRectF(), self.message
                )
