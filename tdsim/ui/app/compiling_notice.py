"""Says why the user is waiting on a first start."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from tdsim.ui.widgets.toast import Toast

NOTICE = "Compiling for this computer, which happens only once. Results follow in a few seconds."

_POLL_MILLISECONDS = 250
_POLLS_BETWEEN_KERNELS = 3  # so that the notice does not blink


class CompilingNotice(QTimer):
    """It never replaces another message, and a click dismisses it until the next wait."""

    def __init__(self, toast: Toast, waiting: Callable[[], bool]) -> None:
        super().__init__(toast, interval=_POLL_MILLISECONDS)
        self._toast, self._waiting = toast, waiting
        self._said = False
        self._idle_polls = 0
        self.timeout.connect(self._follow)
        self.start()

    def _follow(self) -> None:
        self._idle_polls = 0 if self._waiting() else self._idle_polls + 1
        if not self._idle_polls and not self._said and self._toast.isHidden():
            self._said = True
            self._toast.say(NOTICE, lasting=True)
        elif self._idle_polls == _POLLS_BETWEEN_KERNELS:
            self._said = False
            if self._toast.text() == NOTICE:
                self._toast.hide()
