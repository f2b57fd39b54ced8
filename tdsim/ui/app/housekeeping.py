"""Frees memory at times, and on the thread, where that is safe."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 500
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


class Housekeeping(QObject):
    """Python would collect on any thread, and a widget deleted off the GUI thread crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timer = QTimer(self, interval=_MILLISECONDS)
        self.timer.timeout.connect(self._tidy)
        self.timer.start()

    def _tidy(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
        _ask_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """Before any thread starts. glibc never trims the top of a heap that one has to itself."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def _ask_glibc(function: str, *arguments: int) -> None:
    if call := getattr(_LIBC, function, None):
        call(*arguments)
