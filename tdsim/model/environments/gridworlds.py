"""The gridworlds of Sutton and Barto's Figures 4.1 and 3.2, under the random policy."""

from dataclasses import replace

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment, Recipe, of_grid
from tdsim.model.processes.grid import Grid


def gridworld() -> Environment:
    grid = Grid(4, 4, terminals=frozenset({(0, 0), (3, 3)}))
    return replace(
        of_grid("Gridworld", grid),
        description="Random moves cost 1 each, until a terminal corner is reached.",
        control_description="Each move costs 1, until a terminal corner is reached.",
        episodes=200,
    )


def continuing_gridworld() -> Environment:
    grid = Grid(5, 5, step_reward=0, jumps={(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)})
    return replace(
        of_grid("Continuing gridworld", grid),
        description="Two jumps pay 10 and 5, edges cost 1. Never ends: cut off at 100 steps.",
        gamma=0.9,
        learners=(Learner("td-lambda", alpha=0.05, lam=0.6), Learner("mc", alpha=0.05)),
    )


EPISODIC = Recipe("gridworld", "Gridworld", gridworld)
CONTINUING = Recipe("gridworld-continuing", "Continuing gridworld", continuing_gridworld)
