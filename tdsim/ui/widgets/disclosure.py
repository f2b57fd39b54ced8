"""Rare controls, one click away."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tdsim.files.glossary import terms_in
from tdsim.ui.widgets.basics import Button, Caption
from tdsim.ui.widgets.layout import Item, column, row
from tdsim.ui.widgets.tooltips import explained


class Disclosure(QWidget):
    """A "More" button, a line that sums up what it hides, and the column that it shows."""

    toggled = Signal()

    def __init__(self, name: str, *items: Item) -> None:
        super().__init__()
        self.button = Button("More", self._toggle, "quiet", name=name).with_icon("right")
        self._summary = Caption()
        self._body = QWidget(visible=False)
        column(self._body, *items, gap=5)
        column(self, row(None, self.button, self._summary), self._body, gap=5)

    @property
    def is_open(self) -> bool:
        return not self._body.isHidden()

    def sum_up(self, *phrases: str) -> None:
        if (text := ", ".join(filter(None, phrases))) != self._summary.text():
            self._summary.set_text(text)
            self._summary.setToolTip(text and explained(text, terms_in(text)))

    def _toggle(self) -> None:
        self._body.setVisible(not self.is_open)
        self.button.with_icon("down" if self.is_open else "right")
        self.toggled.emit()
