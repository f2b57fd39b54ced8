"""In the child process: calls a student's function, in whichever of three shapes it has."""

import inspect
import io
import random
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from numbers import Real
from types import ModuleType, SimpleNamespace
from typing import Any

from tdsim.engine.own_code.recording_env import RecordingEnv, StepLimitReached
from tdsim.engine.own_code.tables import (
    NamedTable,
    NumberedTable,
    Table,
    Task,
    UsageError,
    length_of,
)

# Before `parameters`, in prediction and in control. A file with several is taken at the first.
_ARGUMENTS = {
    "learn": ("values, episode",) * 2,
    "train": ("env, values, episodes",) * 2,
    "update": (
        "values, state, reward, next_state, terminated",
        "values, state, action, reward, next_state, next_action, terminated",
    ),
}


class Parameters(SimpleNamespace):
    """The last argument of each shape."""


class Session:
    """One job, on a fresh copy of the student's file."""

    def __init__(
        self, load: Callable[[], ModuleType], task: Task, restart_clock: Callable[[float], None]
    ) -> None:
        """`restart_clock` restarts the time limit, and adds so many seconds to it."""
        self._load, self._task, self._restart_clock = load, task, restart_clock
        self.learned = array("d")
        self.played: list[tuple[list[int], list[int]]] = []  # by a whole loop: rows, and pairs
        module = load()
        self.shape = next((s for s in _ARGUMENTS if callable(getattr(module, s, None))), "")
        if not self.shape:
            shapes = (self._signature(shape) for shape in _ARGUMENTS)
            raise UsageError(f"there is no function {' or '.join(shapes)}")
        states = getattr(module, "STATES", None)
        if not (isinstance(states, str) and states in ("names", "numbers")):
            states = "names" if self.shape == "learn" else "numbers"
        self._kind = NamedTable if states == "names" and self.shape != "train" else NumberedTable
        self._open(module)

    def run(self) -> None:
        {"learn": self._learn, "update": self._update, "train": self._train}[self.shape]()

    def _open(self, module: ModuleType) -> None:
        """Works out how to call the function. It may name settings: `update(..., alpha)`."""
        self.table: Table = self._kind(self._task)
        self._given = Parameters(**self._task.parameters, memory={})
        if self.shape == "update":
            self._given.step = 0
        self._function = getattr(module, self.shape)
        declared = inspect.signature(self._function).parameters
        self._named = {name: value for name, value in vars(self._given).items() if name in declared}
        others = [p for name, p in declared.items() if name not in self._named]
        needed = sum(p.default is p.empty for p in others)
        usual = self._signature(self.shape).count(",") + (not self._named)
        self._last = [] if self._named else [self._given]
        is_action_update = self.shape == "update" and self._task.actions
        self._omits_next_action = bool(is_action_update) and len(others) == usual - 1
        takes_any = any(p.kind is p.VAR_POSITIONAL for p in others)
        if not (needed <= usual - self._omits_next_action <= len(others) or takes_any):
            known = ", ".join(self._task.parameters)
            raise UsageError(
                f"write {self._signature(self.shape)}, or in place of parameters any of {known}"
            )
        random.seed(self._task.seed + 1)  # not the environment's own draws
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(self._task.seed % 2**32)

    def _signature(self, shape: str) -> str:
        return f"{shape}({_ARGUMENTS[shape][bool(self._task.actions)]}, parameters)"

    def _call(self, *arguments: Any) -> Any:
        returned = self._function(*arguments, *self._last, **self._named)
        has_extras = isinstance(returned, tuple) and returned and length_of(returned[0])
        return returned[0] if has_extras else returned  # as in `return values, counts`

    def _steps(self, rows: list[int]) -> Iterator[tuple[Any, ...]]:
        """(S, R, S′), or in control (S, A, R, S′, A′). At a cut-off, A′ is the first action."""
        task, table = self._task, self.table
        states = [table.states[task.state_of_row[row]] for row in rows]
        rewards = [task.reward_of_row[row] for row in rows[1:]]
        if not task.actions:
            return zip(states, rewards, states[1:], strict=False)
        actions = [table.actions[task.pair_of_row[row]] for row in rows[1:]]
        last = task.state_of_row[rows[-1]]
        actions.append(
            table.no_action if last == task.end else table.actions[task.first_pair[last]]
        )
        return zip(states, actions, rewards, states[1:], actions[1:], strict=False)

    def _learn(self) -> None:
        table, in_place, unused = self.table, False, None
        latest, terminal = table.read(), table.states[-1]
        table.states[-1] = None  # with no `terminated`, this is what marks the end
        if table.numbered:
            table.values[terminal] = 0
        for rows in self._task.episodes:
            self._restart_clock(len(rows) * len(latest) / 1e6)
            returned = self._call(table.values, list(self._steps(rows)))
            in_place |= table.read() != latest  # so what it returns may be something else, like δ
            may_be_values = hasattr(returned, "keys") or not in_place
            if may_be_values and not table.take(returned) and length_of(returned):
                unused = returned
            self.learned.extend(latest := table.read())
        if unused is not None and not in_place:
            del self.learned[:]
            raise UsageError(
                f"learn changed nothing in values, and returned {len(unused):,} items for "
                f"{len(table.values):,} states; return a dict, or a number for each in order"
            )

    def _update(self) -> None:
        in_place = self._updates_in_place()
        for rows in self._task.episodes:
            for t, step in enumerate(self._steps(rows)):
                self._given.step = t
                self._restart_clock(0)
                returned = self._update_on(step)
                if in_place or self.table.take(returned) or not isinstance(returned, Real):
                    continue
                if self._task.actions:
                    self.table.values[step[0]][step[1]] = returned
                else:
                    self.table.values[step[0]] = returned
            self.learned.extend(self.table.read())

    def _update_on(self, step: tuple[Any, ...]) -> Any:
        terminated = step[3 if self._task.actions else 2] == self.table.states[-1]
        if "step" in self._named:
            self._named["step"] = self._given.step
        return self._call(
            self.table.values, *step[: len(step) - self._omits_next_action], terminated
        )

    def _updates_in_place(self) -> bool:
        """Whether it changes the table, or only returns the new value.

        A trial call with an unusual reward tells. The file is then loaded afresh.
        """
        step, before = [*next(self._steps(self._task.episodes[0]))], self.table.read()
        step[2 if self._task.actions else 1] += 1234.5
        with redirect_stdout(io.StringIO()):
            returned = self._update_on(tuple(step))
            in_place = returned is None or self.table.read() != before
            self._open(self._load())
        return in_place

    def _train(self) -> None:
        table, returned = self.table, None
        assert isinstance(table, NumberedTable)
        start = table.read()

        def note_values() -> None:
            self.learned.extend(table.read())

        env = RecordingEnv(
            self._task, table, self.played, note_values, lambda: self._restart_clock(0)
        )
        with suppress(StepLimitReached):
            returned = self._call(env, table.values, len(self._task.episodes))
        env.finish_episode()
        if not self.played:
            raise UsageError("train took no step in env")
        if table.read() == start and table.take(returned) and table.read() != start:
            del self.learned[:]
            raise UsageError(
                "train must learn in values itself, which is compared after every episode; "
                "in place of making or copying a table, write Q = values"
            )
