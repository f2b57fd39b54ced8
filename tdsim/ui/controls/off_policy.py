"""The behaviour policy, and a learner's correction. Explore, Study and lessons share them."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from tdsim.files.off_policy import AT_RANDOM, ON_POLICY, behaving, chances_of
from tdsim.model.documents.panels import FOR_PAINTING_BEHAVIOUR, FOR_RATIOS
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, sentence
from tdsim.model.learning.importance import NONE, ORDINARY, PER_DECISION, WEIGHTED
from tdsim.model.learning.learner import CORRECTION, Learner
from tdsim.model.learning.offered import chosen_correction
from tdsim.model.parameters import Value
from tdsim.model.processes.behaviour import BLEND, UNIFORM, with_behaviour, with_logged_behaviour
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.editor_kinds import TABLES
from tdsim.ui.controls.scene_controls import StoreControl
from tdsim.ui.state.store import Store
from tdsim.ui.state.undo import Undoable
from tdsim.ui.widgets.basics import Button, Menu, label, show_text
from tdsim.ui.widgets.dialogs import ask_file
from tdsim.ui.widgets.layout import STRETCH, column, row
from tdsim.ui.widgets.parameter import NumberControl

_BLENDED, _OWN, _LOGGED, _PAINT, _FILE = "blended", "own", "logged", "paint", "file"
_HALF_WAY = 0.5
_CORRECTIONS = {
    WEIGHTED: "Weighted correction",
    ORDINARY: "Ordinary correction",
    PER_DECISION: "Per-decision correction",
    NONE: "No correction",
}


def can_be_off_policy(environment: Environment) -> bool:
    return environment.actions is not None and environment.actions.pairs > environment.end


def _kind_of(environment: Environment) -> str:
    if not environment.is_off_policy:
        return ON_POLICY
    if environment.behaviour is None:
        return _LOGGED
    if environment.blend is None:
        return _OWN
    return AT_RANDOM if environment.blend == UNIFORM else _BLENDED


def _with_kind(environment: Environment, kind: str) -> Environment:
    if kind == _LOGGED and environment.policy is not None:
        unknown = replace(environment, behaviour=None, blend=None)
        return with_logged_behaviour(unknown, environment.policy)
    return with_behaviour(environment, {AT_RANDOM: UNIFORM, _BLENDED: _HALF_WAY}.get(kind))


def _evaluating(data: Environment, path: Path) -> Environment:
    """Until it is told otherwise, the behaviour is the logged one, or else uniform."""
    policy = chances_of(path, data)
    if data.behaviour is None and data.logged_chances is not None:
        return with_logged_behaviour(data, policy)
    kept = data.behaviour if data.blend is None else data.blend
    return with_behaviour(replace(data, policy=policy), UNIFORM if kept is None else kept)


class BehaviourControl(QWidget):
    """`write` puts a changed environment into the store's scene or study."""

    def __init__(
        self,
        store: Undoable[Any],
        name: str,
        write: Callable[[Any, Environment], object],
        paint: Callable[[], None] | None = None,
    ) -> None:
        super().__init__()
        self._store, self._write, self._paint = store, write, paint
        self._shown: Environment | None = None
        self._menu = Menu(name)
        self._menu.setToolTip("The policy b that episodes follow, if it is not the evaluated π")
        self._menu.chosen.connect(self._choose)
        self._blend = NumberControl(BLEND, name, None)
        self._blend.changed.connect(
            lambda blend: self._change(lambda old: with_behaviour(old, blend), self)
        )
        self._blend.finished.connect(store.end_gesture)
        self._evaluate = Button("Evaluate another policy…", self._ask_policy, "link")
        self._problem = label(role="warning", wrap=True)
        link = row(None, self._evaluate, STRETCH)
        column(self, self._menu, self._blend, link, self._problem, gap=4)

    def show_environment(self, environment: Environment) -> None:
        if environment is not self._shown:
            self._shown = environment
            self._problem.hide()
        kind, is_data = _kind_of(environment), environment.data is not None
        offered = {
            ON_POLICY: ("Behave as the policy does", True),
            AT_RANDOM: ("Behaviour: uniform", True),
            _BLENDED: ("Behaviour: a blend", not is_data),
            _LOGGED: ("Behaviour: as logged", environment.logged_chances is not None),
            _OWN: ("Behaviour: your own", False),
            _PAINT: ("Paint a behaviour…", self._paint is not None and not is_data),
            _FILE: ("Behaviour from a file…", True),
        }
        options = {key: text for key, (text, on) in offered.items() if on or key == kind}
        self._menu.show_options(options, kind)
        self._menu.setVisible(environment.policy is not None)
        self._evaluate.setVisible(is_data)
        self._blend.setVisible(environment.blend is not None and not is_data)
        if environment.blend is not None:
            self._blend.show_value(environment.blend)

    def _choose(self, kind: str) -> None:
        if kind == _PAINT and self._paint:
            self._paint()
        elif kind == _FILE:
            ask_file(self, "Open a behaviour policy", TABLES, self._read_behaviour)
        else:
            self._change(lambda old: _with_kind(old, kind))
        self.show_environment(self._store.value.environment)

    def _read_behaviour(self, path: Path) -> None:
        self._change(lambda old: behaving(old, path))

    def _ask_policy(self) -> None:
        def read(path: Path) -> None:
            self._change(lambda old: _evaluating(old, path))

        ask_file(self, "Open the policy to evaluate", TABLES, read)

    def _change(self, made: Callable[[Environment], Environment], gesture: Hashable = None) -> None:
        try:
            environment = made(self._store.value.environment)
        except InputError as error:
            show_text(self._problem, sentence(error))
        else:
            self._store.change(lambda document: self._write(document, environment), gesture)


def with_behaviour_shown(scene: Scene, environment: Environment) -> Scene:
    """While episodes are off-policy, the panels about ratios replace the overview."""
    changed = scene.with_environment(environment)
    if environment.is_off_policy == scene.environment.is_off_policy:
        return changed
    if environment.is_off_policy:
        return replace(changed, panels=FOR_RATIOS) if scene.panels == scene.overview else changed
    lost = scene.panels in (FOR_RATIOS, FOR_PAINTING_BEHAVIOUR)
    return replace(changed, panels=changed.overview, enlarged=None) if lost else changed


def behaviour_control(store: Store) -> BehaviourControl:
    def paint() -> None:
        scene = store.scene
        if not scene.environment.is_off_policy:
            scene = scene.with_environment(with_behaviour(scene.environment, UNIFORM))
        store.edit(replace(scene, panels=FOR_PAINTING_BEHAVIOUR, enlarged=None))

    return BehaviourControl(store, "Behaviour", with_behaviour_shown, paint)


def blend_control(store: Store) -> StoreControl[Scene]:
    """The slider alone, for a lesson's page."""

    def write(scene: Scene, blend: Value) -> Scene:
        return scene.with_environment(with_behaviour(scene.environment, float(blend)))

    return StoreControl(store, BLEND, lambda s: s.environment.blend or 0, write)


class CorrectionMenu(Menu):
    """Hidden unless the learner has off-policy episodes to correct."""

    def __init__(self, owner: str, edit: Callable[[Learner], object]) -> None:
        super().__init__(f"{owner} correction")
        self.setPlaceholderText("Choose a correction")
        self.setToolTip("How the ratio π/b makes up for episodes that follow the behaviour")
        self.chosen.connect(lambda chosen: edit(replace(self._learner, correction=chosen)))

    def show_learner(self, environment: Environment, learner: Learner) -> None:
        self._learner: Learner = learner
        self.setVisible(wanted := environment.is_off_policy and CORRECTION in learner.extensions)
        if wanted:
            offered = (NONE,) if learner.code else learner.method.correction.options
            options = {each: _CORRECTIONS[each] for each in offered}
            self.show_options(options, chosen_correction(learner))
