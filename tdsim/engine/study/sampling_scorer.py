"""Scores settings of a sampling learner that differ only in α, in one pass over the episodes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.compiling import lanes
from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import (
    Checkpoint,
    ErrorCriteria,
    Learn,
    learn_quickly,
    open_episode,
    restore,
    rms_error,
    within_bound,
)
from tdsim.engine.replay.runs import Block
from tdsim.engine.replay.sampling_replayer import (
    LEARN,
    VARIANTS,
    SamplingReplayer,
    Variant,
    tiny_replayer,
)
from tdsim.engine.statistics import RunStatistics, Sums, include
from tdsim.engine.study.scores import Measures, Scores
from tdsim.model.arrays import Flags, Floats, Index
from tdsim.model.compilable import any_lane
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.memory import Memory, value
from tdsim.model.processes.tape import Episode, Tape


class Tally(NamedTuple):
    """Kept up as the runs go by, so that no run's curve is ever stored."""

    overall: Sums
    errors: Sums  # by milestone
    values: Sums  # by milestone, then state
    survived: Floats  # [run]: how many episodes it finished without having diverged
    of_weights: bool  # `values` are of the weights, and not of the states


def scoring(learn: Learn) -> Callable[..., None]:
    def score(
        tape: Tape,
        start: Checkpoint,
        measures: Measures,
        criteria: ErrorCriteria,
        memory: Memory,
        buffer: Episode,
        tally: Tally,
    ) -> None:
        """Written for one setting. Compiled, every float that depends on α is several."""
        episodes, milestones, states = measures
        for run in range(len(tally.survived)):
            restore(memory, start)
            sound, total, milestone = True, 0.0, 0
            for done in range(episodes + 1):
                if done:
                    episode = open_episode(tape, run * episodes + done - 1, buffer, memory)
                    learn_quickly(learn, episode, memory)
                    sound &= within_bound(memory.features, episode, memory.values, criteria.bound)
                    tally.survived[run] += sound
                if not any_lane(sound):
                    break
                error = rms_error(memory.values, criteria, done)
                if done:
                    total += error
                if milestone < len(milestones) and milestones[milestone] == done:
                    include(tally.errors, milestone, error, run)
                    for state in range(states):
                        kept = memory.values[state] if tally.of_weights else value(memory, state)
                        include(tally.values, milestone * states + state, kept, run)
                    milestone += 1
            include(tally.overall, 0, total / episodes, run)

    return score


class SamplingScorer(NamedTuple):
    """`alphas` are for lanes, at most `lanes.WIDTH`. Without them the interpreter learns one."""

    replayer: SamplingReplayer
    measures: Measures
    of_weights: bool
    alphas: Sequence[float] = ()

    def score(self, block: Block) -> Scores:
        kernel = SCORE[self.replayer.variant]
        *arguments, tally = self.arguments(block)
        (kernel.load() if self.alphas else kernel.interpret)(*arguments, tally)

        settings, (episodes, milestones, states) = len(self.alphas) or 1, self.measures
        survived = lanes.by_lane(tally.survived)[:settings]
        earliest = survived.min(axis=1)
        lost = milestones > earliest[:, None]

        def statistics(sums: Sums, unknown: Flags, *shape: int) -> RunStatistics:
            arrays = (lanes.by_lane(each)[:settings].reshape(settings, *shape) for each in sums)
            return RunStatistics(block.runs, *(np.where(unknown, np.nan, each) for each in arrays))

        return Scores(
            statistics(tally.overall, earliest < episodes),
            statistics(tally.errors, lost, len(milestones)),
            statistics(tally.values, lost[..., None], len(milestones), states),
            (survived < episodes).sum(axis=1),
        )

    def arguments(self, block: Block) -> tuple[Any, ...]:
        replayer, measures = self.replayer, self.measures
        zeros = lanes.lane_zeros if self.alphas else np.zeros
        longest, start = int(np.diff(block.tape.bounds).max()), replayer.start
        memory = replayer.memory(start, longest)
        if self.alphas:
            memory = _in_lanes(memory, replayer.learner, self.alphas)
        milestones = len(measures.milestones)
        sums = (
            Sums(zeros(size), zeros(size)) for size in (1, milestones, milestones * measures.states)
        )
        tally = Tally._make((*sums, zeros(block.runs), self.of_weights))
        buffer = Episode(np.empty(longest, Index), np.empty(longest))
        return block.tape, start, measures, replayer.criteria, memory, buffer, tally


def _in_lanes(memory: Memory, learner: Learner, alphas: Sequence[float]) -> Memory:
    """Empty memory like this one, with lanes for all that may depend on α."""
    places = len(memory.values)
    levels = lanes.lane_zeros(places) if learner.method.dutch_traces else memory.traces.levels
    alpha: Any = lanes.lanes_of(alphas)
    return memory._replace(
        settings=memory.settings._replace(alpha=alpha),
        values=lanes.lane_zeros(places),
        held=lanes.lane_zeros(places),
        traces=memory.traces._replace(levels=levels),
        returns=lanes.lane_zeros(len(memory.returns)),
    )


def _kernel(variant: Variant) -> Kernel:
    def example() -> tuple[Any, ...]:
        replayer = tiny_replayer(variant)
        scorer = SamplingScorer(replayer, Measures(1, np.arange(2), 1), False, [0.0])
        return scorer.arguments(Block(1, replayer.environment.given))

    score = scoring(LEARN[variant.algorithm])
    return Kernel(f"score-{variant}", score, example, lanes.TYPING, on_demand=variant.is_rare)


SCORE = {variant: _kernel(variant) for variant in VARIANTS}
