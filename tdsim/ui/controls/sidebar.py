"""Explore's column of cards."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from tdsim.model.learner import Learner
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.scene import Position, Scene
from tdsim.ui import theme
from tdsim.ui.controls.basics import Button
from tdsim.ui.controls.environment_card import EnvironmentCard
from tdsim.ui.controls.layout import STRETCH, column
from tdsim.ui.controls.learner_card import LearnerCard
from tdsim.ui.store import Store
from tdsim.ui.style import follow_theme

_SUGGESTED = ("td0", "mc", "td-lambda", "n-step")


def add_learner(store: Store) -> None:
    """Add a method that is not there yet."""
    present = {learner.algorithm for learner in store.scene.learners.values()}
    algorithm = next(name for name in _SUGGESTED if name not in present)
    store.edit(store.scene.with_new_learner(Learner(algorithm)))


class SideColumn(QScrollArea):
    """A column of fixed width that scrolls when it must."""

    def __init__(self, width: float = theme.SIDEBAR) -> None:
        super().__init__()
        self.content = QWidget()
        self.setWidget(self.content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        follow_theme(self, lambda: self.setFixedWidth(theme.px(width)))


class Sidebar(SideColumn):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: Scene | None = None
        self.environment = EnvironmentCard(store)
        self._cards: dict[int, LearnerCard] = {}
        self._learners = column(None, gap=theme.GAP)
        self._add = Button("+  Add learner", lambda: add_learner(store), name="Add learner")
        column(self.content, self.environment, self._learners, self._add, STRETCH, gap=theme.GAP)
        store.changed.connect(self._show_scene)
        self._show_scene()

    def _show_scene(self) -> None:
        scene = self._store.scene
        timeless = replace(scene, position=Position(), horizon=0)
        if timeless == self._shown:
            return  # as on every frame of playback
        self._shown = timeless
        self.environment.show_scene(scene)
        for number in set(self._cards) - set(scene.learners):
            self._learners.removeWidget(gone := self._cards.pop(number))
            gone.hide()
            gone.deleteLater()
        for place, number in enumerate(scene.learners):
            if number not in self._cards:
                self._cards[number] = LearnerCard(self._store, number)
                self._learners.insertWidget(place, self._cards[number])
            self._cards[number].show_scene(scene)
        self._add.setVisible(len(scene.learners) < MAX_LEARNERS)
