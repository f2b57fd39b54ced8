"""A scene that a lesson asks questions about, and its variations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tdsim.engine.simulation import Frame, Simulation
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.parameters import EPISODES, GAMMA, SEED


@dataclass(frozen=True)
class PageContext:
    scene: Scene
    result: Scene  # what the page shows once it has been run
    simulation: Simulation

    @cached_property
    def frame(self) -> Frame:
        return self.simulation.frame(self.scene)

    def after(self) -> "PageContext":
        return replace(self, scene=self.result)

    def given(self, changes: Mapping[str, Any]) -> "PageContext":
        """With another learner chosen, another position, or other settings."""
        if not changes:
            return self
        rest, scene = dict(changes), self.scene
        if (chosen := rest.pop("learner", scene.chosen)) not in scene.learners:
            raise InputError(f"there is no learner {chosen:g}")
        episodes, steps = scene.position
        if "episodes" in rest:
            episodes, steps = EPISODES.check(rest.pop("episodes")), 0
        scene = replace(
            scene.at(episodes, int(rest.pop("steps", steps))),
            chosen=int(chosen),
            gamma=GAMMA.check(rest.pop("gamma", scene.gamma)),
            seed=SEED.check(rest.pop("seed", scene.seed)),
        )
        learner = scene.learner.using(rest.pop("algorithm", scene.learner.algorithm))
        for name, value in rest.items():
            learner = learner.set("lambda" if name == "lam" else name, value)
        return replace(self, scene=scene.with_learner(scene.chosen, learner))

    def number_of(self, state: object) -> int:
        """A state's number from its name; "" is the end."""
        names = (*self.scene.environment.states, "")
        if state not in names:
            raise InputError(f"there is no state {state!r}")
        return names.index(state)

    def value_in(self, values: Floats, state: object) -> float:
        """The named state's entry; 0 for the end."""
        return float(np.append(values, 0)[self.number_of(state)])
