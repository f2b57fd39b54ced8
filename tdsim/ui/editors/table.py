"""A table of text that is typed into like a spreadsheet, and always has a blank row to spare."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme, table_sheet
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.keys import DELETE, HELP, PRESENT, is_one_of
from tdsim.ui.widgets.tooltips import tooltip

Rows = tuple[tuple[str, ...], ...]
Place = tuple[int, int]
Index = QModelIndex | QPersistentModelIndex

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_CTRL, _ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
_FOR_THE_WINDOW = ("Esc", HELP[0], PRESENT[0])


def claims_plain_keys(event: QEvent) -> bool:
    """Keep letters, arrows and the like, although the window has shortcuts on them."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    is_command = event.modifiers() & (_CTRL | _ALT) in (_CTRL, _ALT)  # both are Windows's AltGr
    event.setAccepted(not is_command and not is_one_of(event, _FOR_THE_WINDOW))
    return event.isAccepted()


class Cells(QAbstractTableModel):
    edited = Signal(object)  # the place, if a single cell is being typed into

    def __init__(self, headings: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: Rows = ()
        self.blank = ("",) * len(headings)
        self._headings = headings
        self.mistakes: Mapping[Place, str] = {}

    def show_rows(self, rows: Rows) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def write(self, texts: Mapping[Place, str]) -> None:
        last = max(row for row, _ in texts)
        if (more := last + 1 - len(self.rows)) > 0:
            self.beginInsertRows(_TOP, len(self.rows) + 1, last + 1)
            self.rows += (self.blank,) * more
            self.endInsertRows()
        rows = list(self.rows)
        for (row, column), text in texts.items():
            rows[row] = (*rows[row][:column], text, *rows[row][column + 1 :])
        self.rows = tuple(rows)
        self.dataChanged.emit(self.index(min(texts)[0], 0), self.index(last, len(self.blank) - 1))
        self.edited.emit(next(iter(texts)) if len(texts) == 1 else None)

    def text(self, row: int, column: int) -> str:
        return self.rows[row][column] if row < len(self.rows) else ""

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows) + 1

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._headings[section]
        return str(section + 1) if section < len(self.rows) else "+"

    def data(self, index: Index, role: int = 0) -> Any:
        place = index.row(), index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.text(*place)
        if cause := self.mistakes.get(place):
            if role == _Role.BackgroundRole:
                return QColor(theme.faint(theme.palette().warning, 0.25))
            if role in (_Role.ToolTipRole, _Role.AccessibleDescriptionRole):
                return tooltip(cause) if role == _Role.ToolTipRole else cause
        return None


class _AsYouType(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QLineEdit(parent)
        box.textEdited.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data():
            editor.setText(index.data())

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit) and isinstance(model, Cells)
        if editor.text() != index.data():
            model.write({(index.row(), index.column()): editor.text()})


class Table(QTableView):
    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.cells = Cells(headings, self)
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setItemDelegate(_AsYouType(self))
        self.setTabKeyNavigation(False)  # Tab still moves on from a cell that is being typed into
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        follow_theme(self, self._restyle)

    def add_row(self) -> None:
        """Below the present one, and beginning as it does."""
        rows, present = self.cells.rows, self.currentIndex().row()
        below = present + 1 if 0 <= present < len(rows) else len(rows)
        first = rows[below - 1][0] if rows else ""
        self._rearrange((*rows[:below], (first, *self.cells.blank[1:]), *rows[below:]), below, 1)
        self.setFocus()

    def remove_rows(self) -> None:
        if chosen := self._chosen():
            (rows, _), kept = chosen, self.cells.rows
            self._rearrange(kept[: rows.start] + kept[rows.stop :], rows.start, 0)

    def event(self, event: QEvent) -> bool:
        return claims_plain_keys(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen, editing = self._chosen(), self.state() == self.State.EditingState
        if editing or not chosen:
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Copy):
            lines = ("\t".join(self.cells.text(r, c) for c in chosen[1]) for r in chosen[0])
            QGuiApplication.clipboard().setText("\n".join(lines))
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._paste(QGuiApplication.clipboard().text(), chosen[0].start, chosen[1].start)
        elif is_one_of(event, DELETE):
            self.cells.write({(r, c): "" for r in chosen[0] for c in chosen[1]})
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def cells_in(self, text: str) -> Sequence[Sequence[str]]:
        """What a paste holds. Spreadsheets put tabs between cells."""
        return [line.split("\t") for line in text.splitlines()]

    def _paste(self, text: str, top: int, left: int) -> None:
        texts = {
            (row, column): cell.strip()
            for row, cells in enumerate(self.cells_in(text), start=top)
            for column, cell in zip(range(left, len(self.cells.blank)), cells, strict=False)
        }
        if texts:
            self.cells.write(texts)

    def _chosen(self) -> tuple[range, range] | None:
        if selection := self.selectionModel().selection():
            area = selection.first()
            return range(area.top(), area.bottom() + 1), range(area.left(), area.right() + 1)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        return (range(row, row + 1), range(column, column + 1)) if row >= 0 else None

    def _rearrange(self, rows: Rows, row: int, column: int) -> None:
        self.cells.show_rows(rows)
        self.setCurrentIndex(self.cells.index(min(row, len(rows)), column))
        self.cells.edited.emit(None)

    def _restyle(self) -> None:
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(px(28))
        self.setStyleSheet(table_sheet())
