"""Batch TD(0) for many states, at a cost that grows only with the links in use."""

from collections.abc import Callable

import numpy as np

from tdsim.engine.analysis.links import Network
from tdsim.model.arrays import Floats, totals
from tdsim.model.process import may_never_end

_MOST_ROUNDS = 600
_AIM, _TOLERANCE = 1e-14, 1e-12  # of what is left of the equations, relative to the values


def sparse_td_values(network: Network, gamma: float, initial: Floats) -> Floats | None:
    """As `batch_td_values`, or None if the equations are not met to within rounding."""
    links, end = network.links, network.links.end
    used = (network.amounts > 0) & (links.source != end)
    sources, targets, counts = links.source[used], links.target[used], network.amounts[used]
    visits = totals(sources, counts, end + 1)
    # A state that was never left keeps its value, and so stops a loop as the end does.
    stops = np.where(visits[targets] > 0, targets, end)
    looping = may_never_end(end, sources.astype(np.uint32), stops.astype(np.uint32))
    if gamma == 1 and looping[sources].any():
        return np.full(end, np.nan)
    shares = gamma * counts / visits[sources]
    rewards = totals(sources, network.reward_sums[used] / visits[sources], end + 1)
    known = np.where(visits > 0, rewards, np.append(initial, 0))

    def left_side(values: Floats) -> Floats:
        return values - totals(sources, shares * values[targets], end + 1)

    with np.errstate(all="ignore"):
        values = _bicgstab(left_side, known)
        met = abs(left_side(values) - known).max() <= _TOLERANCE * abs(values).max() < np.inf
    return np.where(visits[:end] > 0, values[:end], initial) if met else None


def _bicgstab(times: Callable[[Floats], Floats], known: Floats) -> Floats:
    """Van der Vorst's stabilised biconjugate gradients. It may fail, so check its answer."""
    answer, rest, direction = np.zeros(len(known)), known, known
    shadow = known + np.cos(np.arange(len(known))) * abs(known).max()  # sparse rewards would stall
    overlap = shadow @ rest
    for _ in range(_MOST_ROUNDS):
        if not abs(rest).max() > _AIM * abs(answer).max():
            break
        moved = times(direction)
        step = overlap / (shadow @ moved)
        halfway = rest - step * moved
        turned = times(halfway)
        smoothing = turned @ halfway / (turned @ turned) if turned.any() else 0.0
        answer = answer + step * direction + smoothing * halfway
        rest = halfway - smoothing * turned
        overlap, before = shadow @ rest, overlap
        direction = rest + overlap / before * step / smoothing * (direction - smoothing * moved)
    return answer
