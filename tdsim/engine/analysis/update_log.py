"""Every change that the learners have made to their values, as rows."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

import numpy as np

from tdsim.engine.analysis.explanation import name_of_place
from tdsim.engine.control.planner import player_for
from tdsim.engine.replay.history import Track
from tdsim.engine.replay.kernels import Checkpoint
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.replayer import Replayer
from tdsim.engine.simulation import Frame
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import CONTROL

HEADER = ("learner", "episode", "step", "state", "error", "weight", "step size", "before", "after")
_MOST_ROWS = 500_000  # for each learner, however its traces spread
_MOST_STEPS = 20_000


def first_logged_step(track: Track) -> int:
    """The log covers the whole run if that is short, and otherwise its latest stretch."""
    most = min(_MOST_STEPS, _MOST_ROWS // len(track.start.values))
    return max(1, track.tape.steps_before(track.number) + track.step - most + 1)


def update_log(frame: Frame) -> Iterator[tuple[object, ...]]:
    """A row without a step size is an offline increment: before and after are the running sum."""
    yield HEADER
    scene = frame.scene
    for number, learner in scene.learners.items():
        with suppress(NoAnswerError):
            if scene.task == CONTROL:
                replayer: Replayer = player_for(scene.environment, scene.gamma, learner, scene.seed)
            else:
                replayer = replayer_for(scene.environment, scene.gamma, learner)
            yield from ((number, *row) for row in _changes(frame, number, replayer))


def _changes(frame: Frame, learner: int, replayer: Replayer) -> Iterator[tuple[object, ...]]:
    track, name = frame.tracks[learner], cache(partial(name_of_place, frame))
    if replayer.basis:
        name = cache(lambda feature: f"weight {feature + 1}")
    tape, since = track.tape, first_logged_step(track)
    opening = bisect_left(range(track.number + 1), since, key=tape.steps_before) - 1
    start = replayer.start
    for episode in range(opening, track.number + 1):
        results = replayer.replay(tape, np.array([episode]), start=start)
        if results.diverged_at[0]:
            return
        start = Checkpoint(episode, results.values[0, 0], results.counts[0, 0])
        first = max(1, since - tape.steps_before(episode))
        last = track.step if episode == track.number else len(tape.rows_of(episode)) - 1
        for step, _, state, *numbers in (
            replayer.log(tape, start, first, last).until(last).changes.tolist()
        ):
            yield episode + 1, step, name(state), *numbers
