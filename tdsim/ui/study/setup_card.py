"""The environment of the study, and how long and how often it is learned."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QWidget

from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.study import STUDY_EPISODES, STUDY_RUNS, Study
from tdsim.model.documents.study_edits import in_environment, with_task
from tdsim.model.environments import ALL_RECIPES, built_in
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.parameters import GAMMA, INITIAL, INITIAL_Q, SEED, Value
from tdsim.model.processes.environment import Environment, counted
from tdsim.ui.controls.environment_card import next_seed, seed_row
from tdsim.ui.controls.off_policy import BehaviourControl, can_be_off_policy
from tdsim.ui.controls.scene_controls import (
    StoreControl,
    environment_control,
    field_control,
    initial_stops,
)
from tdsim.ui.study.store import StudyStore
from tdsim.ui.widgets.basics import Menu, label
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import KeyedColumn, card, row
from tdsim.ui.widgets.parameter import NumberBox, NumberControl


class SetupCard(QFrame):
    def __init__(self, store: StudyStore) -> None:
        super().__init__()
        self._store = store
        self._offered: Environment | None = None
        self._own = KeyedColumn(partial(environment_control, store, owner="Study"), gap=5)
        self._menu = Menu("Study environment")
        self._menu.chosen.connect(self._choose)
        self._task = Menu("Study task", {PREDICTION: "Evaluate a policy", CONTROL: "Find the best"})
        self._task.chosen.connect(self._set_task)
        self._measure = Menu("Study measure", {name: m.title for name, m in MEASURES.items()})
        self._measure.chosen.connect(lambda name: store.change(lambda s: replace(s, measure=name)))
        self._measure_row = QWidget()
        row(self._measure_row, label("Measure", "note"), (self._measure, 1))
        self._initials = {
            task: StoreControl(store, parameter, _initial_value, Study.with_initial, "Study")
            for task, parameter in ((PREDICTION, INITIAL), (CONTROL, INITIAL_Q))
        }
        gamma, episodes, runs = (
            field_control(store, p, "Study") for p in (GAMMA, STUDY_EPISODES, STUDY_RUNS)
        )
        self._controls = (gamma, *self._initials.values(), episodes, runs)
        self._seed = NumberBox(SEED, "Study seed", 58)
        self._seed.entered.connect(self._set_seed)
        seeds = seed_row(self._seed, self._renew, "New experience for the study")
        self._behaviour = BehaviourControl(store, "Study behaviour", Study.with_environment)
        rare = self._own.layout, self._behaviour, seeds
        self._more = Disclosure("More about the study’s environment", *rare)
        menus = self._menu, self._task, self._measure_row
        items = (label("Environment", "title"), *menus, *self._controls, self._more)
        card(self, *items, gap=5)

    def offer(self, environment: Environment) -> None:
        self._offered = environment
        self._show_menu(self._store.study.environment)

    def set_presenting(self, on: bool) -> None:
        self._menu.setVisible(not on)
        self._show_choices(self._store.study)

    def _show_choices(self, study: Study) -> None:
        """Presenting hides the menu of environments, and the rarely used controls with it."""
        rare = not self._menu.isHidden()
        self._task.setVisible(rare and study.environment.actions is not None)
        self._task.show_choice(study.task)
        self._measure_row.setVisible(study.task == CONTROL)
        self._measure.show_choice(study.measure)
        for task, initial in self._initials.items():
            initial.setVisible(rare and task == study.task)

    def show_study(self, study: Study) -> None:
        environment = study.environment
        self._show_menu(environment)
        self._show_choices(study)
        recipe = ALL_RECIPES.get(environment.name)
        own = self._own.widgets_for(recipe.parameters if recipe else ())
        off_policy = study.task == PREDICTION and environment.is_off_policy
        self._more.sum_up(counted(environment.end, "state"), "off-policy" * off_policy)
        self._behaviour.setVisible(study.task == PREDICTION and can_be_off_policy(environment))
        self._behaviour.show_environment(environment)
        self._seed.show_value(study.seed)
        if isinstance(initial := self._initials[study.task].control, NumberControl):
            initial.stops = initial_stops(study.scene(study.learners[0]))
        for control in (*self._controls, *own):
            control.show_document(study)

    def _show_menu(self, present: Environment) -> None:
        """Built-in environments go by name, and any other as itself."""
        options: dict[object, str] = {name: recipe.title for name, recipe in ALL_RECIPES.items()}
        if present.name not in ALL_RECIPES:
            options[present] = present.title
        offered = self._offered
        if offered and not (offered.name in ALL_RECIPES and offered is built_in(offered.name)):
            options[offered] = f"From Explore: {offered.title}"
        self._menu.show_options(options, present if present in options else present.name)

    def _choose(self, key: str | Environment) -> None:
        environment = built_in(key) if isinstance(key, str) else key
        self._store.change(lambda study: in_environment(study, environment))

    def _set_task(self, task: str) -> None:
        self._store.change(lambda study: with_task(study, task, study.environment))

    def _set_seed(self, seed: int) -> None:
        self._store.change(lambda study: replace(study, seed=seed))

    def _renew(self) -> None:
        self._set_seed(next_seed(self._store.study.seed))


def _initial_value(study: Study) -> Value:
    values = np.unique([study.environment.initial_values(each.learner) for each in study.series])
    return float(values[0]) if len(values) == 1 else "own"
