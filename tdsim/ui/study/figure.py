"""The card that shows a study's figure."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from tdsim.engine.study.charts import Figure, Point
from tdsim.model.documents.study import HEAT_MAP
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.figure import footnoted, hidden, without_readouts
from tdsim.ui.study.captions import captions_of, heading_of, methods_of, notes_of, settings_of
from tdsim.ui.study.chart_view import ChartView
from tdsim.ui.study.crowding import uncrowded
from tdsim.ui.study.heat_map import HeatMap
from tdsim.ui.study.line_chart import LineChart
from tdsim.ui.study.spans import span_of
from tdsim.ui.study.steps_chart import StepsChart
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_message
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Caption, claims_key, label, show_text
from tdsim.ui.widgets.keys import TO_FIRST, TO_LAST, is_one_of
from tdsim.ui.widgets.layout import clear, column, row

_MOST_ACROSS = 3  # charts; four stand two by two
_MOVES = {  # by curves, and by points
    "Left": (0, -1),
    "Right": (0, 1),
    "Up": (1, 0),
    "Down": (-1, 0),
    **dict.fromkeys(TO_FIRST, (0, -(10**6))),
    **dict.fromkeys(TO_LAST, (0, 10**6)),
}
_OPENING = ("Return", "Enter", "Space")


class FigureCard(QFrame):
    opened = Signal(object)  # the scene of a point

    def __init__(self) -> None:
        super().__init__()
        self.shown: Figure | None = None
        self.message = ""  # in place of a figure
        self.charts: list[ChartView] = []
        self._chart_headings: list[QLabel] = []
        self._cursor: tuple[int, int] | None = None  # the curve, counted over all charts; the point
        self._heading, self._caption, self._note = label("", "title"), Caption(), Caption(LEFT)
        self._methods, self._grid = _rich_label(), QGridLayout()
        header = row(None, self._heading, (self._caption, 1))
        self._content = QWidget(visible=False)
        self._body = column(
            self._content, header, self._methods, (self._grid, 1), self._note, gap=6
        )
        column(with_role(self, "card"), self._content, margin=(theme.PADDING + 2, 10))
        self.setAccessibleName("Figure")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        follow_theme(self, self._restyle)

    @property
    def title(self) -> str:
        return self.shown.title if self.shown else "Study"

    def table(self) -> Table:
        return list(self.shown.rows()) if self.shown else [("message",), (self.message,)]

    def describe(self) -> str:
        return self.shown.describe() if self.shown else self.message

    @contextmanager
    def as_figure(self) -> Iterator[None]:
        """Meanwhile `render` gives a figure that stands alone, as vectors on a PDF or an SVG."""
        cursor, figure = self._cursor, self.shown
        said = [*notes_of(figure), *settings_of(figure)] if figure else []
        self._choose(None)
        try:
            with hidden([self._note]), footnoted(self._body, said), without_readouts(self):
                yield
        finally:
            self._choose(cursor)

    def show_figure(self, figure: Figure) -> None:
        self.shown, self.message = uncrowded(figure), ""
        self._redraw()

    def fade(self) -> None:
        """The study has changed, and its next figure has not come yet."""
        for view in self.charts:
            view.stale = True
            view.plot.refresh()

    def show_message(self, message: str) -> None:
        self.shown, self.message = None, message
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
        lines = StepsChart if figure.by_steps else LineChart
        kind = HeatMap if figure.study.figure == HEAT_MAP else lines
        if [type(view) for view in self.charts] != [kind] * len(figure.charts):
            self._make_charts(kind, len(figure.charts))
        self._heading.setText(figure.title)
        self._caption.set_text(*captions_of(figure))
        show_text(self._methods, methods_of(figure))
        notes = [f"{note}." for note in (*notes_of(figure), "Click a point to explore it")]
        self._note.set_text(*("   ".join(notes[:count]) for count in range(len(notes), 0, -1)))
        self._note.setFixedHeight(px(20))
        self._grid.setHorizontalSpacing(px(14))
        self._grid.setVerticalSpacing(px(2))
        span, parts = span_of(figure), (self.charts, self._chart_headings, figure.charts)
        for view, heading, chart in zip(*parts, strict=True):
            show_text(heading, heading_of(figure, chart))
            view.show_chart(figure, chart, span)
        self._body.activate()
        self._choose(self._cursor)

    def _make_charts(self, kind: type[ChartView], count: int) -> None:
        """Headings have a row of their own, so that the axes line up."""
        clear(self._grid)
        self.charts = [kind(self._open) for _ in range(count)]
        self._chart_headings = [_rich_label() for _ in range(count)]
        columns = count if count <= _MOST_ACROSS else 2
        for place in range(_MOST_ACROSS):
            self._grid.setColumnStretch(place, place < columns)
            self._grid.setRowStretch(2 * place + 1, place < count / columns)
        for place, view in enumerate(self.charts):
            down, across = divmod(place, columns)
            self._grid.addWidget(self._chart_headings[place], 2 * down, across)
            self._grid.addWidget(view.plot, 2 * down + 1, across)
            view.plot.setAccessibleName(f"Chart {place + 1}")
            view.plot.show()

    def _open(self, point: Point) -> None:
        if figure := self.shown:
            self.opened.emit(figure.study.scene(point.learner, figure.episode_of(point)))

    def _choose(self, cursor: tuple[int, int] | None) -> None:
        for view in self.charts:
            if view.chosen:
                view.chosen = None
                view.plot.refresh()
        self._cursor = None
        if cursor and self.shown:
            curves = [(view, curve) for view in self.charts for curve in view.chart.curves]
            view, curve = curves[number := cursor[0] % len(curves)]
            view.chosen = Point(curve, min(max(cursor[1], 0), len(curve.x) - 1))
            view.plot.refresh()
            self._cursor = number, view.chosen.place
            self.setAccessibleDescription(", ".join(self.shown.reading(view.chart, view.chosen)))

    def _first_cursor(self) -> tuple[int, int] | None:
        if not self.shown:
            return None
        chart = self.shown.charts[0]
        if not self.shown.by_setting or not chart.best:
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
        key = next((each for each in (*_MOVES, *_OPENING) if is_one_of(event, [each])), None)
        if key is None:
            super().keyPressEvent(event)
        elif self._cursor is None:
            self._choose(self._first_cursor())
        elif key in _MOVES:
            self._choose((self._cursor[0] + _MOVES[key][0], self._cursor[1] + _MOVES[key][1]))
            for view in self.charts:
                if view.chosen and not view.shows(view.chosen):
                    view.plot.reset_zoom()
        else:
            self._open(next(view.chosen for view in self.charts if view.chosen))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.message:
            with QPainter(self) as painter:
                inset = self.width() // 6
                draw_message(
                    painter, self.rect().adjusted(inset, 0, -inset, 0).toRectF(), self.message
                )


def _rich_label() -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    made.setMinimumWidth(1)  # a long name must not widen its chart
    return made
