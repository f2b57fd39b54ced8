"""Axes, pens and curves that several charts share."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.wording import short_wordings
from tdsim.ui.theme import theme


def truth_pen() -> QPen:
    return theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True)


def behaviour_pen() -> QPen:
    """For the true values of the policy that off-policy episodes follow."""
    pen = QPen(theme.pen(theme.palette().muted, theme.THICK))
    pen.setStyle(Qt.PenStyle.DotLine)
    return pen


def episode_axis(scene: Scene) -> Axis:
    return Axis("episode", 0, max(scene.horizon, 1), whole=True)


def value_axis(label: str, low: float, high: float) -> Axis:
    margin = (high - low) * 0.03  # room for a marker on the edge
    return Axis(label, low - margin, high + margin)


def chosen_last(scene: Scene) -> list[int]:
    """The learners' numbers in the order of drawing, so that the chosen one lies on top."""
    return sorted(scene.learners, key=lambda number: number == scene.chosen)


def draw_ghost(plot: Plot, x: Ints, y: Floats, learner: int, width: float) -> None:
    """A learner's curve from before a slider moved."""
    colour = theme.learner_colour(learner)
    plot.curve(x, y, theme.pen(theme.faint(colour), width))
    plot.name(x, y, theme.faint(colour, 0.7), "before")


def draw_estimates_over_time(
    plot: Plot, scene: Scene, estimates: Mapping[int, tuple[Ints, Floats]], width: float
) -> None:
    """`estimates` has each learner's episodes, and its values of one state after them."""
    for number in chosen_last(scene):
        pen = theme.pen(theme.learner_colour(number), width)
        plot.curve(*estimates[number], pen, *short_wordings(scene, number))
    latest = {number: values[-1:] for number, (_, values) in estimates.items()}
    plot.markers([scene.position.episodes], latest)
