"""How far the axis of the forward and the backward view reaches, either side of zero."""

import math

import numpy as np

from tdsim.engine.analysis.equivalence import Equivalence
from tdsim.engine.analysis.peaks import EarlyPeaks, early_peaks, highest_peak
from tdsim.engine.simulation import Frame
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.value_ranges import value_range

FINE_REACH = 0.005  # below which the axis's numbers grow long
_ROUND = (1, 2, 3, 5)
_HEADROOM = 1.15  # for the numbers over the bars
_DEEPEST_ZOOM = 100
_SOME_REWARDS = 5_000  # enough to tell their size; data may hold millions
_FEW_EPISODES = 20


def reach_of(frame: Frame, shown: Equivalence) -> float:
    """A long episode starts on a shorter axis, which grows in at most two jumps."""
    whole, early = _whole_reach(frame, shown), early_peaks(frame, shown.setup)
    return _early_reach(early, whole) if early else whole


def _whole_reach(frame: Frame, shown: Equivalence) -> float:
    """At least α times a large error, so that the axis seldom changes in a run.

    In a run of few episodes, the axis fits each episode's own tallest bar instead.
    """
    usual, peak = 0.0, max(shown.largest, highest_peak(shown.setup))
    if frame.scene.horizon > _FEW_EPISODES or not peak:
        low, high = value_range(frame.scene)
        reward = float(np.abs(frame.tape.reward_of_row[:_SOME_REWARDS]).max())
        usual = shown.learner.settings(1).alpha * min(high - low, 10 * reward)
    return round_up(max(peak * _HEADROOM or usual or 1, usual, 1e-5), _ROUND)


def _early_reach(early: EarlyPeaks, whole: float) -> float:
    shortest = whole / _DEEPEST_ZOOM
    if whole >= FINE_REACH:
        shortest = max(shortest, FINE_REACH)  # longer numbers would push the bars aside
    first = round_up(max(early.opening * _HEADROOM, shortest), _ROUND)
    second = round_up(math.sqrt(first * whole), _ROUND)
    needed = early.so_far * _HEADROOM * (1 - 1e-9)
    return next((reach for reach in (first, second) if needed <= reach <= whole / 2), whole)
