"""Each past episode's weight in a Monte-Carlo estimate (Sutton and Barto, section 2.5).

An episode moves V(s) some share of the way to its own returns, and so shrinks all that came
before by the rest. The estimate is therefore a weighted mean of episodes and the initial value.
"""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Experience, Scene
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.memory import Settings
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.processes.tape import Tape

MOST_WEIGHED = 250_000  # episodes; each takes several numbers' memory


@dataclass(frozen=True, eq=False)
class Weights:
    """The weights of the episodes and of the initial value sum to 1. Unlisted episodes have 0."""

    episodes: Ints  # from 0, in order
    counted: Ints  # the visits of each that the learner counts
    settings: Settings
    of_initial: float

    @cached_property
    def of_episodes(self) -> Floats:
        """Computed only when asked for, since a long run is drawn from `binned` alone."""
        return _shares(self.counted, np.arange(len(self.counted)), self.settings)[0]

    def binned(self, width: int, complete: int) -> Floats:
        """The mean weight in each stretch of so many of the `complete` episodes."""
        starts = np.arange(0, complete, width)
        sums, _ = _shares(self.counted, np.searchsorted(self.episodes, starts), self.settings)
        means: Floats = sums / np.minimum(width, complete - starts)
        return means


def why_no_weights(scene: Scene, learner: Learner) -> str:
    if learner.method.needs_returns:
        corrected = scene.environment.is_off_policy and learner.correction != NONE
        return "its ratios weigh the returns too" if corrected else ""
    if learner.method.needs_process:
        return "it uses no episodes"
    return "it builds on other estimates"


def usual_weight(scene: Scene, number: int) -> float:
    """About the most that one episode weighs for this learner, once a run is under way."""
    settings = scene.learners[number].settings(scene.gamma)
    shrunk = 3 / max(scene.horizon, 3) ** (settings.power if 0 < settings.power < 1 else 1)
    return max(settings.alpha * (1 if settings.first_visit else 4), min(shrunk, 1))


def weigh(episodes: Ints, visits: Ints, settings: Settings) -> Weights:
    """`visits` is how often each of these episodes visited the state."""
    counted = np.minimum(visits, 1) if settings.first_visit else visits
    return Weights(episodes, counted, settings, _shares(counted, np.zeros(1, int), settings)[1])


def _shares(counted: Ints, starts: Ints, settings: Settings) -> tuple[Floats, float]:
    """The weight of the run of episodes from each of `starts`, and the initial value's."""
    filled = np.diff(starts, append=len(counted)) > 0

    def by_run(numbers: Ints | Floats) -> Floats:
        sums = np.zeros(len(starts))
        sums[filled] = np.add.reduceat(numbers, starts[filled])
        return sums

    if settings.power == 1:
        visits = by_run(counted)
        return visits / max(visits.sum(), 1), float(len(counted) == 0)
    with np.errstate(all="ignore"):  # with logarithms, as a product that underflows is slow
        if settings.power:
            each = _kept_while_shrinking(counted, settings)
            kept = (1 - 2 * (by_run((each < 0).astype(int)) % 2)) * np.exp(
                by_run(np.log(abs(each)))
            )
        elif settings.offline:
            each = 1 - settings.alpha * np.arange(counted.max(initial=0) + 1)
            flips = by_run((each < 0).astype(int)[counted]) if each[-1] < 0 else 0
            kept = (1 - 2 * (flips % 2)) * np.exp(by_run(np.log(abs(each))[counted]))
        else:
            kept = (1 - settings.alpha) ** by_run(counted)
        backwards = np.append(kept, 1.0)[::-1]
        left = (np.cumprod(np.sign(backwards)) * np.exp(np.cumsum(np.log(abs(backwards)))))[::-1]
        return (1 - kept) * left[1:], float(left[0])


def _kept_while_shrinking(counted: Ints, settings: Settings) -> Floats:
    """The share of the estimate that each episode leaves in place, under 1/N^p."""
    visits = np.cumsum(counted)
    if settings.offline:
        return np.asarray(1 - counted / visits**settings.power)
    by_visit = 1 - 1 / np.arange(1, counted.sum() + 1) ** settings.power
    return np.asarray(np.multiply.reduceat(by_visit, visits - counted))


class _Visits:
    """One state's visits in the episodes that ended, and so have returns."""

    def __init__(self, experience: Experience, state: int) -> None:
        self._state, self._end = state, experience[0].end
        self._lock, self._read = threading.Lock(), 0
        self._episodes = self._visits = np.empty(0, np.int64)
        self._weighed: dict[Settings, Weights] = {}
        self._weighed_at = 0

    def weights(self, tape: Tape, complete: int, settings: Settings) -> Weights:
        with self._lock:
            if complete > self._read:
                self._read_on(tape, complete)
            count = int(np.searchsorted(self._episodes, complete))
            if count != self._weighed_at or len(self._weighed) > 2 * MAX_LEARNERS:
                self._weighed_at, self._weighed = count, {}
            if settings not in self._weighed:
                episodes, visits = self._episodes[:count], self._visits[:count]
                self._weighed[settings] = weigh(episodes, visits, settings)
            return self._weighed[settings]

    def _read_on(self, tape: Tape, complete: int) -> None:
        bounds = tape.bounds[self._read : complete + 1]
        states = tape.state_of_row[tape.rows[bounds[0] : bounds[-1]]]
        bounds = bounds - bounds[0]
        visits = np.add.reduceat(states == self._state, bounds[:-1], dtype=np.int64)
        useful = np.flatnonzero((visits > 0) & (states[bounds[1:] - 1] == self._end))
        self._episodes = np.concatenate((self._episodes, useful + self._read))
        self._visits = np.concatenate((self._visits, visits[useful]))
        self._read = complete


_visits = lru_cache(maxsize=2)(_Visits)


def weights_of(frame: Frame, state: int) -> dict[int, Weights]:
    """The weights of each Monte-Carlo learner that has not diverged."""
    scene = frame.scene
    if scene.position.episodes > MOST_WEIGHED:
        return {}
    visits = _visits(scene.experience, state)
    return {
        number: visits.weights(frame.tape, scene.position.episodes, learner.settings(scene.gamma))
        for number, learner in scene.learners.items()
        if not why_no_weights(scene, learner) and not frame.tracks[number].diverged_at
    }
