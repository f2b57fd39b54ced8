"""Learners' markers on a plot."""

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.ui.plotting.layer import pixel_ratio
from tdsim.ui.plotting.old_axes import Axis
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_arrow, draw_marker

# In marker sizes: between two side by side; in height, up to which they need all that, and any.
_STEP, _LEVEL, _APART = 1.12, 0.85, 1.3
_FILLED = 0.85  # of the room between places, by a row of markers
_SMALLEST = 9  # that markers shrink to, for a row to fit
_ROW_AT_CURSOR = 3.5 * theme.MARKER  # its last marker is then within what a plot repaints


def draw_estimates(
    painter: QPainter,
    plot: Plot,
    places: Floats | Ints,
    values: Mapping[int, Floats],
    size: float,
    colour: str = "",
) -> None:
    """Each learner's markers. Those that would hide each other step aside, tied to their place."""
    up, fitting = plot.axes[1], _fitting(len(values), len(places), plot.area)
    if fitting < _SMALLEST and len(places) > 1:
        values = _in_turns(values, up)
    else:
        size = min(size, max(fitting, _SMALLEST))
    heights = plot.y_of(np.array([*values.values()]).clip(up.low, up.high)).tolist()
    homes, width = plot.x_of(places).tolist(), max(1, theme.px(size))
    rows, marked = moved_apart(homes, heights, width, plot.area), []
    for (number, estimates), xs, ys in zip(values.items(), rows, heights, strict=True):
        ink, markers, ties = colour or theme.learner_colour(number), [], []
        for home, x, y, value in zip(homes, xs, ys, estimates.tolist(), strict=True):
            if up.low <= value <= up.high:
                markers.append((x, y))
                if abs(x - home) > width / 2:
                    ties.append(QLineF(home, y, x, y))
            elif not math.isnan(value):  # off the scale: an arrow points to where it went
                tail = y + theme.px(18) * (1 if value > up.high else -1)
                draw_arrow(painter, QPointF(x, tail), QPointF(x, y), ink, theme.THICK)
        if ties:
            painter.setPen(theme.pen(ink, theme.THIN))
            painter.drawLines(ties)
        marked.append((markers, number, ink))
    for markers, number, ink in marked:
        _draw_markers(painter, markers, number, size, ink)


def _fitting(learners: int, places: int, area: QRectF) -> float:
    """The largest size at which the learners' markers can stand side by side at each place."""
    if learners < 2:
        return math.inf
    room = _FILLED * area.width() / places / theme.current().scale if places > 1 else _ROW_AT_CURSOR
    return room // (learners * _STEP)


def _in_turns(values: Mapping[int, Floats], up: Axis) -> dict[int, Floats]:
    """One learner's at each place, and all that are off the scale. Their curves show the rest."""
    table = np.array([*values.values()])
    learner, place = np.indices(table.shape)
    table[(place % len(table) != learner) & (up.low <= table) & (table <= up.high)] = np.nan
    return dict(zip(values, table, strict=True))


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
    """Each learner's `xs`. Markers at about one height stand side by side, in the learners' order.

    The room that two need between them falls off gradually with their difference in height, on
    through zero, so they never jump.
    """
    rows, count = [xs.copy() for _ in heights], len(heights)
    if count < 2:
        return rows
    start, end = area.left(), area.right()
    step = min(_STEP * size, _FILLED * (end - start) / len(xs) / count)
    level, apart, span = _LEVEL * size, _APART * size, step * (count - 1)
    first, last, slope = start + span / 2, end - span / 2, step / (apart - level)
    reach = apart + (count - 2) * (apart - level)  # beyond which no push can bring two together
    pairs = []
    for left, right in combinations(range(count), 2):
        lefts, rights, ones, others = rows[left], rows[right], heights[left], heights[right]
        for i, x in enumerate(xs):
            if (gap := abs(ones[i] - others[i])) < reach:
                need = step if gap < level else slope * (apart - gap)
                # The right one gives half of it, or more or less to keep the row on the axis.
                share = 0.5 if first <= x <= last else _rightward_share(x, start, end, span)
                if (pushed := lefts[i] + share * need) > rights[i]:
                    rights[i] = pushed
                pairs.append((lefts, rights, i, need))
    for lefts, rights, i, need in reversed(pairs):  # the left one gives the rest
        if (pushed := rights[i] - need) < lefts[i]:
            lefts[i] = pushed
    return rows


def _rightward_share(x: float, start: float, end: float, span: float) -> float:
    share = 1 - (x - start) / span if x - start < end - x else (end - x) / span
    return min(max(share, 0), 1)


def side_by_side(scene: Scene, pitch: float) -> dict[int, float]:
    """How far each learner's marker is from its state's place, when they are `pitch` apart."""
    middle = (len(scene.learners) - 1) / 2
    return {number: (place - middle) * pitch for place, number in enumerate(scene.learners)}
