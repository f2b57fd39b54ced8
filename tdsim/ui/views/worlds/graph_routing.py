"""Finds room for a graph's arrows and their labels. Points and sizes are x + iy, in pixels."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.placement import Points
from tdsim.model.arrays import Flags, Floats, Ints
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.theme import px

_ALONG = np.linspace(0, 1, 65)
_DETOURS = np.array([0, 22, -22, 45, -45, 70, -70, 100, -100])
_LABEL_PLACES = np.array(sorted(np.linspace(0.05, 0.95, 19), key=lambda place: abs(place - 0.5)))
LOOP_REACH, START_REACH = 30, 28


class Box(NamedTuple):
    centre: complex
    size: complex

    def holds(self, points: Points, margin: complex = 0) -> Flags:
        apart, reach = points - self.centre, self.size / 2 + margin
        return (abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag)

    def reach(self, side: complex) -> float:
        """From the centre to one of the four sides, given as 1, −1, i or −i."""
        return (self.size.real if side.real else self.size.imag) / 2


class Shapes(NamedTuple):
    """The sizes of a label in its two forms."""

    in_line: complex
    stacked: complex


class Wire(NamedTuple):
    """An arrow to be routed, between nodes that are numbered from 0."""

    source: int | None  # None for a start
    target: int
    shapes: Shapes | None  # None: it is not drawn, but keeps its place


Route = tuple[Points, Box | None]  # a curve, and its label if that has room


@lru_cache(maxsize=512)
def routed(
    bounds: Box,
    nodes: tuple[Box, ...],
    wires: tuple[Wire, ...],
    reserved: tuple[Box, ...],
    zoom: float,
    look: theme.Theme,
) -> list[Route | None]:
    """Cached by geometry alone, which most neighbourhoods of a large graph share with others."""
    router = Router(bounds, dict(enumerate(nodes)), zoom)
    for box in reserved:
        router.reserve(box)
    bundles: dict[tuple[int, int], list[int]] = {}
    for k, (source, target, _) in enumerate(wires):
        if source is not None and source != target:
            bundles.setdefault((min(source, target), max(source, target)), []).append(k)
    curves = {}
    for (first, second), bundle in bundles.items():
        for k, curve in zip(bundle, router.between(first, second, len(bundle)), strict=True):
            curves[k] = curve if wires[k].source == first else curve[::-1]
    curves |= {k: router.loop(w.target) for k, w in enumerate(wires) if w.source == w.target}
    curves |= {
        k: router.entrance(w.target, w.shapes) for k, w in enumerate(wires) if w.source is None
    }
    labels = {
        k: router.label(curves[k], shapes, at_tail=wires[k].source is None)
        for k in sorted(curves, key=lambda k: abs(np.diff(curves[k])).sum())  # least choice first
        if (shapes := wires[k].shapes)
    }
    return [(curves[k], labels[k]) if k in labels else None for k in range(len(wires))]


class Router:
    """Each arrow and label keeps clear of the nodes, and of those that came before it."""

    def __init__(self, bounds: Box, nodes: Mapping[int, Box], zoom: float) -> None:
        self._bounds, self._nodes, self._zoom = bounds, nodes, zoom
        self._taken = list(nodes.values())
        self._inked: Points = np.empty(0, np.complex128)
        self._gap = px(4) * (1 + 1j)

    def between(self, first: int, second: int, count: int) -> list[Points]:
        """So many curves side by side, from one node to another."""
        a, b = self._nodes[first], self._nodes[second]
        along = b.centre - a.centre
        # Between distant rows they leave by top and bottom, clear of the labels along each row.
        distant = abs(along.imag) > a.size.imag + b.size.imag + px(START_REACH)
        inwards = 0.45j * np.sign(along.imag) * distant
        start = a.centre + inwards * a.size.imag
        along = b.centre - inwards * b.size.imag - start
        apart = px((26 if count < 3 else 34) * self._zoom)
        bulge = 1j * along / abs(along) * 4 * _ALONG * (1 - _ALONG)
        bends = apart * (np.arange(count) - (count - 1) / 2)
        direct = start + along * _ALONG + bends[:, None] * bulge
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

    def label(self, curve: Points, shapes: Shapes, *, at_tail: bool) -> Box | None:
        """The most readable place that is free, if any is."""
        at = (_LABEL_PLACES * (len(curve) - 2)).round().astype(int)
        level = np.ptp(curve.imag) < px(6)
        astride = level and shapes.stacked != shapes.in_line  # one line above it, and one below
        box = (
            self._beside(curve, at, shapes.in_line, self._gap, at_tail)
            or (self._over(curve, at[:1], shapes.stacked + 1j * px(10), 0) if astride else None)
            or self._beside(curve, at, shapes.stacked, self._gap / 2, at_tail)
            or (None if level else self._over(curve, at, shapes.in_line, px(9)))
        )
        if box:
            self.reserve(box)
        return box

    def reserve(self, box: Box) -> None:
        self._taken.append(box)

    def _beside(
        self, curve: Points, at: Ints, size: complex, gap: complex, at_tail: bool
    ) -> Box | None:
        heading = curve[at + 1] - curve[at]
        heading /= abs(heading)
        anchors = np.append(curve[:1], np.repeat(curve[at], 2))
        aside = np.append(-heading[0], heading[:, None] * (-1j, 1j))
        reach = (abs(aside.real) * size.real + abs(aside.imag) * size.imag) / 2 + px(6)
        options = (anchors + aside * reach)[not at_tail :]
        if at_tail:
            flush = curve[-1].real - size.real / 2 - 1 + 1j * options[1:3].imag  # with the tip
            options = np.append(options, flush)
        best = options[0] if at_tail else curve[len(curve) // 2]
        options = self._free(options, size, gap)
        others = self._inked[~np.isin(self._inked, curve)][::2]
        own, other = _gaps(options, size, curve[::2]), _gaps(options, size, others)
        centres, sizes = np.array(self._taken).T
        air = _gaps(options, size + sizes, centres)
        astray = abs(options - best)
        merit = np.minimum(other - own, px(12)) * 3 + np.minimum(air, px(14)) * 3 - astray
        # About as near to another arrow as to its own, it could be read as that one's.
        merit[(own <= 1) | (other < own + px(3))] = -np.inf
        return Box(complex(options[merit.argmax()]), size) if np.isfinite(merit).any() else None

    def _over(self, curve: Points, at: Ints, size: complex, spared: float) -> Box | None:
        """On its own arrow and no other, and if asked to, `spared` pixels from both ends."""
        for centre in self._free(curve[at], size, 0).tolist():
            box = Box(centre, size)
            near = 1j * px(12) * (not spared)  # astride its arrow, it must not seem another's
            hides_others = box.holds(self._inked, near).sum() > box.holds(curve, near).sum()
            hides_ends = spared and box.holds(curve[[0, -1]], spared * (1 + 1j)).any()
            if not (hides_others or hides_ends):
                return box
        return None

    def _free(self, centres: Points, size: complex, gap: complex) -> Points:
        """Those at which a box of that size is in bounds, and clear of nodes and labels."""
        covered = _within(centres, self._taken, size / 2 + gap)
        free: Points = centres[self._bounds.holds(centres, -size / 2) & ~covered]
        return free

    def _on_freest_side(self, box: Box, shape: Points, sides: tuple[complex, ...]) -> Points:
        options = np.array(
            [box.centre + side * (box.reach(side) + shape * self._zoom) for side in sides]
        )
        others = [each for each in self._taken if each is not box]
        costs = self._clashes(options, others).sum(axis=1)
        crowding = (abs(options[:, ::8, None] - self._inked[::2]) < px(14)).any(axis=2).sum(axis=1)
        return self._ink(options[(costs + 9 * crowding).argmin()])

    def _clashes(self, points: Points, obstacles: Sequence[Box]) -> Flags:
        return ~self._bounds.holds(points, -self._gap) | _within(points, obstacles, 2 * self._gap)

    def _ink(self, curve: Points) -> Points:
        self._inked = np.concatenate((self._inked, curve))
        return curve


def _within(points: Points, boxes: Sequence[Box], margin: complex) -> Flags:
    """For each point, whether any of the boxes holds it."""
    centres, sizes = np.array(boxes, np.complex128).reshape(-1, 2).T
    apart, reach = points[..., None] - centres, sizes / 2 + margin
    return np.asarray(((abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag)).any(-1))


def _gaps(centres: Points, size: complex | Points, points: Points) -> Floats:
    """From a box at each of the centres to the nearest of the points."""
    apart = centres[:, None] - points
    across, down = abs(apart.real) - size.real / 2, abs(apart.imag) - size.imag / 2
    return np.asarray(np.hypot(across.clip(0), down.clip(0)).min(axis=1, initial=np.inf))
