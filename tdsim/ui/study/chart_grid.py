"""Places a figure's charts, with their keys and end labels, and draws them."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from tdsim.engine.study.charts import Figure, Point
from tdsim.model.documents.study import HEAT_MAP
from tdsim.model.limits import MAX_LEARNERS
from tdsim.ui.study.end_labels import Column, EndLabels
from tdsim.ui.study.framing import span_of
from tdsim.ui.study.heat_panel import HeatPanel
from tdsim.ui.study.key import Entry, Key
from tdsim.ui.study.line_panel import LinePanel
from tdsim.ui.study.panel import Panel
from tdsim.ui.theme.theme import px

_MOST_ACROSS = 3


class ChartGrid(QWidget):
    def __init__(self, open_point: Callable[[Point], None]) -> None:
        super().__init__()
        self.panels: list[Panel] = []
        self.column: Column | None = None
        self._open_point = open_point
        self._kind = ""  # of the figure
        self._stale = False
        self._made: dict[type[Panel], list[Panel]] = {LinePanel: [], HeatPanel: []}
        self._keys = [Key() for _ in range(MAX_LEARNERS)]
        for key in self._keys:
            key.setParent(self)
            key.hide()
        self._end_labels = [EndLabels(self) for _ in range(_MOST_ACROSS)]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def arrange(self, figure: Figure, column: Column | None, keys: Sequence[list[Entry]]) -> None:
        if (figure.study.figure, bool(column)) != (self._kind, bool(self.column)):
            for panel in self.panels:
                panel.clear()  # or its old chart would be laid out with the new one's labels
        self._kind, self.column = figure.study.figure, column
        self._grid.setHorizontalSpacing(px(18) * (len(figure.charts) > 1 and not column))
        self._grid.setVerticalSpacing(px(2))
        kind = HeatPanel if figure.study.figure == HEAT_MAP else LinePanel
        if [type(panel) for panel in self.panels] != [kind] * len(figure.charts):
            self._place_panels(kind, len(figure.charts))
        self._name_ends()
        for key, entries in zip(self._keys, keys, strict=False):
            key.set_entries(entries)

    def draw(self, figure: Figure, *, settled: bool) -> None:
        span = span_of(figure)
        for place, (panel, chart) in enumerate(zip(self.panels, figure.charts, strict=True)):
            panel.settled, panel.stale = settled, self._stale
            panel.show_chart(figure, chart, span)
            if self.column:
                self._end_labels[place].update()

    def set_stale(self, stale: bool) -> None:
        """Fade a figure that is no longer the study's."""
        if stale != self._stale:
            self._stale = stale
            for panel in self.panels:
                panel.stale = stale
                panel.update()
            for labels in self._end_labels:
                labels.update()

    def _place_panels(self, kind: type[Panel], count: int) -> None:
        """Side by side, or two by two. Keys share a row, so that the axes line up."""
        for panel in self.panels:
            panel.clear()  # or its old curves would be laid out again at each new size
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.hide()
        while len(self._made[kind]) < count:
            self._make(kind)
        self.panels, columns = self._made[kind][:count], count if count <= _MOST_ACROSS else 2
        for place in range(4):
            self._grid.setColumnStretch(2 * place, place < columns)  # end labels go between
            self._grid.setRowStretch(place, place % 2 and place // 2 < count / columns)
        for place, panel in enumerate(self.panels):
            for down, widget in enumerate((self._keys[place], panel.surface)):
                self._grid.addWidget(widget, place // columns * 2 + down, place % columns * 2)
                widget.show()

    def _name_ends(self) -> None:
        lines = [panel for panel in self.panels if isinstance(panel, LinePanel)]
        for panel in lines:
            panel.named_at_ends = bool(self.column)
        for place, labels in enumerate(self._end_labels):
            if self.column and place < len(lines):
                if self._grid.indexOf(labels) < 0:
                    self._grid.addWidget(labels, 1, 2 * place + 1)
                labels.show_for(lines[place], self.column)
            else:
                labels.hide()

    def _make(self, kind: type[Panel]) -> None:
        self._made[kind].append(panel := kind(self._open_point))
        panel.surface.setParent(self)
        panel.surface.setAccessibleName(f"Chart {len(self._made[kind])}")
