"""A learner's estimates at evenly spaced episodes of the run on screen."""

import threading
from functools import lru_cache

import numpy as np

from tdsim.engine.learning.kernels import Checkpoint
from tdsim.engine.learning.replay import replayer_for
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.environment import Environment
from tdsim.model.errors import NoAnswerError
from tdsim.model.learner import Learner
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.scene import Scene, Steered
from tdsim.model.tape import Tape

_MOST_MARKS, _FEWEST_MARKS = 400, 8
_MARKS_IF_LONG = 150  # once episodes are skipped a curve is jagged, and slow to paint
_STEPS_FOR_MARKS = 500_000  # what all the stops to measure may cost together

Experience = tuple[Environment, int, tuple[Steered, ...]]


def experience_of(scene: Scene) -> Experience:
    """All that decides what is on a scene's tape."""
    return scene.environment, scene.seed, scene.steered


class _Past:
    def __init__(self, environment: Environment, gamma: float, learner: Learner, span: int) -> None:
        self._replayer = replayer_for(environment, gamma, learner)
        affordable = _STEPS_FOR_MARKS / self._replayer.cost_of_a_mark
        most = _MOST_MARKS if span <= 5 * _MOST_MARKS else _MARKS_IF_LONG
        self._stride = -(-span // int(np.clip(affordable, _FEWEST_MARKS, most))) or 1
        self._lock = threading.Lock()
        self._checkpoints = [self._replayer.start]
        self._latest = self._replayer.start
        self._followed, self._course = 0, np.empty(0)  # a state, and its values so far

    def until(self, tape: Tape, episodes: int) -> list[Checkpoint]:
        with self._lock:
            last = self._checkpoints[-1]
            marks = np.arange(last.episodes + self._stride, episodes + 1, self._stride)
            if len(marks):
                self._checkpoints += self._replay(tape, last, marks)
            return self._checkpoints[: episodes // self._stride + 1]

    def course_of(self, state: int, count: int) -> tuple[Ints, Floats]:
        """The first `count` marks, and V(state) at each."""
        with self._lock:
            if state != self._followed:
                self._followed, self._course = state, np.empty(0)
            new = [each.values[state] for each in self._checkpoints[len(self._course) : count]]
            self._course = np.append(self._course, new)
            return np.arange(count) * self._stride, self._course[:count]

    def after(self, tape: Tape, episodes: int) -> Floats:
        nearest = self.until(tape, episodes)[-1]
        with self._lock:
            if nearest.episodes < self._latest.episodes <= episodes:
                nearest = self._latest
            if nearest.episodes < episodes:
                nearest = self._latest = self._replay(tape, nearest, np.array([episodes]))[0]
            return nearest.values

    def _replay(self, tape: Tape, start: Checkpoint, marks: Ints) -> list[Checkpoint]:
        outcomes = self._replayer.replay(tape, marks, start=start, kept=len(marks))
        return list(map(Checkpoint, marks.tolist(), outcomes.values[0], outcomes.counts[0]))


@lru_cache(maxsize=MAX_LEARNERS + 2)
def _past(experience: Experience, gamma: float, learner: Learner, span: int) -> _Past:
    return _Past(experience[0], gamma, learner, span)


def _past_of(scene: Scene, learner: Learner) -> _Past:
    return _past(experience_of(scene), scene.gamma, learner, scene.horizon)


def estimates_after(frame: Frame, learner: Learner) -> Floats:
    """What any learner, in the scene or not, makes of the episodes that are complete."""
    return _past_of(frame.scene, learner).after(frame.tape, frame.scene.position.episodes)


def estimate_over_time(frame: Frame, number: int, state: int) -> tuple[Ints, Floats]:
    """Counts of episodes up to the present one, and a learner's V(state) after each."""
    track, episodes = frame.tracks[number], frame.scene.position.episodes
    try:
        past = _past_of(frame.scene, track.learner)
        checkpoints = past.until(frame.tape, episodes)
    except NoAnswerError:
        return np.zeros(1, np.int64), np.full(1, np.nan)
    marks, values = past.course_of(state, len(checkpoints))
    if marks[-1] == episodes:
        return marks, values
    latest = (track.values if frame.at_end else track.start.values)[state]
    return np.append(marks, episodes), np.append(values, latest)
