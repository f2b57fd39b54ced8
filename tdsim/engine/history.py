"""One learner's past on one tape, cheap to visit at any moment."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from tdsim.engine.kernels import Checkpoint, rms_error
from tdsim.engine.replay import Replayer
from tdsim.model.arrays import Floats, Ints
from tdsim.model.learner import Learner
from tdsim.model.log import Log
from tdsim.model.tape import Episode, Tape

RECENT_STEPS = 160  # a track's log goes back at least this far
_LOGGED_AHEAD = 240  # so that stepping seldom needs a new log
_EVERY_EPISODE_UNTIL = 256
_MARKS_A_DOUBLING = 64


@dataclass(frozen=True, eq=False)
class Track:
    """A learner at one moment."""

    learner: Learner
    values: Floats  # NaN where it has none
    start: Checkpoint  # as the present episode began
    log: Log | None  # of the present episode so far
    marks: Ints  # the episode counts at which the error was measured, up to now
    errors: Floats
    diverged_at: int | None


def next_mark(episodes: int) -> int:
    """Every episode at first, then ever wider apart: a thousand marks cover half a million."""
    if episodes < _EVERY_EPISODE_UNTIL:
        return episodes + 1
    return episodes + (1 << episodes.bit_length() - 1) // _MARKS_A_DOUBLING


class History:
    """Checkpoints at the marks; whatever lies between them is replayed when it is asked for."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        self._checkpoints = [replayer.start]
        self._marks = [0]
        self._errors = [self._error(replayer.start.values, 0)]
        self._diverged_at: int | None = None
        self._opened: Checkpoint = replayer.start
        self._log: Log | None = None  # part of the episode that begins at `_opened`

    def track(self, tape: Tape, number: int, episode: Episode, step: int) -> Track:
        """The learner after `step` steps of `episode`, which is the tape's episode `number`."""
        complete = number + (step == episode.steps)
        self._learn_until(tape, complete)
        if self._opened.episodes != number:
            self._opened, self._log = self._checkpoint(tape, number), None
        log = None if np.isnan(self._opened.values).any() else self._log_around(episode, step)
        values = log.values_after(step) if log else self._opened.values

        measured = bisect_right(self._marks, complete)
        marks, errors = self._marks[:measured], self._errors[:measured]
        if marks[-1] < complete:
            latest = self._checkpoint(tape, complete)
            marks, errors = [*marks, complete], [*errors, self._error(latest.values, complete)]
        diverged = self._diverged_at is not None and self._diverged_at <= complete
        return Track(
            self._replayer.learner,
            values,
            self._opened,
            log.until(step) if log else None,
            np.array(marks),
            np.array(errors),
            self._diverged_at if diverged else None,
        )

    def _learn_until(self, tape: Tape, episodes: int) -> None:
        marks = [self._marks[-1]]
        while (mark := next_mark(marks[-1])) <= episodes:
            marks.append(mark)
        if new := marks[1:]:
            checkpoints, errors = self._replay(tape, self._checkpoints[-1], new)
            self._marks += new
            self._checkpoints += checkpoints
            self._errors += errors

    def _checkpoint(self, tape: Tape, episodes: int) -> Checkpoint:
        nearest = self._checkpoints[bisect_right(self._marks, episodes) - 1]
        if nearest.episodes < self._opened.episodes <= episodes:
            nearest = self._opened
        if nearest.episodes == episodes:
            return nearest
        checkpoints, _ = self._replay(tape, nearest, [episodes])
        return checkpoints[0]

    def _replay(
        self, tape: Tape, start: Checkpoint, marks: list[int]
    ) -> tuple[list[Checkpoint], list[float]]:
        outcomes = self._replayer.replay(tape, np.array(marks), start=start, kept=len(marks))
        self._diverged_at = self._diverged_at or int(outcomes.diverged_at[0]) or None
        checkpoints = map(Checkpoint, marks, outcomes.values[0], outcomes.counts[0])
        return list(checkpoints), outcomes.errors[0].tolist()

    def _log_around(self, episode: Episode, step: int) -> Log:
        earliest = max(1, step - RECENT_STEPS)
        if self._log is None or not (self._log.first <= earliest and step <= self._log.last):
            first, last = max(1, earliest - RECENT_STEPS), min(episode.steps, step + _LOGGED_AHEAD)
            self._log = self._replayer.log(episode, self._opened, first, last)
        return self._log

    def _error(self, values: Floats, episodes: int) -> float:
        with np.errstate(all="ignore"):
            return float(rms_error(values, self._replayer.yardstick, episodes))
