"""Holds the scene that controls edit and views draw."""

from collections.abc import Callable, Hashable

from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tdsim.ui.state.pins import Pin
from tdsim.ui.state.undo import Undoable


class Store(Undoable[Scene]):
    ghost: Scene | None = None  # the scene before the slider now being moved
    pins: tuple[Pin, ...] = ()
    locked = False  # edits may change how the scene is looked at, but not what happens

    @property
    def scene(self) -> Scene:
        return self._value

    def edit(self, scene: Scene, gesture: Hashable = None, *, ghost: bool = False) -> None:
        if scene == self.scene or (
            self.locked and _what_happens(scene) != _what_happens(self.scene)
        ):
            return
        if not self._continues(gesture):
            self.ghost = self.scene if ghost else None
        super().edit(scene, gesture)

    def change(self, change: Callable[[Scene], Scene], gesture: Hashable = None) -> None:
        scene = change(self.scene)
        self.edit(scene, gesture, ghost=scene.environment is self.scene.environment)

    def edit_learner(self, number: int, learner: Learner, gesture: Hashable = None) -> None:
        self.edit(self.scene.with_learner(number, learner), gesture, ghost=True)

    def settle(self, scene: Scene) -> None:
        """Take the same scene with its position carried over into episodes, without a signal."""
        self._value = scene

    def _restore(self, scene: Scene) -> None:
        self.ghost = None
        super()._restore(scene)


def _what_happens(scene: Scene) -> tuple[object, ...]:
    return scene.environment, scene.gamma, scene.learners, scene.seed, scene.position, scene.steered
