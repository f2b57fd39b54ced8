"""What every kind of learner offers to histories, averages and the command line."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.criteria import criteria_for
from tdsim.engine.replay.kernels import Checkpoint, ErrorCriteria, RunResults, rms_error
from tdsim.model.arrays import Floats, Index, Ints
from tdsim.model.features.basis import initial_weights
from tdsim.model.features.sparse import Features, of_matrix
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log
from tdsim.model.learning.offered import checked_basis, correction_for
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


@dataclass(eq=False)
class Replayer(ABC):
    """One learner in one environment, at one γ."""

    environment: Environment
    gamma: float
    learner: Learner
    weighted: bool = field(default=False, kw_only=True)  # its error counts states by μ

    why_no_values = ""  # for values that are NaN without having diverged

    def __post_init__(self) -> None:
        self.correction = correction_for(self.environment, self.learner)
        self.basis = checked_basis(self.environment, self.learner)
        self.features: Features | None = self.basis.sparse if self.basis else None
        self.start = self._first_checkpoint()
        initial = self.values_of(self.start.values)
        self.criteria = criteria_for(
            self.environment, self.gamma, initial, self.basis, self.weighted
        )

    def values_of(self, remembered: Floats) -> Floats:
        """The estimates that a checkpoint's `values` stand for. Leading axes are kept."""
        return remembered if self.features is None else self.features.values(remembered)

    def weights_of(self, remembered: Floats) -> Floats | None:
        return None if self.features is None else remembered[..., : self.features.size]

    def _first_checkpoint(self) -> Checkpoint:
        values, method = self.environment.initial_values(self.learner), self.learner.method
        if self.basis:
            weights = initial_weights(self.environment, self.learner)
            values = np.append(weights, np.zeros(len(weights) * (method.tables - 1)))
        return Checkpoint(0, values, np.zeros(len(values)))

    @property
    def cost_of_measuring(self) -> float:
        """What it takes to stop and measure, as so many steps of learning."""
        features = self.criteria.features
        return (self.environment.end if features is None else len(features.amount)) / 20

    @property
    def cost_of_a_step(self) -> float:
        """As so many steps with a table."""
        features = self.features
        return 1 if features is None else max(1, len(features.amount) / (len(features.first) - 2))

    def load(self) -> None:  # noqa: B027 (not every kind has compiled code)
        """Get the compiled code now, ahead of more work than any one call shows."""

    @abstractmethod
    def replay(
        self,
        tape: Tape,
        milestones: Ints,
        *,
        runs: int = 1,
        start: Checkpoint | None = None,
        kept: int = 1,
    ) -> RunResults:
        """Learn the `runs` equally long runs on `tape`, measuring at each of `milestones`.

        Values are kept for the last `kept` milestones.
        """

    def advance(self, tape: Tape, start: Checkpoint, episodes: int) -> Checkpoint:
        results = self.replay(tape, np.array([episodes]), start=start)
        return Checkpoint(episodes, results.values[0, 0], results.counts[0, 0])

    @abstractmethod
    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        """What the learner does in steps `first` to `last` of the episode that follows `start`."""

    def evidence(self, tape: Tape, episode: int) -> Floats | None:
        """Whatever beyond the log it takes to explain that episode's updates."""
        return None

    def error(self, values: Floats, episodes: int) -> Any:
        """Of a checkpoint's `values`, or of each of several runs'."""
        rows = np.ascontiguousarray(np.atleast_2d(values))
        errors = np.empty(len(rows))
        kernel = ERRORS if self.features is None else ERRORS_WITH_FEATURES
        kernel(rows, self.criteria, int(episodes), errors, steps=rows.size / 20)
        return errors if values.ndim == 2 else float(errors[0])


def new_results(runs: int, milestones: int, kept: int, states: int) -> RunResults:
    return RunResults(
        errors=np.full((runs, milestones), np.nan),
        values=np.full((runs, kept, states), np.nan),
        counts=np.full((runs, kept, states), np.nan),
        diverged_at=np.zeros(runs, np.int64),
    )


def _errors(values: Floats, criteria: ErrorCriteria, episodes: int, errors: Floats) -> None:
    for run in range(len(values)):
        errors[run] = rms_error(values[run], criteria, episodes)


def _example(with_features: bool = False) -> tuple[Any, ...]:
    features = of_matrix(np.ones((1, 1))) if with_features else None
    criteria = ErrorCriteria(np.zeros((1, 1)), np.zeros(1, Index), 1, 1.0, np.ones(1), features)
    return np.zeros((1, 1)), criteria, 0, np.zeros(1)


ERRORS = Kernel("errors", _errors, _example)
ERRORS_WITH_FEATURES = Kernel("errors-features", _errors, lambda: _example(True), on_demand=True)
