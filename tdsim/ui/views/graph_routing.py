"""Finds room for a graph's arrows and their labels. Points and sizes are x + iy, in pixels."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tdsim.engine.placement import Points
from tdsim.model.arrays import Flags, Floats
from tdsim.ui.theme import px

_ALONG = np.linspace(0, 1, 65)
_DETOURS = np.array([0, 22, -22, 45, -45, 70, -70, 100, -100])
_LABEL_PLACES = np.array([0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85])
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


class Router:
    """Each arrow and label keeps clear of the nodes, and of those that came before it."""

    def __init__(self, bounds: Box, nodes: Mapping[int, Box]) -> None:
        self._bounds, self._nodes = bounds, nodes
        self._taken = list(nodes.values())
        self._inked: Points = np.empty(0, np.complex128)
        self._gap = px(4) * (1 + 1j)

    def between(self, first: int, second: int, count: int) -> list[Points]:
        """So many curves side by side, from one node to another."""
        a, b = self._nodes[first], self._nodes[second]
        along = b.centre - a.centre
        apart = px(26) if count < 3 else px(34)
        bends = _DETOURS[:, None] * px(100) / 100 + apart * (np.arange(count) - (count - 1) / 2)
        bulge = 1j * along / abs(along) * 4 * _ALONG * (1 - _ALONG)
        options = a.centre + along * _ALONG + bends[..., None] * bulge  # [detour, curve, point]
        others = (box for node, box in self._nodes.items() if node not in (first, second))
        costs = self._clashes(options, others).sum(axis=(1, 2)) + abs(_DETOURS) / 30
        curves = []
        for curve in options[costs.argmin()]:
            outside = curve[~(a.holds(curve, self._gap) | b.holds(curve, self._gap))]
            curves.append(self._ink(outside if len(outside) > 1 else curve[31:34]))
        return curves

    def loop(self, node: int) -> Points:
        box, t = self._nodes[node], _ALONG
        out = px(3) + px(LOOP_REACH) * 4 * t * (1 - t)
        across = px(11) * (2 * t - 1) - px(13) * np.sin(2 * np.pi * t)
        shape = np.asarray(out + 1j * across, np.complex128)
        return self._on_freest_side(box, shape, (-1j, 1, -1, 1j))

    def entrance(self, node: int) -> Points:
        inwards = np.asarray(px(4) + px(START_REACH) * (1 - _ALONG), np.complex128)
        return self._on_freest_side(self._nodes[node], inwards, (-1, -1j, 1j, 1))

    def label(self, curve: Points, size: complex, *, at_tail: bool) -> complex | None:
        """The centre of a free place beside the curve, or failing that on it."""
        at = (_LABEL_PLACES * (len(curve) - 2)).round().astype(int)
        heading = curve[at + 1] - curve[at]
        heading /= abs(heading)
        anchors = np.append(curve[:1], np.repeat(curve[at], 2))
        aside = np.append(-heading[0], heading[:, None] * (-1j, 1j))
        reach = (abs(aside.real) * size.real + abs(aside.imag) * size.imag) / 2 + px(5)
        options = (anchors + aside * reach)[not at_tail :]
        # If an arrow is shorter than its label, there may be room past the nodes' corners.
        further = (anchors + aside * reach)[1:3] + aside[1:3] * px(12) * np.arange(1, 4)[:, None]
        options = np.concatenate((options, options[:3] - size.real / 3, further.ravel()))
        free = self._bounds.holds(options, -size / 2)
        for box in self._taken:
            free &= ~box.holds(options, size / 2 + self._gap)
        # Nearer to another arrow than to its own, it would be read as that one's.
        own, nearest = (_gaps(options, size, points) for points in (curve, self._inked))
        free &= (nearest > 1) & (nearest >= own)
        if not free.any():
            return self._label_across(curve, curve[at], size)
        return self.reserve(Box(complex(options[free.argmax()]), size))

    def reserve(self, box: Box) -> complex:
        self._taken.append(box)
        return box.centre

    def _label_across(self, curve: Points, options: Points, size: complex) -> complex | None:
        """Over its own arrow, provided that both ends of that still show."""
        for centre in options.tolist():
            box = Box(centre, size)
            hides = box.holds(self._inked).sum() > box.holds(curve).sum()
            hides |= box.holds(curve[[0, -1]], px(9) * (1 + 1j)).any()
            clear = not any(each.holds(np.array(centre), size / 2) for each in self._taken)
            if clear and not hides and self._bounds.holds(np.array(centre), -size / 2):
                return self.reserve(box)
        return None

    def _on_freest_side(self, box: Box, shape: Points, sides: tuple[complex, ...]) -> Points:
        options = np.array([box.centre + side * (box.reach(side) + shape) for side in sides])
        others = (each for each in self._taken if each is not box)
        costs = self._clashes(options, others).sum(axis=1)
        crowding = (abs(options[:, ::8, None] - self._inked[::2]) < px(14)).any(axis=2).sum(axis=1)
        return self._ink(options[(costs + 9 * crowding).argmin()])

    def _clashes(self, points: Points, obstacles: Iterable[Box]) -> Flags:
        clashes = ~self._bounds.holds(points, -self._gap)
        for box in obstacles:
            clashes |= box.holds(points, 2 * self._gap)
        return clashes

    def _ink(self, curve: Points) -> Points:
        self._inked = np.concatenate((self._inked, curve))
        return curve


def _gaps(centres: Points, size: complex, points: Points) -> Floats:
    """From a box of that size, at each of the centres, to the nearest of the points."""
    apart = centres[:, None] - points
    across, down = abs(apart.real) - size.real / 2, abs(apart.imag) - size.imag / 2
    gaps: Floats = np.hypot(np.maximum(across, 0), np.maximum(down, 0)).min(axis=1)
    return gaps
