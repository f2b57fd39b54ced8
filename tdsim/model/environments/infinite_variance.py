"""Sutton and Barto's Example 5.5, where ordinary importance sampling has infinite variance.

There is one state. `left` comes back with chance 0.9, and else ends with +1; `right` ends with 0.
The evaluated policy always goes left, and the behaviour is uniform.
"""

import numpy as np

from tdsim.model.documents.panels import FOR_ONE_STATE
from tdsim.model.learning.importance import ORDINARY, WEIGHTED
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ONE_OVER_N
from tdsim.model.processes.behaviour import UNIFORM, with_behaviour
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.environment import Environment, Recipe, of_decisions
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in

AVERAGERS = tuple(
    Learner("mc", ONE_OVER_N, visits="first", correction=each) for each in (ORDINARY, WEIGHTED)
)


def infinite_variance() -> Environment:
    moves = [
        Move("", start_in("s")),
        Move("left", Outcome("s", 0.9, 0, "s", "left, and back")),
        Move("left", Outcome("s", 0.1, 1, None, "left, and out")),
        Move("right", Outcome("s", 1.0, 0, None, "right")),
    ]
    environment = of_decisions(
        "Infinite variance",
        "Always going left earns 1 in the end, but the episodes choose at random.",
        DecisionProcess.of_moves(["s"], moves),
        np.array([1.0, 0.0]),
        episodes=10_000,
        learners=AVERAGERS,
        panels=FOR_ONE_STATE,
    )
    return with_behaviour(environment, UNIFORM)


RECIPE = Recipe("infinite-variance", "Infinite variance", infinite_variance)
