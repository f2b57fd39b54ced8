"""In the child process: a Gymnasium-style environment that records what a student's loop does."""

import random
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from tdsim.engine.own_code.tables import NumberedTable, Task, UsageError


class StepLimitReached(BaseException):
    """Stops a loop that has played as many steps as are compared."""


class Discrete:
    def __init__(self, n: int, sample: Callable[[], int]) -> None:
        self.n, self.sample = n, sample


class RecordingEnv:
    """In prediction the policy is part of it: there is one action, and the episodes are given."""

    def __init__(
        self,
        task: Task,
        table: NumberedTable,
        played: list[tuple[list[int], list[int]]],
        on_episode: Callable[[], None],
        on_step: Callable[[], None],
    ) -> None:
        """Each episode's rows and pairs are added to `played`, and then `on_episode` is called."""
        if task.world == {}:
            raise UsageError("train chooses its own actions, so it needs a process, not episodes")
        self._task, self._table, self._played = task, table, played
        self._on_episode, self._on_step = on_episode, on_step
        self._luck, self._steps = random.Random(task.seed), 0
        self._rows: list[int] = []
        self._pairs: list[int] = []
        self._over = True
        states, actions = len(table.values), table.values.shape[1] if task.actions else 1
        self.observation_space = Discrete(states, lambda: self._luck.randrange(states))
        self.action_space = Discrete(actions, lambda: self._luck.randrange(self._choices))
        self.unwrapped = self

    def reset(self, *, seed: object = None, options: object = None) -> tuple[int, dict[str, Any]]:
        self.finish_episode()
        episodes, world = self._task.episodes, self._task.world
        if world and self._steps > world["most_steps"]:
            raise StepLimitReached
        given = episodes[len(self._played) % len(episodes)]
        self._rows, self._over = [self._draw(world["start"]) if world else given[0]], False
        return self._table.states[self._state], {}

    def step(self, action: Any = 0) -> tuple[int, float, bool, bool, dict[str, Any]]:
        task, world, rows = self._task, self._task.world, self._rows
        if self._over:
            raise UsageError(
                "env.step() needs env.reset() first, and after terminated or truncated"
            )
        if len(self._played) == len(task.episodes):
            raise UsageError(
                f"train played more episodes than the {len(task.episodes):,} asked for"
            )
        self._on_step()
        if task.actions:
            if action not in range(self._choices):
                state, last = self._table.states[self._state], self._choices - 1
                raise UsageError(f"state {state} has the actions 0 to {last}, not {action!r:.40}")
            self._pairs.append(task.first_pair[self._state] + int(action))
        given = task.episodes[len(self._played)]
        if world:
            rows.append(self._draw(world["first_pair_after"][rows[-1]] + int(action)))
        else:
            rows.append(given[len(rows)])
        self._steps += 1
        terminated = self._state == task.end
        self._over = terminated or len(rows) > (world["time_limit"] if world else len(given) - 1)
        reward, truncated = task.reward_of_row[rows[-1]], self._over and not terminated
        return self._table.states[self._state], reward, terminated, truncated, {}

    def close(self) -> None:
        """As Gymnasium's; there is nothing to release."""

    def finish_episode(self) -> None:
        if len(self._rows) > 1:
            self._played.append((self._rows, self._pairs))
            self._on_episode()
        self._rows, self._pairs = [], []

    @property
    def _state(self) -> int:
        return self._task.state_of_row[self._rows[-1]]

    @property
    def _choices(self) -> int:
        """How many actions the present state has."""
        if self._task.actions and not self._over:
            return len(self._task.actions[self._state])
        return self.action_space.n

    def _draw(self, source: int) -> int:
        world = self._task.world
        assert world
        first, stop = world["first_row"][source : source + 2]
        return bisect_right(world["cumulative"], self._luck.random(), first, stop - 1)
