"""One state that may repeat: the smallest place where first and every visit differ."""

from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ONE_OVER_N
from tdsim.model.processes.drawings import Graph
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Outcome, Process, start_in


def loop() -> Environment:
    outcomes = [
        start_in("S"),
        Outcome("S", 0.5, 1, "S", "stays"),
        Outcome("S", 0.5, 0, None, "ends"),
    ]
    return Environment(
        title="Loop",
        description="A coin is tossed: collect 1 and stay, or leave with 0.",
        states=("S",),
        process=Process(["S"], outcomes),
        learners=(Learner("mc", ONE_OVER_N, visits="first"), Learner("mc", ONE_OVER_N)),
        drawing=Graph({"S": (0.3, 0.6), None: (0.8, 0.6)}),
        panels=(("experience", "update"), ("values", "error")),
    )


RECIPE = Recipe("loop", "Loop", loop)
