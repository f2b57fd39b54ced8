"""The ways to look at a scene that Explore offers, each where it applies."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tdsim.model.documents.panels import Panels
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.ui.panels import PANELS
from tdsim.ui.panels.common.panel import LayoutButton, Panel, in_control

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
    """The environment's own panels.

    An edited copy of a built-in environment keeps the original's, but once saved only its scene
    remembers them.
    """
    own, shown = scene.overview, scene.panels
    inherited = shown != own and not scene.environment.name and shown in _built_in_overviews()
    return shown if inherited else own


@cache
def _built_in_overviews() -> set[Panels]:
    return {built_in(name).panels for name in RECIPES}


def _layout_around(panel: Panel, button: LayoutButton) -> Layout:
    """Offered only where the overview does not show the panel already."""

    def applies(scene: Scene) -> bool:
        in_overview = any(panel.name in row for row in scene.overview)
        return panel.applies(scene) and button.offered(scene) and not in_overview

    def panels(scene: Scene) -> Panels:
        if in_control(scene):
            return ("worlds",), (panel.name, "update")
        own = panel.name, *button.beside(scene)
        return (own, button.below) if button.below else (_TOP, own)

    return Layout(button.title, button.tip, panels, applies)


LAYOUTS = (
    Layout("Overview", "What suits this environment", _overview),
    Layout(
        "Progress",
        "Return, steps, error and optimal actions, episode by episode",
        lambda scene: (("episode-return", "steps"), ("error", "optimal-actions")),
        lambda scene: in_control(scene) and scene.environment.decisions is not None,
    ),
    *(_layout_around(panel, panel.button) for panel in PANELS.values() if panel.button),
)


def with_panel_toggled(scene: Scene, panel: str) -> Scene:
    """Add the panel, or remove it if it is there already. The last one is never removed."""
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
