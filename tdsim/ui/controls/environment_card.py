"""Chooses the environment, γ and the seed."""

from PySide6.QtWidgets import QFrame, QWidget

from tdsim.model.environment import Environment
from tdsim.model.environments import RECIPES, built_in
from tdsim.model.parameters import SEED
from tdsim.model.scene import Scene
from tdsim.ui import theme
from tdsim.ui.controls.basics import Button, Menu, label
from tdsim.ui.controls.disclosure import Disclosure
from tdsim.ui.controls.layout import STRETCH, clear, column, row
from tdsim.ui.controls.parameter import NumberBox
from tdsim.ui.controls.scene_controls import SceneControl, environment_control, gamma_control
from tdsim.ui.store import Store
from tdsim.ui.style import with_role


def new_experience(store: Store) -> None:
    store.edit(store.scene.with_seed((store.scene.seed + 1) % int(SEED.high + 1)))


class EnvironmentCard(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: Environment | None = None
        self._own_controls: list[SceneControl] = []
        self._menu = Menu("Environment")
        self._menu.chosen.connect(self._choose)
        self._description = label(role="note", wrap=True)
        self._gamma = gamma_control(store)
        self._seed = NumberBox(SEED, "Seed", 58)
        self._seed.entered.connect(lambda seed: store.edit(store.scene.with_seed(seed)))
        renew = Button(
            "New experience",
            lambda: new_experience(store),
            "link",
            tip="Draw other episodes, with the next seed",
        )
        self._seed_row = QWidget()
        row(self._seed_row, label("Seed", "note"), self._seed, STRETCH, renew)
        self._more = Disclosure("More about the environment")
        column(
            with_role(self, "card"),
            label("Environment", "title"),
            self._menu,
            self._description,
            self._gamma,
            self._seed_row,
            self._more,
            gap=6,
            margin=(theme.PADDING, 9),
        )

    def show_scene(self, scene: Scene) -> None:
        if scene.environment is not self._shown:
            self._show_environment(scene.environment)
        self._seed.show_value(scene.seed)
        for control in (self._gamma, *self._own_controls):
            control.show_scene(scene)

    def _show_environment(self, environment: Environment) -> None:
        recipe = RECIPES.get(environment.name)
        if self._shown is None or self._shown.name != environment.name:
            clear(self._more.controls)
            parameters = recipe.parameters if recipe else ()
            self._own_controls = [environment_control(self._store, each) for each in parameters]
            for control in self._own_controls:
                self._more.controls.addWidget(control)
            self._more.setVisible(bool(parameters))
        self._shown = environment
        titles = {name: each.title for name, each in RECIPES.items()}
        self._menu.set_options(titles if recipe else titles | {environment.name: environment.title})
        self._menu.show_choice(environment.name)
        self._description.setText(environment.description)
        self._more.summary.set_text(f"{environment.end:,} state{'s' * (environment.end > 1)}")
        self._seed_row.setVisible(environment.process is not None)

    def _choose(self, name: str) -> None:
        if name in RECIPES:
            self._store.edit(self._store.scene.moved_to(built_in(name)))
