"""Says why the user is waiting on a first start."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tdsim.ui.widgets.toast import Toast

_POLL_MILLISECONDS = 250
_POLLS_BETWEEN_KERNELS = 3  # so that the notice does not blink


class CompilingNotice(Toast):
    """At the top, where it covers no panel. A click dismisses it until the next wait."""

    def __init__(self, window: QWidget, waiting: Callable[[], bool]) -> None:
        super().__init__(window)
        self._waiting = waiting
        self._polls_left = 0
        poll = QTimer(self, interval=_POLL_MILLISECONDS)
        poll.timeout.connect(self._follow)
        poll.start()

    def _follow(self) -> None:
        if self._waiting():
            if not self._polls_left:
                self.say("Compiling, this once only…", lasting=True)
            self._polls_left = _POLLS_BETWEEN_KERNELS
            self.move((self.window().width() - self.width()) // 2, 0)
        elif self._polls_left:
            self._polls_left -= 1
        else:
            self.hide()
