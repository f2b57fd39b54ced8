"""A noisy choice that looks better than it is (Sutton and Barto, Example 6.7).

From A, right ends with 0 and left leads to B. Each of B's ten actions ends with a reward from
N(−0.1, 1), for which 200 equally likely quantiles stand, scaled to have that very variance.
"""

from statistics import NormalDist, pstdev

from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.drawings import Graph
from tdsim.model.processes.environment import Environment, Recipe, of_decisions
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in

_MEAN, _ACTIONS, _QUANTILES = -0.1, 10, 200


def maximisation_bias() -> Environment:
    quantiles = [NormalDist().inv_cdf((i + 0.5) / _QUANTILES) for i in range(_QUANTILES)]
    spread = pstdev(quantiles)
    moves = [
        Move("", start_in("A")),
        Move("left", Outcome("A", 1, 0, "B", "left")),
        Move("right", Outcome("A", 1, 0, None, "right")),
    ]
    moves += [
        Move(str(action + 1), Outcome("B", 1 / _QUANTILES, _MEAN + quantile / spread, None))
        for action in range(_ACTIONS)
        for quantile in quantiles
    ]
    return of_decisions(
        "Maximisation bias",
        "Right pays 0. Left leads to ten gambles, each of which loses 0.1 on average.",
        DecisionProcess.of_moves(["A", "B"], moves),
        task=CONTROL,
        episodes=300,
        control_learners=(Learner("q-learning"), Learner("double-q")),
        drawing=Graph({"A": (0.55, 0.3), "B": (0.2, 0.5), None: (0.75, 0.75)}),
    )


RECIPE = Recipe("maximisation-bias", "Maximisation bias", maximisation_bias)
