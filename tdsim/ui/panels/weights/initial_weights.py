"""The weight left on V₀, as a bar for each learner in the room before the first episode."""

from collections.abc import Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.weights import Weights
from tdsim.ui.plotting.charting import Ruler, fill, label_width, stroke, write
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line
from tdsim.ui.theme.theme import px


def _room(plot: Plot) -> QRectF:
    return QRectF(plot.area.topLeft(), QPointF(plot.to_pixels(0, 0).x(), plot.area.bottom()))


def draw_initial_weights(painter: QPainter, plot: Plot, weights: Mapping[int, Weights]) -> None:
    """A bar that is too tall for the axis is drawn broken."""
    if not weights:
        return
    room, axis, colours = _room(plot).adjusted(px(3), 0, -px(3), 0), plot.axes[1], theme.palette()
    up, width = Ruler(axis.low, axis.high, room.bottom(), room.top()), room.width() / len(weights)
    for place, (number, each) in enumerate(weights.items()):
        tip = up(each.of_initial)
        bar = QRectF(room.left() + place * width, tip, width, up(0) - tip).normalized()
        fill(painter, [bar], theme.learner_colour(number))
        if each.of_initial > axis.high:
            cut = QLineF(bar.left(), tip + px(16), bar.right(), tip + px(10))
            stroke(painter, [cut], colours.card, theme.THICK)
    clear_of_zero = room.right() - px(10) - label_width("V₀", bold=True) / 2
    at = QPointF(min(room.center().x(), clear_of_zero), room.bottom() + px(16))
    write(painter, at, "V₀", colours.ink, bold=True)


def read_initial_weights(
    plot: Plot, at: QPointF, weights: Mapping[int, Weights], names: Mapping[int, str]
) -> list[Line]:
    if not (weights and _room(plot).contains(at)):
        return []
    lines = (Line(f"{names[n]}: {each.of_initial:.3g}", n) for n, each in weights.items())
    return [Line("V₀, the initial value"), *lines]
