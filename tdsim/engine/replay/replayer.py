"""What every kind of learner offers to histories, averages and the command line."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.replay.kernels import Checkpoint, ErrorCriteria, RunResults, rms_error
from tdsim.model.arrays import Floats, Index, Ints
from tdsim.model.exact.truth import divergence_bound, true_values_if_any
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


class Replayer(ABC):
    """One learner in one environment, at one γ."""

    why_no_values = ""  # for values that are NaN without having diverged

    def __init__(
        self,
        environment: Environment,
        gamma: float,
        learner: Learner,
        start: Checkpoint | None = None,
        criteria: ErrorCriteria | None = None,
    ) -> None:
        """By default it has a value for each state, and is judged by the true ones."""
        self.environment = environment
        self.gamma = gamma
        self.learner = learner
        initial = environment.initial_values(learner)
        self.start = start or Checkpoint(0, initial, np.zeros(environment.end))
        self.criteria = criteria or criteria_for(environment, gamma, self.start)

    @property
    def cost_of_a_mark(self) -> float:
        """What it takes to stop and measure, as so many steps of learning."""
        return self.environment.end / 20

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

    @abstractmethod
    def log(self, tape: Tape, start: Checkpoint, first: int, last: int) -> Log:
        """What the learner does in steps `first` to `last` of the episode that follows `start`."""

    def evidence(self, tape: Tape, episode: int) -> Floats | None:
        """Whatever beyond the log it takes to explain that episode's updates."""
        return None

    def error(self, values: Floats, episodes: int) -> Any:
        """Of V[state], or for each run of V[run, state]."""
        rows = np.ascontiguousarray(np.atleast_2d(values))
        errors = np.empty(len(rows))
        ERRORS(rows, self.criteria, int(episodes), errors, steps=rows.size / 20)
        return errors if values.ndim == 2 else float(errors[0])


def new_outcomes(runs: int, milestones: int, kept: int, states: int) -> RunResults:
    return RunResults(
        errors=np.full((runs, milestones), np.nan),
        values=np.full((runs, kept, states), np.nan),
        counts=np.full((runs, kept, states), np.nan),
        diverged_at=np.zeros(runs, np.int64),
    )


def criteria_for(environment: Environment, gamma: float, start: Checkpoint) -> ErrorCriteria:
    truth = true_values_if_any(environment, gamma)
    judged = np.flatnonzero(environment.reachable & (truth is not None)).astype(Index)
    return ErrorCriteria(
        truth=np.zeros((1, environment.end)) if truth is None else truth.copy(),
        judged=judged,
        phase_length=environment.phase_length,
        bound=divergence_bound(environment, gamma, start.values),
    )


def _errors(values: Floats, criteria: ErrorCriteria, episodes: int, errors: Floats) -> None:
    for run in range(len(values)):
        errors[run] = rms_error(values[run], criteria, episodes)


def _example() -> tuple[Any, ...]:
    return (
        np.zeros((1, 1)),
        ErrorCriteria(np.zeros((1, 1)), np.zeros(1, Index), 1, 1.0),
        0,
        np.zeros(1),
    )


ERRORS = Kernel("errors", _errors, _example)
