"""One learner's algorithm and settings. Only those that have an effect are shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, sentence
from tdsim.model.features.basis import has_features
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.learning.offered import correction_for, with_features
from tdsim.model.parameters import (
    ALPHA,
    BY_EPISODE,
    BY_VISITS,
    EPSILON,
    ONE_OVER_N,
    POWER,
    Choice,
    Number,
    Value,
    power_of,
    shrinking_by,
)
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.code_row import CodeRow
from tdsim.ui.controls.feature_controls import FeatureControls, features_phrase
from tdsim.ui.controls.off_policy import CorrectionMenu
from tdsim.ui.controls.scene_controls import LearnerControl, StoreControl
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_marker, draw_text, painter_for
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import CheckBox, Menu, close_button, label, show_text
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import KeyedColumn, card, row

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


def _caveat(environment: Environment, learner: Learner) -> str:
    try:
        if learner.method.task == CONTROL:
            environment.require_actions(learner.title)
        correction_for(environment, learner)
    except InputError as error:
        return sentence(str(error))
    return why_left_out(environment, learner)


def _schedules(epsilon: float | str) -> dict[float | str, str]:
    """One of each kind, the learner's own among them."""
    constant = EPSILON.default if isinstance(epsilon, str) else epsilon
    by_visits = BY_VISITS if epsilon in (constant, BY_EPISODE) else epsilon
    return {
        constant: "ε is constant",
        BY_EPISODE: f"ε = {BY_EPISODE}",
        by_visits: f"ε = {by_visits}",
    }


def _power_control(store: Store, number: int) -> StoreControl[Scene]:
    def read(scene: Scene) -> float:
        return power_of(scene.learners[number].alpha)

    def write(scene: Scene, power: Value) -> Scene:
        learner = replace(scene.learners[number], alpha=shrinking_by(float(power)))
        return scene.with_learner(number, learner)

    return StoreControl(store, POWER, read, write, f"Learner {number}", number)


class LearnerName(QWidget):
    """A learner's marker and name, in its colour."""

    def __init__(self, number: int, text: str, size: float = theme.TITLE) -> None:
        super().__init__()
        self._number, self._text, self._size = number, text, size
        self.setAccessibleName(text)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(px(110 if self._text else 22), px(self._size + 6))

    def paintEvent(self, event: QPaintEvent) -> None:
        font, middle = theme.font(self._size, bold=True), self.height() / 2
        with painter_for(self) as painter:
            draw_marker(painter, QPointF(px(8), middle), self._number)
            colour = theme.learner_colour(self._number)
            draw_text(painter, QPointF(px(25), middle), self._text, font, colour, LEFT)


class AlgorithmMenu(Menu):
    def __init__(self, owner: str, edit: Callable[[Learner], object]) -> None:
        super().__init__(f"{owner} algorithm")
        self.chosen.connect(lambda name: edit(self._learner.using(name)))

    def show_learner(self, learner: Learner) -> None:
        self._learner: Learner = learner
        task = learner.method.task
        titles = {name: each.title for name, each in ALL_ALGORITHMS.items() if each.task == task}
        self.show_options(titles, learner.algorithm)
        self.setToolTip(learner.method.description)


class LearnerCard(QFrame):
    def __init__(self, store: Store, number: int) -> None:
        super().__init__()
        self._store, self._number = store, number
        self._chosen = False
        name, edit = f"Learner {number}", partial(store.edit_learner, number)
        self._remove = close_button(
            lambda: store.edit(store.scene.without_learner(number)),
            f"Remove learner {number}",
            "Remove this learner",
        )
        self._algorithm, self._correction = AlgorithmMenu(name, edit), CorrectionMenu(name, edit)
        self._averaging = CheckBox("Shrink: 1/N^p in place of α", f"{name} 1/N")
        self._averaging.clicked.connect(
            lambda on: edit(self._learner.set("alpha", ONE_OVER_N if on else ALPHA.default))
        )
        self._power = _power_control(store, number)
        self._schedule = Menu(f"{name} schedule")
        self._schedule.setToolTip("k counts episodes, and N the earlier visits to a state")
        self._schedule.chosen.connect(lambda to: edit(replace(self._learner, epsilon=to)))
        self._code = CodeRow(store, number)
        self._features = FeatureControls(name, number, edit, store.end_gesture)
        self._sliders = KeyedColumn(partial(LearnerControl, store, number), gap=4)
        self._choices = KeyedColumn(partial(LearnerControl, store, number), gap=5)
        rare = self._averaging, self._power, self._schedule, self._choices.layout, self._features
        self._more = Disclosure(f"More about learner {number}", *rare)
        self._more.toggled.connect(lambda: self._show_features(store.scene))
        header = row(None, (LearnerName(number, name), 1), self._remove)
        self._left_out = label(role="note", wrap=True)
        method = self._code, self._algorithm, self._correction, self._left_out
        card(self, header, *method, self._sliders.layout, self._more)

    @property
    def _learner(self) -> Learner:
        return self._store.scene.learners[self._number]

    def show_scene(self, scene: Scene) -> None:
        learner = scene.learners[self._number]
        self._algorithm.show_learner(learner)
        show_text(self._left_out, _caveat(scene.environment, learner))
        self._correction.show_learner(scene.environment, learner)
        self._code.show_code(learner.code)
        self._remove.setEnabled(len(scene.learners) > 1)
        numbers = [p for p in learner.parameters.values() if isinstance(p, Number)]
        choices = [p for p in learner.parameters.values() if isinstance(p, Choice)]
        for control in self._sliders.widgets_for(numbers) + self._choices.widgets_for(choices):
            control.show_document(scene)
        self._show_features(scene)
        self._schedule.setVisible(EPSILON.name in learner.parameters)
        self._schedule.show_options(_schedules(learner.epsilon), learner.epsilon)

        alpha = learner.parameters.get(ALPHA.name)
        can_average = isinstance(alpha, Number) and alpha.word is not None
        shared = has_features(scene.environment, learner) and not isinstance(learner.alpha, str)
        self._averaging.setVisible(can_average and not shared)
        self._averaging.setChecked(isinstance(learner.alpha, str))
        self._power.setVisible(can_average and isinstance(learner.alpha, str))
        self._power.show_document(scene)
        phrases = (learner.phrase(choice.name) for choice in choices)
        self._more.sum_up(features_phrase(scene.environment, learner), *phrases)
        self._more.setVisible(can_average or bool(choices) or learner.takes_features)
        if self._chosen != (chosen := scene.chosen == self._number and len(scene.learners) > 1):
            self._chosen = chosen
            self.update()

    def _show_features(self, scene: Scene) -> None:
        """Only while More is open, since counting them builds their basis."""
        self._features.setVisible(wanted := self._more.is_open and self._learner.takes_features)
        if wanted:
            self._features.show_learner(scene.environment, self._learner)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._store.edit(replace(self._store.scene, chosen=self._number), "choose")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._chosen:
            with painter_for(self) as painter:
                painter.setPen(theme.pen(theme.learner_colour(self._number), theme.THIN))
                outline = QRectF(self.rect()).adjusted(1, 1, -1, -1)
                painter.drawRoundedRect(outline, px(theme.CORNER), px(theme.CORNER))
