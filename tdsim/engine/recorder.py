"""Records a run's tape, as far as it is asked for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.engine.compiler import Kernel
from tdsim.model.arrays import Index
from tdsim.model.environment import Environment
from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_STEPS
from tdsim.model.process import Outcome, Process, start_in
from tdsim.model.sampling import odds_of, sample, uniform_draws
from tdsim.model.tape import Tape, join

_FEWEST_DRAWS = 2_048
_MOST_DRAWS = 1_000_000  # at a time, unless a single episode needs more
TOO_LONG = f"a run holds at most {MAX_STEPS:,} steps"


def _example() -> tuple[Any, ...]:
    process = Process(["A"], [start_in("A"), Outcome("A", 1.0, 0.0, None)])
    return odds_of(process, 1, 1), np.zeros(2), 0, np.zeros(2, Index), np.zeros(2, np.int64)


SAMPLE = Kernel("sample", sample, _example)


class Recorder:
    """Episode k depends only on the environment, the seed, the run and k."""

    def __init__(self, environment: Environment, seed: int, run: int = 0) -> None:
        self._environment = environment
        self._seed = seed
        self._run = run
        given = environment.given
        self.tape = given._replace(rows=given.rows.copy(), bounds=given.bounds.copy())
        self.full = False  # the next episode would pass the limit

    def reach(self, episodes: int = 0, steps: int = 0) -> Tape:
        """A tape with at least so many episodes and steps, unless it fills up first."""
        while not self.full:
            have = self.tape.episodes
            missing_steps = steps - self.tape.steps_before(have)
            if have >= episodes and missing_steps <= 0:
                break
            per_episode = len(self.tape.rows) / have if have else 2
            wanted = max((episodes - have) * per_episode, missing_steps) * 1.1
            self._extend(int(np.clip(wanted, _FEWEST_DRAWS, _MOST_DRAWS)))
        return self.tape

    def _extend(self, places: int) -> None:
        more = self._draw(places) if self._environment.process else self._repeat_data(places)
        room = MAX_STEPS - self.tape.steps_before(self.tape.episodes)
        if more.episodes == 0 or more.steps_before(more.episodes) > room:
            steps = more.bounds - np.arange(len(more.bounds))
            more = more.first(int(np.searchsorted(steps, room, "right")) - 1)
            self.full = True
        rows, bounds = self.tape.rows, self.tape.bounds
        self.tape = more._replace(
            rows=_appended(rows, more.rows), bounds=_appended(bounds, more.bounds[1:] + len(rows))
        )

    def _repeat_data(self, places: int) -> Tape:
        data = self._environment.given
        return join([data] * (places // len(data.rows) + 1))

    def _draw(self, count: int) -> Tape:
        """The next whole episodes: about `count` draws' worth, or none if one passes the limit."""
        odds, tape = self._environment.odds, self.tape
        drawn = len(tape.rows) - len(self._environment.given.rows)
        while True:
            draws = uniform_draws(self._seed, (self._run,), drawn, count)
            rows, bounds = np.empty(count, Index), np.zeros(count // 2 + 1, np.int64)
            episodes = SAMPLE(odds, draws, tape.episodes, rows, bounds, steps=drawn + count)
            if episodes or count > MAX_STEPS:
                return tape._replace(rows=rows, bounds=bounds).first(episodes)
            count = min(4 * count, MAX_STEPS + 1)


def _appended(array: NDArray[Any], more: NDArray[Any]) -> NDArray[Any]:
    """Uses the spare room behind `array` if it has any: copying on every frame would stutter."""
    length = len(array) + len(more)
    buffer = array if array.base is None else array.base
    if len(buffer) < length:
        buffer = np.empty(2 * length, array.dtype)
        buffer[: len(array)] = array
    buffer[len(array) : length] = more
    return buffer[:length]


def record(environment: Environment, seed: int, run: int, episodes: int) -> Tape:
    """Exactly the first `episodes` episodes of a run."""
    tape = Recorder(environment, seed, run).reach(episodes)
    if tape.episodes < episodes:
        raise LimitError(f"{TOO_LONG}, which here is {tape.episodes:,} episodes")
    return tape.first(episodes)
