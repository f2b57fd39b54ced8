"""Finds room for a graph's arrows and their labels. Points and sizes are x + iy, in pixels."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.placement import Points
from tdsim.model.arrays import Flags, Floats
from tdsim.ui.panels.graph.geometry import Box, within
from tdsim.ui.panels.graph.label_places import Place, Shapes, Wire, label_places
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_ALONG = np.linspace(0, 1, 65)
_DETOURS = np.array([0, 22, -22, 45, -45, 70, -70, 100, -100])
LOOP_REACH, START_REACH = 30, 28


Route = tuple[Points, Box | None]  # a curve, and its label if that has room
_Bundles = dict[tuple[int, int], list[int]]  # the wires between each two nodes


@lru_cache(maxsize=512)
def routed(
    bounds: Box,
    nodes: tuple[Box, ...],
    wires: tuple[Wire, ...],
    reserved: tuple[Box, ...],
    margin: float,
    zoom: float,
    look: theme.Theme,
) -> list[Route | None]:
    """Cached by geometry alone, which most neighbourhoods of a large graph share with others."""
    obstacles = [*(node.grown(margin * (1 + 1j)) for node in nodes), *reserved]
    bundles = _bundles(wires)

    def attempt(straight: Collection[int]) -> _Attempt:
        router = Router(bounds, dict(enumerate(nodes)), reserved, zoom)
        curves = _curves(router, wires, bundles, straight)
        return _Attempt(curves, label_places(wires, curves, bounds, obstacles, zoom))

    best = attempt(())
    pairs = (bundle for bundle in bundles.values() if len(bundle) == 2)
    cramped = ([k for k in pair if wires[k].shapes and not best.is_clear(k)] for pair in pairs)
    # Of two arrows side by side, one that is short of room gains some by running straight.
    if straight := [each[0] for each in cramped if len(each) == 1]:
        best = max(best, attempt(straight), key=_Attempt.merit)
    return [best.route(k) if wire.shapes else None for k, wire in enumerate(wires)]


class _Attempt(NamedTuple):
    curves: dict[int, Points]
    places: dict[int, Place]

    def is_clear(self, wire: int) -> bool:
        return wire in self.places and not self.places[wire].covers

    def merit(self) -> tuple[int, int]:
        return len(self.places), sum(map(self.is_clear, self.places))

    def route(self, wire: int) -> Route:
        return self.curves[wire], self.places[wire].box if wire in self.places else None


def _bundles(wires: Sequence[Wire]) -> _Bundles:
    bundles: _Bundles = {}
    for k, (source, target, _) in enumerate(wires):
        if source is not None and source != target:
            bundles.setdefault((min(source, target), max(source, target)), []).append(k)
    return bundles


def _curves(
    router: "Router", wires: Sequence[Wire], bundles: _Bundles, straight: Collection[int]
) -> dict[int, Points]:
    curves = {}
    for (first, second), bundle in bundles.items():
        middle = next((i for i, k in enumerate(bundle) if k in straight), (len(bundle) - 1) / 2)
        lanes = np.arange(len(bundle), dtype=float) - middle
        for k, curve in zip(bundle, router.between(first, second, lanes), strict=True):
            curves[k] = curve if wires[k].source == first else curve[::-1]
    curves |= {k: router.loop(w.target) for k, w in enumerate(wires) if w.source == w.target}
    return curves | {
        k: router.entrance(w.target, w.shapes) for k, w in enumerate(wires) if w.source is None
    }


class Router:
    """Each arrow keeps clear of the nodes, and of those that came before it."""

    def __init__(
        self, bounds: Box, nodes: Mapping[int, Box], reserved: Sequence[Box], zoom: float
    ) -> None:
        self._bounds, self._nodes, self._zoom = bounds, nodes, zoom
        self._taken = [*nodes.values(), *reserved]
        self._inked: Points = np.empty(0, np.complex128)
        self._gap = px(4) * (1 + 1j)

    def between(self, first: int, second: int, lanes: Floats) -> list[Points]:
        """Curves side by side, from one node to another. Lane 0 is straight."""
        a, b = self._nodes[first], self._nodes[second]
        along = b.centre - a.centre
        # Between distant rows they leave by top and bottom, clear of the labels along each row.
        distant = abs(along.imag) > a.size.imag + b.size.imag + px(START_REACH)
        inwards = 0.45j * np.sign(along.imag) * distant
        start = a.centre + inwards * a.size.imag
        along = b.centre - inwards * b.size.imag - start
        apart = px((26 if len(lanes) < 3 else 34) * self._zoom)
        bulge = 1j * along / abs(along) * 4 * _ALONG * (1 - _ALONG)
        direct = start + along * _ALONG + apart * lanes[:, None] * bulge
        others = [box for node, box in self._nodes.items() if node not in (first, second)]
        if self._clashes(direct, others).any():
            options = direct + theme.current().scale * _DETOURS[:, None, None] * bulge
            costs = self._clashes(options, others).sum(axis=(1, 2)) + abs(_DETOURS) / 30
            direct = options[costs.argmin()]
        curves = []
        for curve in direct:
            outside = curve[~(a.holds(curve, self._gap) | b.holds(curve, self._gap))]
            curves.append(self._ink(outside if len(outside) > 1 else curve[31:34]))
        return curves

    def loop(self, node: int) -> Points:
        box, t = self._nodes[node], _ALONG
        out = px(3) + px(LOOP_REACH) * 4 * t * (1 - t)
        across = px(11) * (2 * t - 1) - px(13) * np.sin(2 * np.pi * t)
        shape = np.asarray(out + 1j * across, np.complex128)
        return self._on_freest_side(box, shape, (-1j, 1, -1, 1j))

    def entrance(self, node: int, shapes: Shapes | None) -> Points:
        inwards = np.asarray(px(4) + px(START_REACH) * (1 - _ALONG), np.complex128)
        box = self._nodes[node]
        offsets = (other.centre - box.centre for other in self._nodes.values())
        # Level with a node on its left, it would seem to come from that one.
        level = any(each.real < 0 and abs(each.imag) < box.size.imag / 2 for each in offsets)
        cramped = shapes and shapes.in_line.real + px(6) > box.centre.real - box.reach(-1)
        sides = (-1j, 1j, -1, 1) if level or cramped else (-1, -1j, 1j, 1)
        return self._on_freest_side(box, inwards, sides)

    def _on_freest_side(self, box: Box, shape: Points, sides: tuple[complex, ...]) -> Points:
        options = np.array(
            [box.centre + side * (box.reach(side) + shape * self._zoom) for side in sides]
        )
        others = [each for each in self._taken if each is not box]
        costs = self._clashes(options, others).sum(axis=1)
        crowding = (abs(options[:, ::8, None] - self._inked[::2]) < px(14)).any(axis=2).sum(axis=1)
        return self._ink(options[(costs + 9 * crowding).argmin()])

    def _clashes(self, points: Points, obstacles: Sequence[Box]) -> Flags:
        return ~self._bounds.holds(points, -self._gap) | within(points, obstacles, 2 * self._gap)

    def _ink(self, curve: Points) -> Points:
        self._inked = np.concatenate((self._inked, curve))
        return curve
