"""Holds a window's painting back while it is rearranged.

Nobody sees the half-done stages, and painting gets a turn of the event loop to itself.
"""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

_MILLISECONDS = 8  # in which a further change can keep it down


class _Curtain(QTimer):
    """`setUpdatesEnabled` would lose a repaint that was already due."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, singleShot=True, interval=_MILLISECONDS)
        self._window = window
        self.timeout.connect(self.lift)

    def lower(self) -> None:
        self._window.installEventFilter(self)
        self.start()

    def lift(self) -> None:
        self.stop()
        self._window.removeEventFilter(self)
        QApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest


def paint_later(part: QWidget) -> None:
    """Call this after the slow work, in the same turn."""
    if part.isVisible():
        (_curtain_of(part.window()) or _Curtain(part.window())).lower()


def paint_again(window: QWidget) -> None:
    if (curtain := _curtain_of(window)) and curtain.isActive():
        curtain.lift()


def _curtain_of(window: QWidget) -> _Curtain | None:
    return window.findChild(_Curtain, options=Qt.FindChildOption.FindDirectChildrenOnly)
