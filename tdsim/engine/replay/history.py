"""One learner's past on one tape, cheap to visit at any moment."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.replayer import Replayer
from tdsim.model.arrays import Floats, Ints
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import Log
from tdsim.model.processes.tape import Episode, Tape

RECENT_STEPS = 160  # a track's log goes back at least this far
_LOGGED_AHEAD = 240  # so that stepping seldom needs a new log


@dataclass(frozen=True, eq=False)
class Track:
    """A learner at one moment."""

    learner: Learner
    values: Floats  # NaN where it has none
    start: Checkpoint  # as the present episode began
    log: Log | None  # of the present episode so far; None after divergence
    evidence: Floats | None  # see `Replayer.evidence`
    marks: Ints  # the episode counts at which the error was measured, up to now
    errors: Floats
    diverged_at: int | None
    why_no_values: str  # if it has none for another reason


def track_without_values(learner: Learner, states: int, why: str) -> Track:
    nothing = np.full(states, np.nan)
    start = Checkpoint(0, nothing, nothing)
    return Track(learner, nothing, start, None, None, np.zeros(1, np.int64), nothing[:1], None, why)


def next_mark(episodes: int, density: int) -> int:
    """Every episode at first, then `density` marks for each doubling of their number."""
    if episodes < 4 * density:
        return episodes + 1
    return episodes + (1 << episodes.bit_length() - 1) // density


class History:
    """Checkpoints at the marks; whatever lies between them is replayed when it is asked for."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        cost = replayer.cost_of_a_mark
        self._density = 64 if cost < 5_000 else 4 if cost < 200_000 else 1  # 64: 1,000 in 500,000
        self._checkpoints = [replayer.start]
        self._marks = [0]
        self._errors = [self._replayer.error(replayer.start.values, 0)]
        self._diverged_at: int | None = None
        self._opened: Checkpoint = replayer.start
        self._log: Log | None = None  # part of the episode that begins at `_opened`

    def track(self, tape: Tape, number: int, episode: Episode, step: int) -> Track:
        """The learner after `step` steps of `episode`, which is the tape's episode `number`."""
        complete = number + (step == episode.steps)
        self.learn_until(tape, complete)
        if self._opened.episodes != number:
            self._opened, self._log = self._checkpoint(tape, number), None
        gone = self._diverged_at is not None and self._diverged_at <= number
        log = None if gone else self._log_around(tape, episode, step)
        values = log.values_after(step) if log else self._opened.values

        measured = bisect_right(self._marks, complete)
        marks, errors = self._marks[:measured], self._errors[:measured]
        if marks[-1] < complete:
            latest = self._checkpoint(tape, complete)
            marks, errors = (
                [*marks, complete],
                [*errors, self._replayer.error(latest.values, complete)],
            )
        diverged = self._diverged_at is not None and self._diverged_at <= complete
        return Track(
            self._replayer.learner,
            values,
            self._opened,
            log.until(step) if log else None,
            self._replayer.evidence(tape, number),
            np.array(marks),
            np.array(errors),
            self._diverged_at if diverged else None,
            self._replayer.why_no_values if np.isnan(values).all() else "",
        )

    def steps_behind(self, tape: Tape, episodes: int) -> int:
        return tape.steps_before(episodes) - tape.steps_before(self._marks[-1])

    def learn_until(self, tape: Tape, episodes: int) -> None:
        marks = [self._marks[-1]]
        while (mark := next_mark(marks[-1], self._density)) <= episodes:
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

    def _log_around(self, tape: Tape, episode: Episode, step: int) -> Log:
        earliest = max(1, step - RECENT_STEPS)
        if self._log is None or not (self._log.first <= earliest and step <= self._log.last):
            first, last = max(1, earliest - RECENT_STEPS), min(episode.steps, step + _LOGGED_AHEAD)
            self._log = self._replayer.log(tape, self._opened, first, last)
        return self._log
