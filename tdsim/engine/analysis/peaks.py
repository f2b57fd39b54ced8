"""How large the two views' totals grow in an episode, and in its first steps."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.equivalence import Case, Trial
from tdsim.engine.learning.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints, Records
from tdsim.model.learner import Learner
from tdsim.model.log import SUMMED

_OPENING, _LONG_EPISODE, _EARLY = 4, 48, 128  # steps
_MOST_CHANGES = 200_000  # to look through; of an episode with more, only the beginning is seen


class EarlyPeaks(NamedTuple):
    """The largest size that any state's total has had, in either view."""

    opening: float  # in the episode's first few steps
    so_far: float


def highest_peak(trial: Trial) -> float:
    """The largest size that any state's total has at any step, or 0 if it overflows."""
    peak = float(_peaks_by_step(trial)[-1])
    return peak if np.isfinite(peak) else 0.0


def early_peaks(frame: Frame, trial: Trial) -> EarlyPeaks | None:
    """None in a short episode, late in one, and at its end."""
    if frame.at_end or frame.episode.steps < _LONG_EPISODE or frame.step > _EARLY:
        return None
    peaks = _peaks_by_step(trial)
    found = EarlyPeaks(float(peaks[_OPENING]), float(peaks[frame.step]))
    return found if np.isfinite(found).all() else None


@lru_cache(maxsize=2)
def _peaks_by_step(trial: Trial) -> Floats:
    learner, start, steps = trial.learner, trial.start, len(trial.tape.rows) - 1
    seen = min(steps, max(_EARLY, _MOST_CHANGES // min(len(start.values), steps + 1)))

    def changes_by(view: Learner, first: int, last: int) -> Records:
        replayer = replayer_for(trial.environment, trial.gamma, view)
        changes = replayer.log(trial.cut_at(last), start, first, last).until(last).changes
        own: Records = changes[changes["cause"] != SUMMED]
        return own

    peaks = np.zeros(seen + 1)
    with np.errstate(all="ignore"):
        backward = changes_by(learner, 1, seen)
        np.maximum.at(peaks, backward["step"], _sizes(backward, trial))
        if Case.of(learner) is not Case.TRUE_ONLINE:  # whose two views are equal at every step
            visits = changes_by(learner.using("lambda-return"), steps, steps)[:seen]
            peaks[1:] = np.maximum(peaks[1:], _sizes(visits, trial))
        return np.maximum.accumulate(peaks)


def _sizes(changes: Records, trial: Trial) -> Floats:
    """Of the state's total after each change."""
    settings, states, start = trial.learner.settings(1), changes["state"], trial.start
    if not settings.offline:
        totals = changes["after"] - start.values[states]
    elif settings.averaging:
        totals = changes["after"] / (start.counts[states] + _visits(changes, trial))
    else:
        totals = settings.alpha * changes["after"]
    return np.asarray(np.abs(totals))


def _visits(changes: Records, trial: Trial) -> Ints:
    """How often each change's state had been visited in this episode when it was made."""
    path = trial.tape.episode(0).states.astype(np.int64)
    by_state = np.sort(path * len(path) + np.arange(len(path)))  # and within that, by time
    first = changes["state"] * len(path)
    return np.asarray(by_state.searchsorted(first + changes["step"]) - by_state.searchsorted(first))
