"""Paints a network that has been laid out: cards for states, and labelled arrows."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF

from tdsim.engine.analysis.links import Network
from tdsim.engine.analysis.placement import Points
from tdsim.model.formula import figure, signed
from tdsim.model.scene import Scene
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import LEFT, RIGHT, Line, draw_text, elided, ink_on, width_of
from tdsim.ui.drawing.scales import value_range
from tdsim.ui.drawing.theme import px
from tdsim.ui.views.worlds.experience import reward_text
from tdsim.ui.views.worlds.graph_layout import Card, Layout, point, rectangle, route
from tdsim.ui.views.worlds.graph_routing import Box, Shapes

KEY_HEIGHT = 19
_MOST_ZEROS = 5  # where only endings pay, more rewards of 0 than this are clutter

Wording = Callable[[Network, int], str]  # how much passes along a link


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
    return "−" * (low < 0) + figure(max(-low, high, 1) * 0.99, 2)


def link_reward(network: Network, link: int) -> str:
    if network.links.source[link] == network.links.end:
        return ""
    reward = network.reward(link)
    return f"mean {signed(reward, 2)}" if network.links.mixed[link] else reward_text(reward)


def link_readout(
    network: Network, link: int, names: Sequence[str], end_name: str, amount: str
) -> list[Line]:
    source = (*names, "start")[network.links.source[link]]
    target, reward = (*names, end_name)[network.links.target[link]], link_reward(network, link)
    return [Line(f"{source} → {target}"), Line(amount), *[Line(f"Reward: {reward}")] * bool(reward)]


@lru_cache(maxsize=8)
def arrows_of(
    layout: Layout, network: Network, wording: Wording, reserved: tuple[Box, ...] = ()
) -> dict[int, Arrow]:
    """For the links in use."""
    used = [link for link in layout.links if network.amounts[link] > 0]
    texts = {link: (wording(network, link), link_reward(network, link)) for link in used}
    inner = [link for link in used if network.links.end not in _ends(network, link)]
    if len(inner) > _MOST_ZEROS and all(texts[link][1] == reward_text(0) for link in inner):
        texts |= {link: (texts[link][0], "") for link in inner}
    shapes = tuple(_shapes(layout, *texts[k]) if k in texts else None for k in layout.links)
    return {
        link: Arrow(curve, _shaft(curve), rectangle(label) if label else None, *texts[link])
        for link, (curve, label) in route(layout, network.links, shapes, reserved).items()
    }


def _ends(network: Network, link: int) -> tuple[int, int]:
    return int(network.links.source[link]), int(network.links.target[link])


def _shapes(layout: Layout, amount: str, reward: str) -> Shapes:
    line = px(layout.label_size + 2)
    first = width_of(amount, theme.font(layout.label_size)) + 2
    if not reward:
        return Shapes(complex(first, line), complex(first, line))
    second = width_of(reward, theme.font(layout.label_size, bold=True))
    return Shapes(complex(first + px(7) + second, line), complex(max(first, second), 2 * line))


def _shaft(curve: Points) -> list[QLineF]:
    """Up to the head, in as few pieces as look smooth."""
    kept = curve[: max(2, np.flatnonzero(abs(curve - curve[-1]) > px(6)).max(initial=0) + 1)]
    pieces = np.diff(kept)
    count = 1 + min(12, int(9 * abs(np.angle(pieces[1:] / pieces[:-1])).sum()))
    corners = kept[np.arange(count + 1) * len(pieces) // count].tolist()
    return [QLineF(a.real, a.imag, b.real, b.imag) for a, b in pairwise(corners)]


def draw_arrows(painter: QPainter, arrows: Sequence[Arrow], colour: str, width: float) -> None:
    pen = theme.pen(colour, width)
    painter.setPen(pen)
    painter.drawLines([line for arrow in arrows for line in arrow.shaft])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    size = px(7) + 2 * pen.widthF()
    for arrow in arrows:
        tip = complex(arrow.curve[-1])
        back = complex(arrow.curve[max(0, len(arrow.curve) - 5)]) - tip
        back *= size / abs(back)
        corners = (tip - back * 0.15, tip + back * (0.9 + 0.45j), tip + back * (0.9 - 0.45j))
        painter.drawConvexPolygon(QPolygonF([point(corner) for corner in corners]))


def draw_links(
    painter: QPainter, layout: Layout, arrows: dict[int, Arrow], latest: int | None
) -> None:
    colours, zoom = theme.palette(), layout.card.zoom
    draw_arrows(
        painter, [a for k, a in arrows.items() if k != latest], colours.axis, theme.THIN * zoom
    )
    draw_arrows(
        painter, [a for k, a in arrows.items() if k == latest], colours.ink, theme.THICK * zoom
    )
    plain, bold = theme.font(layout.label_size), theme.font(layout.label_size, bold=True)
    line = px(layout.label_size + 2)
    for link, arrow in arrows.items():
        if (box := arrow.label) is None:
            continue
        colour = colours.ink if link == latest else colours.muted
        if box.height() < 1.5 * line:
            painter.fillRect(box, QColor(colours.card))
            draw_text(painter, box, arrow.amount, plain, colour, LEFT)
            draw_text(painter, box, arrow.reward, bold, colours.ink, RIGHT)
        else:
            apart = QPointF(0, (box.height() - line) / 2)
            draw_text(painter, box.center() - apart, arrow.amount, plain, colour)
            draw_text(painter, box.center() + apart, arrow.reward, bold, colours.ink)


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
    inside = _draw_tile(painter, outline, tint, rim, px(3 if chosen else 1.4))
    font = theme.font(card.type_size, bold=True)
    title = QRectF(outline.left(), outline.top(), outline.width(), card.name_height)
    # Long names tend to begin alike, and to differ at the end.
    name = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideMiddle, title.width() - px(8))
    draw_text(painter, title, name, font, ink_on(tint))
    if not card.rows:
        return
    inside.setTop(title.bottom())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.card))
    painter.drawRoundedRect(inside, px(6), px(6))
    width = inside.width() / card.columns
    for place, number in enumerate(numbers):
        row, column = divmod(place, card.columns)
        at = inside.topLeft() + QPointF(width * (column + 0.5), card.row_height * (row + 0.55))
        draw_text(painter, at, elided(number.text, font, width), font, number.colour)


def draw_end(painter: QPainter, card: Card, box: Box) -> None:
    colours = theme.palette()
    _draw_tile(painter, rectangle(box), colours.grid, colours.muted, px(1.4), corner=2)
    draw_text(painter, rectangle(box), card.end_name, theme.font(card.type_size), colours.ink)


def _draw_tile(
    painter: QPainter, box: QRectF, fill: str, rim: str, width: float, corner: float = 8
) -> QRectF:
    """Two fills, which are quicker than a fill and a stroke. Returns the inner one."""
    painter.setPen(Qt.PenStyle.NoPen)
    inside = box.adjusted(width, width, -width, -width)
    for colour, part, radius in ((rim, box, px(corner)), (fill, inside, px(corner) - width)):
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(part, radius, radius)
    return inside


def draw_key(painter: QPainter, box: QRectF, *wordings: str, colour: str = "") -> None:
    """Along the bottom, the first of the wordings that fits."""
    font = theme.font(theme.SMALL)
    fitting = (text for text in wordings if width_of(text, font) <= box.width())
    text = next(fitting, None) or elided(wordings[-1], font, box.width())
    at = QPointF(box.left(), box.bottom() - px(KEY_HEIGHT) / 2 + 1)
    draw_text(painter, at, text, font, colour or theme.palette().muted, LEFT)


def arrow_at(arrows: dict[int, Arrow], at: QPointF) -> int | None:
    """The link whose arrow or label is under the pointer."""
    place = complex(at.x(), at.y())
    for link, arrow in arrows.items():
        if (arrow.label and arrow.label.contains(at)) or abs(arrow.curve - place).min() < px(7):
            return link
    return None
