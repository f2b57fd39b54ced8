"""In the child process: the table of values that a student's code is given, and its keys."""

from array import array
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Any


class UsageError(Exception):
    """Something about the student's file that needs no traceback."""


@dataclass
class Task:
    """A job in plain lists. States are counted from 0, and one past the last is the end."""

    states: tuple[str, ...]
    numbers: tuple[int, ...]  # each state's row in an array
    size: int  # that array's rows
    actions: tuple[tuple[str, ...], ...] | None  # by state
    initial: list[float]
    end_value: float
    episodes: list[list[int]]  # of rows, as on a tape
    state_of_row: list[int]
    reward_of_row: list[float]
    pair_of_row: list[int]
    world: dict[str, Any] | None  # None: `episodes` are replayed, whichever actions are taken
    seed: int
    parameters: dict[str, Any]

    def __post_init__(self) -> None:
        self.end = len(self.states)
        self.first_pair = [0, *accumulate(map(len, self.actions or ()))]


class NamedTable:
    """A dict by state; in control, of dicts by action. The end is None."""

    numbered = False

    def __init__(self, task: Task) -> None:
        self._task = task
        self.states: list[Any] = [*task.states, None]
        self.actions: list[Any] = [name for own in task.actions or () for name in own]  # by pair
        self.no_action: Any = None
        initial = iter(task.initial)
        self.values: Any = {
            state: {a: next(initial) for a in task.actions[i]} if task.actions else next(initial)
            for i, state in enumerate(task.states)
        }

    def read(self) -> "array[float]":
        task, values = self._task, self.values
        try:
            if task.actions:
                by_state = zip(task.states, task.actions, strict=True)
                return array("d", [values[s][a] for s, own in by_state for a in own])
            return array("d", map(values.__getitem__, task.states))
        except (KeyError, IndexError, TypeError):
            if task.actions:
                raise UsageError(
                    "it left values without a number for each state's actions"
                ) from None
            state = next(s for s in task.states if not isinstance(values.get(s), Real))
            left = values.get(state)
            raise UsageError(f"it left values[{state!r}] as {left!r:.60}, not a number") from None

    def take(self, returned: Any) -> bool:
        """Use a table that the code returned, if it is one."""
        if hasattr(returned, "keys"):
            self.values.update(returned)
        elif length_of(returned) == self._task.end and not self._task.actions:
            self.values.update(zip(self._task.states, returned, strict=True))
        else:
            return False
        return True


class NumberedTable:
    """A NumPy array, with a row for the terminal state. Actions that a state lacks are −∞."""

    numbered = True

    def __init__(self, task: Task) -> None:
        import numpy as np  # slow, and code with names may not need it

        terminal = max(set(range(task.size)) - set(task.numbers), default=task.size)
        self.states: list[Any] = [*task.numbers, terminal]
        self.actions: list[Any] = [a for own in task.actions or () for a in range(len(own))]
        self.no_action: Any = 0
        rows = max(task.size, terminal + 1)
        self._places: Any = np.array(task.numbers)
        self.values: Any = np.full(rows, task.end_value)
        if task.actions:
            counts = [*map(len, task.actions)]
            self.values = np.full((rows, max(counts)), task.end_value)
            self.values[self._places] = -np.inf
            self._places = self._places.repeat(counts), np.array(self.actions)
        self.values[self._places] = task.initial

    def read(self) -> "array[float]":
        return array("d", self.values[self._places].tobytes())

    def take(self, returned: Any) -> bool:
        if hasattr(returned, "keys"):
            for key, value in returned.items():
                self.values[key] = value
        elif length_of(returned) == len(self.values):
            self.values[:] = returned
        else:
            return False
        return True


Table = NamedTable | NumberedTable


def length_of(returned: Any) -> int:
    try:
        return len(returned)
    except TypeError:
        return 0
