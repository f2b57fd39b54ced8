"""A control scene's learners, lined up by episode. An episode lasts until the slowest finishes."""

from collections.abc import Collection

import numpy as np

from tdsim.engine.control.history import ControlRecorder
from tdsim.model.arrays import Ints
from tdsim.model.documents.scene import Position
from tdsim.model.limits import MAX_EPISODES


def settle_lineup(
    recorders: Collection[ControlRecorder], wanted: Position
) -> tuple[Position, bool]:
    """The position with its steps carried over, and whether a limit held it back."""
    episodes, steps = wanted
    if steps < 0:
        first = max(0, episodes + steps)  # each has at least one step
        steps = max(0, steps + int(_lengths(recorders, first, episodes).sum()))
        episodes = first
    count = 1
    while len(ends := _lengths(recorders, episodes, episodes + count).cumsum()):
        passed = int(np.searchsorted(ends, steps, "right"))
        episodes, steps = episodes + passed, steps - int(ends[passed - 1] if passed else 0)
        if passed < len(ends):
            return Position(episodes, steps), False
        count *= 2
    return Position(_limit(recorders)), (episodes, steps) != (_limit(recorders), 0)


def _lengths(recorders: Collection[ControlRecorder], first: int, stop: int) -> Ints:
    """The steps of the slowest learner in each of these episodes, as far as the limit allows."""
    tapes = [recorder.reach(stop) for recorder in recorders]
    stop = min(stop, _limit(recorders))
    longest = np.ones(max(0, stop - first), np.int64)
    for tape in tapes:
        own = np.diff(tape.bounds[first : stop + 1]) - 1
        longest[: len(own)] = np.maximum(longest[: len(own)], own)
    return longest


def _limit(recorders: Collection[ControlRecorder]) -> int:
    return min([MAX_EPISODES, *(each.limit for each in recorders)])
