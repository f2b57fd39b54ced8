"""What the forward and the backward view add to each state over one episode."""

from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache

import numpy as np

from tdsim.engine.analysis.corrected import refuse_if_corrected
from tdsim.engine.analysis.estimates import starting_values
from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, totals
from tdsim.model.errors import NoAnswerError
from tdsim.model.features.choice import TABLE
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import SUMMED
from tdsim.model.learning.online_lambda_return import LONGEST_EPISODE, online_lambda_return
from tdsim.model.parameters import TRACE, UPDATES
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape

_ROUNDING = 1e-10  # of the values' size: a gap below this is the arithmetic's


class Case(Enum):
    OFFLINE = "offline"
    ONLINE = "online"
    TRUE_ONLINE = "true online"

    @classmethod
    def of(cls, learner: Learner) -> "Case":
        if learner.method.dutch_traces:
            return cls.TRUE_ONLINE
        return cls.OFFLINE if learner.options.get(UPDATES.name) == "offline" else cls.ONLINE

    def applied_to(self, learner: Learner) -> Learner:
        """The learner, changed as little as it takes to be in this case."""
        if self is Case.TRUE_ONLINE:
            return learner.using("true-online")
        if UPDATES.name not in learner.parameters:
            learner = learner.using("td-lambda")
        return learner.set(UPDATES.name, self.value)


@dataclass(frozen=True, eq=False)
class Equivalence:
    """Each state's total increment so far, from the values that the episode began with.

    The λ-return counts the visits made so far, but its targets look ahead to the episode's end. The
    online λ-return algorithm looks no further than the present step.
    """

    setup: "Setup"
    forward: Floats | None  # None: too long an episode for the online λ-return algorithm
    backward: Floats
    largest: float  # the largest size of those totals
    rounding: float

    @property
    def learner(self) -> Learner:
        """The backward view's; the forward view shares its α and λ."""
        return self.setup.learner

    @property
    def case(self) -> Case:
        return Case.of(self.learner)

    @property
    def gap(self) -> float | None:
        """The largest difference between the views in any state."""
        return None if self.forward is None else float(np.abs(self.forward - self.backward).max())

    @property
    def agree(self) -> bool:
        return self.gap is not None and self.gap <= self.rounding

    @property
    def replacing(self) -> bool:
        return self.learner.settings(1).replacing


@dataclass(frozen=True)
class Setup:
    """One episode from one start, as a key: `content` stands for the arrays."""

    environment: Environment
    gamma: float
    learner: Learner
    content: tuple[bytes, ...]
    tape: Tape = field(compare=False)
    start: Checkpoint = field(compare=False)

    @classmethod
    def of(cls, frame: Frame) -> "Setup":
        """With the chosen learner's α, λ and starting values, whatever its own method is."""
        scene, case = frame.scene, Case.of(frame.scene.learner)
        # Both views are built-in and tabular, whatever the learner keeps from another method.
        learner = replace(scene.learner, code=None, features=TABLE, correction=NONE)
        if case is not Case.TRUE_ONLINE:
            trace = learner.options.get(TRACE.name, TRACE.default)
            learner = replace(learner, algorithm="td-lambda", updates=case.value, trace=trace)
        start = Checkpoint(0, starting_values(frame)[:-1], np.nan_to_num(frame.track.start.counts))
        content = (frame.rows.tobytes(), start.values.tobytes(), start.counts.tobytes())
        tape = frame.tape._replace(rows=frame.rows.copy(), bounds=np.array([0, len(frame.rows)]))
        return cls(scene.environment, scene.gamma, learner, content, tape, start)

    def cut_at(self, step: int) -> Tape:
        return self.tape._replace(rows=self.tape.rows[: step + 1], bounds=np.array([0, step + 1]))


def equivalence_of(frame: Frame) -> Equivalence:
    if frame.track.features:
        raise NoAnswerError(
            "This adds up each state’s own increments, and features share them. "
            "To see it, choose a table under the learner’s More."
        )
    refuse_if_corrected(frame, "increments")
    setup = Setup.of(frame)
    views = both_views(setup)
    forward, backward = views.forward(frame.step), views.backward(frame.step)
    both = np.abs(backward if forward is None else np.append(forward, backward))
    if not np.isfinite(both).all():
        raise NoAnswerError("The increments grow without bound in this episode. Lower α or λ.")
    largest = float(both.max())
    return Equivalence(setup, forward, backward, largest, _ROUNDING * max(largest, views.scale))


class BothViews:
    """Does once what is the same at every step of the episode."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._episode = setup, setup.tape.episode(0)
        self._backward = replayer_for(setup.environment, setup.gamma, setup.learner)
        self.by_visit: Floats | None = None  # what each adds in the forward view
        self._by_horizon: Floats | None = None
        steps = self._episode.steps
        with np.errstate(all="ignore"):
            if Case.of(setup.learner) is not Case.TRUE_ONLINE:
                self.by_visit = self._lambda_return_increments()
            elif steps <= LONGEST_EPISODE:
                self._by_horizon = self._online_lambda_return_totals()
        summed = (setup.start.values, self.by_visit, self._by_horizon)
        sizes = (float(np.nanmax(abs(each), initial=0)) for each in summed if each is not None)
        self.scale = max(filter(np.isfinite, sizes), default=0.0)  # of what is added up

    def forward(self, step: int) -> Floats | None:
        if self.by_visit is not None:
            end = self._setup.environment.end
            return totals(self._episode.states[:step], self.by_visit[:step], end)
        return None if self._by_horizon is None else self._by_horizon[step]

    def backward(self, step: int) -> Floats:
        """Cutting the episode off makes an offline learner apply what it has summed so far."""
        cut, start = self._setup.cut_at(step), self._setup.start
        return self._backward.advance(cut, start, 1).values - start.values

    def _lambda_return_increments(self) -> Floats:
        setup, steps = self._setup, self._episode.steps
        replayer = replayer_for(
            setup.environment, setup.gamma, setup.learner.using("lambda-return")
        )
        changes = replayer.log(setup.tape, setup.start, steps, steps).until(steps).changes
        visits, sums = changes[:steps], changes[changes["cause"] == SUMMED]
        step_sizes = visits["step_size"]
        if len(sums):  # offline, a state's step size is settled when its sum is applied
            step_sizes = totals(sums["state"], sums["step_size"])[visits["state"]]
        increments: Floats = step_sizes * visits["error"]
        return increments

    def _online_lambda_return_totals(self) -> Floats:
        start = np.append(self._setup.start.values, 0.0)
        settings = self._setup.learner.settings(self._setup.gamma)
        after = online_lambda_return(
            self._episode, start, settings.gamma, settings.alpha, settings.lam
        )
        increments: Floats = (after - start)[:, :-1]
        return increments


both_views = lru_cache(maxsize=2)(BothViews)
