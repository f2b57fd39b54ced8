"""One learner's history on one tape, which can quickly show any position."""

from bisect import bisect_right
from dataclasses import KW_ONLY, dataclass

import numpy as np
from cachetools import LRUCache

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.replayer import Replayer
from tdsim.model.arrays import Floats, Ints
from tdsim.model.features.basis import Basis
from tdsim.model.features.sparse import Features
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log
from tdsim.model.processes.tape import Episode, Tape

RECENT_STEPS = 160  # a track's log goes back at least this far
_LOGGED_AHEAD = 240  # so that stepping seldom needs a new log


@dataclass(frozen=True, eq=False)
class Track:
    """A learner at one position. With features, `start` and `log` are about weights."""

    learner: Learner
    tape: Tape  # in prediction all learners share one, and are at the same place on it
    number: int  # of its present episode, from 0
    episode: Episode  # all of it, the steps still to come included
    step: int
    values: Floats  # NaN where it has none
    start: Checkpoint  # as the present episode began
    log: Log | None  # of the present episode so far; None after divergence
    evidence: Floats | None  # see `Replayer.evidence`
    milestones: Ints  # the episode counts at which the error was measured, up to now
    errors: Floats
    diverged_at: int | None
    why_no_values: str  # if it has none for another reason
    _: KW_ONLY
    basis: Basis | None = None  # the states' features, if it has any
    features: Features | None = None  # the same without zeros; in control, by pair
    weights: Floats | None = None
    correction: str = NONE  # the one in force
    history: "History | None" = None  # to be asked only on the thread that made the track

    @property
    def starting_values(self) -> Floats:
        """The estimates as the present episode began."""
        values = self.start.values
        return values if self.features is None else self.features.values(values)


def track_without_values(
    learner: Learner, states: int, why: str, tape: Tape, number: int, step: int
) -> Track:
    nothing = np.full(states, np.nan)
    start, milestones = Checkpoint(0, nothing, nothing), np.zeros(1, np.int64)
    place = tape, number, tape.episode(number), step
    return Track(learner, *place, nothing, start, None, None, milestones, nothing[:1], None, why)


def next_milestone(episodes: int, density: int) -> int:
    """Every episode at first, then `density` milestones for each doubling of their number."""
    if episodes < 4 * density:
        return episodes + 1
    return episodes + (1 << episodes.bit_length() - 1) // density


class History:
    """Checkpoints at the milestones; what lies between them is replayed on demand."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        cost = replayer.cost_of_measuring
        self._density = 64 if cost < 5_000 else 4 if cost < 200_000 else 1  # 64: 1,000 in 500,000
        self._checkpoints = [replayer.start]
        self._milestones = [0]
        self._errors = [self._replayer.error(replayer.start.values, 0)]
        self._diverged_at: int | None = None
        self._opened: Checkpoint = replayer.start
        self._log: Log | None = None  # part of the episode that begins at `_opened`
        self._revisited: LRUCache[int, Checkpoint] = LRUCache(256)  # between the milestones

    def track(self, tape: Tape, number: int, episode: Episode, step: int) -> Track:
        """The learner after `step` steps of `episode`, which is the tape's episode `number`."""
        complete = number + (step == episode.steps)
        self.learn_until(tape, complete)
        if self._opened.episodes != number:
            self._opened, self._log = self._checkpoint(tape, number), None
        gone = self._diverged_at is not None and self._diverged_at <= number
        log = None if gone else self._log_around(tape, episode, step)
        latest = self._checkpoint(tape, complete)
        diverged = self._diverged_at is not None and self._diverged_at <= complete
        # Reading a long episode's log is slow. But a checkpoint that has diverged holds only NaN.
        from_log = diverged or complete == number
        values = log.values_after(step) if log and from_log else latest.values

        measured = bisect_right(self._milestones, complete)
        milestones, errors = self._milestones[:measured], self._errors[:measured]
        if milestones[-1] < complete:
            milestones.append(complete)
            errors.append(self._replayer.error(latest.values, complete))
        return Track(
            self._replayer.learner,
            tape,
            number,
            episode,
            step,
            self._replayer.values_of(values),
            self._opened,
            log.until(step) if log else None,
            self._replayer.evidence(tape, number),
            np.array(milestones),
            np.array(errors),
            self._diverged_at if diverged else None,
            self._replayer.why_no_values if np.isnan(values).all() else "",
            basis=self._replayer.basis,
            features=self._replayer.features,
            weights=self._replayer.weights_of(values),
            correction=self._replayer.correction,
            history=self,
        )

    def values_after(self, tape: Tape, episodes: int) -> Floats:
        return self._replayer.values_of(self._revisit(tape, episodes).values)

    def values_during(self, tape: Tape, number: int, first: int, last: int) -> list[Floats]:
        """After each of the steps `first` to `last` of the tape's episode `number`."""
        log = self._replayer.log(tape, self._revisit(tape, number), first, last)
        return [self._replayer.values_of(log.values_after(t)) for t in range(first, last + 1)]

    def _revisit(self, tape: Tape, episodes: int) -> Checkpoint:
        if episodes not in self._revisited:
            self._revisited[episodes] = self._checkpoint(tape, episodes)
        return self._revisited[episodes]

    def steps_behind(self, tape: Tape, episodes: int) -> int:
        return tape.steps_before(episodes) - tape.steps_before(self._milestones[-1])

    def learn_until(self, tape: Tape, episodes: int) -> None:
        milestones = [self._milestones[-1]]
        while (milestone := next_milestone(milestones[-1], self._density)) <= episodes:
            milestones.append(milestone)
        if new := milestones[1:]:
            checkpoints, errors = self._replay(tape, self._checkpoints[-1], new)
            self._milestones += new
            self._checkpoints += checkpoints
            self._errors += errors

    def _checkpoint(self, tape: Tape, episodes: int) -> Checkpoint:
        nearest = self._checkpoints[bisect_right(self._milestones, episodes) - 1]
        if nearest.episodes < self._opened.episodes <= episodes:
            nearest = self._opened
        if nearest.episodes == episodes:
            return nearest
        checkpoints, _ = self._replay(tape, nearest, [episodes])
        return checkpoints[0]

    def _replay(
        self, tape: Tape, start: Checkpoint, milestones: list[int]
    ) -> tuple[list[Checkpoint], list[float]]:
        results = self._replayer.replay(
            tape, np.array(milestones), start=start, kept=len(milestones)
        )
        self._diverged_at = self._diverged_at or int(results.diverged_at[0]) or None
        checkpoints = map(Checkpoint, milestones, results.values[0], results.counts[0])
        return list(checkpoints), results.errors[0].tolist()

    def _log_around(self, tape: Tape, episode: Episode, step: int) -> Log:
        earliest = max(1, step - RECENT_STEPS)
        if self._log is None or not (self._log.first <= earliest and step <= self._log.last):
            first, last = max(1, earliest - RECENT_STEPS), min(episode.steps, step + _LOGGED_AHEAD)
            self._log = self._replayer.log(tape, self._opened, first, last)
        return self._log
