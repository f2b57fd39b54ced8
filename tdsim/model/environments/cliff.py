"""Cliff walking (Sutton and Barto, Example 6.6). A fall costs 100 and does not end the episode."""

from dataclasses import replace

from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment, Recipe, of_grid
from tdsim.model.processes.grid import Grid

_EDGE = frozenset((3, column) for column in range(1, 11))
GRID = Grid(4, 12, terminals=frozenset({(3, 11)}), start=(3, 0), cliffs=_EDGE)


def cliff() -> Environment:
    return replace(
        of_grid("Cliff", GRID),
        description="Each step costs 1. The cliff costs 100, and leads back to the start.",
        task=CONTROL,
        episodes=500,
        control_learners=(Learner("sarsa", alpha=0.5), Learner("q-learning", alpha=0.5)),
    )


RECIPE = Recipe("cliff", "Cliff", cliff)
