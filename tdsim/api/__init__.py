"""The Python interface. It needs no Qt, and the command line is a thin layer over it."""

from tdsim.api.episodes import sample_episodes, save_episodes
from tdsim.api.exact import (
    action_values,
    fits,
    make_greedy,
    optimal_policy,
    suggested_alpha,
    true_values,
)
from tdsim.api.indexing import by_name, by_number
from tdsim.api.learning import curves, run, sweep
from tdsim.api.sources import environment, from_episodes, read_episodes, with_behaviour, with_policy
from tdsim.api.window import show
from tdsim.engine.study.results import Curves, Run, Sweep
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment

__all__ = [
    "Curves",
    "Environment",
    "InputError",
    "Learner",
    "Run",
    "Sweep",
    "action_values",
    "by_name",
    "by_number",
    "curves",
    "environment",
    "fits",
    "from_episodes",
    "make_greedy",
    "optimal_policy",
    "read_episodes",
    "run",
    "sample_episodes",
    "save_episodes",
    "show",
    "suggested_alpha",
    "sweep",
    "true_values",
    "with_behaviour",
    "with_policy",
]
