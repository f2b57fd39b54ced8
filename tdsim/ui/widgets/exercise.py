"""What an opened exercise asks."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from tdsim.ui.theme import theme
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import close_button, label
from tdsim.ui.widgets.layout import row


class ExerciseCard(QFrame):
    def __init__(self, dismiss: Callable[[], object]) -> None:
        super().__init__()
        self._text = label(wrap=True)
        self.setAccessibleName("Exercise")
        close = close_button(dismiss, "Close the exercise")
        row(with_role(self, "card"), (self._text, 1), close, margin=(theme.PADDING, 5))
        self.hide()

    def show_task(self, task: str | None) -> None:
        self._text.setText(task or "")
        self.setAccessibleDescription(task or "")
        self.setVisible(bool(task))
