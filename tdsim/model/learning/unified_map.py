"""Where methods lie by the width and depth of their backups (Sutton and Barto, section 8.13)."""

from dataclasses import replace
from typing import NamedTuple

from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import LAMBDA, N, Number

WHY_NOT_EXHAUSTIVE = (
    "Exhaustive search cannot be chosen: it follows every branch to its end. The branches multiply "
    "with each step, and where a state can recur they never run out. The true values are what it "
    "would find."
)


class Place(NamedTuple):
    width: float  # 0: one sampled outcome; 1: all of them
    depth: float  # 0: bootstraps after one step; 1: never does


CORNERS = {"td0": Place(0, 0), "dp": Place(1, 0), "mc": Place(0, 1)}


def dial_of(learner: Learner) -> Number | None:
    """The parameter that moves the learner along the sampling edge, if it has one."""
    return next((each for each in (N, LAMBDA) if each.name in learner.parameters), None)


def depth_of(dial: Number, value: float) -> float:
    """n and λ lie level where they look equally far ahead on average: n = 1 / (1 − λ)."""
    one_over_steps = 1 / value if dial is N else 1 - value
    return float(1 - one_over_steps**0.5)  # the root spreads the usual settings along the edge


def place_of(learner: Learner) -> Place:
    if dial := dial_of(learner):
        return Place(0, depth_of(dial, learner.get(dial.name)))
    if not isinstance(learner.method, SamplingAlgorithm):
        return CORNERS["dp"]
    return CORNERS["td0" if learner.reach == 1 else "mc"]


def moved_along(learner: Learner, dial: Number, depth: float) -> Learner:
    """The learner at the dial's round value nearest to `depth`, under a method that has it."""
    value = min(dial.stops, key=lambda stop: abs(depth_of(dial, stop) - depth))
    if dial is N:
        return replace(learner.using("n-step"), n=int(value))
    return replace(learner if dial_of(learner) is dial else learner.using("td-lambda"), lam=value)
