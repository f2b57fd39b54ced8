"""Learners' markers on a plot."""

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tdsim.model.arrays import Floats, Ints
from tdsim.model.scene import Scene
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import draw_arrow, draw_marker
from tdsim.ui.views.parts.layer import pixel_ratio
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
    up = plot.axes[1]
    heights = plot.y_of(np.array([*values.values()]).clip(up.low, up.high)).tolist()
    rows = moved_apart(plot.x_of(places).tolist(), heights, theme.px(size), plot.area)
    for (number, estimates), xs, ys in zip(values.items(), rows, heights, strict=True):
        ink, markers = colour or theme.learner_colour(number), []
        for x, y, value in zip(xs, ys, estimates.tolist(), strict=True):
            if up.low <= value <= up.high:
                markers.append((x, y))
            elif not math.isnan(value):  # off the scale: an arrow points to where it went
                tail = y + theme.px(18) * (1 if value > up.high else -1)
                draw_arrow(painter, QPointF(x, tail), QPointF(x, y), ink, theme.THICK)
        _draw_markers(painter, markers, number, size, ink)


def _draw_markers(
    painter: QPainter, places: list[tuple[float, float]], learner: int, size: float, colour: str
) -> None:
    if ratio := pixel_ratio(painter):
        stamp = _stamp(learner, size, colour, theme.current(), ratio)
        half = stamp.width() / ratio / 2
        for x, y in places:
            painter.drawImage(QPointF(x - half, y - half), stamp)
    else:
        for x, y in places:
            draw_marker(painter, QPointF(x, y), learner, size, colour)


@lru_cache(maxsize=32)
def _stamp(learner: int, size: float, colour: str, look: theme.Theme, ratio: float) -> QImage:
    """Copying a marker's pixels is seven times as quick as painting it."""
    side = 2 * math.ceil(size * look.scale * ratio * 0.7 + 1)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(side, side) / ratio / 2, learner, size, colour)
    return image


def moved_apart(
    xs: list[float], heights: list[list[float]], size: float, area: QRectF
) -> list[list[float]]:
    """Each learner's `xs`. The closer two markers are, the further they move: they never jump."""
    rows, reach = [xs.copy() for _ in heights], _TOO_CLOSE * size
    start, width = area.left(), area.width()
    for left, right in combinations(range(len(heights)), 2):
        for i, x in enumerate(xs):
            if (gap := abs(heights[left][i] - heights[right][i])) < reach:
                room = max(width / len(xs) - reach, 0) / len(heights)
                push = math.sqrt(reach**2 - gap**2) * min(1, room / reach)
                leftwards = (x - start) / width  # so that at either end they stay on the axis
                rows[left][i] -= push * leftwards
                rows[right][i] += push * (1 - leftwards)
    return rows


def side_by_side(scene: Scene, pitch: float) -> dict[int, float]:
    """How far each learner's marker is from its state's place, when they are `pitch` apart."""
    middle = (len(scene.learners) - 1) / 2
    return {number: (place - middle) * pitch for place, number in enumerate(scene.learners)}
