"""A learner's estimates at evenly spaced episodes of the run on screen."""

import threading
from functools import lru_cache

import numpy as np

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Experience, Scene
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.processes.tape import Tape

_MOST_MILESTONES, _FEWEST_MILESTONES = 400, 8
_MILESTONES_IF_LONG = 150  # once episodes are skipped a curve is jagged, and slow to paint
_STEPS_FOR_MILESTONES = 500_000  # what all the stops to measure may cost together


class _Past:
    def __init__(self, experience: Experience, gamma: float, learner: Learner, span: int) -> None:
        self._replayer = replayer_for(experience[0], gamma, learner)
        affordable = _STEPS_FOR_MILESTONES / self._replayer.cost_of_measuring
        most = _MOST_MILESTONES if span <= 5 * _MOST_MILESTONES else _MILESTONES_IF_LONG
        self._stride = -(-span // int(np.clip(affordable, _FEWEST_MILESTONES, most))) or 1
        self._lock = threading.Lock()
        self._latest = start = self._replayer.start
        self._values, self._counts = np.empty((2, span // self._stride + 1, len(start.values)))
        self._values[0], self._counts[0], self._last_milestone = start.values, start.counts, 0

    def course_of(self, tape: Tape, episodes: int, state: int) -> tuple[Ints, Floats]:
        """The milestones up to so many episodes, and V(state) at each."""
        values = self._replayer.values_of(self._values[: self._learn_until(tape, episodes) + 1])
        return np.arange(len(values)) * self._stride, values[:, state].copy()

    def weights_until(self, tape: Tape, episodes: int) -> tuple[Ints, Floats]:
        """The milestones up to so many episodes, and the weights, or a table's values, at each."""
        remembered = self._values[: self._learn_until(tape, episodes) + 1]
        weights = self._replayer.weights_of(remembered)
        return np.arange(len(remembered)) * self._stride, remembered if weights is None else weights

    def after(self, tape: Tape, episodes: int) -> Floats:
        nearest = self._checkpoint(self._learn_until(tape, episodes))
        with self._lock:
            if nearest.episodes < self._latest.episodes <= episodes:
                nearest = self._latest
            if nearest.episodes < episodes:
                self._latest = nearest = self._replayer.advance(tape, nearest, episodes)
            return self._replayer.values_of(nearest.values)

    def _learn_until(self, tape: Tape, episodes: int) -> int:
        """Returns the number of the last milestone by then."""
        with self._lock:
            new = np.arange(self._last_milestone, milestone := episodes // self._stride) + 1
            if len(new):
                start = self._checkpoint(self._last_milestone)
                found = self._replayer.replay(tape, new * self._stride, start=start, kept=len(new))
                self._values[new], self._counts[new] = found.values[0], found.counts[0]
                self._last_milestone = milestone
            return milestone

    def _checkpoint(self, milestone: int) -> Checkpoint:
        return Checkpoint(
            milestone * self._stride, self._values[milestone], self._counts[milestone]
        )


_past = lru_cache(maxsize=MAX_LEARNERS + 2)(_Past)


def _past_of(scene: Scene, learner: Learner) -> _Past:
    return _past(scene.experience, scene.gamma, learner, scene.horizon)


def estimates_after(frame: Frame, learner: Learner) -> Floats:
    """What any learner, in the scene or not, makes of the episodes that are complete."""
    return _past_of(frame.scene, learner).after(frame.tape, frame.scene.position.episodes)


def estimate_over_time(frame: Frame, number: int, state: int) -> tuple[Ints, Floats]:
    """Counts of episodes up to the present one, and a learner's V(state) after each."""
    track, episodes = frame.tracks[number], frame.scene.position.episodes
    try:
        milestones, values = _past_of(frame.scene, track.learner).course_of(
            frame.tape, episodes, state
        )
    except NoAnswerError:
        return np.zeros(1, np.int64), np.full(1, np.nan)
    if milestones[-1] == episodes:
        return milestones, values
    latest = (track.values if frame.at_end else track.starting_values)[state]
    return np.append(milestones, episodes), np.append(values, latest)


def weights_over_time(frame: Frame) -> tuple[Floats, Floats]:
    """Episodes, the last of them in part, and the chosen learner's weights after each."""
    track = frame.track
    milestones, weights = _past_of(frame.scene, track.learner).weights_until(
        frame.tape, track.number
    )
    now = track.number + track.step / max(1, track.episode.steps)
    latest = track.values if track.weights is None else track.weights
    if now == milestones[-1]:
        return milestones.astype(np.float64), weights.copy()
    return np.append(milestones, now), np.vstack((weights, latest))
