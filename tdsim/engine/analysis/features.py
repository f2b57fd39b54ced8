"""What the window says about a learner with features: where it settles, and its weights' names."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.fits import best_fit, td_fixed_point
from tdsim.model.exact.visits import visit_shares
from tdsim.model.features.basis import Basis, has_features
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import LAMBDA
from tdsim.model.processes.environment import Environment

_best_fit = lru_cache(maxsize=8)(best_fit)


class Fits(NamedTuple):
    visits: Floats  # μ
    best: Floats | None  # for the chosen learner's features, or else the first learner's with any
    fixed_points: dict[int, Floats]  # by learner


def lambda_of(learner: Learner) -> float | None:
    """The λ at whose fixed point it settles; None if its targets are not those of any TD(λ)."""
    if LAMBDA.name in learner.parameters:
        return learner.lam
    return 0.0 if learner.reach == 1 else None


def fits_of(frame: Frame, *, even_if_hidden: bool = False) -> Fits:
    """While the truth is hidden, so are the fits, which would give it away."""
    scene, environment = frame.scene, frame.scene.environment
    phase, best, points = environment.phase_of(frame.number), None, {}
    truth = frame.truth if even_if_hidden else frame.shown_truth
    for number in sorted(scene.learners, key=lambda number: number != scene.chosen):
        learner = scene.learners[number]
        if truth is None or not has_features(environment, learner):
            continue
        with suppress(NoAnswerError):
            if best is None:
                essential = Learner(initial=learner.initial, features=learner.features)
                best = _best_fit(environment, scene.gamma, essential, phase)
            if (lam := lambda_of(learner)) is not None:
                points[number] = td_fixed_point(environment, scene.gamma, learner, lam, phase)
    return Fits(visit_shares(environment), best, points)


def weight_names(environment: Environment, track: Track) -> tuple[str, ...]:
    assert track.basis and track.features
    by_action = track.learner.method.task == CONTROL
    return _weight_names(environment, track.basis, by_action, track.features.size)


@lru_cache(maxsize=4)
def _weight_names(
    environment: Environment, basis: Basis, by_action: bool, size: int
) -> tuple[str, ...]:
    names = basis.names
    if by_action:
        actions = dict.fromkeys(environment.require_actions("features of actions").names)
        names = tuple(f"{name}, {action}" for action in actions for name in names)
    if size > len(names):
        tables = range(1, size // len(names) + 1)
        names = tuple(f"{name}; table {table}" for table in tables for name in names)
    return names
