"""Boxes and distances for a graph's layout. Points and sizes are x + iy, in pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.placement import Points
from tdsim.model.arrays import Flags, Floats
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px


class Box(NamedTuple):
    centre: complex
    size: complex

    def holds(self, points: Points, margin: complex | Points = 0) -> Flags:
        return _near(points - self.centre, self.size / 2 + margin)

    def reach(self, side: complex) -> float:
        """From the centre to one of the four sides, given as 1, −1, i or −i."""
        return (self.size.real if side.real else self.size.imag) / 2

    def grown(self, margin: complex) -> "Box":
        return Box(self.centre, self.size + 2 * margin)


def head_length(width: float) -> float:
    """Of an arrow that is drawn so wide."""
    return px(7) + 2 * theme.pen(theme.palette().ink, width).widthF()


def within(points: Points, boxes: Sequence[Box], margin: complex) -> Flags:
    """For each point, whether any of the boxes holds it."""
    centres, sizes = np.array(boxes, np.complex128).reshape(-1, 2).T
    return np.asarray(held(points, centres, sizes + 2 * margin).any(-1))


def held(points: Points, centres: Points, sizes: Points) -> Flags:
    """[point, box]: whether that box holds that point."""
    return _near(points[..., None] - centres, sizes / 2)


def _near(apart: Points, reach: complex | Points) -> Flags:
    return (abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag)


def gaps(
    centres: Points, sizes: Points, others: Points, other_sizes: Points | None = None
) -> Floats:
    """From each box to the nearest of the others, which are points if they have no sizes."""
    across = abs(centres.real[:, None] - others.real) - sizes.real[:, None] / 2
    down = abs(centres.imag[:, None] - others.imag) - sizes.imag[:, None] / 2
    if other_sizes is not None:
        across, down = across - other_sizes.real / 2, down - other_sizes.imag / 2
    squares = np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2
    return np.asarray(np.sqrt(squares.min(axis=1, initial=np.inf)))
