"""How large the two views' totals have grown in the first steps of a long episode."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.equivalence import Case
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


def early_peaks(frame: Frame, learner: Learner) -> EarlyPeaks | None:
    """For the backward view's learner. None in a short episode, late in one, and at its end."""
    if frame.at_end or frame.episode.steps < _LONG_EPISODE or frame.step > _EARLY:
        return None
    scene, start = frame.scene, frame.track.start
    content = (frame.rows.tobytes(), start.values.tobytes(), start.counts.tobytes())
    peaks = _peaks_by_step(_Episode((scene.environment, scene.gamma, *content), frame), learner)
    found = EarlyPeaks(float(peaks[_OPENING]), float(peaks[frame.step]))
    return found if np.isfinite(found).all() else None


@dataclass(frozen=True)
class _Episode:
    """A key that is the same at every step of an episode."""

    content: tuple[object, ...]
    frame: Frame = field(compare=False)


@lru_cache(maxsize=2)
def _peaks_by_step(episode: _Episode, learner: Learner) -> Floats:
    frame = episode.frame
    start = Checkpoint(0, frame.track.start.values, np.nan_to_num(frame.track.start.counts))
    steps = frame.episode.steps
    early = min(steps, _EARLY)

    def changes_by(view: Learner, first: int, last: int) -> Records:
        tape = frame.tape._replace(rows=frame.rows[: last + 1], bounds=np.array([0, last + 1]))
        replayer = replayer_for(frame.scene.environment, frame.scene.gamma, view)
        changes = replayer.log(tape, start, first, last).until(last).changes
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
