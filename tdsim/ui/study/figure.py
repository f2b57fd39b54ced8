"""The card that shows a study's figure."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from tdsim.engine.study.charts import Chart, Figure, Point
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.study import HEAT_MAP
from tdsim.ui.controls.basics import Caption, claims_key, label
from tdsim.ui.controls.layout import column, row
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import LEFT, draw_message
from tdsim.ui.drawing.style import follow_theme, with_role
from tdsim.ui.drawing.theme import px
from tdsim.ui.study.end_labels import Column, EndLabels, column_for
from tdsim.ui.study.framing import captions_of, notes_of, span_of
from tdsim.ui.study.heat_panel import HeatPanel
from tdsim.ui.study.key import Key, keys_of
from tdsim.ui.study.line_panel import LinePanel
from tdsim.ui.study.panel import Panel
from tdsim.ui.views.parts.view import Table

_KEY = Qt.Key
_MOVES = {  # by curves, and by points
    _KEY.Key_Left: (0, -1),
    _KEY.Key_Right: (0, 1),
    _KEY.Key_Up: (1, 0),
    _KEY.Key_Down: (-1, 0),
    _KEY.Key_Home: (0, -(10**6)),
    _KEY.Key_End: (0, 10**6),
}
_MOST_ACROSS = 3  # charts
_OPENING = (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Space)


class FigureCard(QFrame):
    opened = Signal(object)  # the scene of a point

    def __init__(self) -> None:
        super().__init__()
        self.shown: Figure | None = None
        self.message = ""  # in place of a figure
        self._settled, self._stale = True, False
        self.panels: list[Panel] = []
        self._made: dict[type[Panel], list[Panel]] = {LinePanel: [], HeatPanel: []}
        self._keys = [Key() for _ in range(MAX_LEARNERS)]
        self._cursor: tuple[int, int] | None = None  # the curve, counted over all charts; the point
        self._span = (0.0, 1.0)
        self._waiting: list[tuple[int, Chart]] = []  # to be drawn, with their places
        self._turn = QTimer(self, singleShot=True, interval=1)
        self._turn.timeout.connect(self._draw_next)
        self._heading, self._caption, self._legend = label("", "title"), Caption(), Key()
        self._note = Caption(LEFT)
        self._charts = QWidget()
        self._grid = QGridLayout(self._charts)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._end_labels = [EndLabels(self._charts) for _ in range(_MOST_ACROSS)]
        self._column: Column | None = None
        header = row(None, self._heading, (self._caption, 1))
        self._content = QWidget(visible=False)
        column(self._content, header, self._legend, (self._charts, 1), self._note, gap=6)
        column(with_role(self, "card"), self._content, margin=(theme.PADDING + 2, 10))
        self.setAccessibleName("Figure")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for key in self._keys:
            key.setParent(self._charts)
            key.hide()
        follow_theme(self, self._restyle)

    @property
    def title(self) -> str:
        return self.shown.title if self.shown else "Study"

    def table(self) -> Table:
        return list(self.shown.rows()) if self.shown else [("message",), (self.message,)]

    def describe(self) -> str:
        return self.shown.describe() if self.shown else self.message

    def show_figure(self, figure: Figure, *, settled: bool) -> None:
        """It is `settled` once no more runs will come in."""
        in_turns = not (settled and self._settled)  # a quick study appears whole
        self.shown, self.message, self._settled, self._stale = figure, "", settled, False
        self._redraw(in_turns=in_turns)

    def finish(self) -> None:
        """Draw the charts that still wait for their turn."""
        while self._waiting:
            self._draw_next()

    def show_message(self, message: str) -> None:
        self.shown, self.message = None, message
        self._redraw()

    def make_ahead(self) -> Iterator[None]:
        """The line charts, one at each step: making them all with a first result would stall."""
        while len(self._made[LinePanel]) < MAX_LEARNERS:
            self._make(LinePanel)
            yield

    def set_stale(self, stale: bool) -> None:
        """Fade a figure that is no longer the study's."""
        self._stale = stale
        for panel in self.panels:
            panel.stale = stale
            panel.update()
        for labels in self._end_labels:
            labels.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.shown and column_for(self.shown, self.size()) != self._column:
            self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw(in_turns=True)

    def _restyle(self) -> None:
        if self.isVisible():
            self._redraw()

    def _redraw(self, *, in_turns: bool = False) -> None:
        self._waiting = []
        self._content.setVisible(self.shown is not None)
        self.setAccessibleDescription(self.describe())
        if (figure := self.shown) is None:
            self.update()
            return
        self._column = column_for(figure, self.size())
        self._arrange(figure)
        self._name_ends()
        self._heading.setText(figure.title)
        self._caption.set_text(*captions_of(figure))
        self._note.set_text(*notes_of(figure))
        self._note.setFixedHeight(px(20))
        (shared, own), self._span = keys_of(figure, bool(self._column)), span_of(figure)
        self._legend.set_entries(shared)
        for key, entries in zip(self._keys, own, strict=False):
            key.set_entries(entries)
        self._lay_out_now()
        self._waiting = list(enumerate(figure.charts))
        self._draw_next()
        if not in_turns:
            self.finish()
        self._choose(self._cursor)

    def _draw_next(self) -> None:
        """Each chart of a long study has a turn of the event loop: together they stall it."""
        if self.shown and self._waiting:
            place, chart = self._waiting.pop(0)
            panel = self.panels[place]
            panel.settled, panel.stale = self._settled, self._stale
            panel.surface.show()
            panel.show_chart(self.shown, chart, self._span)
            if self._column:
                self._end_labels[place].update()
            self._turn.start()

    def _lay_out_now(self) -> None:
        """Or the charts would be drawn at their old size first. A key's height needs its width."""
        for _ in range(2):
            for widget in (self, self._content, self._charts):
                if layout := widget.layout():
                    layout.activate()

    def _arrange(self, figure: Figure) -> None:
        """Side by side, or two by two. Keys share a row, so that the axes line up."""
        kind = HeatPanel if figure.study.figure == HEAT_MAP else LinePanel
        self._grid.setHorizontalSpacing(px(18) * (len(figure.charts) > 1 and not self._column))
        self._grid.setVerticalSpacing(px(2))
        if [type(panel) for panel in self.panels] == [kind] * (count := len(figure.charts)):
            return
        for panel in self.panels:
            panel.clear()  # or its old curves would be laid out again at each new size
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.hide()
        while len(self._made[kind]) < count:
            self._make(kind)
        self.panels, columns = self._made[kind][:count], count if count < 4 else 2
        for place in range(4):
            self._grid.setColumnStretch(2 * place, place < columns)  # end labels go between
            self._grid.setRowStretch(place, place % 2 and place // 2 < count / columns)
        for place, panel in enumerate(self.panels):
            for down, widget in enumerate((self._keys[place], panel.surface)):
                self._grid.addWidget(widget, place // columns * 2 + down, place % columns * 2)
            self._keys[place].show()

    def _name_ends(self) -> None:
        lines = [panel for panel in self.panels if isinstance(panel, LinePanel)]
        for panel in lines:
            panel.named_at_ends = bool(self._column)
        for place, labels in enumerate(self._end_labels):
            if self._column and place < len(lines):
                if self._grid.indexOf(labels) < 0:
                    self._grid.addWidget(labels, 1, 2 * place + 1)
                labels.show_for(lines[place], self._column)
            else:
                labels.hide()

    def _make(self, kind: type[Panel]) -> None:
        self._made[kind].append(panel := kind(self._open))
        panel.surface.setParent(self._charts)
        panel.surface.setAccessibleName(f"Chart {len(self._made[kind])}")
        panel.surface.hide()
        policy = panel.surface.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # it has its place while it waits for its turn
        panel.surface.setSizePolicy(policy)
        panel.surface.ensurePolished()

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
            self.finish()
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
