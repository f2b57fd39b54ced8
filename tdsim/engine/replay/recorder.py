"""Records a run's tape, as far as it is asked for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdsim.engine.compiling.compiler import Kernel
from tdsim.model.arrays import Index, Indices
from tdsim.model.documents.scene import Steered
from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_EPISODES, MAX_STEPS
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Outcome, Process, start_in
from tdsim.model.processes.sampling import (
    SamplingTable,
    is_cut_off,
    restarted,
    sample,
    sampling_table_of,
    uniform_draws,
)
from tdsim.model.processes.tape import Tape, join
from tdsim.model.stopping import check_stop

_FEWEST_DRAWS, _FEWEST_INTERPRETED = 2_048, 256
_MOST_DRAWS = 60_000  # at a time, unless one episode needs more: fresh memory is slow to touch
TOO_LONG = f"a run holds at most {MAX_STEPS:,} steps and {MAX_EPISODES:,} episodes"


def smallest_table() -> SamplingTable:
    """For where only its type matters."""
    return sampling_table_of(Process(["A"], [start_in("A"), Outcome("A", 1.0, 0.0, None)]), 1)


def _example() -> tuple[Any, ...]:
    return smallest_table(), np.zeros(2), 0, np.zeros(2, Index), np.zeros(2, np.int64)


SAMPLE = Kernel("sample", sample, _example)


class Recorder:
    """Episode k depends only on the environment, the seed, the run and k, unless it is steered."""

    def __init__(
        self,
        environment: Environment,
        seed: int,
        run: int = 0,
        steered: Sequence[Steered] = (),
        start_cost: int = 0,
    ) -> None:
        """`start_cost` is how many steps an episode's start counts as, towards the limit."""
        self._start_cost = start_cost
        self._environment = environment
        self._seed, self._run, self._steered = seed, run, steered
        self._drawn = 0
        self.full = False  # the next episode would pass the limit
        self.tape = environment.given._replace(
            rows=np.empty(0, Index), bounds=np.zeros(1, np.int64)
        )
        if environment.given.episodes:
            self._append(environment.given)

    def reach(self, episodes: int = 0, steps: int = 0) -> Tape:
        """A tape with at least so many episodes and steps, unless it fills up first."""
        while not self.full:
            have = self.tape.episodes
            missing_steps = steps - self.tape.steps_before(have)
            if have >= episodes and missing_steps <= 0:
                break
            check_stop()
            per_episode = len(self.tape.rows) / have if have else 2
            wanted = max((episodes - have) * per_episode, missing_steps) * 1.1
            fewest = _FEWEST_DRAWS if SAMPLE.loaded else _FEWEST_INTERPRETED
            more = self._next(int(np.clip(wanted, fewest, _MOST_DRAWS)))
            self._append(more)
            self._drawn += len(more.rows)  # last, so that being stopped leaves all as it was
        return self.tape

    def _next(self, places: int) -> Tape:
        """The episodes that follow: about `places` outcomes' worth."""
        if (data := self._environment.data) is not None:
            return join([data] * (places // len(data.rows) + 1))
        table, first = self._environment.sampling_table, self.tape.episodes
        return self._draw(table, (self._run,), self._drawn, places, first)

    def _append(self, more: Tape) -> None:
        first = self.tape.episodes
        for steered in self._steered:
            if first <= steered.episode < first + more.episodes:
                more = more.replacing(steered.episode - first, self._completed(steered))
        if first + more.episodes > MAX_EPISODES:
            more, self.full = more.first(MAX_EPISODES - first), True
        room = MAX_STEPS - self.tape.steps_before(first) - self._start_cost * first
        costs = more.bounds + (self._start_cost - 1) * np.arange(len(more.bounds))
        if more.episodes == 0 or costs[-1] > room:
            more = more.first(int(np.searchsorted(costs, room, "right")) - 1)
            self.full = True
        self.tape = extended(self.tape, more)

    def _draw(
        self, table: SamplingTable, stream: tuple[int, ...], skip: int, count: int, first: int
    ) -> Tape:
        """Whole episodes from about `count` draws; none if the first passes the limit."""
        while True:
            check_stop()
            draws = uniform_draws(self._seed, stream, skip, count)
            check_stop()
            rows, bounds = np.empty(count, Index), np.zeros(count // 2 + 1, np.int64)
            episodes = SAMPLE(table, draws, first, rows, bounds, steps=skip + count)
            if episodes or count > MAX_STEPS:
                return self.tape._replace(rows=rows, bounds=bounds).first(episodes)
            count = min(4 * count, MAX_STEPS + 1)

    def _completed(self, steered: Steered) -> Indices:
        """The chosen outcomes, and then chance's, from a stream that no other episode uses."""
        table, chosen = self._environment.sampling_table, np.array(steered.rows, Index)
        process = self._environment.process
        assert process
        for step, row in enumerate(steered.rows):
            if process.target[row] == process.end or is_cut_off(table, process.source[row], step):
                return chosen[: step + 1]
        phase = self._environment.phase_of(steered.episode)
        resumed = restarted(table, phase, table.target[chosen[-1:]].astype(np.int64), np.ones(1))
        resumed = resumed._replace(steps_taken=len(chosen) - 1)
        stream = (self._run, steered.episode, len(chosen))
        rest = self._draw(resumed, stream, 0, 64, steered.episode)
        if rest.episodes == 0:
            raise LimitError(f"{TOO_LONG}, and the steered episode is longer than that")
        return np.concatenate((chosen, rest.rows_of(0)[1:]))


def extended(tape: Tape, more: Tape) -> Tape:
    bounds = appended(tape.bounds, more.bounds[1:] + len(tape.rows))
    return more._replace(rows=appended(tape.rows, more.rows), bounds=bounds)


def appended(array: NDArray[Any], more: NDArray[Any]) -> NDArray[Any]:
    """Uses the spare room behind `array` if it has any: copying on every frame would stutter."""
    length = len(array) + len(more)
    buffer = array if array.base is None else array.base
    if len(buffer) < length:
        # Room that is never written to costs no memory, while a copy of a long tape would.
        room = length * (2 if length < _MOST_DRAWS else 16)
        buffer = np.empty(room if length < 500_000 else MAX_STEPS + MAX_EPISODES + 1, array.dtype)
        buffer[: len(array)] = array
    buffer[len(array) : length] = more
    return buffer[:length]


def record(environment: Environment, seed: int, run: int, episodes: int) -> Tape:
    """Exactly the first `episodes` episodes of a run."""
    tape = Recorder(environment, seed, run).reach(episodes)
    if tape.episodes < episodes:
        raise LimitError(f"{TOO_LONG}, which here is {tape.episodes:,} episodes")
    return tape.first(episodes)
