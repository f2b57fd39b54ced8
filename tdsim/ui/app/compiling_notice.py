"""Says why the user is waiting on a first start."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tdsim.ui.widgets.toast import Toast

_POLL_MILLISECONDS = 250
_POLLS_BETWEEN_KERNELS = 3  # so that the notice does not blink


class CompilingNotice(Toast):
    """In the header's free space, where it covers nothing. A click hides it until the next wait."""

    def __init__(self, free_space: QWidget, waiting: Callable[[], bool]) -> None:
        super().__init__(free_space.window())
        self._free_space, self._waiting = free_space, waiting
        self._polls_left = 0
        poll = QTimer(self, interval=_POLL_MILLISECONDS)
        poll.timeout.connect(self._follow)
        poll.start()

    def _follow(self) -> None:
        if self._waiting():
            if not self._polls_left or self.isVisible():
                self._place()
            self._polls_left = _POLLS_BETWEEN_KERNELS
        elif self._polls_left:
            self._polls_left -= 1
        else:
            self.hide()

    def _place(self) -> None:
        """A slide has no header, and then the whole top edge will do."""
        room = self._free_space.geometry() if self._free_space.isVisible() else self.window().rect()
        self.say("Compiling, this once only…", lasting=True)
        if self.width() > room.width():
            self.say("Compiling…", lasting=True)
        self.move(room.center().x() - self.width() // 2, 0)
