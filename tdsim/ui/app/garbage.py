"""Python would collect garbage on any thread, and a widget deleted off the GUI thread crashes."""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 500


def collect_garbage_on_gui_thread(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=_MILLISECONDS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
