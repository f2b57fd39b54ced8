"""Every learner's values after each episode or step, for checking work done by hand."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Position
from tdsim.model.learning.algorithm import CONTROL

_MOST_POSITIONS, _FEWEST_POSITIONS, _MOST_NUMBERS = 200, 10, 20_000  # for each learner


class Row(NamedTuple):
    position: Position  # an episode's last step counts as one of its steps
    learner: int
    values: Floats  # by column
    before: Floats  # in that learner's row before


class ValueTable(NamedTuple):
    columns: list[str]
    rows: list[Row]  # in time's order: all of them, or the latest


def value_table(frame: Frame) -> ValueTable:
    scene, environment = frame.scene, frame.scene.environment
    if scene.task == CONTROL and (actions := environment.actions):
        pairs = zip(actions.state_of_pair, actions.names, strict=True)
        columns = [f"Q({environment.states[state]}, {action})" for state, action in pairs]
    else:
        columns = [f"V({state})" for state in environment.states]
    most = min(_MOST_POSITIONS, max(_FEWEST_POSITIONS, _MOST_NUMBERS // len(columns)))
    rows = []
    for number, track in frame.tracks.items():
        before = None
        for position, values in (_by_step if scene.each_step else _by_episode)(track, most):
            values = values[: len(columns)]  # Double Q's two tables follow their mean
            rows.append(Row(position, number, values, values if before is None else before))
            before = values
    return ValueTable(columns, sorted(rows, key=lambda row: (row.position, row.learner)))


def _by_episode(track: Track, most: int) -> Iterator[tuple[Position, Floats]]:
    """Ends with the present step, if that is within an episode."""
    if track.history is None:
        return
    complete = track.number + (track.step == track.episode.steps)
    for episodes in range(max(0, complete - most), complete + 1):
        yield Position(episodes), track.history.values_after(track.tape, episodes)
    if 0 < track.step < track.episode.steps:
        yield from _steps_of(track, track.number, track.step, track.step)


def _by_step(track: Track, most: int) -> Iterator[tuple[Position, Floats]]:
    if track.history is None:
        return
    tape, number = track.tape, track.number
    skipped = max(0, tape.steps_before(number) + track.step - most)
    if not skipped:
        yield Position(), track.history.values_after(tape, 0)
    for episode in range(max(0, number - most), number + 1):
        first = max(1, skipped + 1 - tape.steps_before(episode))
        last = track.step if episode == number else len(tape.rows_of(episode)) - 1
        if first <= last:
            yield from _steps_of(track, episode, first, last)


def _steps_of(
    track: Track, episode: int, first: int, last: int
) -> Iterator[tuple[Position, Floats]]:
    assert track.history
    values = track.history.values_during(track.tape, episode, first, last)
    lost = track.diverged_at is not None and track.diverged_at <= episode
    for step, each in enumerate(values, start=first):
        yield Position(episode, step), np.full_like(each, np.nan) if lost else each
