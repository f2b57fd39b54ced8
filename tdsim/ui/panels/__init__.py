"""The panels' views, one to a file. To add one, write its file and list it here."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

# Now, and not with the first view, on a worker. It and Numba import colorama by different routes,
# which fails if two threads do so at once.
import pyqtgraph  # noqa: F401

from tdsim.model.documents.scene import Scene
from tdsim.model.processes.drawings import Cards, Cells, Chain, Cues, Drawing, Trip
from tdsim.ui.panels.common.view import View

# For each panel, by the environment's drawing; `Drawing` stands for any other.
# Views are named, not imported: the launch needs only five of them.
VIEWS: Mapping[str, Mapping[type[Drawing], str]] = {
    "experience": {
        Chain: "chain.ChainView",
        Cards: "blackjack.hand.HandView",
        Cells: "grid.experience.GridView",
        Cues: "cues.experience.CuesView",
        Trip: "trip.road.RoadView",
        Drawing: "graph.view.GraphView",
    },
    "values": {
        Chain: "values.ordered.ValuesView",
        Cards: "blackjack.values.BlackjackValuesView",
        Cells: "grid.values.GridValuesView",
        Trip: "trip.values.TripValuesView",
        Drawing: "values.unordered.UnorderedValuesView",
    },
    "update": {Drawing: "update.UpdateView"},
    "error": {Drawing: "error.ErrorView"},
    "traces": {Drawing: "traces.TracesView"},
    "inferred": {Drawing: "inferred.InferredView"},
    "cues": {Drawing: "cues.traces.CueTracesView"},
    "weights": {Drawing: "weights.view.WeightsView"},
    "returns": {Drawing: "returns.view.ReturnsView"},
    "equivalence": {Drawing: "equivalence.view.EquivalenceView"},
    "targets": {Drawing: "targets.TargetsView"},
    "map": {Drawing: "unified_map.view.UnifiedMapView"},
    "backup": {Drawing: "backup.view.BackupView"},
}


def views_for(scene: Scene) -> dict[str, type[View]]:
    """The view that draws each of the scene's visible panels."""
    kind = type(scene.environment.drawing)
    panels = (panel for row in scene.visible_panels for panel in row)
    return {panel: view_named(VIEWS[panel].get(kind) or VIEWS[panel][Drawing]) for panel in panels}


@cache
def view_named(name: str) -> type[View]:
    module, _, kind = name.rpartition(".")
    view: type[View] = getattr(import_module(f"{__name__}.{module}"), kind)
    return view


def import_all_views() -> None:
    for views in VIEWS.values():
        for name in views.values():
            view_named(name)
