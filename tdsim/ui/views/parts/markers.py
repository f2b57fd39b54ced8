"""Learners' markers on a plot."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats, Ints
from tdsim.model.scene import Scene
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import draw_arrow, draw_markers
from tdsim.ui.views.parts.plot import Plot

_TOO_CLOSE = 0.8  # of a marker's size


def draw_estimates(
    painter: QPainter,
    plot: Plot,
    places: Floats | Ints,
    values: Mapping[int, Floats],
    size: float,
    colour: str = "",
) -> None:
    """Each learner's markers. Those that would hide each other step aside."""
    (across, up), reach = plot.axes, _TOO_CLOSE * theme.px(size)
    xs = dict.fromkeys(values, plot.x_of(places))
    ys = {number: plot.y_of(each.clip(up.low, up.high)) for number, each in values.items()}
    room = plot.area.width() / max(len(places), 1) - reach  # that a place has to spare
    share = min(1, max(room, 0) / reach / max(len(values), 1))
    leftwards = across.share(places)  # so that at either end of the axis they stay inside
    for left, right in combinations(values, 2):
        push = share * np.fmax(reach - abs(ys[left] - ys[right]), 0)
        xs[left], xs[right] = xs[left] - push * leftwards, xs[right] + push * (1 - leftwards)
    for number, each in values.items():
        ink, markers = colour or theme.learner_colour(number), []
        points = map(QPointF, xs[number].tolist(), ys[number].tolist())
        for at, value in zip(points, each.tolist(), strict=True):
            if up.low <= value <= up.high:
                markers.append(at)
            elif not np.isnan(value):  # off the scale: an arrow points to where it went
                tail = at + QPointF(0, theme.px(18) * (1 if value > up.high else -1))
                draw_arrow(painter, tail, at, ink, theme.THICK)
        draw_markers(painter, markers, number, size, ink)


def side_by_side(scene: Scene, pitch: float) -> dict[int, float]:
    """How far each learner's marker is from its state's place, when they are `pitch` apart."""
    middle = (len(scene.learners) - 1) / 2
    return {number: (place - middle) * pitch for place, number in enumerate(scene.learners)}
