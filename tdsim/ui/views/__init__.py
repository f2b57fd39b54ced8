"""The panels' views, one to a file. To add one, write its file and list it here."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

# Now, and not with the first view, on a worker. It and Numba import colorama by different routes,
# which fails if two threads do so at once.
import pyqtgraph  # noqa: F401

from tdsim.model.drawings import Cards, Cells, Chain, Cues, Drawing, Trip
from tdsim.model.scene import Scene
from tdsim.ui.views.parts.view import View

# For each panel, by the environment's drawing; `Drawing` stands for any other.
# Views are named, not imported: the launch needs only five of them.
VIEWS: Mapping[str, Mapping[type[Drawing], str]] = {
    "experience": {
        Chain: "worlds.chain.ChainView",
        Cards: "worlds.blackjack_hand.HandView",
        Cells: "worlds.grid.GridView",
        Cues: "worlds.cues.CuesView",
        Trip: "worlds.road.RoadView",
        Drawing: "worlds.graph.GraphView",
    },
    "values": {
        Chain: "values.ValuesView",
        Cards: "worlds.blackjack_values.BlackjackValuesView",
        Cells: "worlds.grid_values.GridValuesView",
        Trip: "worlds.trip_values.TripValuesView",
        Drawing: "unordered_values.UnorderedValuesView",
    },
    "update": {Drawing: "update.UpdateView"},
    "error": {Drawing: "error.ErrorView"},
    "traces": {Drawing: "traces.TracesView"},
    "inferred": {Drawing: "analyses.inferred.InferredView"},
    "cues": {Drawing: "worlds.cue_traces.CueTracesView"},
    "weights": {Drawing: "analyses.weights.WeightsView"},
    "returns": {Drawing: "analyses.returns.ReturnsView"},
    "equivalence": {Drawing: "analyses.equivalence.EquivalenceView"},
    "targets": {Drawing: "analyses.targets.TargetsView"},
    "map": {Drawing: "analyses.unified_map.UnifiedMapView"},
    "backup": {Drawing: "analyses.backup.BackupView"},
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
