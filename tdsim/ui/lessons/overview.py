"""Every slide of a lecture, or page of a lesson, to jump to."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListWidget, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.dialogs import Dialog
from tdsim.ui.widgets.layout import column, row


def plain_list(name: str) -> QListWidget:
    made, colours = QListWidget(), theme.palette()
    made.setAccessibleName(name)
    made.setStyleSheet(f"""
    QListView {{ background: {colours.card}; border: 1px solid {colours.border}; outline: 0; }}
    QListView::item {{ padding: {px(2)}px {px(6)}px; }}
    QListView::item:selected {{
        background: {theme.faint(colours.accent, 0.22)}; color: {colours.ink}; }}
    """)
    return made


class Overview(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        rows: Sequence[str],
        present: int,
        turn_to: Callable[[int], object],
        leave: Callable[[], object],
    ) -> None:
        super().__init__(parent.window(), "Overview", 0, 120 + 26 * len(rows))
        listed = plain_list("Overview")
        listed.setStyleSheet(listed.styleSheet() + f"* {{ font-size: {px(theme.SMALL)}px; }}")
        listed.setWrapping(True)
        listed.setResizeMode(QListWidget.ResizeMode.Adjust)
        listed.addItems(list(rows))
        listed.setCurrentRow(present)
        listed.itemClicked.connect(self.accept)
        listed.itemActivated.connect(self.accept)
        self.accepted.connect(lambda: turn_to(listed.currentRow()))
        back = Button("‹ Lessons", self.reject, "link", name="All lessons")
        back.clicked.connect(lambda: leave())
        heading = row(None, (label(title, "heading", wrap=True), 1), back)
        column(self, heading, (listed, 1), margin=theme.GAP)
        room = parent.window().size() - QSize(px(20), px(20))
        self.resize(room.width(), min(self.height(), room.height()))
        listed.setFocus()
