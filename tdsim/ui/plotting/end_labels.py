"""Curves' names, in a column beside their ends, or in a row above where they leave."""

import math
from collections.abc import Sequence
from itertools import product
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

ROOM_ABOVE = 38  # for a row of names and their leaders
_ROW, _GAP = 17, 16
_LOWEST_ROW = 15
_APART = 11  # names in a row
_ROOMY = 0.6  # of the width: longer names stray too far from their curves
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


class Placed(NamedTuple):
    label: EndLabel
    end: QPointF  # of its curve
    box: QRectF
    above: bool = False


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


def _exit_of(label: EndLabel, across: Scale, up: Scale) -> QPointF:
    """Where a curve that ends above the axes last rises through their top."""
    known, top = ~np.isnan(label.y), up.pixels[1]
    xs, ys = across.pixel(label.x[known]), up.pixel(label.y[known])
    below = np.flatnonzero((ys > top) & (xs <= across.pixels[1]))
    pair = slice(below[-1], below[-1] + 2) if len(below) else slice(1)
    return QPointF(np.interp(-top, -ys[pair], xs[pair]).clip(*across.pixels), top)


def laid_out(
    labels: Sequence[EndLabel], across: Scale, up: Scale, box: QRectF, *, above: bool = False
) -> list[Placed]:
    """Places the labels of the visible curves. If they cannot all fit, every nth is kept."""
    beside, leaving = [], []
    for label in labels:
        if (end := _end_of(label, across, up)) is None:
            continue
        if above and end.y() <= up.pixels[1]:
            leaving.append((label, _exit_of(label, across, up)))
        else:
            beside.append((label, end))
    column = box.adjusted(0, px(_ROW + 4) * bool(leaving), 0, 0)
    return _in_a_row(leaving, box) + _in_a_column(beside, across, up, column)


def _in_a_row(shown: list[tuple[EndLabel, QPointF]], box: QRectF) -> list[Placed]:
    """If they are crowded in full, all but the first take their shortest wording."""
    shown = sorted(shown, key=lambda each: each[1].x())
    for stride, wording in product(range(1, len(shown) + 1), (0, -1)):
        kept = shown[::stride]
        texts = [label.names[wording if i else 0] for i, (label, _) in enumerate(kept)]
        widths = np.array([width_of(text, _font()) + px(_APART) for text in texts])
        if widths.sum() <= box.width() * (1 if wording else _ROOMY):
            middles = spread_out(np.array([end.x() for _, end in kept]), widths, box.width())
            widths -= px(_APART) - 1
            boxes = (
                QRectF(x - w / 2, px(4), w, px(_ROW)) for x, w in zip(middles, widths, strict=True)
            )
            return [
                Placed(label._replace(names=[text]), end, place, above=True)
                for (label, end), text, place in zip(kept, texts, boxes, strict=True)
            ]
    return []


def _in_a_column(
    shown: list[tuple[EndLabel, QPointF]], across: Scale, up: Scale, box: QRectF
) -> list[Placed]:
    if not shown:
        return []
    shown = shown[:: math.ceil(len(shown) * px(_LOWEST_ROW) / max(box.height(), 1))]
    row, room = px(_ROW), min(up.pixels[0] + px(_ROW) / 2, box.bottom()) - box.top()
    heights = np.array([row * (1.0 + bool(label.notes)) for label, _ in shown])
    if heights.sum() > room:
        heights[:] = min(row, box.height() / len(shown))
    wanted = np.array([end.y() - box.top() for _, end in shown]) + (heights - heights.min()) / 2
    tops = box.top() + spread_out(wanted, heights, max(room, heights.sum())) - heights / 2
    left, width = max(end.x() for _, end in shown) + px(_GAP), box.right() - across.pixels[1]
    boxes = (QRectF(left, y, width - px(_GAP), h) for y, h in zip(tops, heights, strict=True))
    return [Placed(label, end, place) for (label, end), place in zip(shown, boxes, strict=True)]


def draw_on_card(painter: QPainter, start: QPointF, text: str, font: QFont, colour: str) -> None:
    """Text on the card's colour, which hides any line behind it."""
    behind = QRectF(start.x(), start.y() - px(_ROW) / 2, width_of(text, font), px(_ROW))
    painter.fillRect(behind, theme.brush(theme.palette().card))
    draw_text(painter, start, text, font, colour, LEFT)


def draw_end_label(painter: QPainter, placed: Placed) -> None:
    label, end, box, above = placed
    row = min(px(_ROW), box.height())
    start = box.topLeft() + QPointF(0, row / 2)
    moved = (start - end).manhattanLength() > px(_GAP + 5)
    if above:
        painter.setPen(theme.pen(label.colour))
        painter.drawLine(end, QPointF(box.center().x(), box.bottom()))
    elif moved and start.x() - end.x() < px(_WIDEST_LEADER):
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
    stacks: list[tuple[float, int]] = []  # touching labels: the sum of wanted places, the count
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
