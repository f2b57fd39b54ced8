"""The random walk, with its chance of stepping right switching between 0.7 and 0.3."""

from tdsim.model.environments.random_walk import name_states, walk_outcomes
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ONE_OVER_N, Number
from tdsim.model.processes.drawings import Chain
from tdsim.model.processes.environment import Environment, Recipe
from tdsim.model.processes.process import Process

_PERIODS = (5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000)
PERIOD = Number("period", "Period", "episodes between switches", 100, 1, 10**6, _PERIODS, True)


def drifting_walk(period: int) -> Environment:
    states = name_states(5, lettered=True)
    return Environment(
        title="Drifting walk",
        description=f"It leans right, then left, switching every {period:,} episodes.",
        states=states,
        process=Process(states, walk_outcomes(states, 0, (0.7, 0.3))),
        phase_length=period,
        initial=0.5,
        episodes=400,
        learners=(Learner("mc", ONE_OVER_N, visits="first"), Learner("mc", 0.1, visits="first")),
        drawing=Chain(0.0, 1.0),
        panels=(("experience", "update"), ("weights",), ("values",)),
    )


RECIPE = Recipe("drifting-walk", "Drifting walk", drifting_walk, (PERIOD,))
