"""Replays tapes through a learner that takes an episode at a time."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import Checkpoint, RunResults, many_runs, one_episode
from tdsim.engine.replay.replayer import Replayer, new_results
from tdsim.model.arrays import Index, Ints
from tdsim.model.features.choice import GROUPS
from tdsim.model.learners import PREDICTION_ALGORITHMS
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import NONE, new_importance
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log, new_log
from tdsim.model.learning.memory import Memory, new_memory
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Episode, Tape, tape_of


class Variant(NamedTuple):
    """A learner is compiled apart for each, so that a table pays nothing for the options."""

    algorithm: str
    features: bool = False
    corrected: bool = False

    def __str__(self) -> str:
        return self.algorithm + "-features" * self.features + "-corrected" * self.corrected

    @property
    def is_rare(self) -> bool:
        return self.features or self.corrected


class SamplingReplayer(Replayer):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.settings = self.learner.settings(self.gamma)
        self.variant = Variant(self.learner.algorithm, bool(self.basis), self.correction != NONE)

    def load(self) -> None:
        REPLAY[self.variant].load()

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
        measuring = runs * len(milestones) * self.cost_of_measuring
        REPLAY[self.variant](*arguments, steps=steps * self.cost_of_a_step + measuring)
        results: RunResults = arguments[-1]
        return results

    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        episode = tape.episode(start.episodes)
        log = new_log(start.values, episode.steps, first, last, self.features)
        memory = self.memory(start, episode.steps, log)
        rows = tape.rows_of(start.episodes)
        LOGGED[self.variant](episode, rows, memory, steps=episode.steps * 10 * self.cost_of_a_step)
        return log

    def memory(self, start: Checkpoint, steps: int, log: Log | None = None) -> Memory:
        """For episodes of up to `steps` steps."""
        environment, importance = self.environment, None
        if self.variant.corrected:
            importance = new_importance(self.correction, environment.ratio_of_row, steps)
        options = environment.sure_to_end, self.features, importance
        return new_memory(self.settings, start.values, start.counts, steps, log, *options)

    def _replay_arguments(
        self, tape: Tape, milestones: Ints, runs: int, start: Checkpoint, kept: int
    ) -> tuple[Any, ...]:
        replayed = tape.bounds if runs > 1 else tape.bounds[start.episodes : milestones[-1] + 1]
        longest = int(np.diff(replayed).max(initial=1))
        memory = self.memory(start, longest)
        buffer = Episode(np.empty(longest, Index), np.empty(longest))
        results = new_results(runs, len(milestones), kept, len(start.values))
        return tape, start, milestones, self.criteria, memory, buffer, results


@cache
def tiny_replayer(variant: Variant) -> SamplingReplayer:
    """One whose arguments have the types that this variant's kernels take."""
    data = tape_of([Episode(np.array([0, 1], Index), np.zeros(2))])
    environment, one = Environment("", "", ("1",), data=data), np.ones(1)
    learner = Learner(variant.algorithm, features=f"{GROUPS}:1" if variant.features else None)
    if variant.corrected:
        environment = replace(environment, policy=one, behaviour=one)
    return SamplingReplayer(environment, 1.0, learner)


def _kernels(variant: Variant) -> tuple[Kernel, Kernel]:
    def replay_example() -> tuple[Any, ...]:
        replayer = tiny_replayer(variant)
        tape = replayer.environment.given
        return replayer._replay_arguments(tape, np.arange(2), 1, replayer.start, 1)

    def logged_example() -> tuple[Any, ...]:
        replayer = tiny_replayer(variant)
        tape, log = replayer.environment.given, new_log(replayer.start.values, 1, 1, 1)
        return tape.episode(0), tape.rows_of(0), replayer.memory(replayer.start, 1, log)

    learn, rare = LEARN[variant.algorithm], variant.is_rare
    return (
        Kernel(f"replay-{variant}", many_runs(learn), replay_example, on_demand=rare),
        Kernel(f"logged-{variant}", one_episode(learn), logged_example, on_demand=rare),
    )


LEARN = {n: a.learn for n, a in PREDICTION_ALGORITHMS.items() if isinstance(a, SamplingAlgorithm)}
VARIANTS = [
    Variant(name, features, corrected)
    for name in LEARN
    for features in (False, True)[PREDICTION_ALGORITHMS[name].needs_features :]
    for corrected in (False, True)
]
REPLAY: dict[Variant, Kernel] = {}
LOGGED: dict[Variant, Kernel] = {}
for _variant in VARIANTS:
    REPLAY[_variant], LOGGED[_variant] = _kernels(_variant)
