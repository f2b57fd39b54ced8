"""A card for each of the scene's learners."""

from contextlib import suppress

from PySide6.QtWidgets import QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.offered import with_features
from tdsim.ui.controls.learner_card import LearnerCard
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.widgets.layout import column

_SUGGESTED = {
    PREDICTION: ("td0", "mc", "td-lambda", "n-step"),
    CONTROL: ("sarsa", "q-learning", "expected-sarsa", "sarsa-lambda"),
}


def add_learner(store: Store) -> None:
    """Add a method that is not there yet, with the chosen learner's features."""
    present = {learner.algorithm for learner in store.scene.learners.values()}
    algorithm = next(name for name in _SUGGESTED[store.scene.task] if name not in present)
    scene, learner = store.scene, Learner(algorithm)
    if features := scene.learner.options.get("features"):
        with suppress(InputError):  # they do not fit this environment
            learner = with_features(scene.environment, learner, features)
    store.edit(scene.with_new_learner(learner))


class LearnerCards(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._cards: dict[int, LearnerCard] = {}
        self._column = column(self, gap=theme.GAP)

    def show_scene(self, scene: Scene) -> list[LearnerCard]:
        """Returns the cards that are new."""
        new = [number for number in scene.learners if number not in self._cards]
        for number in set(self._cards) - set(scene.learners):
            self._column.removeWidget(gone := self._cards.pop(number))
            gone.hide()
            gone.deleteLater()
        for place, number in enumerate(scene.learners):
            if number in new:
                self._cards[number] = LearnerCard(self._store, number)
                self._column.insertWidget(place, self._cards[number])
            self._cards[number].show_scene(scene)
        return [self._cards[number] for number in new]
