"""Dialogs, questions and complaints. None of them stops the event loop."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QToolButton, QWidget

from tdsim.model.errors import InputError
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.preferences import preferences

# Qt's own file dialog draws these in black, even in the dark theme.
_ARROWS = {
    "backButton": Qt.ArrowType.LeftArrow,
    "forwardButton": Qt.ArrowType.RightArrow,
    "toParentButton": Qt.ArrowType.UpArrow,
}
_PICTURES = {".png", ".pdf", ".svg"}  # typing one of these chooses the format


class Dialog(QDialog):
    """One of tdsim's own. It is deleted when it closes, and never outgrows its window."""

    def __init__(self, window: QWidget, title: str, width: float, height: float) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(px(width), px(height)).boundedTo(window.size()))


def tell(parent: QWidget, headline: str, message: str, details: str = "") -> None:
    message_box(parent, headline, message, details).open()


def ask(
    parent: QWidget, headline: str, message: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """A button for each answer, and Cancel, which is what Enter and Esc press."""
    box = message_box(parent, headline, message, "")
    cancel = box.button(QMessageBox.StandardButton.Close)
    cancel.setText("Cancel")
    role = QMessageBox.ButtonRole.AcceptRole
    actions = {box.addButton(text, role): action for text, action in answers.items()}
    box.setDefaultButton(QMessageBox.StandardButton.Close)

    def answer() -> None:
        for button, action in actions.items():
            if button is box.clickedButton():
                action()

    box.finished.connect(answer)
    box.open()


def message_box(parent: QWidget | None, headline: str, message: str, details: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, headline, f"{headline}\n\n{message}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Close).setIcon(QIcon())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


@contextmanager
def telling(parent: QWidget, headline: str) -> Iterator[None]:
    """Show a complaint that is raised inside, under `headline`."""
    try:
        yield
    except InputError as error:
        tell(parent, headline, str(error))


def ask_file(parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_destination(
    parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]
) -> None:
    """`name` is the suggestion, and its suffix the kind of file."""
    suffix = Path(name).suffix

    def take(path: Path) -> None:
        """The dialog adds no suffix to a name with a dot in it, such as `Exercise 6.4`."""
        whole = path.with_name(path.name + suffix)
        if path.suffix.lower() in (_PICTURES if suffix in _PICTURES else {suffix.lower()}):
            chosen(path)
        elif whole.exists():
            replace = {"Replace": partial(chosen, whole)}
            ask(parent.window(), f"Replace {whole.name}?", "That file already exists.", replace)
        else:
            chosen(whole)

    dialog = _file_dialog(parent, title, f"{suffix[1:].upper()} files (*{suffix})", take)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object]
) -> QFileDialog:
    def take(name: str) -> None:
        preferences().setValue("folder", str(Path(name).parent))
        chosen(Path(name))

    dialog = QFileDialog(parent.window(), title, str(preferences().value("folder", "")), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(take)
    for name, arrow in _ARROWS.items():
        if button := dialog.findChild(QToolButton, name):
            button.setArrowType(arrow)
    return dialog
