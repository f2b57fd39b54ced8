"""Turns an unexpected error into a readable message and a log. The scene stays as it is."""

import sys
import time
import traceback
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from tdsim.files.places import state_directory
from tdsim.model.errors import InputError
from tdsim.ui.widgets.dialogs import tell


class CrashReporter(QObject):
    """`report` has the signature of `sys.excepthook`, and may be called from any thread."""

    _noticed = Signal(str, str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        # Queued: the error may have come from inside a paint, where no dialog can open.
        self._noticed.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, CancelledError):
            return  # work that closing the window cut short
        if isinstance(error, InputError):
            self._noticed.emit("That could not be done", str(error), "")
            return
        place = "".join(traceback.format_tb(trace)[-1:])
        if place in self._seen:
            return  # a fault in painting would otherwise be reported on every frame
        self._seen.add(place)
        details = "".join(traceback.format_exception(kind, error, trace))
        log = _write_log(details)
        kept = f"The details are in:\n{log}" if log else "The details are below."
        message = f"{kind.__name__}: {error}\n\nYour scene is kept, and you can carry on.\n{kept}"
        self._noticed.emit("tdsim ran into an unexpected error", message, details)

    def _show(self, headline: str, message: str, details: str) -> None:
        tell(self._window, headline, message, details)


def _write_log(details: str) -> Path | None:
    if sys.stderr:  # the Windows launcher has none
        sys.stderr.write(details)
    path = state_directory() / "errors.log"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as log:
            log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{details}\n")
        return path
    return None
