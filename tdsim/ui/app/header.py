"""The bar at the top: the tabs, a first-time pointer to the lessons, and the menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.keys import PRESENT, key_names
from tdsim.ui.widgets.layout import STRETCH, row
from tdsim.ui.widgets.preferences import preferences

TABS = ("Explore", "Study", "Lessons")


class Header(QFrame):
    def __init__(
        self,
        show_tab: Callable[[str], object],
        first_lesson: Callable[[], object],
        present: Callable[[], object],
    ) -> None:
        super().__init__()
        self._tabs = {
            name: Button(name, partial(show_tab, name), "tab").checkable() for name in TABS
        }
        self.pointer = QWidget()
        start = Button("New here? Start with lesson 1", first_lesson, "link", name="Start lesson 1")
        dismiss = Button("", self.drop_pointer, "quiet", name="Dismiss", tip="Dismiss")
        row(self.pointer, start, dismiss.with_icon("close"), gap=0)
        self.pointer.hide()
        self.menu_bar = QMenuBar()
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        tip = f"Full screen, for a projector ({key_names(PRESENT)})"
        self.present = Button("Present", present, "link", tip=tip)
        items = (*self._tabs.values(), STRETCH, self.pointer, STRETCH, self.menu_bar, self.present)
        row(with_role(self, "header"), *items, gap=4, margin=(theme.PADDING, 0))

    def point_to_lessons_if_new(self) -> None:
        self.pointer.setVisible(not preferences().value("welcomed", False, bool))

    def drop_pointer(self) -> None:
        if not self.pointer.isHidden():
            self.pointer.hide()
            preferences().setValue("welcomed", True)

    def show_tab(self, current: str) -> None:
        for name, tab in self._tabs.items():
            tab.setChecked(name == current)
