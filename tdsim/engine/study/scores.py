"""Settings' errors and values over some runs, and how to add more runs or more settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import add
from typing import NamedTuple

import numpy as np

from tdsim.engine.replay.runs import Block
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Ints


class Measures(NamedTuple):
    """What is kept of each run, besides its mean error over all episodes."""

    episodes: int
    milestones: Ints  # the error is kept after these episodes, which rise
    states: int  # and so are this many states' values: all or none


@dataclass(frozen=True)
class Scores:
    """Each array's first axis is the setting. It is NaN from any run's divergence on."""

    overall: RunStatistics  # of a run's mean error over episodes 1, 2, …
    errors: RunStatistics  # [setting, milestone]
    values: RunStatistics  # [setting, milestone, state]
    diverged_runs: Ints
    cut_offs: int = 0  # in control: episodes, of all settings together

    def __add__(self, more_runs: "Scores") -> "Scores":
        return Scores(*map(add, vars(self).values(), vars(more_runs).values()))


Scorer = Callable[[Block], Scores]  # learns a few settings together


def side_by_side(parts: Sequence[Scores]) -> Scores:
    """The scores of different settings on the same runs, as one."""

    def joined(statistics: list[RunStatistics]) -> RunStatistics:
        means = [each.mean for each in statistics]
        squares = np.concatenate([each.squares for each in statistics])
        return RunStatistics(statistics[0].runs, np.concatenate(means), squares)

    return Scores(
        joined([part.overall for part in parts]),
        joined([part.errors for part in parts]),
        joined([part.values for part in parts]),
        np.concatenate([part.diverged_runs for part in parts]),
        sum(part.cut_offs for part in parts),
    )
