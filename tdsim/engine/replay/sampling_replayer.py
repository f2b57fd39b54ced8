"""Replays tapes through a learner that takes an episode at a time."""

from functools import cache
from typing import Any

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import Checkpoint, RunResults, many_runs, one_episode
from tdsim.engine.replay.replayer import Replayer, new_outcomes
from tdsim.model.arrays import Index, Ints
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log, new_log
from tdsim.model.learning.memory import Memory, new_memory
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Episode, Tape, tape_of

_MOST_MEASURED = 16_384  # episodes


class SamplingReplayer(Replayer):
    def __init__(self, environment: Environment, gamma: float, learner: Learner) -> None:
        super().__init__(environment, gamma, learner)
        self.settings = learner.settings(gamma)

    def load(self) -> None:
        REPLAY[self.learner.algorithm].load()

    def replay(
        self,
        tape: Tape,
        milestones: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> RunResults:
        start = start or self.start
        arguments = self._replay_arguments(tape, milestones, runs, start, kept)
        steps = runs * (tape.bounds[milestones[-1]] - tape.bounds[start.episodes])
        measuring = runs * len(milestones) * self.cost_of_a_mark
        REPLAY[self.learner.algorithm](*arguments, steps=steps + measuring)
        results: RunResults = arguments[-1]
        return results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        episode = tape.episode(start.episodes)
        log = new_log(start.values, episode.steps, first, last)
        memory = self.memory(start, episode.steps, log)
        LOGGED[self.learner.algorithm](episode, memory, steps=episode.steps * 10)
        return log

    def memory(self, start: Checkpoint, steps: int, log: Log | None = None) -> Memory:
        """For episodes of up to `steps` steps."""
        sure_to_end = self.environment.sure_to_end
        return new_memory(self.settings, start.values, start.counts, steps, log, sure_to_end)

    def _replay_arguments(
        self, tape: Tape, milestones: Ints, runs: int, start: Checkpoint, kept: int
    ) -> tuple[Any, ...]:
        replayed = tape.bounds if runs > 1 else tape.bounds[start.episodes : milestones[-1] + 1]
        longest = _room_for_any(replayed)
        memory = self.memory(start, longest)
        buffer = Episode(np.empty(longest, Index), np.empty(longest))
        results = new_outcomes(runs, len(milestones), kept, self.environment.end)
        return tape, start, milestones, self.criteria, memory, buffer, results


def _room_for_any(bounds: Ints) -> int:
    """At least the longest episode's places. Of very many, several are measured as one."""
    stride = 1 + len(bounds) // _MOST_MEASURED
    some = bounds[::stride]
    return int((some[1:] - some[:-1]).max(initial=max(1, bounds[-1] - some[-1])))


@cache
def tiny_replayer() -> SamplingReplayer:
    data = tape_of([Episode(np.array([0, 1], Index), np.zeros(2))])
    return SamplingReplayer(Environment("", "", ("A",), data=data), 1.0, Learner())


def _replay_example() -> tuple[Any, ...]:
    replayer = tiny_replayer()
    return replayer._replay_arguments(
        replayer.environment.given, np.arange(2), 1, replayer.start, 1
    )


def _logged_example() -> tuple[Any, ...]:
    replayer = tiny_replayer()
    memory = replayer.memory(replayer.start, 1, new_log(replayer.start.values, 1, 1, 1))
    return replayer.environment.given.episode(0), memory


LEARN = {name: a.learn for name, a in ALGORITHMS.items() if isinstance(a, SamplingAlgorithm)}
REPLAY = {
    name: Kernel(f"replay-{name}", many_runs(learn), _replay_example)
    for name, learn in LEARN.items()
}
LOGGED = {
    name: Kernel(f"logged-{name}", one_episode(learn), _logged_example)
    for name, learn in LEARN.items()
}
