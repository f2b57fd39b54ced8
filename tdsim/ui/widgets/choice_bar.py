"""A row of buttons of which one is chosen. A menu stands in for them where they do not fit."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, Menu
from tdsim.ui.widgets.layout import row

_GAP = 2


class ChoiceBar(QWidget):
    chosen = Signal(object)

    def __init__(self, name: str, titles: Mapping[Any, str], filler: QWidget | None = None) -> None:
        """`filler` takes the room that is left over."""
        super().__init__()
        self._titles = titles
        self._offered: Sequence[Any] = ()
        self._choice: object = None
        self.buttons = {
            key: Button(title, partial(self._choose, key), "pill").checkable()
            for key, title in titles.items()
        }
        self._menu = Menu(name).fitted()
        self._menu.chosen.connect(self._choose)
        row(self, *self.buttons.values(), self._menu, filler and (filler, 1), gap=_GAP)
        self.setMinimumWidth(1)

    def offer(self, keys: Sequence[Any], choice: object) -> None:
        self._offered, self._choice = keys, choice
        self._arrange()

    def _choose(self, key: object) -> None:
        self.chosen.emit(key)
        self._arrange()  # a second click changes no choice, but has unchecked the button

    def _arrange(self) -> None:
        needed = sum(self.buttons[key].sizeHint().width() + px(_GAP) for key in self._offered)
        fits = needed < self.width()
        for key, button in self.buttons.items():
            button.setVisible(fits and key in self._offered)
            button.setChecked(key == self._choice)
        self._menu.setVisible(not fits)
        self._menu.show_options({key: self._titles[key] for key in self._offered}, self._choice)

    def event(self, event: QEvent) -> bool:
        # A change of theme resizes the buttons, which asks for a new layout.
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return super().event(event)
