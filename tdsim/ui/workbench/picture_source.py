"""Keeps a picture of the store's scene, computed off the GUI thread."""

import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.parameters import UNWEIGHTED_ERROR, WEIGHTED_ERROR
from tdsim.ui.panels import views_for
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.picture import Picture
from tdsim.ui.state.store import Store
from tdsim.ui.workbench.averaging import Averaging

# Waiting this long for the workers lets most changes appear whole, in a single frame.
_WAIT_SECONDS = 0.03


class PictureSource(QObject):
    changed = Signal()  # the picture has changed, or has become out of date

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.picture: Picture | None = None
        self.problem = ""  # why the scene has no picture
        self._store = store
        self._simulation = Simulation()
        self._worker = Worker(self._take_picture, self)
        self._averaging = Averaging(self)
        self._averaging.arrived.connect(self._publish)
        self._averages_on = False
        self._waiting = False
        store.changed.connect(self.refresh)

    @property
    def current(self) -> Picture | None:
        """The picture, if it is of the store's scene and not of an earlier one."""
        return None if self._worker.busy else self.picture

    def start_averaging(self) -> None:
        """Averages need compiled code, whose loading should not hold up the first paint."""
        self._averages_on = True
        self._request_averages()

    def refresh(self) -> None:
        averaging = self._request_averages()  # first, since it takes longest
        self._worker.submit(partial(self._compose, self._store.scene, self._store.ghost))
        self._wait(_WAIT_SECONDS, for_averages=averaging)

    def settle(self) -> None:
        """Wait for the frame, and so for the store's position to be carried over into episodes."""
        self._worker.wait(None)

    def finish(self) -> None:
        """Wait until the picture is complete, however long that takes."""
        if not self._averages_on:
            self.start_averaging()
        self.settle()
        self._averaging.start_postponed()
        self._wait(None, for_averages=True)

    def close(self) -> None:
        self._worker.close()
        self._averaging.close()

    def _wait(self, seconds: float | None, *, for_averages: bool) -> None:
        started = time.perf_counter()
        self._waiting = True
        try:
            self._worker.wait(seconds)
            if for_averages:
                spent = time.perf_counter() - started
                self._averaging.worker.wait(seconds and max(0, seconds - spent))
        finally:
            self._waiting = False
        self._publish()

    def _compose(self, scene: Scene, ghost: Scene | None) -> Picture:
        started = time.perf_counter()
        frame = self._simulation.frame(scene)
        seconds = time.perf_counter() - started
        prepared = {name: view.prepare(frame) for name, view in views_for(scene).items()}
        ghosts = {}
        if earlier := _ghost_scene(frame.scene, ghost):
            ghosts = dict(self._simulation.frame(earlier).tracks)
        return Picture(frame, prepared, ghosts, seconds)

    def _take_picture(self, outcome: Future[Picture]) -> None:
        self.picture, self.problem = None, "This scene could not be computed."
        try:
            self.picture, self.problem = outcome.result(), ""
            self._store.settle(self.picture.scene)
            self._request_averages()
        except InputError as error:
            self.problem = f"This scene cannot be shown: {error}."
        finally:
            self._publish()

    def _request_averages(self) -> bool:
        scene = self._store.scene
        needed = any(view.shows_averages for view in views_for(scene).values())
        if not (self._averages_on and needed):
            return self._averaging.request([])
        earlier = _ghost_scene(scene, self._store.ghost)
        rough_first = earlier is not None and scene.task == CONTROL
        return self._averaging.request(
            [scene, earlier] if earlier else [scene], rough_first=rough_first
        )

    def _publish(self) -> None:
        if self._waiting:
            return
        if picture := self.current:
            averages = self._averaging.ready_for(picture.scene)
            ghosts = self._averaging.ready_for(_ghost_scene(picture.scene, self._store.ghost))
            if (averages, ghosts) != (picture.averages, picture.ghost_averages):
                self.picture = replace(picture, averages=averages, ghost_averages=ghosts)
        self.changed.emit()


def _ghost_scene(scene: Scene, ghost: Scene | None) -> Scene | None:
    """The scene with γ and the changed learners as they were before a slider was moved."""
    if ghost is None:
        return None
    changed = {
        number: learner
        for number, learner in ghost.learners.items()
        if ghost.gamma != scene.gamma or learner != scene.learners.get(number, learner)
    }
    error = WEIGHTED_ERROR if scene.weighted_error else UNWEIGHTED_ERROR
    return replace(scene, gamma=ghost.gamma, learners=changed, error=error) if changed else None
