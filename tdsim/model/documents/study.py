"""The study: one immutable value that says which experiment to run and how to draw it."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tdsim.model.documents.measures import ERROR, MEASURE
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, LimitError
from tdsim.model.features.basis import weighs_error
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner, checked, task_of
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.notation.lists import MAX_SETTINGS, read_list
from tdsim.model.parameters import (
    ALPHA,
    BATCH,
    EPISODES,
    EPSILON,
    GAMMA,
    INITIAL,
    LAMBDA,
    RUNS,
    SEED,
    WEIGHTING,
    Choice,
    N,
    Number,
)
from tdsim.model.processes.environment import Environment

AGAINST_ALPHA, HEAT_MAP, BEST, CURVES, BIAS_VARIANCE = _FIGURES = (
    "against-alpha",
    "heat-map",
    "best",
    "curves",
    "bias-variance",
)
FIGURE = Choice("figure", "what to draw", _FIGURES)
VALUES, WEIGHTS = "values", "weights"  # the last estimates by state; each weight by episode
SQUARED_ERROR, SINGLE_RUNS = LOGARITHMIC = "squared-error", "runs"  # against log episodes
ANY_FIGURE = replace(FIGURE, options=(*_FIGURES, VALUES, WEIGHTS, *LOGARITHMIC))

_EPISODE_STOPS = (*range(1, 11), 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1_000)
_RUN_STOPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)
STUDY_EPISODES = replace(EPISODES, low=1, stops=_EPISODE_STOPS)
STUDY_RUNS = replace(RUNS, default=100, stops=_RUN_STOPS)


@dataclass(frozen=True)
class Series:
    """One method over a grid of settings. An empty list leaves that setting as the learner's."""

    learner: Learner
    alphas: tuple[float | str, ...] = ()
    lookaheads: tuple[float, ...] = ()  # values of λ or of n, whichever the method has
    epsilons: tuple[float | str, ...] = ()

    def __post_init__(self) -> None:
        _put(self, learner=checked(self.learner))
        _put(
            self,
            alphas=self._read(self.alphas, self.alpha, "alpha"),
            lookaheads=self._read(self.lookaheads, self.lookahead, "lambda or n"),
            epsilons=self._read(self.epsilons, self.epsilon, "epsilon"),
        )
        check_setting_count(self.shape[0] * self.shape[1])

    @property
    def alpha(self) -> Number | None:
        return self._number(ALPHA.name)

    @property
    def lookahead(self) -> Number | None:
        return self._number(LAMBDA.name) or self._number(N.name)

    @property
    def epsilon(self) -> Number | None:
        return self._number(EPSILON.name)

    @property
    def shape(self) -> tuple[int, int]:
        return (len(self.epsilons) or 1) * (len(self.lookaheads) or 1), len(self.alphas) or 1

    @cached_property
    def learners(self) -> tuple[Learner, ...]:
        """Every setting: a row for each ε with each λ or n, and α changing along the row."""
        rows = [self.learner]
        if self.lookaheads and self.lookahead:
            rows = [self.learner.set(self.lookahead.name, value) for value in self.lookaheads]
        if self.epsilons:
            rows = [replace(row, epsilon=each) for each in self.epsilons for row in rows]
        return tuple(replace(row, alpha=a) for row in rows for a in self.alphas or (row.alpha,))

    def _read(self, values: Sized, parameter: Number | None, name: str) -> tuple[Any, ...]:
        if not len(values):
            return ()
        if parameter is None:
            raise InputError(f"{self.learner.title} does not use {name}")
        return read_list(parameter, values)

    def _number(self, name: str) -> Number | None:
        parameter = self.learner.parameters.get(name)
        return parameter if isinstance(parameter, Number) else None


@dataclass(frozen=True)
class Study:
    """Every setting of every series learns from the same episodes, or in control the same luck."""

    environment: Environment
    gamma: float
    series: tuple[Series, ...]
    figure: str = AGAINST_ALPHA
    episodes: int = 10
    runs: int = int(STUDY_RUNS.default)
    seed: int = 0
    state: str | None = None  # the one whose bias and variance are drawn; None: all together
    every_alpha: bool = False  # curves for a whole grid, not only each λ or n at its best α
    measure: str = ERROR  # control has others
    error: str | None = None  # weighted or unweighted; None: weighted if a method has features
    exercise: str | None = None  # a task for the student, shown above it
    origin: Path | None = field(default=None, compare=False)  # the file that Save goes back to
    mine_key: str = field(default="", compare=False)  # ties it to an entry of the Mine list

    def __post_init__(self) -> None:
        _put(
            self,
            gamma=GAMMA.check(self.gamma),
            series=tuple(self.series),
            error=self.error and WEIGHTING.check(self.error),
            figure=ANY_FIGURE.check(self.figure),
            episodes=STUDY_EPISODES.check(self.episodes),
            runs=STUDY_RUNS.check(self.runs),
            seed=SEED.check(self.seed),
            measure=MEASURE.check(self.measure),
        )
        if not 1 <= len(self.series) <= MAX_LEARNERS:
            raise InputError(f"a study has 1 to {MAX_LEARNERS} methods, not {len(self.series)}")
        if self.state is not None and self.state not in self.environment.states:
            raise InputError(f"{self.environment.title} has no state {self.state!r}")
        check_setting_count(len(self.learners))
        if task_of([each.learner for each in self.series]) == CONTROL:
            self.environment.require_actions(self.series[0].learner.title)
            if self.figure == BIAS_VARIANCE:
                raise InputError("bias and variance are drawn for prediction only")
            if self.figure not in FIGURE.options:
                raise InputError(f"the figure {self.figure} is drawn for prediction only")
        elif self.measure != ERROR:
            raise InputError(f"only control can measure {self.measure}")

    @property
    def task(self) -> str:
        return self.series[0].learner.method.task

    @property
    def weighted_error(self) -> bool:
        return weighs_error(self.environment, [each.learner for each in self.series], self.error)

    @cached_property
    def learners(self) -> tuple[Learner, ...]:
        return tuple(learner for series in self.series for learner in series.learners)

    @property
    def experiment(self) -> tuple[object, ...]:
        """What is run, on any seed and however it is drawn."""
        return self.environment, self.gamma, self.series, self.episodes, self.runs

    def name_of(self, series: Series) -> str:
        """Its method, with any unusual choice, and its initial value if the methods' differ."""
        learner = series.learner
        differ = len({each.learner.initial for each in self.series}) > 1
        start = [learner.phrase(INITIAL.name)] if differ and learner.initial is not None else []
        extended = [learner.phrase(name) for name in learner.extensions if learner.get(name)]
        return ", ".join([learner.title, *_unusual(learner), *extended, *start])

    def with_series(self, place: int, *series: Series) -> "Study":
        """The series at `place` replaced by these: by none to remove it, past the end to add."""
        return replace(self, series=(*self.series[:place], *series, *self.series[place + 1 :]))

    def with_initial(self, initial: float | None) -> "Study":
        """One initial value for every method. None is the environment's own."""
        series = (replace(s, learner=replace(s.learner, initial=initial)) for s in self.series)
        return replace(self, series=tuple(series))

    def with_environment(self, environment: Environment) -> "Study":
        """The same experiment in a variant of the environment."""
        state = self.state if self.state in environment.states else None
        return replace(self, environment=environment, state=state)

    def moved_to(self, environment: Environment) -> "Study":
        """Another environment, with its own γ and initial values."""
        moved = replace(
            self, environment=environment, gamma=environment.gamma, state=None, origin=None
        )
        return moved.with_initial(None)

    def scene(self, learner: Learner, episodes: int | None = None) -> Scene:
        """One setting on the study's first run, after so many episodes or after all of them."""
        scene = replace(
            Scene.of(self.environment, self.seed, self.task),
            gamma=self.gamma,
            learners={1: learner},
            horizon=self.episodes,
            state=self.state,
            error=self.error,
        )
        return scene.at(self.episodes if episodes is None else episodes)


def check_setting_count(count: int) -> None:
    if count > MAX_SETTINGS:
        raise LimitError(f"there are {count:,} settings, and the limit is {MAX_SETTINGS:,}")


def _unusual(learner: Learner) -> list[str]:
    if learner.method.forward_view:
        # The book's "off-line" method applies its updates in order, which is `online` here.
        summed = learner.updates == "offline"
        return ["summed (offline)" if summed else "in order (the book’s “off-line”)"]
    return [
        learner.phrase(name)
        for name, parameter in learner.parameters.items()
        if isinstance(parameter, Choice) and learner.get(name) not in (parameter.default, BATCH)
    ]


def _put(value: object, **fields: Any) -> None:
    """Sets a frozen value's fields to their checked forms; they may have come as text or lists."""
    for name, content in fields.items():
        object.__setattr__(value, name, content)
