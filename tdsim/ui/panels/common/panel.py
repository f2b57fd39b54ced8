"""How a panel is declared."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.processes.drawings import Drawing
from tdsim.ui.panels.common.view import View

Condition = Callable[[Scene], bool]


def drawn_as(*kinds: type[Drawing]) -> Condition:
    return lambda scene: isinstance(scene.environment.drawing, kinds)


def in_prediction(scene: Scene) -> bool:
    return scene.task == PREDICTION


def in_control(scene: Scene) -> bool:
    return scene.task == CONTROL


def always(scene: Scene) -> bool:
    return True


@dataclass(frozen=True)
class LayoutButton:
    """A button above Explore's panels, which shows a panel below the experience and the update."""

    title: str
    tip: str
    beside: Callable[[Scene], tuple[str, ...]] = lambda scene: ()  # the others in the panel's row
    offered: Condition = always
    below: tuple[str, ...] = ()  # if given, the panel's row comes first, and then these


@dataclass(frozen=True)
class Panel:
    name: str  # as files and commands write it
    view: type[View]
    special_views: Mapping[Condition, type[View]] = field(default_factory=dict)
    applies: Condition = in_prediction  # elsewhere it is neither offered nor shown
    button: LayoutButton | None = None
    terms: str = ""  # the glossary's entries that it draws

    @property
    def title(self) -> str:
        return self.view.title

    @property
    def parts(self) -> list[str]:
        """Those that a scene may hide, as it names them."""
        views = (self.view, *self.special_views.values())
        return list(dict.fromkeys(f"{self.name}.{part}" for view in views for part in view.parts))

    def view_for(self, scene: Scene) -> type[View]:
        """The first special view whose condition holds, or else the usual one."""
        return next((view for holds, view in self.special_views.items() if holds(scene)), self.view)
