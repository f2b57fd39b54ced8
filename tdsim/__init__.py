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
    "curves",
    "environment",
    "from_episodes",
    "read_episodes",
    "run",
    "sweep",
    "true_values",
]

if TYPE_CHECKING:
    from tdsim.api import curves, environment, from_episodes, read_episodes, run, sweep, true_values
    from tdsim.engine.study.results import Curves, Run, Sweep
    from tdsim.model.errors import InputError
    from tdsim.model.learning.learner import Learner
    from tdsim.model.processes.environment import Environment
else:

    def __getattr__(name: str) -> object:
        """On first use, so that importing one part of the package does not import the rest."""
        if name not in __all__:
            raise AttributeError(f"module 'tdsim' has no attribute {name!r}")
        return getattr(import_module("tdsim.api"), name)

    def __dir__() -> list[str]:
        return __all__
