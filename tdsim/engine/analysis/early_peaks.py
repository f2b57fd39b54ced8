"""How large the two views' totals have grown in the first steps of a long episode."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.equivalence import Case, Trial
from tdsim.engine.learning.kernels import Checkpoint
from tdsim.engine.learning.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Records
from tdsim.model.learner import Learner
from tdsim.model.log import SUMMED

_OPENING, _LONG_EPISODE, _EARLY = 4, 48, 128  # steps


class EarlyPeaks(NamedTuple):
    """The largest size that any state's total has had, in either view."""

    opening: float  # in the episode's first few steps
    so_far: float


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
    early = min(steps, _EARLY)

    def changes_by(view: Learner, first: int, last: int) -> Records:
        replayer = replayer_for(trial.environment, trial.gamma, view)
        changes = replayer.log(trial.cut_at(last), start, first, last).until(last).changes
        own: Records = changes[changes["cause"] != SUMMED]
        return own

    peaks = np.zeros(early + 1)
    with np.errstate(all="ignore"):
        backward = changes_by(learner, 1, early)
        np.maximum.at(peaks, backward["step"], _sizes(backward, learner, start))
        if Case.of(learner) is not Case.TRUE_ONLINE:  # whose two views are equal at every step
            visits = changes_by(learner.using("lambda-return"), steps, steps)[:early]
            peaks[1:] = np.maximum(peaks[1:], _sizes(visits, learner, start))
        return np.maximum.accumulate(peaks)


def _sizes(changes: Records, learner: Learner, start: Checkpoint) -> Floats:
    """Of the state's total after each change. Offline with 1/N, of the most that it can be."""
    settings, states = learner.settings(1), changes["state"]
    if settings.offline:
        step_size = 1 / (start.counts[states] + 1) if settings.averaging else settings.alpha
        totals: Floats = step_size * changes["after"]
    else:
        totals = changes["after"] - start.values[states]
    return np.abs(totals)
