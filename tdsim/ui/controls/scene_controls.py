"""Single controls tied to a store. Explore, Study and lesson pages are made of these."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.environments import built_in
from tdsim.model.parameters import INITIAL, Number, Parameter, Value, spaced
from tdsim.model.processes.behaviour import with_behaviour_kept
from tdsim.ui.plotting.scales import round_range, round_up
from tdsim.ui.plotting.value_ranges import task_range
from tdsim.ui.state.store import Store
from tdsim.ui.state.undo import Undoable
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.parameter import ChoiceControl, NumberControl

Edited = TypeVar("Edited", Scene, Study)
_ENVIRONMENTS_OWN = "own"  # initial values, which may differ from state to state
_QUICKLY_SOLVED = 300  # states


class StoreControl(QWidget, Generic[Edited]):
    """Shows one value of the store's scene or study, and edits it."""

    def __init__(
        self,
        store: Undoable[Edited],
        parameter: Parameter,
        read: Callable[[Edited], Value],
        write: Callable[[Edited, Any], Edited],
        owner: str = "",
        learner: int | None = None,
    ) -> None:
        """`owner` starts the accessible name; `learner` gives the colour."""
        super().__init__()
        self._read: Callable[[Edited], Value] = read
        self.control = (
            NumberControl(parameter, owner, learner)
            if isinstance(parameter, Number)
            else ChoiceControl(parameter, owner)
        )
        self.control.changed.connect(lambda value: store.change(lambda d: write(d, value), self))
        self.control.finished.connect(store.end_gesture)
        row(self, self.control)

    def show_document(self, document: Edited) -> None:
        self.control.show_value(self._read(document))


def field_control(
    store: Undoable[Edited], parameter: Number, owner: str = ""
) -> StoreControl[Edited]:
    """For a parameter that the document holds under the same name."""

    def write(document: Edited, value: Any) -> Edited:
        return replace(document, **{parameter.name: value})

    return StoreControl(store, parameter, attrgetter(parameter.name), write, owner)


def environment_control(
    store: Undoable[Edited], parameter: Parameter, owner: str = ""
) -> StoreControl[Edited]:
    """For one of a built-in environment's own parameters."""

    def write(document: Edited, value: Value) -> Edited:
        old = document.environment
        made = built_in(old.name, {**old.settings, parameter.name: value})
        return document.with_environment(with_behaviour_kept(made, old))

    def read(document: Edited) -> Value:
        return document.environment.settings[parameter.name]

    return StoreControl(store, parameter, read, write, owner)


class LearnerControl(StoreControl[Scene]):
    def __init__(self, store: Store, number: int, parameter: Parameter) -> None:
        self._number, self._name, self._parameter = number, parameter.name, parameter
        if isinstance(parameter, Number) and parameter.name == INITIAL.name:
            parameter = replace(parameter, word=_ENVIRONMENTS_OWN)
        super().__init__(
            store, parameter, self._value, self._with_value, f"Learner {number}", number
        )

    def show_document(self, scene: Scene) -> None:
        if self._name == INITIAL.name and isinstance(self.control, NumberControl):
            self.control.stops = initial_stops(scene)
        super().show_document(scene)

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
