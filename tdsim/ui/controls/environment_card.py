"""Chooses the environment, the task, γ and the seed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import ALL_RECIPES, built_in
from tdsim.model.environments.blackjack import THRESHOLD
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.parameters import GAMMA, SEED
from tdsim.model.processes.environment import Environment, counted
from tdsim.ui.controls.editor_kinds import editor_for
from tdsim.ui.controls.mine_menu import MineMenu
from tdsim.ui.controls.off_policy import behaviour_control, can_be_off_policy
from tdsim.ui.controls.scene_controls import environment_control, field_control
from tdsim.ui.state.mine import LECTURE, STUDY, Mine
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import STRETCH, KeyedColumn, card, row
from tdsim.ui.widgets.parameter import NumberBox

_WAYS_TO_BRING_ONE = {
    "episodes": "Type episodes…",
    "process": "Edit a process…",
    "grid": "Paint a grid…",
    "file": "Open a file…",
    "gym": "From Gymnasium…",
}
_TASKS = {
    PREDICTION: ("Evaluate a policy", "Learn what a fixed policy is worth"),
    CONTROL: ("Find the best", "Each learner chooses its own actions"),
}
_MOST_OPENED = 4  # environments from files stay in the menu until the window is closed


def move_to(store: Store, environment: Environment) -> None:
    store.edit(_opened(store.scene.moved_to(environment)))


def _opened(scene: Scene) -> Scene:
    """A user's own episodes are shown learned to their end."""
    environment = scene.environment
    own_data = environment.data is not None and not environment.name
    return scene.at(environment.episodes) if own_data else scene


def next_seed(seed: int) -> int:
    return (seed + 1) % int(SEED.high + 1)


def new_experience(store: Store) -> None:
    store.edit(store.scene.with_seed(next_seed(store.scene.seed)))


def seed_row(box: NumberBox, renew: Callable[[], None], link_name: str = "") -> QWidget:
    made, tip = QWidget(), "Draw other episodes, with the next seed"
    link = Button("New experience", renew, "link", name=link_name, tip=tip)
    row(made, label("Seed", "note"), box, STRETCH, link)
    return made


class EnvironmentCard(QFrame):
    asked = Signal(str)  # for one of the ways to bring an environment
    edit_asked = Signal()

    def __init__(self, store: Store, mine: Mine) -> None:
        super().__init__()
        self._store, self._mine = store, mine
        self._shown: Environment | None = None
        self._opened: dict[str, Environment] = {}  # the latest under each title
        self._edit = Button("Edit…", self.edit_asked.emit, "link", name="Edit the environment")
        self._own = KeyedColumn(partial(environment_control, store), gap=5)
        self._menu = MineMenu("Environment", mine, lambda entry: entry.kind not in (STUDY, LECTURE))
        self._menu.picked.connect(self._choose)
        mine.changed.connect(self._show_menu)
        self._description = label(role="note", wrap=True)
        self._tasks = {
            task: Button(text, partial(self._set_task, task), "segment", tip=tip).checkable()
            for task, (text, tip) in _TASKS.items()
        }
        self._task_row = QWidget()
        row(self._task_row, *self._tasks.values(), gap=2)
        self._gamma = field_control(store, GAMMA)
        self._seed = NumberBox(SEED, "Seed", 58)
        self._seed.entered.connect(lambda seed: store.edit(store.scene.with_seed(seed)))
        self._seed_row = seed_row(self._seed, lambda: new_experience(store))
        self._more = Disclosure("More about the environment", self._own.layout)
        self._more.toggled.connect(lambda: self._show_behaviour(store.scene))
        self._behaviour = behaviour_control(store)
        card(
            self,
            row(None, label("Environment", "title"), STRETCH, self._edit),
            self._menu,
            self._description,
            self._task_row,
            self._gamma,
            self._seed_row,
            self._more,
            self._behaviour,
        )

    def show_scene(self, scene: Scene) -> None:
        if scene.environment is not self._shown:
            self._show_environment(scene.environment)
        self._show_task(scene)
        self._show_behaviour(scene)
        self._seed.show_value(scene.seed)
        for control in (self._gamma, *self._own.widgets.values()):
            control.show_document(scene)

    def _show_behaviour(self, scene: Scene) -> None:
        """It is under More, and stays in view while episodes are off-policy."""
        environment = scene.environment
        possible = scene.task == PREDICTION and can_be_off_policy(environment)
        self._more.setVisible(possible or bool(self._own.widgets))
        self._behaviour.setVisible(possible and (self._more.is_open or environment.is_off_policy))
        self._behaviour.show_environment(environment)

    def _show_task(self, scene: Scene) -> None:
        """Without actions there is nothing to choose, unless it is to leave control."""
        self._task_row.setVisible(scene.environment.actions is not None or scene.task == CONTROL)
        for task, button in self._tasks.items():
            button.setChecked(task == scene.task)
        environment, seeks_best = scene.environment, scene.task == CONTROL
        own = environment.control_description if seeks_best else ""
        self._description.setText(own or environment.description)
        if threshold := self._own.widgets.get(THRESHOLD):
            threshold.setVisible(not seeks_best)  # it sets the policy

    def _set_task(self, task: str) -> None:
        scene = self._store.scene
        if task != scene.task:
            self._store.edit(_opened(scene.with_task(task)))
        self._show_task(self._store.scene)  # a second click changes no scene, but unchecks

    def _show_environment(self, environment: Environment) -> None:
        recipe = ALL_RECIPES.get(environment.name)
        self._own.widgets_for(recipe.parameters if recipe else ())
        self._shown = environment
        self._show_menu()
        self._edit.setVisible(editor_for(environment) is not None)
        self._edit.setToolTip("Edit a copy" if recipe else "")
        self._more.sum_up(counted(environment.end, "state"))
        self._seed_row.setVisible(environment.process is not None)

    def _show_menu(self) -> None:
        environment, key = self._store.scene.environment, self._store.scene.mine_key
        if not environment.name:
            self._opened.pop(environment.title, None)
            if not key:
                latest = [*self._opened.items(), (environment.title, environment)]
                self._opened = dict(latest[-_MOST_OPENED:])
        options: dict[object, str] = {name: each.title for name, each in ALL_RECIPES.items()}
        options |= {each: title for title, each in self._opened.items()}
        if key and not self._mine.entry(key):  # deleted, but still on show
            options[environment] = environment.title
        self._menu.offer({**options, **_WAYS_TO_BRING_ONE}, environment.name or environment, key)

    def _choose(self, choice: str | Environment) -> None:
        if isinstance(choice, Environment):
            move_to(self._store, choice)
        elif choice in ALL_RECIPES:
            move_to(self._store, built_in(choice))
        else:
            self.asked.emit(choice)
