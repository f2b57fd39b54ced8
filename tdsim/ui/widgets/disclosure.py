"""Rare controls, one click away."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tdsim.ui.widgets.basics import Button, Caption
from tdsim.ui.widgets.layout import column, row


class Disclosure(QWidget):
    """A "More" button, a line that sums up what it hides, and the column that it shows."""

    toggled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.button = Button("More", self._toggle, "quiet", name=name).with_icon("right")
        self.summary = Caption()
        self._body = QWidget(visible=False)
        self.controls = column(self._body, gap=5)
        column(self, row(None, self.button, self.summary), self._body, gap=5)

    @property
    def is_open(self) -> bool:
        return not self._body.isHidden()

    def _toggle(self) -> None:
        self._body.setVisible(not self.is_open)
        self.button.with_icon("down" if self.is_open else "right")
        self.toggled.emit()
