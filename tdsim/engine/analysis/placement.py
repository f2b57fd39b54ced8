"""Where the states of a small graph might go. Places are x + iy, each from 0 to 1."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tdsim.engine.analysis.links import Links
from tdsim.model.arrays import Floats
from tdsim.model.processes.drawings import Chain, Graph
from tdsim.model.processes.environment import Environment

Places = Mapping[int, complex]
Points = NDArray[np.complex128]

_MOST_STATES, _MOST_LINKS, _MOST_LINKS_EACH = 24, 64, 4  # more make a tangle
_TURNS, _ROUNDS = 12, 150


@lru_cache(maxsize=16)
def placements(environment: Environment, links: Links, *, hidden: bool) -> tuple[Places, ...]:
    """Ways to lay out the whole graph, the better first; none if it is too large.

    `hidden` says whether the links are between the process's own states or the observed ones.
    """
    drawing, process = environment.drawing, environment.process
    if isinstance(drawing, Graph) and process and set(process.states) <= set(drawing.places):
        return (_hinted(environment, drawing, hidden),)
    most_links = min(_MOST_LINKS, _MOST_LINKS_EACH * (links.end + 1))
    if links.end > _MOST_STATES or np.count_nonzero(links.source != links.end) > most_links:
        return ()
    if isinstance(drawing, Chain):
        return _chained(links.end)
    count = links.nodes
    distances = _distances(links)[:count, :count]
    start = int(links.target[links.source == links.end][0])
    points = _relaxed(distances)
    turned = (points * np.exp(1j * np.pi * turn / _TURNS) for turn in range(_TURNS))
    options = [_stretched(each, start) for each in turned]
    if _is_straight(points):
        order = np.argsort(options[0].real).argsort()
        options = [_folded(order, rows) for rows in range(1, min(count, 4) + 1)]
    return tuple(dict(enumerate(each.tolist())) for each in options)


def _chained(count: int) -> tuple[Places, ...]:
    """From left to right, above the end: in a row or, which is narrower, in a zigzag."""
    states = np.arange(count)
    rows = (_unit(states) + 1j * depth * (states % 2 == 0) for depth in (0, 0.55))
    return tuple(dict(enumerate([*row.tolist(), 0.5 + 1j])) for row in rows)


def _hinted(environment: Environment, graph: Graph, hidden: bool) -> Places:
    """The places that the drawing gives. States that are seen as one get their mean place."""
    assert environment.process
    gathered: dict[int, list[complex]] = {}
    for state, name in enumerate((*environment.process.states, None)):
        if name in graph.places:
            shown = state if hidden else int(environment.observed[state])
            gathered.setdefault(shown, []).append(complex(*graph.places[name]))
    points = np.array([np.mean(each) for each in gathered.values()])
    spread = _unit(points.real) + 1j * _unit(points.imag)
    return dict(zip(gathered, spread.tolist(), strict=True))


def _distances(links: Links) -> Floats:
    """The fewest links between states, in either direction (Floyd and Warshall)."""
    distances = np.full((max(links.nodes, links.end + 1),) * 2, np.inf)
    moves = links.source != links.end
    distances[links.source[moves], links.target[moves]] = 1
    distances = np.minimum(distances, distances.T)
    np.fill_diagonal(distances, 0)
    for via in range(len(distances)):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    joined = np.isfinite(distances)
    return np.where(joined, distances, distances[joined].max() + 1)


def _relaxed(distances: Floats) -> Points:
    """Points about as far apart as `distances` say, by stress majorisation, widest along x."""
    # Classical scaling gives a start that involves no chance.
    centring = np.eye(len(distances)) - 1 / len(distances)
    spreads, axes = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    widest = (axes * np.sqrt(spreads.clip(0)))[:, ::-1][:, :2].round(4)
    points: Points = widest @ np.array([1, 1j])[: widest.shape[1]]
    points += 0.01j * np.sin(2.4 * np.arange(len(points)))  # separates states that coincide
    stiffness = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(stiffness.sum(axis=1)) - stiffness)
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        points = solver @ (stiffness * distances * apart / np.maximum(abs(apart), 1e-9)).sum(axis=1)
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    return points.round(6)


def _is_straight(points: Points) -> bool:
    return bool(np.ptp(points.imag) < 0.3)


def _stretched(points: Points, start: int) -> Points:
    """Filling the unit square, with the start towards the top left."""
    x, y = _unit(points.real), _unit(points.imag)
    stretched: Points = (1 - x if x[start] > 0.5 else x) + 1j * (1 - y if y[start] > 0.5 else y)
    return stretched


def _folded(order: NDArray[np.intp], rows: int) -> Points:
    """A line of states, to and fro in so many rows."""
    columns = -(-len(order) // rows)
    row, column = np.divmod(order, columns)
    folded: Points = _unit(np.where(row % 2, columns - 1 - column, column)) + 1j * _unit(row)
    return folded


def _unit(values: NDArray[np.number]) -> Floats:
    numbers = values.astype(np.float64)
    span = float(np.ptp(numbers))
    return (numbers - numbers.min()) / span if span > 1e-6 else np.full(len(numbers), 0.5)
