"""Lets work in the background wait while the GUI thread is busy."""

import time
from threading import Event

from PySide6.QtCore import QObject, Qt, QTimer

_BEAT_MILLISECONDS = 4
_OVERDUE, _LONGEST_WAIT = 0.006, 0.06  # seconds


class RightOfWay(QObject):
    """Beside a thread that runs Python, a repaint takes three times as long: they share the GIL."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last_turn: float | None = None  # of the event loop, while that is watched
        self._turned = Event()
        self._pulse = QTimer(self, interval=_BEAT_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self._note_turn)

    def start(self) -> None:
        self._note_turn()
        self._pulse.start()

    def stop(self) -> None:
        self._pulse.stop()
        self._last_turn = None
        self._turned.set()

    def give_way(self) -> None:
        """On a worker. It waits once in a long turn, since that may be waiting for this work."""
        self._turned.clear()
        overdue = (last := self._last_turn) and time.perf_counter() - last > _OVERDUE
        if overdue and not self._turned.wait(_LONGEST_WAIT):
            self._last_turn = None

    def _note_turn(self) -> None:
        self._last_turn = time.perf_counter()
        self._turned.set()
