"""One learner's algorithm and settings. Only those that have an effect are shown."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, sentence
from tdsim.model.features.basis import has_features
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner, OwnCode
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.learning.offered import correction_for
from tdsim.model.parameters import (
    ALPHA,
    BY_EPISODE,
    BY_VISITS,
    EPSILON,
    ONE_OVER_N,
    POWER,
    Choice,
    Number,
    Parameter,
    Value,
    power_of,
    shrinking_by,
)
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.code_row import CodeRow
from tdsim.ui.controls.feature_controls import LearnerFeatures, features_phrase
from tdsim.ui.controls.off_policy import correction_menu
from tdsim.ui.controls.scene_controls import LearnerControl, SceneControl
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_marker, draw_text, painter_for
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, CheckBox, Menu, label, show_text
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import card, column, row


def algorithm_titles(task: str) -> dict[str, str]:
    return {name: each.title for name, each in ALL_ALGORITHMS.items() if each.task == task}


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


class LearnerCard(QFrame):
    def __init__(self, store: Store, number: int) -> None:
        super().__init__()
        self._store, self._number = store, number
        self._chosen = False
        self._controls: dict[Parameter, LearnerControl] = {}
        name = f"Learner {number}"
        self._remove = Button(
            "",
            lambda: store.edit(store.scene.without_learner(number)),
            "quiet",
            name=f"Remove learner {number}",
            tip="Remove this learner",
        ).with_icon("close")
        self._algorithm = Menu(f"{name} algorithm")
        self._algorithm.chosen.connect(lambda chosen: self._edit(self._learner.using(chosen)))
        self._averaging = CheckBox("Shrink: 1/N^p in place of α", f"{name} 1/N")
        self._averaging.clicked.connect(
            lambda on: self._edit(self._learner.set("alpha", ONE_OVER_N if on else ALPHA.default))
        )
        self._power: SceneControl | None = None
        self._schedule: Menu | None = None
        self._code: CodeRow | None = None
        self._features: LearnerFeatures | None = None
        self._sliders = column(None, gap=4)
        self._more = Disclosure(f"More about learner {number}")
        self._more.toggled.connect(lambda: self._show_controls(store.scene, self._learner))
        self._more.controls.addWidget(self._averaging)
        header = row(None, (LearnerName(number, name), 1), self._remove)
        self._left_out = label(role="note", wrap=True)
        items = (header, self._algorithm, self._left_out, self._sliders, self._more)
        self._rows = card(self, *items)
        self._correction = correction_menu(store, number)
        self._rows.insertWidget(2, self._correction)

    @property
    def _learner(self) -> Learner:
        return self._store.scene.learners[self._number]

    def show_scene(self, scene: Scene) -> None:
        learner = scene.learners[self._number]
        self._algorithm.set_options(algorithm_titles(scene.task))
        self._algorithm.show_choice(learner.algorithm)
        self._algorithm.setToolTip(learner.method.description)
        show_text(self._left_out, _caveat(scene.environment, learner))
        self._correction.show_learner(scene.environment, learner)
        self._show_code(learner.code)
        self._remove.setEnabled(len(scene.learners) > 1)
        self._show_controls(scene, learner)

        alpha = learner.parameters.get(ALPHA.name)
        can_average = isinstance(alpha, Number) and alpha.word is not None
        shared = has_features(scene.environment, learner) and not isinstance(learner.alpha, str)
        self._averaging.setVisible(can_average and not shared)
        self._averaging.setChecked(isinstance(learner.alpha, str))
        self._show_power(scene, can_average and isinstance(learner.alpha, str))
        choices = [p for p in learner.parameters.values() if isinstance(p, Choice)]
        phrases = (learner.phrase(choice.name) for choice in choices)
        self._more.sum_up(features_phrase(scene.environment, learner), *phrases)
        self._more.setVisible(can_average or bool(choices) or learner.takes_features)
        if self._chosen != (chosen := scene.chosen == self._number and len(scene.learners) > 1):
            self._chosen = chosen
            self.update()

    def _show_power(self, scene: Scene, shrinks: bool) -> None:
        number = self._number

        def read(scene: Scene) -> float:
            return power_of(scene.learners[number].alpha)

        def write(scene: Scene, power: Value) -> Scene:
            learner = replace(scene.learners[number], alpha=shrinking_by(float(power)))
            return scene.with_learner(number, learner)

        if shrinks and not self._power:
            self._power = SceneControl(self._store, POWER, read, write, learner=number)
            self._more.controls.insertWidget(1, self._power)
        if self._power:
            self._power.setVisible(shrinks)
            self._power.show_scene(scene)

    def _show_code(self, code: OwnCode | None) -> None:
        if code and not self._code:
            self._code = CodeRow(self._store, self._number)
            self._rows.insertWidget(1, self._code)
        if self._code:
            self._code.show_code(code)

    def _show_controls(self, scene: Scene, learner: Learner) -> None:
        # Menus are slow to make and to restyle, so those under "More" exist only while it is open.
        used = learner.parameters.values()
        wanted = [each for each in used if isinstance(each, Number) or self._more.is_open]
        if wanted != list(self._controls):
            for parameter in set(self._controls) - set(wanted):
                self._controls[parameter].hide()
                self._controls[parameter].deleteLater()
            self._controls = {
                each: self._controls.get(each) or LearnerControl(self._store, self._number, each)
                for each in wanted
            }
            for parameter, control in self._controls.items():
                home = self._sliders if isinstance(parameter, Number) else self._more.controls
                home.removeWidget(control)
                home.addWidget(control)
        for control in self._controls.values():
            control.show_scene(scene)
        self._show_schedule(learner)
        self._show_features(scene, self._more.is_open and learner.takes_features)

    def _show_features(self, scene: Scene, wanted: bool) -> None:
        if wanted and not self._features:
            self._features = LearnerFeatures(self._store, self._number)
            self._more.controls.addWidget(self._features)
        if self._features:
            self._features.setVisible(wanted)
            if wanted:
                self._features.show_scene(scene)

    def _show_schedule(self, learner: Learner) -> None:
        wanted = self._more.is_open and EPSILON.name in learner.parameters
        if wanted and not self._schedule:
            self._schedule = Menu(f"Learner {self._number} schedule")
            self._schedule.setToolTip("k counts episodes, and N the earlier visits to a state")
            self._schedule.chosen.connect(lambda to: self._edit(replace(self._learner, epsilon=to)))
            self._more.controls.insertWidget(1, self._schedule)
        if self._schedule:
            self._schedule.setVisible(wanted)
            self._schedule.set_options(_schedules(learner.epsilon))
            self._schedule.show_choice(learner.epsilon)

    def _edit(self, learner: Learner) -> None:
        self._store.edit_learner(self._number, learner)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._store.edit(replace(self._store.scene, chosen=self._number), "choose")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._chosen:
            with painter_for(self) as painter:
                painter.setPen(theme.pen(theme.learner_colour(self._number), theme.THIN))
                outline = QRectF(self.rect()).adjusted(1, 1, -1, -1)
                painter.drawRoundedRect(outline, px(theme.CORNER), px(theme.CORNER))
