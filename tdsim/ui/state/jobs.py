"""Work off the GUI thread, where the newest request wins."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


class Worker(QObject):
    """One thread. Only the newest job's outcome is delivered, and always on the GUI thread."""

    _finished = Signal()

    def __init__(self, deliver: Callable[[Future[Any]], None], parent: QObject) -> None:
        super().__init__(parent)
        self._deliver = deliver
        self._thread: ThreadPoolExecutor | None = ThreadPoolExecutor(1)
        self._newest: Future[Any] | None = None
        self._foreseen: tuple[object, Future[Any]] | None = None
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._newest is not None

    def submit(self, job: Callable[[], Any], key: object = None) -> None:
        foreseen = None
        if self._foreseen and self._foreseen[0] == key:
            foreseen, self._foreseen = self._foreseen[1], None
        self.abandon()
        if self._thread:
            self._newest = foreseen or self._thread.submit(job)
            self._newest.add_done_callback(lambda _: self._finished.emit())

    def foresee(self, job: Callable[[], Any], key: object) -> None:
        """Start early on a job. It counts only if the next to be submitted has an equal `key`."""
        if self._thread and not self.busy:
            self.abandon()
            self._foreseen = key, self._thread.submit(job)

    def abandon(self) -> None:
        abandoned = self._foreseen[1] if self._foreseen else self._newest
        self._newest = self._foreseen = None
        if abandoned:
            abandoned.cancel()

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
