"""The panels' views, one to a file. To add one, write its file and list it here."""

from collections.abc import Mapping

from tdsim.model.drawings import Cards, Cells, Chain, Cues, Drawing, Trip
from tdsim.model.scene import Scene
from tdsim.ui.views.analyses.backup import BackupView
from tdsim.ui.views.analyses.equivalence import EquivalenceView
from tdsim.ui.views.analyses.inferred import InferredView
from tdsim.ui.views.analyses.returns import ReturnsView
from tdsim.ui.views.analyses.targets import TargetsView
from tdsim.ui.views.analyses.unified_map import UnifiedMapView
from tdsim.ui.views.analyses.weights import WeightsView
from tdsim.ui.views.error import ErrorView
from tdsim.ui.views.parts.view import View
from tdsim.ui.views.traces import TracesView
from tdsim.ui.views.unordered_values import UnorderedValuesView
from tdsim.ui.views.update import UpdateView
from tdsim.ui.views.values import ValuesView
from tdsim.ui.views.worlds.blackjack_hand import HandView
from tdsim.ui.views.worlds.blackjack_values import BlackjackValuesView
from tdsim.ui.views.worlds.chain import ChainView
from tdsim.ui.views.worlds.cue_traces import CueTracesView
from tdsim.ui.views.worlds.cues import CuesView
from tdsim.ui.views.worlds.graph import GraphView
from tdsim.ui.views.worlds.grid import GridView
from tdsim.ui.views.worlds.grid_values import GridValuesView
from tdsim.ui.views.worlds.road import RoadView
from tdsim.ui.views.worlds.trip_values import TripValuesView

# For each panel, by the environment's drawing; `Drawing` stands for any other.
VIEWS: Mapping[str, Mapping[type[Drawing], type[View]]] = {
    "experience": {
        Chain: ChainView,
        Cards: HandView,
        Cells: GridView,
        Cues: CuesView,
        Trip: RoadView,
        Drawing: GraphView,
    },
    "values": {
        Chain: ValuesView,
        Cards: BlackjackValuesView,
        Cells: GridValuesView,
        Trip: TripValuesView,
        Drawing: UnorderedValuesView,
    },
    "update": {Drawing: UpdateView},
    "error": {Drawing: ErrorView},
    "traces": {Drawing: TracesView},
    "inferred": {Drawing: InferredView},
    "cues": {Drawing: CueTracesView},
    "weights": {Drawing: WeightsView},
    "returns": {Drawing: ReturnsView},
    "equivalence": {Drawing: EquivalenceView},
    "targets": {Drawing: TargetsView},
    "map": {Drawing: UnifiedMapView},
    "backup": {Drawing: BackupView},
}


def views_for(scene: Scene) -> dict[str, type[View]]:
    """The view that draws each of the scene's visible panels."""
    kind = type(scene.environment.drawing)
    panels = (panel for row in scene.visible_panels for panel in row)
    return {panel: VIEWS[panel].get(kind) or VIEWS[panel][Drawing] for panel in panels}
