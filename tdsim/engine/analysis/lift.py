"""How an update of weights moves the estimates of every state that shares them."""

import numpy as np

from tdsim.engine.replay.history import Track
from tdsim.model.arrays import Floats, Records


def estimates_around(track: Track, first: int, stop: int) -> tuple[Floats, Floats]:
    """The estimates before and after these entries of its log's changes; in control, by pair."""
    assert track.log
    changes = track.log.changes
    return _estimates_after(track, changes[:first]), _estimates_after(track, changes[:stop])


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


def _estimates_after(track: Track, changes: Records) -> Floats:
    assert track.log
    applied, values = changes[~np.isnan(changes["step_size"])], track.log.opening.copy()
    values[applied["state"]] = applied["after"]
    return values if track.features is None else track.features.values(values)
