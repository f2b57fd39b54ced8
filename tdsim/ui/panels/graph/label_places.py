"""Puts each arrow's label where it touches nothing else, and can only be read as that arrow's."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.placement import Points
from tdsim.model.arrays import Flags, Floats, Ints
from tdsim.ui.panels.graph.geometry import Box, gaps, head_length, held
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_PLACES = np.linspace(0.14, 0.86, 13)  # along an arrow
_STEP = 6  # between the points that stand for an arrow's ink
_BESIDE = 5.5  # from a label to its own arrow
_OFF_OTHERS, _CLEAR, _PLENTY = 5, 10, 18  # to other arrows: on its own; beside it; beyond doubt
_SPARED = 5  # of an arrow's shaft, on each side of a label that lies on it
_MOST_HIDDEN = 0.25  # of an arrow's length, by a label that lies on it
_APART = 14 + 2j  # between labels: side by side, two must not read as one
_AIR = 10  # around a label, beyond which more is no better
# How much worse each form reads than one line beside the arrow, in pixels from the middle of it.
_STACKED, _ASTRIDE, _ON_ARROW, _OFF_CENTRE, _LEFT_OUT = 40, 25, 130, 20, 10_000


class Shapes(NamedTuple):
    """The sizes of a label in its two forms."""

    in_line: complex
    stacked: complex


class Wire(NamedTuple):
    """An arrow to be routed, between nodes that are numbered from 0."""

    source: int | None  # None for a start
    target: int
    shapes: Shapes | None  # None: it is not drawn, but keeps its place


class Place(NamedTuple):
    box: Box
    covers: bool  # a stretch of its own arrow


class _Stance(IntEnum):
    BESIDE = 0
    ON = 1  # it hides a stretch of its arrow
    ASTRIDE = 2  # its arrow passes between its two lines


class _Options(NamedTuple):
    """Boxes that one label might take."""

    centres: Points
    sizes: Points
    merits: Floats
    stances: Ints

    def where(self, kept: Flags) -> "_Options":
        return _Options(self.centres[kept], self.sizes[kept], self.merits[kept], self.stances[kept])


def label_places(
    wires: Sequence[Wire],
    curves: Mapping[int, Points],
    bounds: Box,
    obstacles: Sequence[Box],
    zoom: float,
) -> dict[int, Place]:
    """By the wire's number, for those whose labels have room."""
    inks = {k: _ink(curve, zoom) for k, curve in curves.items()}
    options = {}
    for k, wire in enumerate(wires):
        if wire.shapes:
            others = np.concatenate([np.empty(0), *(ink for j, ink in inks.items() if j != k)])
            free = _free(_along(curves[k], wire, wire.shapes), bounds, obstacles)
            options[k] = _unmistakable(free, inks[k], others)
    placeable = (k for k in options if len(options[k].centres))
    order = sorted(placeable, key=lambda k: len(options[k].centres))  # least choice first
    places, losses = _in_turn(order, options)
    if max(losses.values(), default=0) > px(_STACKED) / 2:  # try again, the worst placed first
        again, less = _in_turn(sorted(order, key=lambda k: -losses[k]), options)
        return again if sum(less.values()) < sum(losses.values()) else places
    return places


def _in_turn(
    order: Sequence[int], options: Mapping[int, _Options]
) -> tuple[dict[int, Place], dict[int, float]]:
    """Gives each label the best place left. Also returns how much worse than its ideal that is."""
    places: dict[int, Place] = {}
    losses, apart = {}, complex(px(_APART.real), px(_APART.imag))
    for k in order:
        centres, sizes, merits, stances = options[k]
        taken = np.array([box for box, _ in places.values()], np.complex128).reshape(-1, 2).T
        air = gaps(centres, sizes + 2 * apart, *taken)
        left = merits - 3 * np.maximum(px(_AIR) - air, 0) - _LEFT_OUT * (air == 0)
        best = left.argmax()
        losses[k] = float(merits.max() - left[best])
        if air[best]:
            box = Box(complex(centres[best]), complex(sizes[best]))
            places[k] = Place(box, covers=stances[best] == _Stance.ON)
    return places, losses


def _ink(curve: Points, zoom: float) -> Points:
    """Points close together along an arrow, and last the two corners of its head."""
    count = 2 + int(abs(curve[1:] - curve[:-1]).sum() / px(_STEP))
    shaft = np.interp(np.arange(count) * (len(curve) - 1) / (count - 1), range(len(curve)), curve)
    back = curve[max(0, len(curve) - 5)] - curve[-1]
    barb = head_length(theme.THICK * zoom) * (0.75 + 0.35j)  # less what a label's padding allows
    return np.append(shaft, curve[-1] + back / abs(back) * np.array([barb, barb.conjugate()]))


def _along(curve: Points, wire: Wire, shapes: Shapes) -> _Options:
    """Beside the arrow, on it, or astride it with a line of text on each side."""
    at = (_PLACES * (len(curve) - 2)).round().astype(int)
    points, ahead = curve[at], curve[at + 1] - curve[at]
    ahead /= abs(ahead)
    is_start, ideal = wire.source is None, curve[len(curve) // 2]
    scale = theme.current().scale
    gap, level = _BESIDE * scale, abs(ahead.imag).max() < 0.1
    groups = []  # as in _Options, with one size and one drawback to a group
    for size, drawback in {shapes.stacked: _STACKED, shapes.in_line: 0}.items():
        aside = 1j * ahead * _reach(size, 1j * ahead)
        beside = aside + 1j * ahead * gap
        groups += [(points + each, size, drawback, _Stance.BESIDE) for each in (-beside, beside)]
        if is_start:  # its label is longer than it is, and reaches back beyond the tail
            back = ahead * _reach(size, ahead)
            behind = curve[0] - back - ahead * gap
            flush = points + ahead * gap - back
            groups += [
                (each, size, drawback, _Stance.BESIDE)
                for each in (behind, flush - beside, flush + beside)
            ]
            ideal = behind[0]
        elif wire.source != wire.target and (size == shapes.in_line or not level):
            for shift in (0, -0.4, 0.4):
                worse = _ON_ARROW + _OFF_CENTRE * bool(shift)
                # Two lines hide twice as much of it.
                groups.append((points + shift * aside, size, 2 * drawback + worse, _Stance.ON))
    if level and shapes.stacked != shapes.in_line:
        groups.append((points, shapes.stacked + 2j * gap, _ASTRIDE, _Stance.ASTRIDE))
    rows, *columns = zip(*groups, strict=True)
    centres = np.concatenate(rows)
    sizes, drawbacks, stances = (np.array(each).repeat(len(at)) for each in columns)
    # Of two equally good places, the upper one wins.
    merits = -abs(centres - ideal) - drawbacks * scale - centres.imag / 100
    return _Options(centres, sizes, merits, stances)


def _reach(size: complex, directions: Points) -> Floats:
    """How far a box extends from its centre in each direction."""
    return (abs(directions.real) * size.real + abs(directions.imag) * size.imag) / 2


def _free(options: _Options, bounds: Box, obstacles: Sequence[Box]) -> _Options:
    air = gaps(options.centres, options.sizes, *np.array(obstacles).T)
    options = options._replace(merits=options.merits + 2 * np.minimum(air, px(_AIR)))
    return options.where((air > 0) & bounds.holds(options.centres, -options.sizes / 2))


def _unmistakable(options: _Options, own: Points, others: Points) -> _Options:
    """The options that leave their arrow in view, and could not be taken for another's."""
    centres, sizes, merits, stances = options
    to_others = gaps(centres, sizes, others)
    # The eye goes by the middle of a label as much as by its edges.
    nearest_own = _distances(centres, others[::2]) > 1.1 * _distances(centres, own[::2])
    evident = to_others >= np.where(nearest_own, px(_CLEAR), px(_PLENTY))
    fits = np.where(
        stances == _Stance.BESIDE,
        evident & (gaps(centres, sizes, own) > 0),
        (to_others >= px(_OFF_OTHERS)) & (_spares(options, own) | (stances == _Stance.ASTRIDE)),
    )
    # On its arrow, a label needs less distance from the others to be read rightly.
    clarity = np.minimum(to_others + (stances == _Stance.ON) * px(_CLEAR), px(_PLENTY))
    return options._replace(merits=merits + 6 * clarity).where(fits)


def _spares(options: _Options, own: Points) -> Flags:
    """Whether each leaves both ends of its arrow in view, and most of the shaft."""
    centres, sizes = options.centres, options.sizes
    hidden = held(own[:-2], centres, sizes).mean(axis=0)
    spares_ends = gaps(centres, sizes, own[[0, -3, -2, -1]]) >= px(_SPARED)
    return np.asarray(spares_ends & (hidden <= _MOST_HIDDEN))


def _distances(centres: Points, ink: Points) -> Floats:
    return np.asarray(abs(centres[:, None] - ink).min(axis=1, initial=np.inf))
