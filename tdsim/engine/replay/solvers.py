"""Learners whose values are computed when asked for: from the process, or from counts."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import Checkpoint, RunResults
from tdsim.engine.replay.replayer import Replayer, new_results
from tdsim.model.arrays import Flags, Floats, Index, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact import batch
from tdsim.model.exact.visits import as_observed
from tdsim.model.learners.dp import Dynamics, sweep
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.log import Log, log_of_recomputing
from tdsim.model.processes.environment import Environment, count_cut_off
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_flag, check_stop, current_stop

_MOST_STACKED = 2_000_000  # numbers in the equations that are solved in one call


class Solver(Replayer):
    """Its values change only when an episode ends."""

    @abstractmethod
    def values_after(self, tape: Tape, episodes: int) -> Floats:
        """In the run that a history keeps returning to, so progress may be kept between calls."""

    def along(self, run: Tape, milestones: list[int]) -> Iterator[Floats]:
        """At each milestone of any run. Progress that depends on the tape must be its own."""
        return (self.values_after(run, episodes) for episodes in milestones)

    def of_runs(self, tape: Tape, runs: int, milestones: Ints) -> Iterator[Floats]:
        """V[run, state] at each milestone, for equally long runs on one tape."""
        bounds = (tape.bounds[run * (tape.episodes // runs) :] for run in range(runs))
        each_run = [self.along(tape._replace(bounds=own), milestones.tolist()) for own in bounds]
        return map(np.array, zip(*each_run, strict=True))

    def recomputed(self, before: Floats, after: Floats) -> Ints:
        """The states that an episode's end gives a value."""
        return np.arange(len(after))

    def replay(
        self,
        tape: Tape,
        milestones: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> RunResults:
        results = new_results(runs, len(milestones), kept, len(self.start.values))
        resumed = (self.values_after(tape, episodes)[None] for episodes in milestones.tolist())
        by_milestone = resumed if start else self.of_runs(tape, runs, milestones)
        for milestone, values in enumerate(by_milestone):
            check_stop()
            results.errors[:, milestone] = self.error(values, milestones[milestone])
            if (place := milestone - (len(milestones) - kept)) >= 0:
                results.values[:, place] = values
        return results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        after = self.values_after(tape, start.episodes + 1)
        steps = len(tape.rows_of(start.episodes)) - 1
        recomputed = self.recomputed(start.values, after)
        with np.errstate(invalid="ignore"):  # −∞ may stay −∞
            return log_of_recomputing(start.values, after, recomputed, steps)


class RowCounter:
    """Counts of outcomes in a run's first episodes, moved along from wherever they last were."""

    def __init__(self, environment: Environment) -> None:
        self._last, self._counts = 0, np.zeros(len(environment.source_of_row), np.int64)

    def after(self, tape: Tape, episodes: int) -> Ints:
        counts = batch.row_counts(tape, *sorted((self._last, episodes)))
        self._counts = self._counts + (counts if episodes > self._last else -counts)
        self._last = episodes
        return self._counts


class BatchTD(Solver):
    why_no_values = batch.NO_ANSWER

    def __post_init__(self) -> None:
        super().__post_init__()
        self._counter = RowCounter(self.environment)

    @property
    def cost_of_measuring(self) -> float:
        return 3_000 + self.environment.end**2 + len(self.environment.source_of_row) / 2

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        return self._solved(self._seen(self._counter, tape, episodes))

    def along(self, run: Tape, milestones: list[int]) -> Iterator[Floats]:
        counter = RowCounter(self.environment)
        return (self._solved(self._seen(counter, run, episodes)) for episodes in milestones)

    def _seen(self, counter: RowCounter, tape: Tape, episodes: int) -> batch.Transitions:
        check_stop()
        return batch.tally(self.environment, counter.after(tape, episodes), self.correction)

    def _solved(self, seen: batch.Transitions) -> Floats:
        return batch.batch_td_values(seen, self.gamma, self.start.values)

    def of_runs(self, tape: Tape, runs: int, milestones: Ints) -> Iterator[Floats]:
        """Small systems that surely have a solution are stacked, and solved in one call."""
        end = self.environment.end
        solvable = self.correction == NONE and (self.gamma < 1 or not count_cut_off(tape, end))
        if runs == 1 or not solvable or runs * len(milestones) * (end + 1) ** 2 > _MOST_STACKED:
            return super().of_runs(tape, runs, milestones)
        seen = batch.tally_runs(self.environment, tape, runs, milestones)
        return iter(batch.batch_td_values(seen, self.gamma, self.start.values))

    def evidence(self, tape: Tape, episode: int) -> Floats:
        """The count of each outcome, this episode's included."""
        return self._counter.after(tape, episode + 1).astype(np.float64)


def _sweeps(
    process: Dynamics, gamma: float, values: Floats, swept: Floats, count: int, stop: Flags
) -> None:
    for _ in range(count):
        check_flag(stop)
        sweep(process, gamma, values, swept)
        changed = False
        for state in range(len(values) - 1):
            changed |= values[state] != swept[state]
            values[state] = swept[state]
        if not changed:
            return  # nor would any further sweep


def _example() -> tuple[Any, ...]:
    process = Dynamics(np.arange(2), np.ones(1), np.ones(1), np.ones(1, Index))
    return process, 1.0, np.zeros(2), np.zeros(2), 1, current_stop().flag


SWEEPS = Kernel("dp", _sweeps, _example)


class DynamicProgramming(Solver):
    """Sweeps the process's hidden states; what is seen under one name is averaged afterwards."""

    def __post_init__(self) -> None:
        if (environment := self.environment).process is None:
            raise NoAnswerError(
                "dynamic programming needs the process, and these episodes come without one; "
                "batch TD(0) solves the process that they suggest"
            )
        super().__post_init__()
        self._process = environment.on_policy.process or environment.process
        self._initial = np.append(self.start.values, 0.0)[environment.observed]
        self._recent: tuple[tuple[int, Floats], ...] = ()

    @property
    def cost_of_measuring(self) -> float:
        return 1_000 + len(self._process.reward) / 10

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        phase = self.environment.phase_of(max(episodes - 1, 0))
        return as_observed(self.environment.on_policy, self._hidden(episodes)[:-1], phase)

    def of_runs(self, tape: Tape, runs: int, milestones: Ints) -> Iterator[Floats]:
        """Experience plays no part, so all runs are alike."""
        return (np.repeat(one, runs, axis=0) for one in super().of_runs(tape, 1, milestones))

    def evidence(self, tape: Tape, episode: int) -> Floats:
        """The hidden states' values before that episode's sweep, and the end's 0."""
        return self._hidden(episode)

    def _hidden(self, sweeps: int) -> Floats:
        earlier = (each for each in self._recent if each[0] <= sweeps)
        done, values = max(earlier, key=lambda each: each[0], default=(0, self._initial))
        process, values, period = self._process, values.copy(), self.environment.phase_length
        work = (sweeps - done) * len(process.reward) / 10
        while done < sweeps:
            count = sweeps - done
            if len(process.probability) > 1:
                count = min(count, period - done % period)
            probability = process.probability[self.environment.phase_of(done)]
            dynamics = Dynamics(process.first_row, probability, process.reward, process.target)
            SWEEPS(
                dynamics, self.gamma, values, values.copy(), count, current_stop().flag, steps=work
            )
            done += count
        self._recent = (*self._recent[-3:], (sweeps, values))
        return values
