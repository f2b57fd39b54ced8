"""How large the two views' totals grow in an episode, and in its first steps."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.equivalence import Setup, both_views
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Indices, Ints, Records
from tdsim.model.learning.log import SUMMED

_OPENING, _LONG_EPISODE, _EARLY = 4, 48, 128  # steps
_MOST_CHANGES = 200_000  # if an episode makes more, only its beginning is searched


class EarlyPeaks(NamedTuple):
    """The largest size that any state's total has had, in either view."""

    opening: float  # in the episode's first few steps
    so_far: float


@lru_cache(maxsize=2)
def highest_peak(setup: Setup) -> float:
    """The largest size that any state's total has at any step, short of overflowing.

    Past the beginning of a very long episode, only a few steps are looked at.
    """
    peaks, views, steps = _peaks_by_step(setup), both_views(setup), len(setup.tape.rows) - 1
    unseen = (step for part in range(1, 5) if (step := steps * part // 4) >= len(peaks))
    later = [each for each in map(views.forward, unseen) if each is not None]
    sizes = np.abs(np.concatenate([peaks[-1:], views.backward(steps), *later]))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def early_peaks(frame: Frame, setup: Setup) -> EarlyPeaks | None:
    """None in a short episode, late in one, and at its end."""
    if frame.at_end or frame.episode.steps < _LONG_EPISODE or frame.step > _EARLY:
        return None
    peaks = _peaks_by_step(setup)
    found = EarlyPeaks(float(peaks[_OPENING]), float(peaks[frame.step]))
    return found if np.isfinite(found).all() else None


@lru_cache(maxsize=2)
def _peaks_by_step(setup: Setup) -> Floats:
    start, steps = setup.start, len(setup.tape.rows) - 1
    seen = min(steps, max(_EARLY, _MOST_CHANGES // min(len(start.values), steps + 1)))
    replayer, cut = replayer_for(setup.environment, setup.gamma, setup.learner), setup.cut_at(seen)
    peaks = np.zeros(seen + 1)
    with np.errstate(all="ignore"):
        changes = replayer.log(cut, start, 1, seen).until(seen).changes
        backward = changes[changes["cause"] != SUMMED]
        np.maximum.at(peaks, backward["step"], _sizes(backward, setup))
        # True online needs no forward view here: its two views are equal at every step.
        if (by_visit := both_views(setup).by_visit) is not None:
            forward = _running_totals(cut.episode(0).states[:-1], by_visit[:seen])
            peaks[1:] = np.maximum(peaks[1:], abs(forward))
        return np.maximum.accumulate(peaks)


def _running_totals(states: Indices, amounts: Floats) -> Floats:
    """After each amount, the total so far of its state."""
    order = np.argsort(states, kind="stable")
    by_state = np.split(amounts[order], np.flatnonzero(np.diff(states[order])) + 1)
    running = np.empty(len(amounts))
    running[order] = np.concatenate([each.cumsum() for each in by_state])
    return running


def _sizes(changes: Records, setup: Setup) -> Floats:
    """The size of the state's total after each change."""
    settings, states, start = setup.learner.settings(1), changes["state"], setup.start
    if not settings.offline:
        totals = changes["after"] - start.values[states]
    elif settings.power:
        totals = (
            changes["after"] / (start.counts[states] + _visits(changes, setup)) ** settings.power
        )
    else:
        totals = settings.alpha * changes["after"]
    return np.asarray(np.abs(totals))


def _visits(changes: Records, setup: Setup) -> Ints:
    """How often each change's state had been visited in this episode when it was made."""
    path = setup.tape.episode(0).states.astype(np.int64)
    by_state = np.sort(path * len(path) + np.arange(len(path)))  # and within that, by time
    first = changes["state"] * len(path)
    return np.asarray(by_state.searchsorted(first + changes["step"]) - by_state.searchsorted(first))
