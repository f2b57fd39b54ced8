"""The behaviour policy, which off-policy episodes follow."""

from collections.abc import Hashable

import numpy as np

from tdsim.engine.analysis.action_values import TRUTH
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.processes.behaviour import covering, with_behaviour
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.policies import policy_of
from tdsim.ui.panels.policy.editor import PolicyEditor
from tdsim.ui.panels.policy.view import has_a_policy


def has_a_behaviour(scene: Scene) -> bool:
    return has_a_policy(scene) and scene.environment.behaviour is not None


class BehaviourView(PolicyEditor):
    title = "Behaviour"

    def policy_in(self, scene: Scene) -> Floats:
        behaviour = scene.environment.behaviour
        return policy_of(scene.environment) if behaviour is None else behaviour

    def with_painted(self, environment: Environment, policy: Floats) -> Environment:
        return with_behaviour(environment, policy)

    def backdrop(self) -> Floats:
        """The evaluated policy's action values: true, or while those are hidden, the learner's."""
        return self.prepared.get(TRUTH, self.prepared[self.scene.chosen])

    def edit(self, policy: Floats, state: int | None = None, gesture: Hashable = None) -> None:
        """The evaluated policy's actions keep some chance, so a click may make none certain.

        A click that would change nothing is taken as the second, and makes the state uniform.
        """
        scene, actions = self.store.scene, self.map.actions
        policy = covering(scene.environment, policy)
        if np.array_equal(policy, self.policy_in(scene)):
            policy = np.where(actions.state_of_pair == state, actions.uniform(), policy)
        super().edit(policy, state, gesture)

    def redraw(self) -> None:
        super().redraw()
        hints = (
            "Click an action to favour it. Q is the evaluated policy’s",
            "Click an action to favour it",
        )
        self.caption.set_text(*map(self.hint, hints), "")
