"""Writes files off the GUI thread, in order, and says how each went."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from tdsim.ui.widgets.dialogs import telling


class Saver(QObject):
    """Unlike a worker, it never drops a job."""

    said = Signal(str)
    _finished = Signal(object, str, object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._thread = ThreadPoolExecutor(1)
        self._finished.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def save(
        self, write: Callable[[], object], success: str, then: Callable[[], object] = lambda: None
    ) -> None:
        self._thread.submit(write).add_done_callback(
            lambda f: self._finished.emit(f, success, then)
        )

    def finish(self) -> None:
        """Wait for every job so far, and report on them."""
        self._thread.submit(lambda: None).result()
        QCoreApplication.sendPostedEvents(self)

    def close(self) -> None:
        self._thread.shutdown()

    def _report(self, outcome: Future[object], success: str, then: Callable[[], object]) -> None:
        with telling(self._window, "The file was not saved"):
            outcome.result()
            then()
            self.said.emit(success)
