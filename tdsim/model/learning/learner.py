"""A learner: an algorithm together with its settings."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tdsim.model.errors import InputError
from tdsim.model.features.choice import FeatureChoice, check_features
from tdsim.model.learners import ALGORITHM, ALL_ALGORITHMS
from tdsim.model.learning.acting import Exploration
from tdsim.model.learning.algorithm import CONTROL, PREDICTION, Algorithm, SamplingAlgorithm
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.memory import Settings
from tdsim.model.notation.formula import brief
from tdsim.model.parameters import (
    ALPHA,
    BATCH,
    BETA,
    BY_EPISODE,
    EPSILON,
    INITIAL,
    LAMBDA,
    STARTS,
    TRACE,
    UPDATES,
    VISITS,
    Choice,
    N,
    Number,
    Parameter,
    power_of,
)

FEATURES, CORRECTION = "features", "correction"


@dataclass(frozen=True)
class OwnCode:
    """A student's file, which stands in for the algorithm that it means to be."""

    path: Path
    source: str | None = None  # None until the user chooses to run it


@dataclass(frozen=True)
class Learner:
    """Settings that the algorithm has no use for are kept, so that switching back restores them."""

    algorithm: str = "td0"
    alpha: float | str = ALPHA.default
    lam: float = LAMBDA.default
    n: int = int(N.default)
    initial: float | None = None  # None: the environment's own
    visits: str = VISITS.default
    trace: str = TRACE.default
    updates: str = UPDATES.default
    code: OwnCode | None = None
    epsilon: float | str = EPSILON.default
    starts: str = STARTS.default
    features: FeatureChoice | None = None  # None: a table, unless the environment has its own
    correction: str | None = None  # None: the method's own default
    beta: float = BETA.default

    @classmethod
    def from_options(cls, options: Mapping[str, object]) -> "Learner":
        """A learner from options named as on the command line, each checked."""
        learner = cls(ALGORITHM.check(options.get("algorithm", cls.algorithm)))
        # `updates` goes first, because it decides which of the others apply.
        for name in sorted(options, key=lambda name: name != "updates"):
            if name != "algorithm":
                learner = learner.set(name, options[name])
        return learner

    @property
    def method(self) -> Algorithm:
        return ALL_ALGORITHMS[self.algorithm]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters that have an effect on this learner."""
        used = {parameter.name: parameter for parameter in self.method.parameters}
        if self.is_batch:
            del used[ALPHA.name]
        return used

    @property
    def takes_features(self) -> bool:
        return isinstance(self.method, SamplingAlgorithm) and not self.code

    @property
    def extensions(self) -> tuple[str, ...]:
        """The options that it takes beyond its `parameters`. They are unset until asked for."""
        corrects = isinstance(self.method, SamplingAlgorithm) and self.method.task == PREDICTION
        return (FEATURES,) * self.takes_features + (CORRECTION,) * corrects

    @cached_property
    def is_batch(self) -> bool:
        return self.updates == BATCH and any(
            isinstance(each, Choice) and BATCH in each.options for each in self.method.parameters
        )

    @property
    def reach(self) -> float:
        """How many steps its targets look ahead; infinity if as far as the episode goes."""
        if N.name in self.parameters:
            return self.n
        return math.inf if self.method.waits_for or LAMBDA.name in self.parameters else 1

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """From longest to shortest."""
        if self.code:
            return (self.code.path.name,)
        titles = self.method.title, *self.method.short_titles
        return tuple("Batch " * self.is_batch + title for title in titles)

    @property
    def title(self) -> str:
        return self.titles[0]

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for learners that behave alike."""
        return self.code, *self.options.items()

    @property
    def options(self) -> dict[str, Any]:
        """What `from_options` needs to make a learner that behaves as this one does."""
        chosen = {
            name: self.get(name) for name in ("algorithm", *self.parameters, *self.extensions)
        }
        return {name: value for name, value in chosen.items() if value is not None}

    def get(self, name: str) -> Any:
        return getattr(self, _field(name))

    def set(self, name: str, given: object) -> "Learner":
        if name == FEATURES and name in self.extensions:
            return replace(self, features=None if given is None else check_features(given))
        if name == CORRECTION and name in self.extensions:
            if given is not None and given not in (offered := self.method.correction).options:
                raise InputError(
                    f"{self.algorithm} does not offer the correction {given!r:.60}; "
                    f"it takes {offered.allowed}"
                )
            return replace(self, correction=None if given is None else str(given))
        if name not in self.parameters:
            raise InputError(
                f"{'batch ' * self.is_batch}{self.algorithm} does not use {name}; "
                f"it takes {', '.join(self.parameters)}"
            )
        change: dict[str, Any] = {_field(name): self.parameters[name].check(given)}
        return replace(self, **change)

    def using(self, algorithm: str) -> "Learner":
        """This learner under another algorithm; a setting which that one refuses is reset."""
        switched = replace(self, algorithm=ALGORITHM.check(algorithm))
        for parameter in switched.method.parameters:
            try:
                if (value := self.get(parameter.name)) is not None:
                    parameter.check(value)
            except InputError:
                switched = switched.set(parameter.name, parameter.default)
        if switched.correction not in switched.method.correction.options:
            switched = replace(switched, correction=None)
        return switched

    def settings(self, gamma: float) -> Settings:
        used = self.options
        power = 1.0 if self.is_batch else power_of(used.get("alpha", 0))
        return Settings(
            gamma=float(gamma),
            alpha=0.0 if power else float(used.get("alpha", 0)),
            power=power,
            lam=float(used.get("lambda", 0)),
            n=int(used.get("n", 1)),
            first_visit=used.get("visits") == "first",
            replacing=used.get("trace") == "replacing",
            offline=used.get("updates") == "offline",
            beta=float(used.get("beta", 0)),
        )

    @property
    def exploration(self) -> Exploration:
        """A method without ε is greedy."""
        epsilon = self.options.get(EPSILON.name, 0)
        exploring_starts = self.options.get(STARTS.name) == "exploring"
        if not isinstance(epsilon, str):
            return Exploration(float(epsilon), False, 0.0, exploring_starts)
        half_at = 0.0 if epsilon == BY_EPISODE else float(epsilon.partition("/")[0])
        return Exploration(0.0, epsilon == BY_EPISODE, half_at, exploring_starts)

    def phrase(self, name: str) -> str:
        """One of its settings in a word or two, such as 'α 0.1' or 'first visit'."""
        if name in (FEATURES, CORRECTION):
            return "uncorrected" if self.get(name) == NONE else str(self.get(name))
        parameter, value = self.parameters[name], self.get(name)
        if isinstance(parameter, Number):
            return f"{parameter.symbol} {value if isinstance(value, str) else brief(value)}"
        return parameter.word_for(value) + {VISITS: " visit", STARTS: " starts"}.get(parameter, "")


def checked(learner: object) -> Learner:
    """A learner that was built directly, once every setting that it uses has been checked."""
    if not isinstance(learner, Learner):
        raise InputError(f"a learner must be a Learner, such as Learner('td0'), not {learner!r}")
    ALGORITHM.check(learner.algorithm)
    for name in (*learner.parameters, *learner.extensions):
        if name != INITIAL.name or learner.initial is not None:
            learner = learner.set(name, learner.get(name))
    return learner


def task_of(learners: Iterable[Learner]) -> str:
    """That of learners who are to be compared, and so must have the same."""
    examples = {learner.method.task: learner.algorithm for learner in learners}
    if len(examples) > 1:
        raise InputError(
            f"{examples[PREDICTION]} evaluates a policy and {examples[CONTROL]} finds the best, "
            "so they cannot be compared"
        )
    return next(iter(examples))


def _field(name: str) -> str:
    return "lam" if name == "lambda" else name  # `lambda` is a keyword
