"""When a panel needs its view for features, and a view for those that have none."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import baird, random_walk
from tdsim.model.features.basis import has_features, keeps_weights
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.ui.panels.common.panel import Condition
from tdsim.ui.panels.common.tables import note_table
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.theme.painting import draw_message


def chosen_has_features(scene: Scene) -> bool:
    return keeps_weights(scene.environment, scene.learner)


def any_has_features(scene: Scene) -> bool:
    return any(has_features(scene.environment, each) for each in scene.learners.values())


def fitted_and(holds: Condition) -> Condition:
    return lambda scene: any_has_features(scene) and holds(scene)


def on_baird(scene: Scene) -> bool:
    return scene.environment.name == baird.RECIPE.name


def on_thousand_states(scene: Scene) -> bool:
    return scene.environment.name == random_walk.THOUSAND_STATES.name


def has_weights_to_follow(scene: Scene) -> bool:
    return scene.task == PREDICTION and (any_has_features(scene) or on_baird(scene))


def only_for_tables(view: type[View], why: str) -> dict[Condition, type[View]]:
    """A panel's special view, which says why it has nothing to show of a learner with features."""

    class OnlyForTables(View):
        title, usual_room = view.title, view.usual_room

        def paint(self, painter: QPainter, box: QRectF) -> None:
            draw_message(painter, box, self.describe())

        def describe(self) -> str:
            return f"{why} To see it, choose a table under the learner’s More."

        def table(self) -> Table:
            return note_table(self.describe())

    return {chosen_has_features: OnlyForTables}
