"""The whole Mine list, where entries are opened, renamed and deleted."""

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from tdsim.files.mine import Entry
from tdsim.ui.state.mine import Mine
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.dialogs import Dialog, ask, telling
from tdsim.ui.widgets.keys import DELETE
from tdsim.ui.widgets.layout import STRETCH, column, row

_ABOUT = "Episodes, processes, grids, studies and lectures that you make stay here until deleted."
_HEADINGS = ("Name", "Kind", "Holds", "Edited")
_NAME, _HOLDS = 0, 2
_LONGEST_NAME = 80


class MineDialog(Dialog):
    def __init__(self, mine: Mine, window: QWidget) -> None:
        super().__init__(window, "Mine", 900, 440)
        self._mine = mine
        self._entries: list[Entry] = []
        self._list = self._make_list()
        self._buttons = (
            Button("Rename", self._start_renaming),
            Button("Delete", self._ask_to_delete),
            Button("Open", self._open, "primary"),
        )
        rename, delete, open_ = self._buttons
        buttons = row(None, rename, delete, STRETCH, Button("Close", self.reject), open_)
        heading = label("Mine", "heading"), label(_ABOUT, "note", wrap=True)
        column(self, *heading, (self._list, 1), buttons, margin=theme.PADDING)
        for key in DELETE:
            QShortcut(QKeySequence(key), self).activated.connect(self._ask_to_delete)
        mine.flush()
        mine.refresh()
        self._fill()

    def _make_list(self) -> QTreeWidget:
        made, colours = QTreeWidget(), theme.palette()
        made.setAccessibleName("Mine")
        made.setHeaderLabels(_HEADINGS)
        made.setRootIsDecorated(False)
        made.setEditTriggers(made.EditTrigger.NoEditTriggers)
        made.header().setStretchLastSection(False)
        made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        made.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Interactive)
        made.header().setSectionResizeMode(_HOLDS, QHeaderView.ResizeMode.Stretch)
        made.setColumnWidth(_NAME, px(290))
        made.setStyleSheet(f"""
        QTreeView {{ background: {colours.card}; border: 1px solid {colours.border}; outline: 0; }}
        QTreeView::item {{ padding: {px(6)}px; }}
        QTreeView::item:selected {{
            background: {theme.faint(colours.accent, 0.22)}; color: {colours.ink}; }}
        QHeaderView::section {{
            background: {colours.page}; color: {colours.muted}; border: none;
            padding: {px(4)}px {px(9)}px; }}
        """)
        made.itemActivated.connect(self._open)
        made.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        return made

    @property
    def _row(self) -> int:
        return self._list.currentIndex().row()

    def _fill(self) -> None:
        present, self._entries = self._row, self._mine.entries()
        self._list.clear()
        for entry in self._entries:
            holds = entry.summary if entry.draft is None else "A draft with a mistake in it"
            edited = QDateTime.fromSecsSinceEpoch(int(entry.edited)).toString("d MMM yyyy, HH:mm")
            texts = [entry.name, entry.kind.capitalize(), holds, edited if entry.edited else ""]
            item = QTreeWidgetItem(texts)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self._list.addTopLevelItem(item)
        nearest = min(max(present, 0), len(self._entries) - 1)
        self._list.setCurrentIndex(self._list.model().index(nearest, _NAME))
        for button in self._buttons:
            button.setEnabled(bool(self._entries))

    def _open(self) -> None:
        self.accept()
        self._mine.open(self._entries[self._row].id)

    def _start_renaming(self) -> None:
        self._list.setFocus()
        if item := self._list.currentItem():
            self._list.editItem(item, _NAME)

    def _rename(self, item: QTreeWidgetItem) -> None:
        entry = self._entries[self._list.indexOfTopLevelItem(item)]
        if name := " ".join(item.text(_NAME).split())[:_LONGEST_NAME]:
            with telling(self, "It was not renamed"):
                self._mine.rename(entry.id, name)
        self._fill()

    def _ask_to_delete(self) -> None:
        def delete() -> None:
            with telling(self, "It was not deleted"):
                self._mine.delete(entry.id)
            self._fill()

        if self._entries:
            entry = self._entries[self._row]
            ask(self, f"Delete “{entry.name}”?", "This cannot be undone.", {"Delete": delete})
