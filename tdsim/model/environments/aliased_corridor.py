"""Two corridors that look the same, so that what a learner sees is not Markov.

From `left` the episode ends with 0 and from `right` with 1. Monte-Carlo finds that. TD(0) leans on
the corridor's one estimate, and finds ½ for both.
"""

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.drawings import Graph
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Outcome, Process, start_in

_LEFT_WAY, _RIGHT_WAY = "corridor from left", "corridor from right"


def aliased_corridor() -> Environment:
    outcomes = [
        start_in("left", 0.5),
        start_in("right", 0.5),
        Outcome("left", 1, 0, _LEFT_WAY, "enters the corridor"),
        Outcome("right", 1, 0, _RIGHT_WAY, "enters the corridor"),
        Outcome(_LEFT_WAY, 1, 0, None, "leaves"),
        Outcome(_RIGHT_WAY, 1, 1, None, "leaves"),
    ]
    places = {
        "left": (0.1, 0.2),
        "right": (0.1, 0.8),
        _LEFT_WAY: (0.5, 0.2),
        _RIGHT_WAY: (0.5, 0.8),
    }
    return Environment(
        title="Aliased corridor",
        description="The origin decides the reward, but both corridors look alike.",
        states=("left", "corridor", "right"),
        process=Process(("left", "right", _LEFT_WAY, _RIGHT_WAY), outcomes),
        seen_as={_LEFT_WAY: "corridor", _RIGHT_WAY: "corridor"},
        episodes=200,
        learners=(Learner("td0", alpha=0.05), Learner("mc", alpha=0.05)),
        drawing=Graph({None: (0.9, 0.5)} | places),
        panels=(("experience", "update"), ("values", "error")),
    )


RECIPE = Recipe("aliased-corridor", "Aliased corridor", aliased_corridor)
