"""What the Python interface hands back. Arrays are means over runs; a diverged number is NaN."""

from dataclasses import dataclass

import numpy as np

from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner


@dataclass(frozen=True)
class Run:
    """What a learner came to."""

    states: tuple[str, ...]
    values: Floats  # [state], after the last episode
    true_values: Floats | None
    rms_error: Floats | None  # after 0, 1, … episodes
    diverged_runs: int
    first_divergence: int | None  # the earliest episode at which any run diverged
    why_no_error: str  # if there are no true values
    why_left_out: str  # if Monte-Carlo could not use some episodes or estimate some states


@dataclass(frozen=True)
class Curves:
    """How several learners fared on the same episodes. Without true values, errors are NaN."""

    learners: tuple[Learner, ...]
    states: tuple[str, ...]
    episodes: Ints  # [point]: after how many each point is measured
    rms_error: Floats  # [learner, point]
    standard_error: Floats  # of `rms_error`; NaN for a single run
    bias_squared: Floats  # [learner, point], the mean over states
    variance: Floats  # likewise; with `bias_squared` it makes the mean squared error
    values: Floats  # [learner, point, state]
    state_bias_squared: Floats  # [learner, point, state]
    state_variance: Floats  # [learner, point, state]
    diverged_runs: Ints  # [learner]
    why_left_out: str  # as in `Run`


@dataclass(frozen=True)
class Sweep:
    """One method over a grid: a row for each λ or n, and a column for each α."""

    learners: tuple[tuple[Learner, ...], ...]
    rms_error: Floats  # [row, column]: the mean over episodes 1, 2, …
    standard_error: Floats  # NaN for a single run
    diverged_runs: Ints
    why_no_error: str  # if there are no true values, and so every error is NaN
    why_left_out: str  # as in `Run`

    @property
    def alphas(self) -> Floats:
        """[column]; NaN for 1/N, and for a method without α."""
        alphas = (learner.options.get("alpha") for learner in self.learners[0])
        return np.array([a if isinstance(a, float) else np.nan for a in alphas])

    @property
    def lookaheads(self) -> Floats:
        """[row]: λ or n; NaN for a method with neither."""
        options = (row[0].options for row in self.learners)
        return np.array([each.get("lambda", each.get("n", np.nan)) for each in options], float)

    @property
    def best(self) -> Learner:
        """The setting with the least error."""
        if np.isnan(self.rms_error).all():
            raise NoAnswerError(self.why_no_error or "no setting has an error to compare")
        row, column = divmod(int(np.nanargmin(self.rms_error)), len(self.learners[0]))
        return self.learners[row][column]
