"""The deadly triad as three switches on Baird's counterexample. Any two are safe."""

from dataclasses import replace
from typing import NamedTuple

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import baird, built_in
from tdsim.model.features.basis import has_features
from tdsim.model.features.choice import TABLE
from tdsim.model.learning.importance import PER_DECISION


class Triad(NamedTuple):
    bootstrapping: bool = True
    features: bool = True
    off_policy: bool = True


def triad_of(scene: Scene) -> Triad:
    """Which of the three the chosen learner has."""
    environment, learner = scene.environment, scene.learner
    bootstraps = not learner.method.needs_returns
    return Triad(bootstraps, has_features(environment, learner), environment.is_off_policy)


def with_triad(scene: Scene, triad: Triad) -> Scene:
    """Without bootstrapping it is Monte-Carlo, and chance ends episodes in place of γ."""
    environment, learner = scene.environment, scene.learner
    if triad.bootstrapping != triad_of(scene).bootstrapping:
        learner = learner.using("td0" if triad.bootstrapping else "mc")
        learner = replace(learner, correction=None if triad.bootstrapping else PER_DECISION)
    ends = baird.NEVER if triad.bootstrapping else baird.BY_CHANCE
    environment = built_in(baird.RECIPE.name, {baird.ENDS.name: ends})
    changed = scene.with_environment(environment if triad.off_policy else environment.on_policy)
    learner = replace(learner, features=None if triad.features else TABLE)
    return replace(changed, gamma=environment.gamma).with_learner(scene.chosen, learner)
