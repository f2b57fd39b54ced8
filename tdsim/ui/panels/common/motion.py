"""Times a step's animation. It starts once a picture has arrived, so it never delays one."""

from PySide6.QtCore import QEasingCurve, QObject, QTimer, QVariantAnimation, Signal

from tdsim.ui.widgets.preferences import preferences

_MILLISECONDS = 460  # it fits between steps at the usual speed
_GLIDE = 0.35  # the agent's part; learning takes the rest
_RACING_MILLISECONDS = 130  # if steps come faster, their arrows and labels cannot be read
_EASING = QEasingCurve(QEasingCurve.Type.InOutQuad)


def is_animated() -> bool:
    return bool(preferences().value("animated", True, bool))


def toggle_animation() -> None:
    preferences().setValue("animated", not is_animated())


class StepMotion(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.racing = False
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._animation.setDuration(_MILLISECONDS)
        self._animation.valueChanged.connect(self.changed)
        self._hurry = QTimer(self, singleShot=True, interval=_MILLISECONDS * 3 // 4)
        self._race = QTimer(self, singleShot=True, interval=_RACING_MILLISECONDS)
        self._race.timeout.connect(self._slow_down)

    @property
    def glide(self) -> float:
        """How far the agent has come along its latest step, from 0 to 1."""
        return _EASING.valueForProgress(min(1.0, self._time / _GLIDE))

    @property
    def learning(self) -> float:
        """How far the error has come, from 0 to 1; negative while the agent is on its way."""
        return (self._time - _GLIDE) / (1 - _GLIDE)

    @property
    def _time(self) -> float:
        running = self._animation.state() == QVariantAnimation.State.Running
        return float(self._animation.currentValue()) if running else 1.0

    def moved(self, steps: int) -> None:
        """Only a single step forwards is animated, and only if the last had time to be."""
        self._animation.stop()
        self.racing = self._race.isActive()
        if steps == 1 and not self._hurry.isActive() and is_animated():
            self._animation.start()
        self._hurry.start()
        self._race.start()

    def finish(self) -> None:
        self._animation.stop()
        self._hurry.stop()
        self._race.stop()
        self.racing = False
        self.changed.emit()

    def _slow_down(self) -> None:
        if self.racing:
            self.racing = False
            self.changed.emit()
