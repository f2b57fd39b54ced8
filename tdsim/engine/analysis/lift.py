"""How an update of weights moves the estimates of every state that shares them."""

import numpy as np

from tdsim.engine.replay.history import Track
from tdsim.model.arrays import Floats


def estimates_around(track: Track, first: int, stop: int) -> tuple[Floats, Floats]:
    """The estimates before and after these entries of its log's changes; in control, by pair."""
    assert track.log
    before, after = (track.log.values_with(track.log.changes[:count]) for count in (first, stop))
    return (x.values(before), x.values(after)) if (x := track.features) else (before, after)


def lift_of(track: Track) -> Floats:
    """How far the present step moved each estimate. Zeros after divergence."""
    if track.log is None:
        return np.zeros(len(track.starting_values))
    changes = track.log.changes
    before, after = estimates_around(
        track, int(changes["step"].searchsorted(track.step)), len(changes)
    )
    with np.errstate(invalid="ignore"):
        return after - before
