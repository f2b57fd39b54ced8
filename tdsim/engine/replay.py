"""Runs a learner over tapes. Stepping, averages and the command line all come through here."""

from functools import cache
from typing import Any

import numpy as np

from tdsim.engine.compiler import Kernel
from tdsim.engine.kernels import Checkpoint, Outcomes, Yardstick, many_runs, one_episode
from tdsim.model.algorithm import SamplingAlgorithm
from tdsim.model.arrays import Index, Ints
from tdsim.model.environment import Environment
from tdsim.model.learner import Learner
from tdsim.model.learners import ALGORITHMS
from tdsim.model.log import Log, new_log
from tdsim.model.memory import new_memory
from tdsim.model.tape import Episode, Tape, tape_of
from tdsim.model.truth import divergence_bound, true_values_if_any


class Replayer:
    """One learner in one environment, at one γ."""

    def __init__(self, environment: Environment, gamma: float, learner: Learner) -> None:
        self.environment = environment
        self.learner = learner
        self.settings = learner.settings(gamma)
        initial = environment.initial_values(learner)
        self.start = Checkpoint(0, initial, np.zeros(environment.end))
        self.yardstick = yardstick_for(environment, gamma, self.start)

    def load(self) -> None:
        """Get the compiled code now, ahead of more work than any one call shows."""
        REPLAY[self.learner.algorithm].load()

    def replay(
        self,
        tape: Tape,
        marks: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> Outcomes:
        """Learn the `runs` equally long runs on `tape`, measuring after each of `marks` episodes.

        Values are kept for the last `kept` marks.
        """
        start = start or self.start
        arguments = self._replay_arguments(tape, marks, runs, start, kept)
        steps = runs * (tape.bounds[marks[-1]] - tape.bounds[start.episodes])
        measuring = runs * len(marks) * self.environment.end / 20
        REPLAY[self.learner.algorithm](*arguments, steps=steps + measuring)
        outcomes: Outcomes = arguments[-1]
        return outcomes

    def log(self, episode: Episode, start: Checkpoint, first: int, last: int) -> Log:
        """What the learner does in steps `first` to `last` of an episode that begins at `start`."""
        log = new_log(start.values, episode.steps, first, last)
        memory = new_memory(self.settings, start.values, start.counts, episode.steps, log)
        LOGGED[self.learner.algorithm](episode, memory, steps=episode.steps * 10)
        return log

    def _replay_arguments(
        self, tape: Tape, marks: Ints, runs: int, start: Checkpoint, kept: int
    ) -> tuple[Any, ...]:
        replayed = tape.bounds if runs > 1 else tape.bounds[start.episodes : marks[-1] + 1]
        longest = int(np.diff(replayed).max(initial=1))
        memory = new_memory(self.settings, start.values, start.counts, longest)
        buffer = Episode(np.empty(longest, Index), np.empty(longest))
        outcomes = new_outcomes(runs, len(marks), kept, self.environment.end)
        return tape, start, marks, self.yardstick, memory, buffer, outcomes


def new_outcomes(runs: int, marks: int, kept: int, states: int) -> Outcomes:
    return Outcomes(
        errors=np.full((runs, marks), np.nan),
        values=np.full((runs, kept, states), np.nan),
        counts=np.full((runs, kept, states), np.nan),
        diverged_at=np.zeros(runs, np.int64),
    )


def yardstick_for(environment: Environment, gamma: float, start: Checkpoint) -> Yardstick:
    truth = true_values_if_any(environment, gamma)
    judged = np.flatnonzero(environment.reachable & (truth is not None)).astype(Index)
    return Yardstick(
        truth=np.zeros((1, environment.end)) if truth is None else truth.copy(),
        judged=judged,
        phase_length=environment.phase_length,
        bound=divergence_bound(environment, gamma, start.values),
    )


@cache
def _tiny_replayer() -> Replayer:
    data = tape_of([Episode(np.array([0, 1], Index), np.zeros(2))])
    return Replayer(Environment("", "", ("A",), data=data), 1.0, Learner())


def _replay_example() -> tuple[Any, ...]:
    replayer = _tiny_replayer()
    return replayer._replay_arguments(
        replayer.environment.given, np.arange(2), 1, replayer.start, 1
    )


def _logged_example() -> tuple[Any, ...]:
    replayer = _tiny_replayer()
    _, values, counts = replayer.start
    memory = new_memory(replayer.settings, values, counts, 1, new_log(values, 1, 1, 1))
    return replayer.environment.given.episode(0), memory


_LEARN = {name: a.learn for name, a in ALGORITHMS.items() if isinstance(a, SamplingAlgorithm)}
REPLAY = {
    name: Kernel(f"replay-{name}", many_runs(learn), _replay_example)
    for name, learn in _LEARN.items()
}
LOGGED = {
    name: Kernel(f"logged-{name}", one_episode(learn), _logged_example)
    for name, learn in _LEARN.items()
}
