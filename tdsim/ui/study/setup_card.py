"""The environment of the study, and how long and how often it is learned."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QFrame

from tdsim.model.documents.study import STUDY_EPISODES, STUDY_RUNS, Study
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.parameters import GAMMA, INITIAL, SEED, Parameter, Value
from tdsim.model.processes.environment import Environment, counted
from tdsim.ui.controls.environment_card import next_seed, seed_row
from tdsim.ui.controls.scene_controls import initial_stops
from tdsim.ui.study.controls import StudyControl, field_control
from tdsim.ui.study.store import StudyStore
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import Menu, label
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import clear, column
from tdsim.ui.widgets.parameter import NumberBox, NumberControl


class SetupCard(QFrame):
    def __init__(self, store: StudyStore) -> None:
        super().__init__()
        self._store = store
        self._offered: Environment | None = None
        self._own: dict[Parameter, StudyControl] = {}
        self._menu = Menu("Study environment")
        self._menu.chosen.connect(self._choose)
        self._initial = StudyControl(store, INITIAL, _initial_value, Study.with_initial)
        gamma, episodes, runs = (
            field_control(store, p) for p in (GAMMA, STUDY_EPISODES, STUDY_RUNS)
        )
        self._controls = (gamma, self._initial, episodes, runs)
        self._seed = NumberBox(SEED, "Study seed", 58)
        self._seed.entered.connect(self._set_seed)
        self._more = Disclosure("More about the study’s environment")
        self._own_column = column(None, gap=5)
        self._more.controls.addLayout(self._own_column)
        seeds = seed_row(self._seed, self._renew, "New experience for the study")
        self._more.controls.addWidget(seeds)
        items = (label("Environment", "title"), self._menu, *self._controls, self._more)
        column(with_role(self, "card"), *items, gap=5, margin=(theme.PADDING, 9))

    def offer(self, environment: Environment) -> None:
        self._offered = environment
        self._show_menu(self._store.study.environment)

    def set_presenting(self, on: bool) -> None:
        for rare in (self._menu, self._initial):
            rare.setVisible(not on)

    def show_study(self, study: Study) -> None:
        environment = study.environment
        self._show_menu(environment)
        recipe = RECIPES.get(environment.name)
        if (parameters := recipe.parameters if recipe else ()) != tuple(self._own):
            clear(self._own_column)
            self._own = {each: self._own_control(each) for each in parameters}
        self._more.summary.set_text(counted(environment.end, "state"))
        self._seed.show_value(study.seed)
        if isinstance(self._initial.control, NumberControl):
            self._initial.control.set_stops(initial_stops(study.scene(study.learners[0])))
        for control in (*self._controls, *self._own.values()):
            control.show_study(study)

    def _show_menu(self, present: Environment) -> None:
        """Built-in environments go by name, and any other as itself."""
        options: dict[object, str] = {name: recipe.title for name, recipe in RECIPES.items()}
        if present.name not in RECIPES:
            options[present] = present.title
        offered = self._offered
        if offered and not (offered.name in RECIPES and offered is built_in(offered.name)):
            options[offered] = f"From Explore: {offered.title}"
        self._menu.set_options(options)
        self._menu.show_choice(present if present in options else present.name)

    def _choose(self, key: str | Environment) -> None:
        self._store.change(lambda s: s.moved_to(built_in(key) if isinstance(key, str) else key))

    def _set_seed(self, seed: int) -> None:
        self._store.change(lambda study: replace(study, seed=seed))

    def _renew(self) -> None:
        self._set_seed(next_seed(self._store.study.seed))

    def _own_control(self, parameter: Parameter) -> StudyControl:
        def write(study: Study, value: Value) -> Study:
            name, settings = study.environment.name, study.environment.settings
            return study.with_environment(built_in(name, {**settings, parameter.name: value}))

        control = StudyControl(
            self._store, parameter, lambda study: study.environment.settings[parameter.name], write
        )
        self._own_column.addWidget(control)
        return control


def _initial_value(study: Study) -> Value:
    values = np.unique([study.environment.initial_values(each.learner) for each in study.series])
    return float(values[0]) if len(values) == 1 else "own"
