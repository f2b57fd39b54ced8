"""Moves the scene through time. Play and Step share one path: a new position in the store."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from tdsim.model.documents.scene import Scene
from tdsim.ui.state.store import Store
from tdsim.ui.workbench.picture_source import PictureSource

_TICK_MILLISECONDS = 16
_LONGEST_TICK = 0.1  # seconds that a late tick may make up for
_SLOWEST_RUN = 2.5  # steps a second, in `run_for`
_LONGEST_RUN = 3.0  # seconds, in `run_for`
_LEAST_STRIDE = 4.0  # episodes in a tick, so that the fastest speed always is the fastest
_LONG_EPISODE = 500  # steps; a tick may have time for only one such episode
_LEARNING_IN_A_TICK = 0.0015  # seconds; the rest of a frame is for painting


class Speed(NamedTuple):
    label: str
    steps: float = 0  # a second
    episodes: float = 0


SPEEDS = (
    Speed("1 step / s", steps=1),
    Speed("2 steps / s", steps=2),
    Speed("5 steps / s", steps=5),
    Speed("15 steps / s", steps=15),
    Speed("60 steps / s", steps=60),
    Speed("2 episodes / s", episodes=2),
    Speed("10 episodes / s", episodes=10),
    Speed("100 episodes / s", episodes=100),
    Speed("Fastest", episodes=math.inf),
)


class Player(QObject):
    changed = Signal()  # playing, or the speed

    def __init__(self, store: Store, pictures: PictureSource, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = SPEEDS[1]
        self._store, self._pictures = store, pictures
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._last_tick = 0.0
        self._due = 0.0  # steps or episodes that the next tick should take
        self._stride = 1.0  # episodes in a tick, at the fastest speed
        self._steps_left: int | None = None  # with `_pace`, only during `run_for`
        self._pace: Speed | None = None
        pictures.changed.connect(self._stop_if_stuck)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        self._stride = 1.0
        self._restart_clock()
        self._timer.start()
        self.changed.emit()
        self._store.edit(self._advanced(1), "move")

    def run_for(self, steps: int) -> None:
        """Play so many steps and then pause, taking a few seconds at most."""
        self._steps_left, self._pace = steps, Speed("", max(_SLOWEST_RUN, steps / _LONGEST_RUN))
        self._restart_clock(due=1.0)
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self._steps_left, self._pace = None, None
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def set_speed(self, index: int) -> None:
        self.speed = SPEEDS[max(0, min(index, len(SPEEDS) - 1))]
        self._restart_clock()
        self.changed.emit()

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS.index(self.speed) + notches)

    def reset(self) -> None:
        self.pause()
        scene = self._store.scene
        self._store.edit(replace(scene.at(0), horizon=scene.environment.episodes))

    def back(self) -> None:
        if self._store.scene.position > (0, 0):
            self._move(self._store.scene.stepped(-1))

    def step(self) -> None:
        self._move(self._store.scene.stepped(1))

    def episode(self) -> None:
        self._move(self._episodes_on(1))

    def episode_back(self) -> None:
        episodes, steps = self._store.scene.position
        self.go_to(max(0, episodes - (steps <= 0)))

    def hundred(self) -> None:
        self._move(self._episodes_on(100))

    def go_to(self, episodes: int, steps: int = 0) -> None:
        self._move(self._store.scene.at(episodes, steps))

    def _move(self, scene: Scene) -> None:
        self.pause()
        self._store.edit(scene, "move")

    def _episodes_on(self, count: int) -> Scene:
        if self._store.scene.position.steps:
            self._pictures.settle()  # steps that are not carried over yet may span episodes
        scene = self._store.scene
        return scene.at(scene.position.episodes + count)

    def _advanced(self, count: int) -> Scene:
        by_steps = (self._pace or self.speed).steps
        return self._store.scene.stepped(count) if by_steps else self._episodes_on(count)

    def _tick(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_tick = min(now - self._last_tick, _LONGEST_TICK), now
        if not self._pictures.current:
            return
        speed = self._pace or self.speed
        fastest = math.isinf(speed.episodes)
        self._due += self._stride if fastest else elapsed * (speed.steps or speed.episodes)
        if count := int(min(self._due, self._steps_left or math.inf)):
            self._due -= count
            self._store.show(self._advanced(count))
            if fastest:
                self._adjust_stride()
            if self._steps_left is not None:
                self._steps_left -= count
            if self._steps_left == 0:
                self.pause()

    def _adjust_stride(self) -> None:
        """Take more episodes in a tick for as long as learning them stays quick."""
        if picture := self._pictures.picture:
            quick = picture.learning_seconds < _LEARNING_IN_A_TICK
            brief = picture.frame.steps_taken < _LONG_EPISODE * (picture.frame.number + 1)
            least = _LEAST_STRIDE if brief else 1.0
            self._stride = max(least, self._stride * (1.04 if quick else 0.9))

    def _restart_clock(self, due: float = 0.0) -> None:
        self._last_tick, self._due = time.perf_counter(), due

    def _stop_if_stuck(self) -> None:
        picture = self._pictures.current
        if self._pictures.problem or (picture and picture.frame.why_stopped):
            self.pause()
