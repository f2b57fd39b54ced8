"""Numbers that hold one value for each of several settings, as Python passes them in and out.

Settings that differ only in α take the same path through a learner. So the learner is compiled with
lanes in place of floats, and each of its sums is one vector instruction for all of them.
`lane_typing` teaches the compiler the arithmetic.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tdsim.model.arrays import Floats

WIDTH = 16
TYPING = "tdsim.engine.compiling.lane_typing"

_ITEM = np.dtype([("lanes", np.float64, WIDTH)])


class Lanes(NamedTuple):
    values: tuple[float, ...]


class LaneArray(np.ndarray[Any, Any]):
    """An array whose items are lanes."""


def lanes_of(values: Sequence[float]) -> Lanes:
    """Spare lanes repeat the last value, and so diverge no later than it does."""
    return Lanes((*values, *[values[-1]] * (WIDTH - len(values))))


def lane_zeros(length: int) -> Any:
    """Aligned to its items' size, which vector instructions rely on."""
    size = _ITEM.itemsize * length
    room = np.zeros(size + _ITEM.itemsize, np.uint8)
    skip = -room.ctypes.data % _ITEM.itemsize
    return LaneArray(length, _ITEM, room, skip)


def by_lane(array: Any) -> Floats:
    """The numbers of a row of lanes, as [lane, place]. A plain array counts as one lane."""
    if not isinstance(array, LaneArray):
        return np.asarray(array)[None]
    return np.asarray(array)["lanes"].T
