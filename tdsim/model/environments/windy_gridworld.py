"""The windy gridworld (Sutton and Barto, Example 6.5 and Exercises 6.9 and 6.10)."""

from dataclasses import replace

from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import Choice
from tdsim.model.processes.environment import Environment, Recipe, of_grid
from tdsim.model.processes.grid import Grid

MOVES = Choice("moves", "moves to choose from", ("4", "8", "9"))
WIND = Choice("wind", "whether the wind's strength varies", ("steady", "gusty"))


def windy_gridworld(moves: str, wind: str) -> Environment:
    grid = Grid(
        7,
        10,
        terminals=frozenset({(3, 7)}),
        start=(3, 0),
        wind={3: 1, 4: 1, 5: 1, 6: 2, 7: 2, 8: 1},
        gusty=wind == "gusty",
        moves=int(moves),
    )
    return replace(
        of_grid("Windy gridworld", grid),
        description=f"Each step costs 1, and a {wind} wind blows upwards in the middle columns.",
        task=CONTROL,
        episodes=200,
        control_learners=(Learner("sarsa", alpha=0.5), Learner("sarsa-lambda", alpha=0.2)),
    )


RECIPE = Recipe("windy-gridworld", "Windy gridworld", windy_gridworld, (MOVES, WIND))
