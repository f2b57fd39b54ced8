"""Means and variances over runs, gathered a block at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.compilable import compilable


@dataclass(frozen=True)
class RunStatistics:
    """Of an array that each run yields. A NaN in any run leaves that place NaN."""

    runs: int
    mean: Floats
    squares: Floats  # summed squared distances from the mean

    @classmethod
    def of(cls, by_run: Floats) -> "RunStatistics":
        mean = by_run.mean(axis=0)
        return cls(len(by_run), mean, np.square(by_run - mean).sum(axis=0))

    def __add__(self, other: "RunStatistics") -> "RunStatistics":
        """Chan, Golub and LeVeque's pairwise update, which does not cancel."""
        runs, gap = self.runs + other.runs, other.mean - self.mean
        squares = self.squares + other.squares + gap**2 * (self.runs * other.runs / runs)
        return RunStatistics(runs, self.mean + gap * (other.runs / runs), squares)

    @property
    def variance(self) -> Floats:
        """Of these runs themselves, so that with the squared bias it makes their squared error."""
        return self.squares / self.runs

    @property
    def standard_error(self) -> Floats:
        """Of the mean; NaN for a single run."""
        if self.runs < 2:
            return np.full_like(self.mean, np.nan)
        return np.sqrt(self.squares / (self.runs - 1) / self.runs)


class Sums(NamedTuple):
    """RunStatistics in the making, for compiled code."""

    mean: Floats
    squares: Floats


@compilable
def include(sums: Sums, place: int, value: float, earlier_runs: int) -> None:
    """Welford's update, for one more run."""
    gap = value - sums.mean[place]
    sums.mean[place] += gap / (earlier_runs + 1)
    sums.squares[place] += gap * (value - sums.mean[place])
