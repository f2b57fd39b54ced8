"""The few controls that a page asks for."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from tdsim.model.documents.lesson import Control
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import ALL_RECIPES
from tdsim.model.parameters import GAMMA
from tdsim.ui.controls.environment_card import new_experience
from tdsim.ui.controls.feature_controls import FeatureControls
from tdsim.ui.controls.learner_card import AlgorithmMenu, LearnerName
from tdsim.ui.controls.off_policy import CorrectionMenu, blend_control
from tdsim.ui.controls.scene_controls import LearnerControl, environment_control, field_control
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.layout import STRETCH, clear, column, row


class PageControls(QWidget):
    def __init__(
        self, store: Store, direction: QBoxLayout.Direction = QBoxLayout.Direction.TopToBottom
    ) -> None:
        super().__init__()
        self._store = store
        self._followers: list[Callable[[Scene], None]] = []
        self._layout = column(self, gap=3)
        self._layout.setDirection(direction)
        store.changed.connect(self._show_scene)

    @property
    def count(self) -> int:
        return self._layout.count()

    def set_controls(self, controls: Sequence[Control]) -> None:
        """They must suit the store's scene, so clear them before that changes page."""
        clear(self._layout)
        self._followers = []
        for control in controls:
            if control.name != "transport":
                self._layout.addWidget(self._make(control))
        self.setVisible(self._layout.count() > 0)
        self._show_scene()

    def _make(self, control: Control) -> QWidget:
        store, line = self._store, QWidget()
        if control.learner:
            return self._for_learner(control.learner, control.name)
        if control.name == "seed":
            row(line, Button("New experience", lambda: new_experience(store), "link"), STRETCH)
            return line
        if control.name == "gamma":
            made = field_control(store, GAMMA)
        elif control.name == "blend":
            made = blend_control(store)
        else:
            parameters = ALL_RECIPES[store.scene.environment.name].parameters
            made = environment_control(store, next(p for p in parameters if p.name == control.name))
        self._followers.append(made.show_document)
        return made

    def _for_learner(self, number: int, name: str) -> QWidget:
        store, line = self._store, QWidget()
        owner, edit = f"Learner {number}", partial(store.edit_learner, number)
        made: QWidget
        if name == "algorithm":
            made = menu = AlgorithmMenu(owner, edit)
            self._followers.append(lambda scene: menu.show_learner(scene.learners[number]))
        elif name == "correction":
            made = corrections = CorrectionMenu(owner, edit)
            self._followers.append(
                lambda scene: corrections.show_learner(scene.environment, scene.learners[number])
            )
        elif name == "features":
            made = features = FeatureControls(owner, number, edit, store.end_gesture)
            self._followers.append(
                lambda scene: features.show_learner(scene.environment, scene.learners[number])
            )
        else:
            parameter = store.scene.learners[number].parameters[name]
            made = control = LearnerControl(store, number, parameter)
            self._followers.append(control.show_document)
            self._followers.append(lambda scene: line.setVisible(control.applies_to(scene)))
        row(line, LearnerName(number, "", theme.BODY), (made, 1), gap=2)
        return line

    def _show_scene(self) -> None:
        for follow in self._followers:
            follow(self._store.scene)
