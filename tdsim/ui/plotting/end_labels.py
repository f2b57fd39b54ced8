"""Curves' names, in a column beside their ends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from tdsim.model.arrays import Floats
from tdsim.ui.plotting.items import Scale
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_text, width_of
from tdsim.ui.theme.theme import px

_ROW, _GAP = 17, 16
_WIDEST_LEADER = 80  # a longer line from a curve to its name would be read as data
_MOST_OF_WIDTH = 0.28
_STEP = 12  # of the column's width, so that it seldom changes with a name


class EndLabel(NamedTuple):
    """A name, and a note under it if there is room. Each has wordings, from long to short."""

    x: Floats
    y: Floats
    colour: str
    names: Sequence[str]
    notes: Sequence[str] = ()


def _font() -> QFont:
    return theme.font(theme.SMALL + 1, bold=True)


def column_width(labels: Sequence[EndLabel], plot_width: float) -> int:
    if not labels:
        return 0
    room = plot_width * _MOST_OF_WIDTH - px(_GAP)
    widest = max(width_of(fitting_text(_font(), room, *each.names), _font()) for each in labels)
    return px(_GAP) + math.ceil(widest / px(_STEP)) * px(_STEP)


def _end_of(label: EndLabel, across: Scale, up: Scale) -> QPointF | None:
    """Where the curve ends, or leaves on the right; on the edge if that is off the scale."""
    known = ~np.isnan(label.y)
    xs, ys = across.pixel(label.x[known]), up.pixel(label.y[known])
    if not len(xs) or xs[-1] < across.pixels[0] - 1 or xs[0] > across.pixels[1] + 1:
        return None
    x = min(xs[-1], across.pixels[1])
    return QPointF(x, np.interp(x, xs, ys).clip(*up.pixels[::-1]))


def laid_out(
    labels: Sequence[EndLabel], across: Scale, up: Scale, box: QRectF
) -> list[tuple[EndLabel, QPointF, QRectF]]:
    """Each label that is on show, with its curve's end and its own box."""
    shown = [(label, end) for label in labels if (end := _end_of(label, across, up)) is not None]
    if not shown:
        return []
    row, room = px(_ROW), min(up.pixels[0] + px(_ROW) / 2, box.height())
    heights = np.array([row * (1.0 + bool(label.notes)) for label, _ in shown])
    if heights.sum() > room:
        heights[:] = min(row, box.height() / len(shown))
    wanted = np.array([end.y() for _, end in shown]) + (heights - heights.min()) / 2
    tops = spread_out(wanted, heights, max(room, heights.sum())) - heights / 2
    left, width = max(end.x() for _, end in shown) + px(_GAP), box.right() - across.pixels[1]
    boxes = (QRectF(left, y, width - px(_GAP), h) for y, h in zip(tops, heights, strict=True))
    return [(label, end, place) for (label, end), place in zip(shown, boxes, strict=True)]


def draw_on_card(painter: QPainter, start: QPointF, text: str, font: QFont, colour: str) -> None:
    """No line runs through it."""
    behind = QRectF(start.x(), start.y() - px(_ROW) / 2, width_of(text, font), px(_ROW))
    painter.fillRect(behind, theme.brush(theme.palette().card))
    draw_text(painter, start, text, font, colour, LEFT)


def draw_end_label(painter: QPainter, label: EndLabel, end: QPointF, box: QRectF) -> None:
    row = min(px(_ROW), box.height())
    start = box.topLeft() + QPointF(0, row / 2)
    moved = (start - end).manhattanLength() > px(_GAP + 5)
    if moved and start.x() - end.x() < px(_WIDEST_LEADER):
        painter.setPen(theme.pen(theme.faint(label.colour, 0.6)))
        painter.drawLine(end + QPointF(px(4), 0), start - QPointF(px(3), 0))
    lines = [(label.names, _font()), (label.notes, theme.font(theme.SMALL))]
    for wordings, font in lines[: round(box.height() / row)]:
        text = fitting_text(font, box.width(), *wordings)
        draw_on_card(painter, start, text, font, label.colour)
        start += QPointF(0, row)


def spread_out(wanted: Floats, sizes: float | Floats, room: float) -> Floats:
    """Middles for labels that keep their order and do not overlap, as near as may be to these."""
    order = np.argsort(wanted, kind="stable")
    extents = np.broadcast_to(sizes, len(wanted))[order]
    offsets = extents.cumsum() - extents / 2
    stacks: list[tuple[float, int]] = []  # those that touch: the sum of their wishes, and how many
    for total in (wanted[order] - offsets).tolist():
        count = 1
        while stacks and stacks[-1][0] / stacks[-1][1] > total / count:
            above, more = stacks.pop()
            total, count = total + above, count + more
        stacks.append((total, count))
    starts = np.array([total / count for total, count in stacks for _ in range(count)])
    places = np.empty(len(wanted))
    places[order] = starts.clip(0, room - extents.sum()) + offsets
    return places
