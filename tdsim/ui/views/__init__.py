"""The panels, one view to a file. To add one, write its file and list it here."""

from collections.abc import Mapping
from typing import NamedTuple

from tdsim.model.drawings import Chain, Drawing
from tdsim.model.scene import Scene
from tdsim.ui.views.chain import ChainView
from tdsim.ui.views.error import ErrorView
from tdsim.ui.views.traces import TracesView
from tdsim.ui.views.update import UpdateView
from tdsim.ui.views.values import ValuesView
from tdsim.ui.views.view import View


class Panel(NamedTuple):
    row: int  # of the stage, from the top
    views: Mapping[type[Drawing], type[View]]  # by the environment's drawing; `Drawing` is for any


PANELS = {
    "experience": Panel(0, {Chain: ChainView}),
    "update": Panel(0, {Drawing: UpdateView}),
    "values": Panel(1, {Drawing: ValuesView}),
    "error": Panel(1, {Drawing: ErrorView}),
    "traces": Panel(2, {Drawing: TracesView}),
}


def views_for(scene: Scene) -> dict[str, type[View]]:
    """The view that draws each of the scene's panels."""
    kind = type(scene.environment.drawing)
    choices = {name: PANELS[name].views for name in scene.panels}
    return {name: views.get(kind) or views[Drawing] for name, views in choices.items()}
