"""Eight episodes on which batch MC and batch TD disagree (Sutton and Barto, Example 6.4)."""

from dataclasses import replace

from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment, Recipe, of_data


def a_and_b() -> Environment:
    episodes = [(["A", "B"], [0.0, 0.0]), *[(["B"], [1.0])] * 6, (["B"], [0.0])]
    return replace(
        of_data("A and B", episodes),
        description="Eight short episodes, and nothing else. What is A worth?",
        learners=(Learner("td0", updates="batch"), Learner("mc", updates="batch")),
        panels=(("experience", "update"), ("inferred", "values")),
    )


RECIPE = Recipe("ab", "A and B", a_and_b)
