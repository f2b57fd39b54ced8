"""Credit assignment in one episode: the bell was more frequent, the light more recent."""

from dataclasses import replace

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.drawings import Cues
from tdsim.model.processes.environment import Environment, Recipe, of_data


def bell_and_light() -> Environment:
    return replace(
        of_data("Bell and light", [(["bell", "bell", "bell", "light"], [0.0, 0.0, 0.0, -1.0])]),
        description="Three bells, a light, then a shock of −1. Which cue is to blame?",
        learners=(Learner("td-lambda", alpha=0.5, lam=0.8),),
        drawing=Cues("shock"),
        panels=(("experience", "update"), ("cues",), ("traces",)),
    )


RECIPE = Recipe("bell-light", "Bell and light", bell_and_light)
