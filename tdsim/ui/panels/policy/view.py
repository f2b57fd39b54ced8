"""The evaluated policy with its action values, and the means to improve it."""

from collections.abc import Callable

import numpy as np

from tdsim.engine.analysis.action_values import TRUTH
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.policies import greedy_policy, policy_of, with_policy
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.policy.editor import PolicyEditor
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.widgets.basics import Button, Menu
from tdsim.ui.widgets.layout import row

_ENDLESS = "Blank: an episode may never end. Try γ below 1", "Blank: may never end"


def has_a_policy(scene: Scene) -> bool:
    """Whether a policy is evaluated, and there are others that could be."""
    environment = scene.environment
    if scene.task != PREDICTION or not (environment.decisions and environment.actions):
        return False
    return environment.actions.pairs > environment.end


class PolicyView(PolicyEditor):
    title = "Policy"

    def build(self) -> None:
        super().build()
        self._wanted = TRUTH
        self._source = Menu("Action values from")
        self._source.setToolTip(
            "A learner’s Q looks one step ahead in the process, then uses its V"
        )
        self._source.chosen.connect(self._choose_source)
        self._greedy = self._button(
            "Make greedy", "primary", "Take the best action by these values", self._greedy_policy
        )
        uniform = self._button(
            "Uniform", "link", "Take all actions equally often", lambda: self.map.actions.uniform()
        )
        self._original = self._button(
            "Original", "link", "Go back to the environment’s own policy", self._original_policy
        )
        self.body.addLayout(row(None, (self._source, 1), self._greedy, uniform, self._original))

    @property
    def source(self) -> int:
        """Whose action values are shown."""
        return self._wanted if self._wanted in self.prepared else self.scene.chosen

    def policy_in(self, scene: Scene) -> Floats:
        return policy_of(scene.environment)

    def with_painted(self, environment: Environment, policy: Floats) -> Environment:
        return with_policy(environment, policy)

    def backdrop(self) -> Floats:
        return self.prepared[self.source]

    def redraw(self) -> None:
        super().redraw()
        self._source.show_options(self._source_names(), self.source)
        settled = np.array_equal(self._greedy_policy(), self.policy_in(self.scene))
        self._greedy.setEnabled(not settled)
        self._original.setEnabled(self.scene.environment.original is not None)
        if self.source == TRUTH and np.isnan(self.backdrop()).any():
            self.caption.set_text(*_ENDLESS)
        elif settled and self.source == TRUTH:
            self.caption.set_text("Already greedy by its own true values", "Already greedy")

    def settings(self) -> list[str]:
        return [*super().settings(), self._source_names()[self.source]]

    def table(self) -> Table:
        """Its columns are not keyed by heading, as two learners may have the same name."""
        names, values = self._source_names().values(), self.prepared.values()
        header, *rows = super().table()
        numbers = np.column_stack(list(values)).tolist()
        return [(*header, *names), *((*a, *b) for a, b in zip(rows, numbers, strict=True))]

    def _source_names(self) -> dict[int, str]:
        names = {number: f"Q from {name}" for number, name in learner_names(self.scene).items()}
        return {each: names.get(each, "True Q") for each in self.prepared}

    def _choose_source(self, source: int) -> None:
        self._wanted = source
        self.redraw()

    def _greedy_policy(self) -> Floats:
        return greedy_policy(self.scene.environment, self.backdrop())

    def _original_policy(self) -> Floats:
        return policy_of(self.scene.environment.original or self.scene.environment)

    def _button(self, text: str, role: str, tip: str, policy: Callable[[], Floats]) -> Button:
        def press() -> None:
            if self.can_edit:
                self.edit(policy())

        return Button(text, press, role, tip=tip)
