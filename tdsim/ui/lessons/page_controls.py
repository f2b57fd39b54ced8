"""The few controls that a page asks for."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QBoxLayout, QWidget

from tdsim.model.documents.lesson import Control
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import ALL_RECIPES
from tdsim.ui.controls.environment_card import new_experience
from tdsim.ui.controls.feature_controls import LearnerFeatures
from tdsim.ui.controls.learner_card import LearnerName, algorithm_titles
from tdsim.ui.controls.off_policy import blend_control, correction_menu
from tdsim.ui.controls.scene_controls import LearnerControl, environment_control, gamma_control
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Button, Menu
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
            made = gamma_control(store)
        elif control.name == "blend":
            made = blend_control(store)
        else:
            parameters = ALL_RECIPES[store.scene.environment.name].parameters
            made = environment_control(store, next(p for p in parameters if p.name == control.name))
        self._followers.append(made.show_scene)
        return made

    def _for_learner(self, number: int, name: str) -> QWidget:
        store, line = self._store, QWidget()
        if name == "algorithm":
            menu = Menu(f"Learner {number} algorithm", algorithm_titles(store.scene.task))
            menu.chosen.connect(lambda chosen: self._use_algorithm(number, chosen))
            self._followers.append(lambda scene: menu.show_choice(scene.learners[number].algorithm))
            made: QWidget = menu
        elif name == "correction":
            made = corrections = correction_menu(store, number)
            self._followers.append(
                lambda scene: corrections.show_learner(scene.environment, scene.learners[number])
            )
        elif name == "features":
            made = features = LearnerFeatures(store, number)
            self._followers.append(features.show_scene)
        else:
            made = control = LearnerControl(
                store, number, store.scene.learners[number].parameters[name]
            )
            self._followers.append(control.show_scene)
            self._followers.append(lambda scene: line.setVisible(control.applies_to(scene)))
        row(line, LearnerName(number, "", theme.BODY), (made, 1), gap=2)
        return line

    def _use_algorithm(self, number: int, algorithm: str) -> None:
        self._store.edit_learner(number, self._store.scene.learners[number].using(algorithm))

    def _show_scene(self) -> None:
        for follow in self._followers:
            follow(self._store.scene)
