"""Baird's counterexample (Sutton and Barto, Figure 11.1), where off-policy TD diverges.

`dashed` goes uniformly to states 1 to 6, and `solid` to state 7. Nothing pays. The evaluated policy
is always solid, and the behaviour dashed six times in seven. States 1 to 6 are worth 2wᵢ + w₈, and
state 7 is worth w₇ + 2w₈.

Episodes never end, so there are no returns. With `ends` = `by-chance`, each step ends the episode
with chance 1 − γ and nothing is discounted: the values are the same, and there are returns.
"""

import numpy as np

from tdsim.model.documents.panels import FOR_DIVERGENCE
from tdsim.model.features.choice import FeatureTable
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import Choice
from tdsim.model.processes.behaviour import with_behaviour
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.environment import Environment, Recipe, of_decisions
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in

STATES, GAMMA = tuple("1234567"), 0.99
WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 10.0, 1.0)
NEVER, BY_CHANCE = "never", "by-chance"
ENDS = Choice("ends", "whether chance ends episodes, in place of the discount", (NEVER, BY_CHANCE))
TD, TDC = Learner("td0", alpha=0.01), Learner("tdc", alpha=0.005, beta=0.05)


def baird(ends: str) -> Environment:
    goes_on = 1.0 if ends == NEVER else GAMMA
    moves = [Move("", start_in(state, 1 / 7)) for state in STATES]
    for state in STATES:
        for action, targets in (("dashed", STATES[:6]), ("solid", STATES[6:])):
            chances: dict[str | None, float] = dict.fromkeys(targets, goes_on / len(targets))
            chances[None] = 1 - goes_on
            moves += [
                Move(action, Outcome(state, p, 0, to, action)) for to, p in chances.items() if p
            ]
    features = np.column_stack((np.diag([2.0] * 6 + [1.0]), [1.0] * 6 + [2.0]))
    environment = of_decisions(
        "Baird’s counterexample",
        "Nothing pays, so every value is 0. Yet off-policy TD with these features diverges.",
        DecisionProcess.of_moves(STATES, moves),
        np.tile([0.0, 1.0], 7),
        gamma=GAMMA / goes_on,
        initial=tuple((features @ WEIGHTS).tolist()),
        episodes=10,
        learners=(TD,),
        own_features=FeatureTable.of(dict(zip(STATES, features, strict=True)), "Baird’s"),
        initial_weights=WEIGHTS,
        panels=FOR_DIVERGENCE,
    )
    return with_behaviour(environment, np.tile([6 / 7, 1 / 7], 7))


RECIPE = Recipe("baird", "Baird’s counterexample", baird, (ENDS,))
