"""Checks what a program passes in."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tdsim.files.tables.features import features_in
from tdsim.model.arrays import Ints
from tdsim.model.errors import InputError
from tdsim.model.learners import ALGORITHM
from tdsim.model.learning import learner as learning
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.lists import read_list
from tdsim.model.parameters import GAMMA, Number
from tdsim.model.processes.environment import Environment

Values = float | str | Iterable[float | str]  # text is read as on the command line

_THREADS = Number("threads", "", "", 1, 1, 1_024, (), whole=True)


def check_environment(env: object) -> None:
    if not isinstance(env, Environment):
        raise InputError(
            f"env must come from environment(), from_episodes() or read_episodes(), not {env!r:.60}"
        )


def gamma_for(env: Environment, gamma: float | None) -> float:
    check_environment(env)
    return float(GAMMA.check(env.gamma if gamma is None else gamma))


def checked(learner: Learner) -> Learner:
    """With every setting checked, and any file of features read."""
    if isinstance(learner, Learner):
        features: Any = features_in(learner.features)
        learner = replace(learner, features=features)
        if learner.algorithm in ALGORITHM.options:
            for name in (learning.FEATURES, learning.CORRECTION):
                if learner.get(name) is not None:
                    learner.set(name, learner.get(name))  # refused if the method has no use for it
    return learning.checked(learner)


def episodes_for(env: Environment, episodes: int | None, allowed: Number) -> int:
    usual = env.given.episodes if env.data else allowed.default
    return int(allowed.check(usual if episodes is None else episodes))


def checked_threads(threads: int | None) -> int | None:
    return None if threads is None else _THREADS.check(threads)


def milestones_for(at: Iterable[int] | None, episodes: int) -> Ints:
    if at is None:
        return np.arange(episodes + 1)
    return np.sort(read_list(Number("at", "", "", 0, 0, episodes, (), whole=True), at))


def listed_values(learner: Learner, name: str, given: Values | None) -> tuple[Any, ...]:
    if given is None:
        return ()
    parameter = learner.parameters.get(name)
    if not isinstance(parameter, Number):
        learner.set(name, given)  # refuses it, and says what the method does take
    assert isinstance(parameter, Number)
    return read_list(parameter, given)
