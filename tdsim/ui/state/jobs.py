"""Work off the GUI thread, where the newest request wins."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from tdsim.model.stopping import Stop


class Worker(QObject):
    """One thread. A new job stops the one before, and its outcome comes on the GUI thread."""

    _finished = Signal()

    def __init__(self, deliver: Callable[[Future[Any]], None], parent: QObject) -> None:
        super().__init__(parent)
        self._deliver = deliver
        self._thread: ThreadPoolExecutor | None = ThreadPoolExecutor(1)
        self._newest: Future[Any] | None = None
        self._stop = Stop()
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._newest is not None

    def submit(self, job: Callable[[], Any]) -> None:
        self.abandon()
        if self._thread:
            self._stop = Stop()
            self._newest = self._thread.submit(self._stop.run, job)
            self._newest.add_done_callback(lambda _: self._finished.emit())

    def abandon(self) -> None:
        self._newest = None
        self._stop.request()

    def wait(self, seconds: float | None) -> None:
        """Deliver the outcome now, if it comes within `seconds`."""
        if self._newest and not self._newest.done():
            wait([self._newest], seconds)
        self._collect()

    def close(self) -> None:
        """Wait for the job under way: it must not outlive the objects that it reports to."""
        self.abandon()
        if thread := self._thread:
            self._thread = None
            thread.shutdown()

    def _collect(self) -> None:
        if (finished := self._newest) and finished.done():
            self._newest = None
            self._deliver(finished)
