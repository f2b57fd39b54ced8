"""A menu that offers the latest entries of the Mine list below its other options."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QStandardItemModel

from tdsim.files.mine import Entry
from tdsim.ui.state.mine import Mine
from tdsim.ui.widgets.basics import Menu

_MOST_LISTED = 5


class _Row(NamedTuple):
    entry_id: str


_HEADING, _WHOLE_LIST = _Row("heading"), _Row("whole list")


class MineMenu(Menu):
    """Opens an entry itself, and leaves any other option to whoever listens to `picked`."""

    picked = Signal(object)

    def __init__(self, name: str, mine: Mine, lists: Callable[[Entry], bool]) -> None:
        super().__init__(name)
        self._mine, self._lists = mine, lists
        self._others: Mapping[Any, str] = {}
        self._choice: object = None
        self._key = ""
        self.chosen.connect(self._choose)
        mine.changed.connect(self._fill)

    def offer(self, others: Mapping[Any, str], choice: object, key: str) -> None:
        """The entry with this key is shown as chosen; if there is none, `choice` is."""
        self._others, self._choice, self._key = others, choice, key
        self._fill()

    def showPopup(self) -> None:
        self._mine.refresh()
        super().showPopup()

    def _fill(self) -> None:
        if self.view().isVisible():
            return  # rows must not move under the pointer
        present = self._mine.entry(self._key)
        entries = [*filter(self._lists, self._mine.entries())][:_MOST_LISTED]
        rows = {_Row(each.id): each.name for each in (*entries, present) if each}
        # In order of name, or the arrow keys would never get past an entry that was just edited.
        rows = dict(sorted(rows.items(), key=lambda row: row[1].casefold()))
        section = {_HEADING: "Mine", **rows, _WHOLE_LIST: "All of mine…"} if rows else {}
        choice = _Row(present.id) if present else self._choice
        self.show_options({**self._others, **section}, choice)
        if rows and isinstance(model := self.model(), QStandardItemModel):
            heading = model.item(self.count() - len(section))
            font = self.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setEnabled(False)

    def _choose(self, choice: object) -> None:
        if choice is _WHOLE_LIST:
            self._mine.list_asked.emit()
        elif isinstance(choice, _Row):
            self._mine.open(choice.entry_id)
        else:
            self.picked.emit(choice)
        self._fill()
