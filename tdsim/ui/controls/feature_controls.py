"""A learner's features: their kind, their resolution, and the α that they suggest."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tdsim.files.tables.features import read_features
from tdsim.model.errors import InputError, sentence
from tdsim.model.features.basis import basis_of, chosen_features, usual_kind
from tdsim.model.features.choice import (
    OWN,
    RESOLUTIONS,
    TABLE,
    FeatureChoice,
    FeatureTable,
    Kind,
    kind_of,
)
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.offered import with_features
from tdsim.model.parameters import ALPHA, Number
from tdsim.model.processes.environment import Environment, counted
from tdsim.ui.widgets.basics import Button, Menu, label
from tdsim.ui.widgets.dialogs import ask_file, telling
from tdsim.ui.widgets.layout import STRETCH, KeyedColumn, column, row
from tdsim.ui.widgets.parameter import NumberControl
from tdsim.ui.widgets.tooltips import complain

_OPEN = "open"
_KINDS = {
    TABLE: "Table: no features",
    "groups": "Groups",
    "tiles": "Tiles",
    "fourier": "Fourier features",
    "polynomial": "Polynomial features",
}


def features_phrase(environment: Environment, learner: Learner) -> str:
    """For a card's summary. Nothing for a table."""
    choice = chosen_features(environment, learner)
    return {TABLE: "", OWN: "own features"}.get(str(choice), str(choice))


class FeatureControls(QWidget):
    """`edit` gets the changed learner, and the slider if it is part of a drag."""

    def __init__(
        self,
        owner: str,
        number: int,
        edit: Callable[[Learner, Hashable], object],
        end_gesture: Callable[[], object],
    ) -> None:
        super().__init__()
        self._owner, self._number, self._edit, self._end_gesture = owner, number, edit, end_gesture
        self._sliders = KeyedColumn(self._make_slider, gap=4)
        self._menu = Menu(f"{owner} features")
        self._menu.setToolTip("A value for each state, or weights that states share")
        self._menu.chosen.connect(self._choose)
        self._count = label(role="note")
        tip = "A step size at which an update moves a value by about a tenth of its error"
        self._suggestion = Button("", self._use_alpha, "link", name=f"{owner} suggested α", tip=tip)
        self._footer = QWidget()
        row(self._footer, self._count, STRETCH, self._suggestion)
        column(self, self._menu, self._sliders.layout, self._footer, gap=4)

    def show_learner(self, environment: Environment, learner: Learner) -> None:
        self._environment, self._learner = environment, learner
        choice = chosen_features(environment, learner)
        options: dict[object, str] = dict(_KINDS.items())
        if own := environment.own_features:
            options[OWN] = f"Its own: {own.title}"
        if isinstance(choice, FeatureTable):
            options[choice], self._kind = choice.title, Kind("")
        else:
            self._kind = kind_of(choice)
        self._menu.show_options(
            options | {_OPEN: "Features from a file…"}, self._kind.name or choice
        )
        self._show_sliders()
        alpha = self._alpha_for(choice)
        self._footer.setVisible(alpha is not None)
        if alpha is not None:
            self._count.setText(counted(self._weight_count(choice), "feature"))
            self._suggestion.setText(f"Use α {alpha:g}")
            self._suggestion.setVisible(ALPHA.name in learner.parameters and learner.alpha != alpha)

    def _weight_count(self, choice: FeatureChoice) -> int:
        """In control each action has its own copy."""
        actions = self._environment.actions
        acts = self._learner.method.task == CONTROL
        copies = len(set(actions.names)) if actions and acts else 1
        return copies * len(basis_of(self._environment, choice).names)

    def _make_slider(self, parameter: Number) -> NumberControl:
        slider = NumberControl(parameter, self._owner, self._number)
        slider.changed.connect(partial(self._resolve, parameter))
        slider.finished.connect(self._end_gesture)
        return slider

    def _show_sliders(self) -> None:
        sliders = self._sliders.widgets_for(RESOLUTIONS.get(self._kind.name, ()))
        for slider, value in zip(sliders, self._kind.resolution, strict=True):
            slider.show_value(value)

    def _alpha_for(self, choice: FeatureChoice) -> float | None:
        """None for a table, and for features that do not fit the environment."""
        with suppress(InputError):
            return None if choice == TABLE else basis_of(self._environment, choice).suggested_alpha
        return None

    def _choose(self, key: FeatureChoice) -> None:
        self.show_learner(self._environment, self._learner)  # until the choice is accepted
        if key == _OPEN:
            ask_file(self, "Open features", "Tables (*.csv *.tsv *.txt);;All files (*)", self._open)
            return
        with telling(self, "These features cannot be used"):
            if isinstance(key, str) and key in RESOLUTIONS:
                key = str(usual_kind(self._environment, key))
            self._edit(with_features(self._environment, self._learner, key), None)

    def _open(self, path: Path) -> None:
        with telling(self, "These features cannot be used"):
            self._edit(with_features(self._environment, self._learner, read_features(path)), None)

    def _resolve(self, parameter: Number, value: int) -> None:
        """α follows the resolution, unless the user has chosen one."""
        if parameter not in (sliders := self._sliders.widgets):
            return  # a slider that has just been taken away may still get a drag
        resolution = dict(zip(sliders, self._kind.resolution, strict=True))
        resolution[parameter] = int(value)
        kind, learner = Kind(self._kind.name, tuple(resolution.values())), self._learner
        try:
            changed = with_features(self._environment, learner, str(kind))
        except InputError as error:
            complain(sliders[parameter], sentence(str(error)))
            self._show_sliders()
            return
        if learner.alpha != self._alpha_for(str(self._kind)):
            changed = replace(changed, alpha=learner.alpha)
        self._edit(changed, sliders[parameter])

    def _use_alpha(self) -> None:
        if alpha := self._alpha_for(chosen_features(self._environment, self._learner)):
            self._edit(replace(self._learner, alpha=alpha), None)
