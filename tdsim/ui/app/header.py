"""The bar at the top: the tabs, a first-time pointer to the lessons, and the menus."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial

from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import Button, close_button
from tdsim.ui.widgets.keys import PRESENT, key_names
from tdsim.ui.widgets.layout import Item, row
from tdsim.ui.widgets.preferences import preferences


class Tab(StrEnum):
    EXPLORE = "Explore"
    STUDY = "Study"
    LESSONS = "Lessons"


class Header(QFrame):
    def __init__(
        self,
        show_tab: Callable[[Tab], object],
        first_lesson: Callable[[], object],
        present: Callable[[], object],
    ) -> None:
        super().__init__()
        self._tabs = {
            name: Button(name, partial(show_tab, name), "tab").checkable() for name in Tab
        }
        self.pointer = QWidget()
        start = Button("New here? Start with lesson 1", first_lesson, "link", name="Start lesson 1")
        row(self.pointer, start, close_button(self.drop_pointer, "Dismiss", "Dismiss"), gap=0)
        self.pointer.hide()
        self.menu_bar = QMenuBar()
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        tip = f"Full screen, for a projector ({key_names(PRESENT)})"
        self.present = Button("Present", present, "link", tip=tip)
        self.free_space = QWidget()
        items: list[Item] = [*self._tabs.values(), self.pointer, (self.free_space, 1)]
        items += self.menu_bar, self.present
        row(with_role(self, "header"), *items, gap=4, margin=(theme.PADDING, 0))

    def point_to_lessons_if_new(self) -> bool:
        """Returns whether the user is new."""
        self.pointer.setVisible(new := not preferences().value("welcomed", False, bool))
        return new

    def drop_pointer(self) -> None:
        if not self.pointer.isHidden():
            self.pointer.hide()
            preferences().setValue("welcomed", True)

    def show_tab(self, current: Tab) -> None:
        for name, tab in self._tabs.items():
            tab.setChecked(name == current)
