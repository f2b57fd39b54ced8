"""Keeps the mean curves that the scenes on show need, computing them off the GUI thread."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tdsim.engine.averages import Average, Averager, curve_key
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tdsim.ui.state.jobs import Worker

# During fast play the horizon keeps growing. The curves stay right as far as they go, so they are
# lengthened only once it has held still for this long.
_STEADY_MILLISECONDS = 500
# Control plays every run anew, so a slider gets a rough mean until it too has held still.
_ROUGH_RUNS, _ROUGH = 20, -1

_Key = tuple[object, ...]
_Wanted = dict[_Key, tuple[Scene, Learner]]
_Ready = dict[_Key, tuple[int, Average | None]]  # each with its horizon, or _ROUGH


class Averaging(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self._take, self)
        self._averager = Averager()
        self._wanted: _Wanted = {}
        self._ready: _Ready = {}
        self._horizons: dict[_Key, int] = {}  # of the wanted curves
        self._postponed = QTimer(self, singleShot=True, interval=_STEADY_MILLISECONDS)
        self._postponed.timeout.connect(self._compute)

    def request(self, scenes: list[Scene], *, rough_first: bool = False) -> bool:
        """Keep these scenes' curves and no others. Returns whether work on them has begun."""
        wanted = {curve_key(s, each): (s, each) for s in scenes for each in s.learners.values()}
        horizons = {key: scene.horizon for key, (scene, _) in wanted.items()}
        if horizons == self._horizons:
            return False
        self._wanted, self._horizons = wanted, horizons
        self._ready = {key: self._ready[key] for key in wanted if key in self._ready}
        self._abandon()
        if all(key in self._ready and self._ready[key][0] <= horizons[key] for key in wanted):
            self._postponed.start()
        elif rough_first:
            new = {key: each for key, each in wanted.items() if key not in self._ready}
            self.worker.submit(partial(self._rough_average, new))
            self._postponed.start()
        else:
            self._compute()
        return self.worker.busy

    def start_postponed(self) -> None:
        if self._postponed.isActive():
            self._compute()

    def ready_for(self, scene: Scene | None) -> dict[int, Average | None]:
        """By learner; one whose curve is not ready is absent."""
        if scene is None:
            return {}
        keys = {number: curve_key(scene, each) for number, each in scene.learners.items()}
        return {number: self._ready[key][1] for number, key in keys.items() if key in self._ready}

    def close(self) -> None:
        self._abandon()
        self.worker.close()
        self._averager.close()

    def _abandon(self) -> None:
        self._postponed.stop()
        self.worker.abandon()

    def _compute(self) -> None:
        self._abandon()
        missing = {
            key: (scene, learner)
            for key, (scene, learner) in self._wanted.items()
            if key not in self._ready or self._ready[key][0] != scene.horizon
        }
        if missing:
            self.worker.submit(partial(self._average, missing))

    def _average(self, wanted: _Wanted) -> _Ready:
        found = self._averager.averages(list(wanted.values()))
        pairs = zip(wanted.items(), found, strict=True)
        return {key: (scene.horizon, average) for (key, (scene, _)), average in pairs}

    def _rough_average(self, wanted: _Wanted) -> _Ready:
        found = self._averager.averages(list(wanted.values()), _ROUGH_RUNS)
        return {key: (_ROUGH, average) for key, average in zip(wanted, found, strict=True)}

    def _take(self, outcome: Future[_Ready]) -> None:
        self._ready |= outcome.result()
        self.arrived.emit()
