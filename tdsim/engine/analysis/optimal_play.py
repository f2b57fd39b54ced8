"""An episode's return and length under the optimal policy, to compare learners with."""

from dataclasses import replace
from functools import lru_cache

from tdsim.model.documents.scene import Scene
from tdsim.model.exact.optimal import optimum_if_any
from tdsim.model.exact.truth import mean_length
from tdsim.model.processes.environment import Environment


def best_return(scene: Scene) -> float | None:
    """The greatest expected sum of rewards. Like the returns plotted, it is not discounted."""
    optimum = optimum_if_any(scene.environment, 1.0) if _starts_as_usual(scene) else None
    return None if optimum is None else optimum.start


def optimal_steps(scene: Scene) -> float | None:
    """The expected length of an episode, with ties broken at random. None if it may not end."""
    return _optimal_steps(scene.environment, scene.gamma) if _starts_as_usual(scene) else None


def _starts_as_usual(scene: Scene) -> bool:
    """With exploring starts, episodes can do better than the optimal policy's own."""
    return not any(each.exploration.exploring_starts for each in scene.learners.values())


@lru_cache(maxsize=8)
def _optimal_steps(environment: Environment, gamma: float) -> float | None:
    if (optimum := optimum_if_any(environment, gamma)) is None:
        return None
    assert environment.actions and environment.decisions
    policy = environment.actions.among(optimum.best)[environment.observed_pair]
    optimal = replace(environment, process=environment.decisions.under(policy))
    return None if optimal.may_never_end else mean_length(optimal)
