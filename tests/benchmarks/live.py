"""A real window on a real X server, and ways to time it with painting included."""

import os
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from tdsim.files.places import STATE_VARIABLE
from tdsim.ui.app.launch import LOADER, application, first_scene, running
from tdsim.ui.app.window import Window
from tests.benchmarks.report import milliseconds
from tests.driver import LEFT_BUTTON, Driver

SIZE = (1920, 1080)


@contextmanager
def live_window(warm=True):
    app = application()
    assert app.platformName() != "offscreen", "run this under a display, such as xvfb-run"
    state = tempfile.TemporaryDirectory()
    os.environ[STATE_VARIABLE] = state.name  # the user's own preferences are left alone
    window = Window(first_scene(), SIZE, dark=False)
    with state, running(window):
        window.show()
        if warm:
            idle(0.5)
            while any(each.name == LOADER for each in threading.enumerate()):
                idle(0.1)
        try:
            yield Driver(window)
        finally:
            window.close()


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1e3), loop.quit)
    loop.exec()


def until_painted(app, action, wait=None):
    """Milliseconds from an action until all that follows from it, averages too, is on screen."""

    def act_and_paint():
        action()
        (wait or app.window.finish)()
        QApplication.processEvents()
        QApplication.sync()

    return milliseconds(act_and_paint)


def drag_times(app, name, stops):
    slider = app.find(name, QSlider)
    places = [slider.place_of(stop).toPoint() for stop in stops]
    QTest.mousePress(slider, LEFT_BUTTON, pos=slider.place_of(slider.value()).toPoint())
    # Control's means have fewer runs during a drag, and `finish` would go on to the full ones.
    wait = partial(app.bench.pictures._wait, None, for_averages=True)
    times = [until_painted(app, partial(QTest.mouseMove, slider, place), wait) for place in places]
    QTest.mouseRelease(slider, LEFT_BUTTON, pos=places[-1])
    return times


class _Counter(QObject):
    def __init__(self, kind):
        super().__init__()
        self._kind, self.count = kind, 0

    def eventFilter(self, watched, event):
        self.count += event.type() == self._kind
        return False


def playback_times(app, speed, frames=150):
    """For each frame, milliseconds from the player's tick until its picture is on screen."""
    player, pictures, times = app.bench.player, app.bench.pictures, []
    app.choose("Speed", speed)
    player.play()
    player._timer.stop()  # ticks are given here, so that each can be timed to its end

    def frame():
        player._tick()
        pictures.settle()
        QApplication.processEvents()
        QApplication.sync()

    app.window.installEventFilter(flushes := _Counter(QEvent.Type.UpdateRequest))
    for _ in range(frames):
        player._due = max(player._due, 1)  # every frame moves, even at a slow speed
        times.append(milliseconds(frame))
        time.sleep(max(0, 16 - times[-1]) / 1e3)
    app.window.removeEventFilter(flushes)
    assert flushes.count >= frames, "some frames were not painted"
    player.changed.emit()
    return times


class StallWatch:
    """The longest time for which the event loop did not turn."""

    def __init__(self):
        self.longest = 0.0
        self._last = time.perf_counter()
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._turn)
        self._timer.start()

    def _turn(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, (now - self._last) * 1e3), now

    def during(self, action, seconds=0.15):
        self.longest, self._last = 0.0, time.perf_counter()
        action()
        idle(seconds)
        return self.longest
