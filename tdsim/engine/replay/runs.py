"""Many independent runs of one learner, streamed in blocks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import RunResults
from tdsim.engine.replay.recorder import SAMPLE, TOO_LONG, record
from tdsim.engine.replay.replayer import Replayer
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.measures import ERROR
from tdsim.model.documents.study import VALUES
from tdsim.model.errors import LimitError
from tdsim.model.exact.truth import mean_length
from tdsim.model.limits import MAX_STEPS
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape, join

_STEPS_IN_A_BLOCK = 250_000
_MOST_RUNS_IN_A_BLOCK = 50
_STEPS_TO_START_A_RUN = 2_000  # the recorder draws about this many, however few are needed
MOST_WORK = 50_000_000_000  # steps of learning: several minutes


class Block(NamedTuple):
    """Some runs of equal length, end to end on one tape."""

    runs: int
    tape: Tape


@dataclass(frozen=True)
class Summary:
    """What some runs came to together. A curve is NaN from any run's divergence on."""

    statistics: Mapping[str, RunStatistics]  # measures by milestone; VALUES and WEIGHTS at the last
    diverged_runs: int
    first_divergence: int | None  # the earliest episode at which any run diverged
    cut_offs: int  # in control: episodes, in all the runs

    @classmethod
    def of(cls, by_run: Mapping[str, Floats], results: RunResults, cut_offs: int = 0) -> "Summary":
        diverged = results.diverged_at[results.diverged_at > 0].tolist()
        statistics = {name: RunStatistics.of(each) for name, each in by_run.items()}
        return cls(statistics, len(diverged), min(diverged, default=None), cut_offs)

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            {name: own + other.statistics[name] for name, own in self.statistics.items()},
            self.diverged_runs + other.diverged_runs,
            min(filter(None, (self.first_divergence, other.first_divergence)), default=None),
            self.cut_offs + other.cut_offs,
        )


def split_runs(environment: Environment, runs: int, episodes: int) -> list[range]:
    """Blocks of runs. They never depend on the number of threads, so neither do the results."""
    steps = max(1.0, mean_length(environment) * episodes)
    if steps > 2 * MAX_STEPS:  # no need to draw them to know
        raise LimitError(f"{TOO_LONG}, and {episodes:,} episodes here take about {steps:,.0f}")
    size = int(np.clip(_STEPS_IN_A_BLOCK // steps, 1, _MOST_RUNS_IN_A_BLOCK))
    return [range(first, min(first + size, runs)) for first in range(0, runs, size)]


def work_of(replayer: Replayer, runs: int, episodes: int, milestones: int) -> float:
    """Steps of learning, with the measuring at each milestone counted as more of them."""
    steps = mean_length(replayer.environment) * replayer.cost_of_a_step
    return runs * (episodes * (steps + 1) + milestones * replayer.cost_of_measuring)


def expect_work(steps: float, *replayers: Replayer) -> None:
    """Refuse too much. Load their compiled code if the whole is worth it, though no one call is."""
    if steps > MOST_WORK:
        raise LimitError(
            f"this is as much work as {steps / 1e9:,.0f} billion steps of learning, and the limit "
            f"is {MOST_WORK // 10**9} billion; ask for fewer runs, episodes or settings"
        )
    if steps > Kernel.interpreter_limit:
        for replayer in replayers:
            replayer.load()


def expect_runs(environment: Environment, runs: int, episodes: int) -> None:
    """Load the compiled sampler if all the runs together are worth it, though no one run is."""
    if environment.process:
        SAMPLE.expect(runs * max(_STEPS_TO_START_A_RUN, mean_length(environment) * episodes))


def record_block(environment: Environment, seed: int, runs: Iterable[int], episodes: int) -> Block:
    tapes = [record(environment, seed, run, episodes) for run in runs]
    return Block(len(tapes), join(tapes))


def summary_of_block(replayer: Replayer, milestones: Ints, block: Block) -> Summary:
    """Its values are a checkpoint's."""
    results = replayer.replay(block.tape, milestones, runs=block.runs)
    return Summary.of({ERROR: results.errors, VALUES: results.values[:, -1]}, results)
