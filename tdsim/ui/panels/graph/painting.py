"""Paints a network that has been laid out: cards for states, and labelled arrows."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from tdsim.engine.analysis.links import Network
from tdsim.engine.analysis.placement import Points
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.graph.geometry import Box, head_length
from tdsim.ui.panels.graph.labels import Wording, labels_of
from tdsim.ui.panels.graph.layout import Card, Layout, point, rectangle, route
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, LEFT, RIGHT, draw_rounded, draw_text, elided, ink_on
from tdsim.ui.theme.theme import px

FOOTNOTE_HEIGHT = 19


class Number(NamedTuple):
    text: str
    colour: str


class Arrow(NamedTuple):
    curve: Points
    shaft: list[QLineF]
    label: QRectF | None
    amount: str
    reward: str


def widest_value(scene: Scene) -> str:
    """Cards are sized for this, so that they hold still."""
    low, high = value_range(scene)
    decimals = scene.environment.decimals(2)
    least = 1 if decimals == 2 else 898 * 10.0**-decimals  # three digits, however tiny
    return "−" * (low < 0) + figure(max(-low, high, least) * 0.99, decimals)


@lru_cache(maxsize=8)
def arrows_of(
    layout: Layout, network: Network, wording: Wording, reserved: tuple[Box, ...] = ()
) -> dict[int, Arrow]:
    """For the links in use. A label that has no room leaves its reward to the readout."""
    labels = labels_of(network, (k for k in layout.links if network.amounts[k] > 0), wording)
    routes, zoom = route(layout, network.links, labels, reserved), layout.card.zoom
    cramped = [link for link, (_, box) in routes.items() if box is None and labels[link].reward]
    if cramped and layout.left_out is None:  # or a state's chances would seem not to sum to 1
        labels |= {link: labels[link]._replace(reward="") for link in cramped}
        routes = route(layout, network.links, labels, reserved)
    return {
        link: Arrow(curve, _shaft(curve, zoom), rectangle(box) if box else None, *labels[link])
        for link, (curve, box) in routes.items()
    }


def _shaft(curve: Points, zoom: float) -> list[QLineF]:
    """Up to the head, in as few pieces as look smooth."""
    before_head = np.flatnonzero(abs(curve - curve[-1]) > px(6 * zoom))
    kept = curve[: max(2, before_head.max(initial=0) + 1)]
    pieces = np.diff(kept)
    count = 1 + min(24, int(9 * abs(np.angle(pieces[1:] / pieces[:-1])).sum()))
    corners = kept[np.arange(count + 1) * len(pieces) // count].tolist()
    return [QLineF(a.real, a.imag, b.real, b.imag) for a, b in pairwise(corners)]


def _draw_arrows(painter: QPainter, arrows: Collection[Arrow], colour: str, width: float) -> None:
    painter.setPen(theme.pen(colour, width))
    painter.drawLines([line for arrow in arrows for line in arrow.shaft])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour))
    size = head_length(width)
    for arrow in arrows:
        tip = complex(arrow.curve[-1])
        back = complex(arrow.curve[max(0, len(arrow.curve) - 5)]) - tip
        back *= size / abs(back)
        corners = (tip - back * 0.15, tip + back * (0.9 + 0.45j), tip + back * (0.9 - 0.45j))
        painter.drawConvexPolygon(QPolygonF([point(corner) for corner in corners]))


def draw_links(
    painter: QPainter, layout: Layout, arrows: Collection[Arrow], *, taken: bool = False
) -> None:
    """A link that has just been `taken` is bold, and covers its plain self."""
    colours = theme.palette()
    colour, width = (colours.ink, theme.THICK) if taken else (colours.axis, theme.THIN)
    _draw_arrows(painter, arrows, colour, width * layout.card.zoom)
    plain, bold = theme.font(layout.label_size), theme.font(layout.label_size, bold=True)
    line, ink = px(layout.label_size + 2), colours.ink if taken else colours.muted
    for arrow in arrows:
        if (box := arrow.label) is None:
            continue
        first, second = (LEFT, RIGHT) if box.height() < 1.5 * line else (CENTRE, CENTRE)
        upper = QRectF(box.left(), box.top(), box.width(), line)
        lower = upper.translated(0, box.height() - line)
        painter.fillRect(upper, QColor(colours.card))
        painter.fillRect(lower, QColor(colours.card))
        draw_text(painter, upper, arrow.amount, plain, ink, first)
        draw_text(
            painter, lower, arrow.reward, bold, colours.reward if taken else colours.ink, second
        )


def draw_card(
    painter: QPainter,
    card: Card,
    box: Box,
    name: str,
    numbers: Sequence[Number],
    tint: str,
    *,
    chosen: bool = False,
) -> None:
    colours, outline = theme.palette(), rectangle(box)
    rim = colours.accent if chosen else colours.muted
    edge = px(3 if chosen else 1.4)
    inside = outline.adjusted(edge, edge, -edge, -edge)
    draw_rounded(painter, outline, px(8), rim)
    draw_rounded(painter, inside, px(8) - edge, tint)
    font = theme.font(card.type_size, bold=True)
    title = QRectF(outline.left(), outline.top(), outline.width(), card.name_height)
    # Long names tend to begin alike, and to differ at the end.
    name = elided(name, font, title.width() - px(8) - 1, Qt.TextElideMode.ElideMiddle)
    draw_text(painter, title, name, font, ink_on(tint))
    if not card.rows:
        return
    inside.setTop(title.bottom())
    draw_rounded(painter, inside, px(6), colours.card)
    width = inside.width() / card.columns
    for place, number in enumerate(numbers):
        row, column = divmod(place, card.columns)
        at = inside.topLeft() + QPointF(width * (column + 0.5), card.row_height * (row + 0.55))
        draw_text(painter, at, fitting_text(font, width, number.text), font, number.colour)


def draw_end(painter: QPainter, card: Card, box: Box, which: int = 0) -> None:
    colours = theme.palette()
    draw_rounded(painter, rectangle(box), px(2), colours.grid, theme.pen(colours.muted))
    font = theme.font(card.type_size)
    name = elided(card.end_names[which], font, card.widest)
    draw_text(painter, rectangle(box), name, font, colours.ink)


def draw_footnote(painter: QPainter, box: QRectF, *wordings: str, colour: str = "") -> None:
    """Along the bottom, the first of the wordings that fits."""
    font = theme.font(theme.SMALL)
    text = fitting_text(font, box.width(), *wordings)
    at = QPointF(box.left(), box.bottom() - px(FOOTNOTE_HEIGHT) / 2 + 1)
    draw_text(painter, at, text, font, colour or theme.palette().muted, LEFT)


def arrow_at(arrows: dict[int, Arrow], at: QPointF) -> int | None:
    """The link whose arrow or label is under the pointer."""
    place = complex(at.x(), at.y())
    for link, arrow in arrows.items():
        if (arrow.label and arrow.label.contains(at)) or abs(arrow.curve - place).min() < px(7):
            return link
    return None
