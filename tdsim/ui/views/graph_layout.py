"""Fits a network into a panel: all of it if that can be read, and otherwise a neighbourhood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from tdsim.engine.links import Links, Network
from tdsim.engine.placement import Places, Points, placements
from tdsim.model.environment import Environment
from tdsim.ui import theme
from tdsim.ui.painting import width_of
from tdsim.ui.theme import px
from tdsim.ui.views.graph_routing import LOOP_REACH, START_REACH, Box, Router

_TYPE_SIZES = (theme.HEADLINE, theme.TITLE + 2, theme.BODY, theme.SMALL)
_SHORTEST_ARROW = 30 + 20j  # across, and down


def point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


def rectangle(box: Box) -> QRectF:
    return QRectF(point(box.centre - box.size / 2), point(box.centre + box.size / 2))


class Card(NamedTuple):
    """The measurements that all nodes share: a name, above a little table of numbers."""

    type_size: float
    width: float
    columns: int
    rows: int

    @property
    def name_height(self) -> float:
        return px(self.type_size * (1.5 if self.rows else 1.9))

    @property
    def row_height(self) -> float:
        return px(self.type_size * 1.25)

    def size(self, *, is_end: bool = False) -> complex:
        if is_end:
            return px(self.type_size * 3) + 1j * px(self.type_size * 2.2)
        table = self.rows * self.row_height + px(4) * bool(self.rows)
        return complex(self.width, self.name_height + table)


class Room(NamedTuple):
    """What a layout depends on, beside the graph."""

    size: complex
    names: tuple[str, ...]
    numbers: int  # on each card
    sample: str  # as wide as the widest of them
    look: theme.Theme


@dataclass(frozen=True, eq=False)
class Layout:
    card: Card
    bounds: Box
    nodes: Mapping[int, Box]
    links: tuple[int, ...]  # those that may be drawn
    left_out: int | None = None  # for a neighbourhood: how many neighbours have no room

    @property
    def label_size(self) -> float:
        return max(theme.SMALL, self.card.type_size * 0.8)

    def node_at(self, at: QPointF) -> int | None:
        return next((n for n, box in self.nodes.items() if rectangle(box).contains(at)), None)


@lru_cache(maxsize=16)
def whole_graph(
    environment: Environment, links: Links, room: Room, *, hidden: bool
) -> Layout | None:
    """With the largest type that leaves room for the arrows; None if none does."""
    moves = links.source != links.end
    looped = set(links.source[moves & (links.source == links.target)].tolist())
    options = placements(environment, links, hidden=hidden)
    longest = max(room.names, key=len)
    roomy = [(size, room.numbers, size / theme.SMALL * 1.6) for size in _TYPE_SIZES]
    for size, numbers, spacing in (*roomy, (theme.SMALL, room.numbers, 1), (theme.SMALL, 0, 1)):
        card = _card(room._replace(numbers=numbers), size, longest, px(size * 11))
        # Where room is short, loops go to the side.
        overhead = looped if spacing > 1 else set()
        fitted = [_fit(places, card, room.size, links, overhead) for places in options]
        clearances = [min(_clearance(nodes), 1.3 * spacing) for nodes in fitted]
        if max(clearances, default=0) >= spacing:
            nodes = fitted[int(np.argmax(clearances))]
            drawn = np.isin(links.target, list(nodes))
            every = tuple(np.flatnonzero(drawn).tolist())
            return Layout(card, Box(room.size / 2, room.size), nodes, every)
    return None


@lru_cache(maxsize=16)
def neighbourhood(network: Network, room: Room, focus: int, link_taken: int | None) -> Layout:
    """One state in the middle: to its right where it leads, to its left what leads to it."""
    links, (width, height) = network.links, (room.size.real, room.size.imag)
    taken = [] if link_taken is None else [link_taken]
    leaving, entering = network.leaving(focus).tolist(), network.entering(focus).tolist()
    came_from = [int(links.source[k]) for k in taken if links.source[k] not in (focus, links.end)]
    went_to = [k for k in taken if links.source[k] == focus]
    after = _distinct(links.target[went_to + leaving].tolist(), focus, *came_from)
    before = _distinct(came_from + links.source[entering].tolist(), focus, links.end, *after)

    size = theme.TITLE + 2 if width > px(1000) and height > px(450) else theme.SMALL
    room = room._replace(numbers=room.numbers * (height > px(110)))
    card = _card(room, size, max(room.names, key=len), width * 0.24)
    fits = min(5, max(1, int((height + px(6)) // (card.size().imag + px(6)))))
    right, left = after[:fits], (came_from + after[fits:] + before[len(came_from) :])[:fits]
    nodes = {focus: Box(room.size / 2, card.size())}
    for column, x in ((left, card.width / 2 + px(6)), (right, width - card.width / 2 - px(6))):
        pitch = min(height / max(len(column), 1), card.size().imag * 2)
        for row, node in enumerate(column):
            y = height / 2 + pitch * (row - (len(column) - 1) / 2)
            nodes[node] = Box(complex(x, y), card.size(is_end=node == links.end))
    inward = [k for k in entering if links.source[k] in (links.end, *left, *right)]
    outward = [k for k in leaving if links.target[k] in nodes]
    left_out = len(after) + len(before) - len(right) - len(left)
    return Layout(card, Box(room.size / 2, room.size), nodes, (*outward, *inward), left_out)


def _distinct(states: Sequence[int], *but: int) -> list[int]:
    return [state for state in dict.fromkeys(states) if state not in but]


def _card(room: Room, size: float, name: str, widest: float) -> Card:
    font = theme.font(size, bold=True)
    named = min(width_of(name, font) + px(size * 1.1), widest)
    number = width_of(room.sample, font) + px(size * 0.5)
    columns = max(1, min(room.numbers, 2 if 2 * number < widest * 0.85 else 1))
    columns = max(columns, min(room.numbers, int(named // number)))
    width = max(named, px(size * 3), columns * number * bool(room.numbers) + px(6))
    return Card(size, width, columns, -(-room.numbers // columns))


def _fit(
    places: Places, card: Card, room: complex, links: Links, looped: set[int]
) -> dict[int, Box]:
    """The places spread over the room, less a margin for starts and loops."""
    top = any(places[node].imag < 0.1 for node in looped if node in places)
    several_starts = np.count_nonzero(links.source == links.end) > 1
    left = max(START_REACH + 12, card.type_size * (5.5 if several_starts else 2.4))
    above = LOOP_REACH + card.type_size + 12 if top else 6
    corner = complex(px(left), px(above)) + card.size() / 2
    span = room - corner - card.size() / 2 - px(6) * (1 + 1j)
    columns, rows = (len({round(xy, 1) for xy in each}) for each in _coordinates(places))
    used = complex(
        min(max(span.real, 0), (columns - 1) * (card.width + px(card.type_size * 12))),
        min(max(span.imag, 0), (rows - 1) * (card.size().imag + px(card.type_size * 7))),
    )
    corner += (span - used) / 2
    if min(span.real, span.imag) < 0:
        return {}
    return {
        node: Box(
            corner + complex(at.real * used.real, at.imag * used.imag),
            card.size(is_end=node == links.end),
        )
        for node, at in places.items()
    }


def _coordinates(places: Places) -> tuple[list[float], list[float]]:
    return [at.real for at in places.values()], [at.imag for at in places.values()]


def _clearance(nodes: Mapping[int, Box]) -> float:
    """The narrowest gap between two nodes, in shortest arrows."""
    if not nodes:
        return 0.0
    centres, sizes = np.array(list(nodes.values())).T
    apart, reach = centres[:, None] - centres, (sizes[:, None] + sizes) / 2
    gaps = np.maximum(
        (abs(apart.real) - reach.real) / px(_SHORTEST_ARROW.real),
        (abs(apart.imag) - reach.imag) / px(_SHORTEST_ARROW.imag),
    )
    np.fill_diagonal(gaps, np.inf)
    return float(gaps.min())


@lru_cache(maxsize=16)
def route(
    layout: Layout, links: Links, sizes: tuple[complex, ...], reserved: tuple[Box, ...] = ()
) -> dict[int, tuple[Points, complex | None]]:
    """Each link's curve, and where its label of that size goes, if it has room.

    A link whose label has no size keeps its place, but is not in use and gets no label.
    """
    router = Router(layout.bounds, layout.nodes)
    for box in reserved:
        router.reserve(box)
    ends = {k: (int(links.source[k]), int(links.target[k])) for k in layout.links}
    bundles: dict[tuple[int, int], list[int]] = {}
    for link, (source, target) in ends.items():
        if source not in (target, links.end):
            bundles.setdefault((min(source, target), max(source, target)), []).append(link)
    curves = {}
    for (first, second), bundle in bundles.items():
        for link, curve in zip(bundle, router.between(first, second, len(bundle)), strict=True):
            curves[link] = curve if ends[link][0] == first else curve[::-1]
    curves |= {k: router.loop(source) for k, (source, target) in ends.items() if source == target}
    curves |= {k: router.entrance(to) for k, (source, to) in ends.items() if source == links.end}
    size_of = dict(zip(layout.links, sizes, strict=True))
    return {
        link: (curve, router.label(curve, size_of[link]) if size_of[link] else None)
        for link, curve in curves.items()
    }
