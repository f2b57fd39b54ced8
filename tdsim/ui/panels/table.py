"""The learners' values in figures, after each episode or step."""

import csv
import io
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView, QWidget

from tdsim.engine.analysis.value_table import Row, ValueTable, value_table
from tdsim.model.documents.scene import Position
from tdsim.model.notation.direction import in_order_written
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import elided, width_of
from tdsim.ui.theme.style import table_sheet
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, claims_key
from tdsim.ui.widgets.keys import TO_FIRST, TO_LAST

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_MOVES = ("Left", "Right", "Up", "Down", "PgUp", "PgDown", *TO_FIRST, *TO_LAST)
_KEYS = (*_MOVES, *(f"Shift+{key}" for key in _MOVES), "Ctrl+C", "Ctrl+A")
_DECIMALS, _SPOKEN_COLUMNS = 4, 12


def _when(moment: Position) -> str:
    if moment.steps:
        return f"Episode {moment.episodes + 1:,}, step {moment.steps:,}"
    return f"Episode {moment.episodes:,}" if moment.episodes else "Start"


class _Values(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.shown = ValueTable([], [])
        self.names: dict[int, str] = {}  # of the learners
        self.decimals = _DECIMALS

    def heading(self, row: Row) -> str:
        return f"{_when(row.position)} · {self.names[row.learner]}"

    def rowCount(self, parent: _Index = _TOP) -> int:
        return len(self.shown.rows)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self.shown.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return None
        across = orientation == Qt.Orientation.Horizontal
        if not 0 <= section < (self.columnCount() if across else self.rowCount()):
            return None
        text = self.shown.columns[section] if across else self.heading(self.shown.rows[section])
        if role == _Role.AccessibleTextRole:
            return text
        return in_order_written(elided(text, theme.font(), px(300)))

    def data(self, index: _Index, role: int = 0) -> Any:
        row, column = self.shown.rows[index.row()], index.column()
        value = row.values[column]
        changed = np.isfinite(value) and value != row.before[column]
        match role:
            case _Role.DisplayRole:
                return figure(value, self.decimals)
            case _Role.AccessibleTextRole:
                said = figure(value, self.decimals) if np.isfinite(value) else "no value"
                place = f"{self.heading(row)}, {self.shown.columns[column]}"
                return f"{place}: {said}{', changed' if changed else ''}"
            case _Role.ForegroundRole:
                return QColor(theme.learner_colour(row.learner))
            case _Role.FontRole if changed:
                return theme.font(bold=True)
            case _Role.BackgroundRole if changed:
                return QColor(theme.faint(theme.learner_colour(row.learner), 0.12))
            case _Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class _Grid(QTableView):
    def __init__(self, view: "TableView") -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self._view = view
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self.verticalHeader().setMinimumSectionSize(1)

    def event(self, event: QEvent) -> bool:
        return claims_key(event, _KEYS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._view.copy_selection()
        else:
            super().keyPressEvent(event)


class TableView(View):
    title = "Table"
    usual_room = 1.6, 1.1
    prepare = staticmethod(value_table)
    prepared: ValueTable

    def build(self) -> None:
        self._switches = {
            each_step: Button(text, partial(self._list, each_step), "quiet").checkable()
            for each_step, text in ((False, "Each episode"), (True, "Each step"))
        }
        copy = Button("Copy", self._copy_all, "quiet", name="Copy the table")
        for button in (*self._switches.values(), copy):
            self.header.addWidget(button)

    def make_surface(self) -> QWidget:
        self._grid, self._values = _Grid(self), _Values(self)
        self._grid.setModel(self._values)
        return self._grid

    def redraw(self) -> None:
        grid, values, table = self._grid, self._values, self.prepared
        for each_step, button in self._switches.items():
            button.setChecked(each_step == self.scene.each_step)
        if grid.styleSheet() != (sheet := table_sheet()):
            grid.setStyleSheet(sheet)
        current = grid.currentIndex()
        values.beginResetModel()
        values.shown, values.names = table, learner_names(self.scene)
        values.decimals = self.scene.environment.decimals(_DECIMALS)
        values.endResetModel()
        longest = max([*table.columns, "−00.0000"], key=len)
        width = min(px(300), round(width_of(longest, theme.font(bold=True))))
        grid.horizontalHeader().setDefaultSectionSize(width + px(16))
        grid.verticalHeader().setDefaultSectionSize(px(24))
        if grid.hasFocus():
            grid.setCurrentIndex(values.index(current.row(), current.column()))
        grid.scrollToBottom()
        self.caption.set_text(*self._captions(), "")

    def come_to_rest(self) -> None:
        self._grid.scrollToBottom()

    def describe(self) -> str:
        latest = {row.learner: row for row in self.prepared.rows}
        said = [
            f"{self._values.heading(row)}: "
            + ", ".join(
                f"{name} {self.value_text(row.values[i], _DECIMALS)}"
                for i, name in enumerate(self.prepared.columns[:_SPOKEN_COLUMNS])
            )
            for row in latest.values()
        ]
        return ". ".join([*said, "The arrow keys read the other cells."])

    def table(self) -> Table:
        return self._part(range(len(self.prepared.rows)), range(len(self.prepared.columns)))

    def copy_selection(self) -> None:
        """Copies the selected cells with their headings; without a selection, the whole table."""
        if not (selection := self._grid.selectionModel().selection()):
            self._copy_all()
            return
        area = selection.first()
        rows, columns = range(area.top(), area.bottom() + 1), range(area.left(), area.right() + 1)
        _copy(self._part(rows, columns))

    def _copy_all(self) -> None:
        _copy(self.table())

    def _part(self, rows: range, columns: range) -> Table:
        table = self.prepared
        lines: list[list[object]] = [["after", "learner", *(table.columns[i] for i in columns)]]
        for row in map(table.rows.__getitem__, rows):
            values = (float(f"{x:.12g}") if np.isfinite(x) else "" for x in row.values[columns])
            lines.append([_when(row.position), self._values.names[row.learner], *values])
        return lines

    def _captions(self) -> list[str]:
        tracks, rows = self.frame.tracks.values(), self.prepared.rows
        if why := next(filter(None, (each.why_no_values for each in tracks)), ""):
            return [why, "A learner has no values"]
        if rows and rows[0].position != Position():
            return ["The latest rows: go back in time for earlier ones", "The latest rows"]
        if len(rows) <= len(tracks):
            return [self.hint("Step or Play adds rows")]
        return ["What changed is bold"]

    def _list(self, each_step: bool) -> None:
        self.store.edit(replace(self.store.scene, each_step=each_step))
        self._switches[each_step].setChecked(True)  # a second click has unchecked it


def _copy(table: Table) -> None:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(table)
    QGuiApplication.clipboard().setText(text.getvalue())
