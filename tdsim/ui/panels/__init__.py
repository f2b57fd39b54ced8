"""The panels. To add one, write its view and list it here.

Explore's layouts, the Panels menu and the check of a file's panel names all follow from this list.
"""

from tdsim.files.text import about
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.documents.panels import Panels
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.parameters import Choice
from tdsim.model.processes.drawings import (
    Cards,
    Cells,
    Chain,
    Cues,
    NumberedCells,
    SignedCards,
    Trip,
)
from tdsim.ui.panels.algorithm import AlgorithmView
from tdsim.ui.panels.backup.view import BackupView
from tdsim.ui.panels.blackjack.easy21_values import Easy21ValuesView
from tdsim.ui.panels.blackjack.hand import HandView
from tdsim.ui.panels.blackjack.values import BlackjackValuesView
from tdsim.ui.panels.chain.view import ChainView
from tdsim.ui.panels.common.panel import LayoutButton, Panel, always, drawn_as, in_control
from tdsim.ui.panels.common.view import View
from tdsim.ui.panels.control.card_worlds import CardWorldsView
from tdsim.ui.panels.control.grid_worlds import GridWorldsView
from tdsim.ui.panels.control.progress import EpisodeReturnView, OptimalActionsView, StepsView
from tdsim.ui.panels.control.table_worlds import TableWorldsView
from tdsim.ui.panels.control.update import ControlUpdateView
from tdsim.ui.panels.cues.experience import CuesView
from tdsim.ui.panels.cues.traces import CueTracesView
from tdsim.ui.panels.equivalence.view import EquivalenceView
from tdsim.ui.panels.error import ErrorView
from tdsim.ui.panels.estimate import EstimateView
from tdsim.ui.panels.features.baird import BairdView
from tdsim.ui.panels.features.basis import FeaturesView
from tdsim.ui.panels.features.conditions import (
    any_has_features,
    fitted_and,
    has_weights_to_follow,
    on_baird,
    on_thousand_states,
    only_for_tables,
)
from tdsim.ui.panels.features.history import WeightHistoryView
from tdsim.ui.panels.features.jumps import JumpsView
from tdsim.ui.panels.graph.view import GraphView
from tdsim.ui.panels.grid.experience import GridView
from tdsim.ui.panels.grid.values import GridValuesView
from tdsim.ui.panels.inferred import InferredView
from tdsim.ui.panels.policy.behaviour import BehaviourView, has_a_behaviour
from tdsim.ui.panels.policy.view import PolicyView, has_a_policy
from tdsim.ui.panels.ratios import RatiosView, is_off_policy
from tdsim.ui.panels.returns.view import ReturnsView
from tdsim.ui.panels.table import TableView
from tdsim.ui.panels.targets import TargetsView
from tdsim.ui.panels.traces import TracesView
from tdsim.ui.panels.trip.road import RoadView
from tdsim.ui.panels.trip.values import TripValuesView
from tdsim.ui.panels.unified_map.view import UnifiedMapView
from tdsim.ui.panels.update import UpdateView
from tdsim.ui.panels.values.fitted import FittedValuesView, UnorderedFittedValuesView
from tdsim.ui.panels.values.ordered import ValuesView
from tdsim.ui.panels.values.unordered import UnorderedValuesView
from tdsim.ui.panels.weights.view import WeightsView

_LISTED = (
    Panel(
        "experience",
        GraphView,
        {
            on_baird: BairdView,
            on_thousand_states: JumpsView,
            drawn_as(Chain): ChainView,
            drawn_as(Cards, SignedCards): HandView,
            drawn_as(Cells, NumberedCells): GridView,
            drawn_as(Cues): CuesView,
            drawn_as(Trip): RoadView,
        },
        terms="state, reward, episode, V, δ, E(s), γ",
    ),
    Panel(
        "worlds",
        TableWorldsView,
        {
            drawn_as(Cells, NumberedCells): GridWorldsView,
            drawn_as(Cards, SignedCards): CardWorldsView,
        },
        in_control,
        terms="Q, greedy, ε, optimal, cut off",
    ),
    Panel(
        "update",
        UpdateView,
        {in_control: ControlUpdateView},
        always,
        terms="V, S, R, target, α, γ, δ, G, λ, E(s)",
    ),
    Panel("episode-return", EpisodeReturnView, applies=in_control, terms="return, runs, optimal"),
    Panel("steps", StepsView, applies=in_control, terms="episode, cut off"),
    Panel("optimal-actions", OptimalActionsView, applies=in_control, terms="greedy, optimal"),
    Panel("algorithm", AlgorithmView, terms="V, S, R, G, α, γ, δ, λ, E(s)"),
    Panel(
        "values",
        UnorderedValuesView,
        {
            fitted_and(drawn_as(Chain)): FittedValuesView,
            drawn_as(Chain): ValuesView,
            drawn_as(Cards): BlackjackValuesView,
            drawn_as(SignedCards): Easy21ValuesView,
            drawn_as(Cells, NumberedCells): GridValuesView,
            drawn_as(Trip): TripValuesView,
            any_has_features: UnorderedFittedValuesView,
        },
        terms="V, truth",
    ),
    Panel("error", ErrorView, applies=always, terms="RMS, truth, runs"),
    Panel(
        "policy",
        PolicyView,
        applies=has_a_policy,
        button=LayoutButton(
            "Policy",
            "The policy and its action values: click to change it, or make it greedy",
            beside=lambda scene: ("values",),
            below=("experience", "error"),
        ),
        terms="policy, Q, greedy",
    ),
    Panel("behaviour", BehaviourView, applies=has_a_behaviour, terms="behaviour, off-policy"),
    Panel(
        "ratios",
        RatiosView,
        applies=is_off_policy,
        button=LayoutButton(
            "Ratios",
            "Each step’s π/b and their product, beside both policies’ values",
            beside=lambda scene: ("values",),
        ),
        terms="ρ, behaviour, correction",
    ),
    Panel(
        "estimate", EstimateView, applies=is_off_policy, terms="ordinary, weighted, per-decision"
    ),
    Panel(
        "traces",
        TracesView,
        applies=always,
        button=LayoutButton(
            "Traces",
            "The eligibility traces, step by step, and the error",
            beside=lambda scene: ("error" if scene.environment.process else "values",),
        ),
        terms="E(s), δ, λ, γ, accumulating, replacing",
    ),
    Panel(
        "features",
        FeaturesView,
        applies=any_has_features,
        button=LayoutButton(
            "Features",
            "The chosen learner’s features and weights",
            beside=lambda scene: ("values",),
        ),
        terms="features, weights, best fit, fixed point",
    ),
    Panel(
        "weight-history",
        WeightHistoryView,
        applies=has_weights_to_follow,
        terms="weights, diverged, deadly triad",
    ),
    Panel(
        "cues",
        CueTracesView,
        only_for_tables(
            CueTracesView, "This follows each cue’s own trace, and features share them."
        ),
        terms="E(s), accumulating, replacing",
    ),
    Panel(
        "weights",
        WeightsView,
        only_for_tables(
            WeightsView,
            "With features, an estimate is not a mean of its own targets.",
        ),
        terms="α, 1/N, target",
    ),
    Panel(
        "returns",
        ReturnsView,
        button=LayoutButton(
            "Returns", "Every n-step return from one moment, and the λ-return that they make"
        ),
        terms="G, n-step, λ-return, half-life",
    ),
    Panel(
        "equivalence",
        EquivalenceView,
        button=LayoutButton(
            "Forward, backward", "Each state's increment under the forward and the backward view"
        ),
        terms="forward view, backward view, online, offline, true online",
    ),
    Panel(
        "targets",
        TargetsView,
        button=LayoutButton("Targets", "The bias and variance of each target"),
        terms="target, bias, variance",
    ),
    Panel(
        "map",
        UnifiedMapView,
        button=LayoutButton(
            "Unified map",
            "Bootstrapping against sampling, and this update's backup diagram",
            beside=lambda scene: ("backup",),
        ),
        terms="bootstrapping, DP, MC, TD",
    ),
    Panel("backup", BackupView, terms="backup, bootstrapping"),
    Panel(
        "inferred",
        InferredView,
        button=LayoutButton(
            "Inferred",
            "The process that the episodes so far suggest, and both batch answers",
            beside=lambda scene: ("values",),
            offered=lambda scene: scene.environment.end <= 25,
        ),
        terms="Inferred, batch, Markov",
    ),
    Panel(
        "table",
        TableView,
        applies=always,
        button=LayoutButton(
            "Table",
            "Each learner’s values after each episode or step",
            offered=lambda scene: scene.environment.data is not None,
        ),
        terms="V, Q",
    ),
)

PANELS = {panel.name: panel for panel in _LISTED}
_PART = Choice("a part", "", tuple(part for panel in _LISTED for part in panel.parts))


def panel_named(name: str) -> Panel:
    return PANELS[Choice("a panel", "", tuple(PANELS)).check(name)]


def rows_for(scene: Scene) -> Panels:
    """Those of the scene's visible panels that apply to it; if none does, those of its overview."""
    return _that_apply(scene.visible_panels, scene) or _that_apply(scene.overview, scene)


def _that_apply(panels: Panels, scene: Scene) -> Panels:
    rows = (tuple(name for name in row if PANELS[name].applies(scene)) for row in panels)
    return tuple(row for row in rows if row)


def views_for(scene: Scene) -> dict[str, type[View]]:
    """The view that draws each panel on show."""
    return {name: PANELS[name].view_for(scene) for row in rows_for(scene) for name in row}


def check_panels(document: Scene | Study | Lesson | Lecture) -> None:
    """Refuse a document that names an unknown panel. Its reader, which has no Qt, cannot tell."""
    scenes = {"scene": document} if isinstance(document, Scene) else {}
    if isinstance(document, Lesson):
        for number, page in enumerate(document.pages, start=1):
            scenes[f"lesson: pages[{number}]: scene"] = page.scene
            scenes[f"lesson: pages[{number}]: result"] = page.result
    if isinstance(document, Lecture):
        for number, slide in enumerate(document.slides, start=1):
            place = f"lecture: slides[{number}]"
            scenes[f"{place}: scene"] = (slide.opening or slide).scene
            scenes[f"{place}: result"] = slide.scene
    for place, scene in scenes.items():
        with about(f"{place}: panels"):
            for row in scene.panels:
                for name in row:
                    panel_named(name)
        with about(f"{place}: hide"):
            for part in scene.hide:
                _PART.check(part)
        if scene.enlarged:
            with about(f"{place}: enlarged"):
                panel_named(scene.enlarged)
