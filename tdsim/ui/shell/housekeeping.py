"""Frees memory at times, and on the thread, where that is safe."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 500


class Housekeeping(QObject):
    """Python would collect on any thread, and a widget deleted off the GUI thread crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        # glibc keeps each worker thread's freed arrays for itself until it is asked for them.
        self._trim = (
            getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
        )
        self.timer = QTimer(self, interval=_MILLISECONDS)
        self.timer.timeout.connect(self._tidy)
        self.timer.start()

    def _tidy(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
        if self._trim:
            self._trim(0)
