"""Rows and columns whose gaps follow the theme's scale."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QWidget

from tdsim.ui.theme.style import Widget, follow_theme, with_role
from tdsim.ui.theme.theme import PADDING, px

Key = TypeVar("Key")
STRETCH = None

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a pair gives a stretch factor
Margin = float | tuple[float, float]  # all round, or across and down


def row(owner: QWidget | None, *items: Item, gap: float = 8, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, owner, items, gap, margin)


def column(owner: QWidget | None, *items: Item, gap: float = 8, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, owner, items, gap, margin)


def card(frame: QFrame, *items: Item, gap: float = 6) -> QBoxLayout:
    """Make `frame` a card of the side column."""
    return column(with_role(frame, "card"), *items, gap=gap, margin=(PADDING, 9))


def clear(layout: QLayout) -> None:
    """Delete a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class KeyedColumn(Generic[Key, Widget]):
    """A column with a widget for each of some keys, which lasts for as long as its key stays."""

    def __init__(self, make: Callable[[Key], Widget], gap: float) -> None:
        self._make = make
        self.layout = column(None, gap=gap)
        self.widgets: dict[Key, Widget] = {}

    def widgets_for(self, keys: Iterable[Key]) -> list[Widget]:
        """Make the missing ones, and delete those of other keys."""
        if (wanted := list(keys)) != list(self.widgets):
            for key, widget in self.widgets.items():
                self.layout.removeWidget(widget)
                if key not in wanted:
                    widget.hide()
                    widget.deleteLater()
            self.widgets = {key: self.widgets.get(key) or self._make(key) for key in wanted}
            for widget in self.widgets.values():
                self.layout.addWidget(widget)
        return list(self.widgets.values())


def _box(
    direction: QBoxLayout.Direction,
    owner: QWidget | None,
    items: tuple[Item, ...],
    gap: float,
    margin: Margin,
) -> QBoxLayout:
    layout = QBoxLayout(direction, owner)
    for item in items:
        thing, stretch = item if isinstance(item, tuple) else (item, 0)
        if thing is STRETCH:
            layout.addStretch(1)
        elif isinstance(thing, QLayout):
            layout.addLayout(thing, stretch)
        else:
            layout.addWidget(thing, stretch)
    across, down = margin if isinstance(margin, tuple) else (margin, margin)

    def space() -> None:
        layout.setSpacing(px(gap))
        layout.setContentsMargins(px(across), px(down), px(across), px(down))

    follow_theme(layout, space)
    return layout
