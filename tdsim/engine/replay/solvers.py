"""Learners whose values are computed when asked for: from the process, or from counts."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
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
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log, log_of_recomputing
from tdsim.model.processes.environment import Environment, count_cut_off
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_flag, check_stop, current_stop

_MOST_STACKED = 2_000_000  # numbers in the equations that are solved in one call

ValuesAfter = Callable[[int], Floats]


class Solver(Replayer):
    """Its values change only when an episode ends."""

    @abstractmethod
    def values_after(self, tape: Tape, first: int | None) -> ValuesAfter:
        """The values as a function of the number of episodes.

        `first` is where the run begins on a tape of several. It is None for the run that a history
        keeps returning to, and then progress may be kept from one call to the next.
        """

    def of_runs(self, tape: Tape, runs: int, milestones: Ints) -> Iterator[Floats]:
        """V[run, state] at each milestone, for equally long runs on one tape."""
        each_run = [self.values_after(tape, run * (tape.episodes // runs)) for run in range(runs)]
        return (np.array([after(k) for after in each_run]) for k in milestones.tolist())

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
        if start:
            values_after = self.values_after(tape, None)
            by_milestone: Iterator[Floats] = (values_after(k)[None] for k in milestones.tolist())
        else:
            by_milestone = self.of_runs(tape, runs, milestones)
        for milestone, values in enumerate(by_milestone):
            check_stop()
            results.errors[:, milestone] = self.error(values, milestones[milestone])
            if (place := milestone - (len(milestones) - kept)) >= 0:
                results.values[:, place] = values
        return results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        after = self.values_after(tape, None)(start.episodes + 1)
        steps = len(tape.rows_of(start.episodes)) - 1
        return log_of_recomputing(start.values, after, self.recomputed(start.values, after), steps)


class RowCounter:
    """Counts of outcomes in a run's first episodes, moved along from wherever they last were."""

    def __init__(self, rows: int, first: int) -> None:
        self._first = self._last = first
        self._counts = np.zeros(rows, np.int64)

    def after(self, tape: Tape, episodes: int) -> Ints:
        last = self._first + episodes
        counts = batch.row_counts(tape, *sorted((self._last, last)))
        self._counts = self._counts + (counts if last > self._last else -counts)
        self._last = last
        return self._counts


class BatchTD(Solver):
    why_no_values = batch.NO_ANSWER

    def __init__(
        self, environment: Environment, gamma: float, learner: Learner, *, weighted: bool = False
    ) -> None:
        super().__init__(environment, gamma, learner, weighted=weighted)
        self._counter = RowCounter(len(environment.source_of_row), 0)

    @property
    def cost_of_measuring(self) -> float:
        return 3_000 + self.environment.end**2 + len(self.environment.source_of_row) / 2

    def values_after(self, tape: Tape, first: int | None) -> ValuesAfter:
        rows = len(self.environment.source_of_row)
        counter = self._counter if first is None else RowCounter(rows, first)

        def solve(episodes: int) -> Floats:
            check_stop()
            counts = counter.after(tape, episodes)
            return self._solved(batch.tally(self.environment, counts, self.correction))

        return solve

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

    def __init__(
        self, environment: Environment, gamma: float, learner: Learner, *, weighted: bool = False
    ) -> None:
        if environment.process is None:
            raise NoAnswerError(
                "dynamic programming needs the process, and these episodes come without one; "
                "batch TD(0) solves the process that they suggest"
            )
        super().__init__(environment, gamma, learner, weighted=weighted)
        self._process = environment.on_policy.process or environment.process
        self._initial = np.append(self.start.values, 0.0)[environment.observed]
        self._recent: tuple[tuple[int, Floats], ...] = ()

    @property
    def cost_of_measuring(self) -> float:
        return 1_000 + len(self._process.reward) / 10

    def values_after(self, tape: Tape, first: int | None) -> ValuesAfter:
        def observed(episodes: int) -> Floats:
            phase = self.environment.phase_of(max(episodes - 1, 0))
            return as_observed(self.environment.on_policy, self._hidden(episodes)[:-1], phase)

        return observed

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
