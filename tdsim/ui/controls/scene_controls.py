"""Single controls tied to the store. Cards and lesson pages are both made of these."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.parameters import GAMMA, INITIAL, Number, Parameter, Value, spaced
from tdsim.model.processes.behaviour import with_behaviour_kept
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.scales import round_range, round_up
from tdsim.ui.plotting.value_ranges import task_range
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.parameter import NumberControl, control_for

_ENVIRONMENTS_OWN = "own"  # initial values, which may differ from state to state
_QUICKLY_SOLVED = 300  # states


class SceneControl(QWidget):
    """Shows one value of the scene, and edits it."""

    def __init__(
        self,
        store: Store,
        parameter: Parameter,
        read: Callable[[Scene], Value],
        write: Callable[[Scene, Value], Scene],
        *,
        learner: int | None = None,
        ghost: bool = True,
    ) -> None:
        super().__init__()
        self._read = read
        self.control = control_for(parameter, f"Learner {learner}" if learner else "", learner)
        self.control.changed.connect(
            lambda value: store.edit(write(store.scene, value), self, ghost=ghost)
        )
        self.control.finished.connect(store.end_gesture)
        row(self, self.control)

    def show_scene(self, scene: Scene) -> None:
        self.control.show_value(self._read(scene))


def gamma_control(store: Store) -> SceneControl:
    return SceneControl(
        store, GAMMA, lambda scene: scene.gamma, lambda scene, g: replace(scene, gamma=float(g))
    )


def with_setting(environment: Environment, parameter: Parameter, value: Value) -> Environment:
    """A built-in environment, made again with one of its own parameters changed."""
    made = built_in(environment.name, {**environment.settings, parameter.name: value})
    return with_behaviour_kept(made, environment)


def environment_control(store: Store, parameter: Parameter) -> SceneControl:
    def write(scene: Scene, value: Value) -> Scene:
        return scene.with_environment(with_setting(scene.environment, parameter, value))

    def read(scene: Scene) -> Value:
        return scene.environment.settings[parameter.name]

    return SceneControl(store, parameter, read, write, ghost=False)


class LearnerControl(SceneControl):
    def __init__(self, store: Store, number: int, parameter: Parameter) -> None:
        self._number, self._name, self._parameter = number, parameter.name, parameter
        if isinstance(parameter, Number) and parameter.name == INITIAL.name:
            parameter = replace(parameter, word=_ENVIRONMENTS_OWN)
        super().__init__(store, parameter, self._value, self._with_value, learner=number)

    def show_scene(self, scene: Scene) -> None:
        if self._name == INITIAL.name and isinstance(self.control, NumberControl):
            self.control.set_stops(initial_stops(scene))
        super().show_scene(scene)

    def applies_to(self, scene: Scene) -> bool:
        learner = scene.learners.get(self._number)
        return learner is not None and self._parameter in learner.parameters.values()

    def _value(self, scene: Scene) -> Value:
        value: Value | None = scene.learners[self._number].get(self._name)
        if value is None:
            own = scene.environment.initial_values()
            return float(own[0]) if (own == own[0]).all() else _ENVIRONMENTS_OWN
        return value

    def _with_value(self, scene: Scene, value: Value) -> Scene:
        if not self.applies_to(scene):
            return scene  # a control that has just been taken away may still get a key or a drag
        learner = scene.learners[self._number]
        if value == _ENVIRONMENTS_OWN:
            return scene.with_learner(self._number, replace(learner, initial=None))
        return scene.with_learner(self._number, learner.set(self._name, value))


def initial_stops(scene: Scene) -> tuple[float, ...]:
    """Across the environment's values, and half as far again on either side."""
    environment = scene.environment
    if environment.end <= _QUICKLY_SOLVED:
        low, high = task_range(scene, environment.gamma)
    else:  # this is the GUI thread, which cannot wait for the true values
        rewards = environment.given.reward_of_row
        low, high = round_range(rewards.min(initial=0), rewards.max(initial=0))
    gap = round_up((high - low) / 20)
    reach = round((high - low) / 2 / gap) * gap
    stops = spaced(round(low / gap) * gap - reach, high + reach, gap)
    return tuple(min(max(stop, INITIAL.low), INITIAL.high) for stop in stops)
