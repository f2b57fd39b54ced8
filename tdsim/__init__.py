"""Monte-Carlo and temporal-difference learning, made visible."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from tdsim.api import (
        action_values,
        curves,
        environment,
        fits,
        from_episodes,
        make_greedy,
        optimal_policy,
        read_episodes,
        run,
        save_episodes,
        suggested_alpha,
        sweep,
        true_values,
        with_behaviour,
        with_policy,
    )
    from tdsim.engine.study.results import Curves, Run, Sweep
    from tdsim.model.errors import InputError
    from tdsim.model.learning.learner import Learner
    from tdsim.model.processes.environment import Environment
    from tdsim.notebook import by_name, by_number, sample_episodes, show
else:

    def __getattr__(name: str) -> object:
        """On first use, so that importing one part of the package does not import the rest."""
        if name not in __all__:
            raise AttributeError(f"module 'tdsim' has no attribute {name!r}")
        api = import_module("tdsim.api")
        return getattr(api if hasattr(api, name) else import_module("tdsim.notebook"), name)

    def __dir__() -> list[str]:
        return __all__
