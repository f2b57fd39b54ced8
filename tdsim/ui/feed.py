"""Keeps a picture of the store's scene, computed off the GUI thread."""

import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from tdsim.engine.averages import Average, Averager, average_key
from tdsim.engine.simulation import Simulation
from tdsim.model.errors import InputError
from tdsim.model.learner import Learner
from tdsim.model.scene import Scene
from tdsim.ui.jobs import Worker
from tdsim.ui.picture import Picture
from tdsim.ui.store import Store
from tdsim.ui.views import views_for

# Waiting this long for the workers lets most changes appear whole, in a single frame.
_PATIENCE = 0.024

_Key = tuple[object, ...]


class Feed(QObject):
    changed = Signal()  # the picture, or whether it is current

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.picture: Picture | None = None
        self.problem = ""  # why the scene has no picture
        self._store = store
        self._simulation, self._averager = Simulation(), Averager()
        self._framing = Worker(self._take_picture, self)
        self._averaging = Worker(self._take_averages, self)
        self._averages: dict[_Key, Average | None] = {}
        self._awaited: set[_Key] = set()
        self._averages_on = False
        self._waiting = False
        store.changed.connect(self.refresh)

    @property
    def current(self) -> bool:
        """Whether the picture is of the store's scene, and not of an earlier one."""
        return not self._framing.busy and self.picture is not None

    def start_averaging(self) -> None:
        """Averages need compiled code, whose loading should not hold up the first paint."""
        self._averages_on = True
        self._request_averages()

    def refresh(self) -> None:
        scene, ghost = self._store.scene, self._store.ghost
        self._framing.submit(lambda: self._compose(scene, ghost))
        self._wait(_PATIENCE, for_averages=self._request_averages())

    def settle(self) -> None:
        """Wait until the store's position has been settled on the tape."""
        self._framing.wait(None)

    def finish(self) -> None:
        """Wait until the picture is complete, however long that takes."""
        self.start_averaging()
        self._wait(None, for_averages=True)

    def close(self) -> None:
        self._framing.close()
        self._averaging.close()

    def _wait(self, seconds: float | None, *, for_averages: bool) -> None:
        started = time.perf_counter()
        self._waiting = True
        try:
            self._framing.wait(seconds)
            if for_averages:
                self._averaging.wait(seconds and max(0, seconds + started - time.perf_counter()))
        finally:
            self._waiting = False
        self._announce()

    def _compose(self, scene: Scene, ghost: Scene | None) -> Picture:
        frame = self._simulation.frame(scene)
        prepared = {name: view.prepare(frame) for name, view in views_for(scene).items()}
        ghosts = {}
        if earlier := _as_it_was(frame.scene, ghost):
            ghosts = dict(self._simulation.frame(earlier).tracks)
        return Picture(frame, prepared, ghosts)

    def _take_picture(self, outcome: Future[Picture]) -> None:
        self.picture, self.problem = None, "This scene could not be computed."
        try:
            self.picture, self.problem = outcome.result(), ""
            self._store.scene = self.picture.scene  # the same moment, settled on the tape
            self._request_averages()
        except InputError as error:
            self.problem = f"This scene cannot be shown: {error}."
        finally:
            self._announce()

    def _request_averages(self) -> bool:
        """Ask for the averages that are missing, and say whether that is a new request."""
        scene = self._store.scene
        if not self._averages_on or "error" not in scene.panels:
            return False
        wanted = _averaged(scene) | _averaged(_as_it_was(scene, self._store.ghost))
        self._averages = {key: self._averages[key] for key in wanted if key in self._averages}
        missing = {key: wanted[key] for key in wanted if key not in self._averages}
        if missing.keys() == self._awaited:
            return False
        self._awaited = set(missing)
        self._averaging.submit(
            lambda: {key: self._averager.average(*each) for key, each in missing.items()}
        )
        return True

    def _take_averages(self, outcome: Future[dict[_Key, Average | None]]) -> None:
        awaited, self._awaited = self._awaited, set()
        self._averages |= dict.fromkeys(awaited)  # a failure is not tried again on every frame
        self._averages |= outcome.result()
        self._announce()

    def _announce(self) -> None:
        if self._waiting:
            return
        if self.picture and self.current:
            scene = self.picture.scene
            self.picture = replace(
                self.picture,
                averages=self._ready_averages(scene),
                ghost_averages=self._ready_averages(_as_it_was(scene, self._store.ghost)),
            )
        self.changed.emit()

    def _ready_averages(self, scene: Scene | None) -> Mapping[int, Average | None]:
        if scene is None:
            return {}
        keys = {number: average_key(scene, each) for number, each in scene.learners.items()}
        return {
            number: self._averages[key] for number, key in keys.items() if key in self._averages
        }


def _averaged(scene: Scene | None) -> dict[_Key, tuple[Scene, Learner]]:
    if scene is None:
        return {}
    return {average_key(scene, each): (scene, each) for each in scene.learners.values()}


def _as_it_was(scene: Scene, ghost: Scene | None) -> Scene | None:
    """The present moment with the ghost's γ, and those of its learners that have changed."""
    if ghost is None:
        return None
    changed = {
        number: learner
        for number, learner in ghost.learners.items()
        if ghost.gamma != scene.gamma or learner != scene.learners.get(number, learner)
    }
    return replace(scene, gamma=ghost.gamma, learners=changed) if changed else None
