"""Holds the scene, and the scenes before it."""

from collections import deque
from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal

from tdsim.model.scene import Scene

_UNDO_DEPTH = 200


class Store(QObject):
    changed = Signal()

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene = scene
        self.ghost: Scene | None = None  # the scene before the slider now being moved
        self.locked = False  # edits may change how the scene is looked at, but not what happens
        self._past: deque[Scene] = deque(maxlen=_UNDO_DEPTH)
        self._future: list[Scene] = []
        self._gesture: Hashable = None

    def edit(self, scene: Scene, gesture: Hashable = None, *, ghost: bool = False) -> None:
        """Change the scene. Edits in a row that name the same gesture are undone as one."""
        if scene == self.scene or (self.locked and _outcome(scene) != _outcome(self.scene)):
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(self.scene)
            self.ghost = self.scene if ghost else None
        self._gesture = gesture
        self._future.clear()
        self.show(scene)

    def end_gesture(self) -> None:
        self._gesture = None

    def show(self, scene: Scene) -> None:
        """Change the scene without making a step to undo, as playback does."""
        self.scene = scene
        self.changed.emit()

    def reset(self, scene: Scene) -> None:
        """Start afresh, with nothing to undo."""
        self._past.clear()
        self._future.clear()
        self._restore(scene)

    def can_undo(self) -> bool:
        return bool(self._past)

    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._past:
            self._future.append(self.scene)
            self._restore(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.scene)
            self._restore(self._future.pop())

    def _restore(self, scene: Scene) -> None:
        self._gesture = self.ghost = None
        self.show(scene)


def _outcome(scene: Scene) -> tuple[object, ...]:
    return scene.environment, scene.gamma, scene.learners, scene.seed, scene.position, scene.steered
