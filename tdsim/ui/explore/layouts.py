"""The ways to look at a scene that Explore offers, each where it applies."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tdsim.model.documents.panels import Panels
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in

_TOP = ("experience", "update")


class Layout(NamedTuple):
    title: str
    tip: str
    panels: Callable[[Scene], Panels]
    applies: Callable[[Scene], bool] = lambda scene: True

    def applied(self, scene: Scene) -> Scene:
        return replace(scene, panels=self.panels(scene), enlarged=None)

    def is_on(self, scene: Scene) -> bool:
        return scene.panels == self.panels(scene)


def _overview(scene: Scene) -> Panels:
    """An edited copy looks like its original, but a file keeps that only as the scene's panels."""
    own, shown = scene.environment.panels, scene.panels
    inherited = shown != own and not scene.environment.name and shown in _built_in_overviews()
    return shown if inherited else own


@cache
def _built_in_overviews() -> set[Panels]:
    return {built_in(name).panels for name in RECIPES}


def _overview_lacks(panel: str) -> Callable[[Scene], bool]:
    return lambda scene: not any(panel in row for row in scene.environment.panels)


LAYOUTS = (
    Layout("Overview", "What suits this environment", _overview),
    Layout(
        "Traces",
        "The eligibility traces, step by step, and the error",
        lambda scene: (_TOP, ("traces", "error" if scene.environment.process else "values")),
        _overview_lacks("traces"),
    ),
    Layout(
        "Returns",
        "Every n-step return from one moment, and the λ-return that they make",
        lambda scene: (_TOP, ("returns",)),
    ),
    Layout(
        "Forward, backward",
        "Each state's increment under the forward and the backward view",
        lambda scene: (_TOP, ("equivalence",)),
    ),
    Layout("Targets", "The bias and variance of each target", lambda scene: (_TOP, ("targets",))),
    Layout(
        "Unified map",
        "Bootstrapping against sampling, and this update's backup diagram",
        lambda scene: (_TOP, ("map", "backup")),
    ),
    Layout(
        "Inferred",
        "The process that the episodes so far suggest, and both batch answers",
        lambda scene: (_TOP, ("inferred", "values")),
        lambda scene: scene.environment.end <= 25 and _overview_lacks("inferred")(scene),
    ),
)


def with_panel_toggled(scene: Scene, panel: str) -> Scene:
    """Without `panel` if it is on show, unless it is the last; otherwise with it."""
    if any(panel in row for row in scene.panels):
        rows = [tuple(each for each in row if each != panel) for row in scene.panels]
        panels = tuple(row for row in rows if row) or scene.panels
    elif len(scene.panels[-1]) < 2 or len(scene.panels) > 2:
        shortest = min(reversed(scene.panels), key=len)
        panels = tuple((*row, panel) if row == shortest else row for row in scene.panels)
    else:
        panels = (*scene.panels, (panel,))
    return replace(scene, panels=panels, enlarged=None)


def next_layout(scene: Scene) -> Scene:
    offered = [layout for layout in LAYOUTS if layout.applies(scene)]
    now = next((i for i, layout in enumerate(offered) if layout.is_on(scene)), -1)
    return offered[(now + 1) % len(offered)].applied(scene)
