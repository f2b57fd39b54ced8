"""Questions and complaints. None of them stops the event loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QToolButton, QWidget

from tdsim.model.errors import InputError
from tdsim.ui.widgets.preferences import preferences

# Qt's own file dialog draws these in black, even in the dark theme.
_ARROWS = {
    "backButton": Qt.ArrowType.LeftArrow,
    "forwardButton": Qt.ArrowType.RightArrow,
    "toParentButton": Qt.ArrowType.UpArrow,
}


def tell(parent: QWidget, headline: str, message: str, details: str = "") -> None:
    message_box(parent, headline, message, details).open()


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
    dialog = _file_dialog(parent, title, f"{suffix[1:].upper()} files (*{suffix})", chosen)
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
