"""Fits the whole of a network into a panel, if it can be read there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from tdsim.engine.analysis.links import Links
from tdsim.engine.analysis.placement import Places, placements
from tdsim.model.arrays import Floats
from tdsim.model.processes.drawings import Arranged
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.graph.geometry import Box
from tdsim.ui.panels.graph.label_places import Wire
from tdsim.ui.panels.graph.labels import Label
from tdsim.ui.panels.graph.routing import LOOP_REACH, START_REACH, Route, routed
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.theme import px

_TYPE_SIZES = (theme.HEADLINE, theme.TITLE + 2, theme.BODY, theme.SMALL)
_POSTER_SIZES = (50, 42, 34)  # for a few states with a stage to themselves
_MOST_ARRANGED = 40  # states and ends
_SPOTS = [complex(x, y) / 10 for x in range(1, 10, 2) for y in range(1, 10, 2)]
_SHORTEST_ARROW = 30 + 20j  # across, and down


def point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


def rectangle(box: Box) -> QRectF:
    return QRectF(point(box.centre - box.size / 2), point(box.centre + box.size / 2))


class Card(NamedTuple):
    """The measurements that all nodes share: a name, above a little table of numbers."""

    type_size: float
    narrowest: float
    widest: float
    columns: int
    rows: int
    end_names: tuple[str, ...]
    margin: float  # that labels keep from it

    @property
    def zoom(self) -> float:
        """Arrows grow with type that is larger than any on the rest of the screen."""
        return max(1.0, self.type_size / theme.TITLE) if self.type_size > theme.HEADLINE else 1.0

    @property
    def name_height(self) -> float:
        return px(self.type_size * (1.5 if self.rows else 1.9))

    @property
    def row_height(self) -> float:
        return px(self.type_size * 1.25)

    def size(self, names: Sequence[str], node: int) -> complex:
        if node >= len(names):
            named = width_of(self.end_names[node - len(names)], theme.font(self.type_size))
            return complex(
                min(named, self.widest) + px(self.type_size * 0.9), px(self.type_size * 2.2)
            )
        named = width_of(names[node], theme.font(self.type_size, bold=True)) + px(self.type_size)
        return complex(max(self.narrowest, min(named, self.widest)), self.height)

    @property
    def height(self) -> float:
        return self.name_height + self.rows * self.row_height + px(4) * bool(self.rows)


class Room(NamedTuple):
    """What a layout depends on, beside the graph."""

    size: complex
    names: tuple[str, ...]
    numbers: int  # on each card
    sample: str  # as wide as the widest of them
    look: theme.Theme
    end_names: tuple[str, ...]
    labels: tuple[Label, ...] = ()  # samples, for every link or for none
    stacked: bool = False  # the numbers go one above another
    may_drop_numbers: bool = True  # to make room
    ringed: bool = True  # the agent's ring may come to frame any node


@dataclass(frozen=True, eq=False)
class Layout:
    card: Card
    bounds: Box
    nodes: Mapping[int, Box]
    links: tuple[int, ...]  # those that may be drawn
    left_out: int | None = None  # for a neighbourhood: how many neighbours have no room
    unlabelled: int = 0  # how many of the room's sample labels have no place

    @property
    def label_size(self) -> float:
        return max(theme.SMALL, self.card.type_size * 0.8)

    def node_at(self, at: QPointF) -> int | None:
        return next((n for n, box in self.nodes.items() if rectangle(box).contains(at)), None)


@lru_cache(maxsize=16)
def whole_graph(
    environment: Environment, links: Links, room: Room, *, hidden: bool
) -> Layout | None:
    """The first layout with room for every label, or else the one that has room for most."""
    tried: list[Layout] = []
    for layout in _layouts(placements(environment, links, hidden=hidden), links, room):
        routes = route(layout, links, dict(enumerate(room.labels)), ()) if room.labels else {}
        if not (unlabelled := sum(box is None for _, box in routes.values())):
            return layout
        tried.append(replace(layout, unlabelled=unlabelled))
    return min(tried, key=lambda layout: layout.unlabelled, default=None)


@lru_cache(maxsize=8)
def as_arranged(environment: Environment, links: Links, room: Room) -> Layout | None:
    """Where the user has put the states, in the largest type that leaves room for the arrows."""
    if not isinstance(drawing := environment.drawing, Arranged) or links.nodes > _MOST_ARRANGED:
        return None
    names = (*room.names, *room.end_names)[: links.nodes]
    places = {
        n: complex(*drawing.places[name]) for n, name in enumerate(names) if name in drawing.places
    }
    if not places:
        return None
    for node in sorted(set(range(links.nodes)) - set(places)):  # added since: to the emptiest spot
        places[node] = max(_SPOTS, key=lambda spot: min(abs(spot - at) for at in places.values()))
    for card, spacing in _roomy_cards(room):
        nodes = {}
        for node, share in sorted(places.items()):
            centre = complex(share.real * room.size.real, share.imag * room.size.imag)
            nodes[node] = held_within(Box(centre, card.size(room.names, node)), room.size)
        if _clearance(nodes) >= spacing:
            break
    return Layout(card, Box(room.size / 2, room.size), nodes, tuple(range(len(links.source))))


def held_within(box: Box, size: complex) -> Box:
    """Moved, if need be, to lie wholly in a panel of that size."""
    low = box.size / 2 + px(6) * (1 + 1j)
    x = max(low.real, min(box.centre.real, size.real - low.real))
    y = max(low.imag, min(box.centre.imag, size.imag - low.imag))
    return Box(complex(x, y), box.size)


def _layouts(options: Sequence[Places], links: Links, room: Room) -> Iterator[Layout]:
    """The layouts that leave room for the arrows, from the largest type down."""
    stacked, bare = room._replace(stacked=True), room._replace(numbers=0)
    roomy = _roomy_cards(room)
    tight = [
        (card_for(each, theme.SMALL, px(widest)), spacing)
        for each, widest, spacing in (
            (stacked, 150, 1.4),
            (room, 150, 1),
            (stacked, 150, 1),
            (stacked, 90, 1),
            (bare, 150, 1),
            (bare, 90, 0.8),
        )
        if each.numbers or room.may_drop_numbers
    ]
    for choices, cards in ((options[:1], roomy), (options, roomy + tight)):
        for card, spacing in cards:
            fitted = [_fit(places, card, room, links, roomy=spacing > 1.5) for places in choices]
            clearances = [_clearance(nodes) for nodes in fitted]
            if max(clearances, default=0) >= spacing:
                nodes = fitted[int(np.argmax(clearances))]
                drawn = np.flatnonzero(np.isin(links.target, list(nodes)))
                yield Layout(card, Box(room.size / 2, room.size), nodes, tuple(drawn.tolist()))


def _roomy_cards(room: Room) -> list[tuple[Card, float]]:
    """From the largest type down, each with the `_clearance` that it needs."""
    sizes = [*(size for size in _POSTER_SIZES if room.size.imag > px(size * 12)), *_TYPE_SIZES]
    return [(card_for(room, size, px(size * 11)), size / theme.SMALL * 1.6) for size in sizes]


def card_for(room: Room, size: float, widest: float) -> Card:
    number = width_of(room.sample, theme.font(size, bold=True)) + px(size * 0.5)
    columns = 1 if room.stacked or room.numbers < 2 or 2 * number > widest else 2
    narrowest = max(px(size * 2.6), columns * number * bool(room.numbers) + px(4))
    rows, margin = -(-room.numbers // columns), px(7 if room.ringed else 3)
    return Card(size, narrowest, widest, columns, rows, room.end_names, margin)


def _fit(places: Places, card: Card, room: Room, links: Links, *, roomy: bool) -> dict[int, Box]:
    """The places spread over the room, less margins for starts and loops. Empty if they cannot."""
    points = np.array(list(places.values()))
    sizes = np.array([card.size(room.names, node) for node in places])
    starts = links.target[links.source == links.end].tolist()
    looped = links.source[links.source == links.target].tolist()
    overhead = looped + [node for node in starts if places[node].real > 0.1]
    above = roomy and any(places[node].imag < points.imag.min() + 0.1 for node in overhead)
    before = (
        START_REACH * card.zoom + 8 + roomy * card.type_size * (4.4 if len(starts) > 1 else 2.4)
    )
    before = before if any(places[node].real <= 0.1 for node in starts) else 6
    corner = complex(px(before), px(LOOP_REACH * card.zoom + card.type_size + 14 if above else 6))
    span = room.size - corner - px(6) * (1 + 1j)
    x = _spread(points.real, sizes.real, span.real, px(card.type_size * 12))
    y = _spread(points.imag, sizes.imag, span.imag, px(card.type_size * 7))
    if x is None or y is None:
        return {}
    return dict(zip(places, map(Box, (corner + x + 1j * y).tolist(), sizes.tolist()), strict=True))


def _spread(shares: Floats, sizes: Floats, span: float, longest_gap: float) -> Floats | None:
    """Centres along one direction, at these shares of as much of the span as looks well."""
    first, last = (sizes[abs(shares - edge) <= 0.1].max(initial=0) / 2 for edge in (0, 1))
    if span < max(first + last, sizes.max()):
        return None
    gaps = len(np.unique(shares.round(1))) - 1
    used = min(span - first - last, gaps * (sizes.max() + longest_gap))
    centres: Floats = first + (span - first - last - used) / 2 + shares * used
    return centres.clip(sizes / 2, span - sizes / 2)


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


def route(
    layout: Layout, links: Links, labels: Mapping[int, Label], reserved: tuple[Box, ...]
) -> dict[int, Route]:
    """Each link's curve, and where its label goes, if it has room.

    A link without a label is not in use yet. It is left out, but keeps its place.
    """
    place = {node: i for i, node in enumerate(layout.nodes)}
    ends = ((int(links.source[k]), int(links.target[k])) for k in layout.links)
    shapes = (labels[k].shapes(layout.label_size) if k in labels else None for k in layout.links)
    wires = tuple(
        Wire(None if source == links.end else place[source], place[target], shape)
        for (source, target), shape in zip(ends, shapes, strict=True)
    )
    nodes, card = tuple(layout.nodes.values()), layout.card
    routes = routed(layout.bounds, nodes, wires, reserved, card.margin, card.zoom, theme.current())
    return {link: each for link, each in zip(layout.links, routes, strict=True) if each}
