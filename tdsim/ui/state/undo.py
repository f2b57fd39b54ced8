"""An immutable value, and the values before it."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

Value = TypeVar("Value")

_DEPTH = 200


class Undoable(QObject, Generic[Value]):
    changed = Signal()

    def __init__(self, value: Value, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._value = value
        self._past: deque[Value] = deque(maxlen=_DEPTH)
        self._future: list[Value] = []
        self._gesture: Hashable = None

    @property
    def value(self) -> Value:
        return self._value

    def edit(self, value: Value, gesture: Hashable = None) -> None:
        """Edits in a row that name the same gesture are undone as one."""
        if value == self._value:
            return
        if not self._continues(gesture):
            self._past.append(self._value)
        self._gesture = gesture
        self._future.clear()
        self.show(value)

    def change(self, change: Callable[[Value], Value], gesture: Hashable = None) -> None:
        """A control's edit of the present value."""
        self.edit(change(self._value), gesture)

    def end_gesture(self) -> None:
        self._gesture = None

    def show(self, value: Value) -> None:
        """Change the value without making a step to undo, as playback does."""
        self._value = value
        self.changed.emit()

    def adopt(self, value: Value) -> None:
        """Like `edit`, but also takes an equal value, which may differ in its `origin`."""
        if value == self._value:
            self.show(value)
        else:
            self.edit(value)

    def reset(self, value: Value) -> None:
        """Start afresh, with nothing to undo."""
        self._past.clear()
        self._future.clear()
        self._restore(value)

    def put_behind(self, value: Value) -> None:
        """Add a step at the very start of the undo history."""
        self._past.appendleft(value)

    def can_undo(self) -> bool:
        return bool(self._past)

    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._past:
            self._future.append(self._value)
            self._restore(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self._value)
            self._restore(self._future.pop())

    def _continues(self, gesture: Hashable) -> bool:
        return gesture is not None and gesture == self._gesture

    def _restore(self, value: Value) -> None:
        self._gesture = None
        self.show(value)
