"""The application, as the desktop sees it."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tdsim.files.places import resource


class Application(QApplication):
    """macOS hands over a dropped or double-clicked file as an event, not as an argument."""

    file_requested = Signal(Path)

    def __init__(self) -> None:
        super().__init__(["tdsim"])
        self.setDesktopFileName("tdsim")  # how Wayland finds the window's icon
        self.setWindowIcon(QIcon(str(resource("icon.png"))))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # It also sends each file on the command line, among them the script that Python runs.
        if event.file() and event.file() not in sys.orig_argv:
            self.file_requested.emit(Path(event.file()))
        return True
