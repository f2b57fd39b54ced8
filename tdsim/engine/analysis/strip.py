"""The numbers of the heat strip, read from the log: states by steps of the present episode."""

import math
from dataclasses import dataclass

import numpy as np

from tdsim.engine.analysis.choices import cuts_in
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.replay.history import RECENT_STEPS
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Indices, Ints, Records
from tdsim.model.exact.truth import mean_length
from tdsim.model.features.sparse import Features
from tdsim.model.learning.log import RECOMPUTED, SUMMED
from tdsim.model.processes.drawings import Chain

_ROUND_WIDTHS = (4, 8, 12, 16, 24, 32, 48, 64, 96, 128, RECENT_STEPS)
_STAGES = (16, 48)  # a long episode's first steps get wide columns too
_MOST_ROWS_FOR_ALL = 20


@dataclass(frozen=True, eq=False)
class Strip:
    """Column c is step `first_step` + c. Columns of steps still to come are empty."""

    of_traces: bool  # otherwise a cell counts the updates that reached the state
    first_step: int
    states: Ints  # of the rows, from the top; in control, pairs; with features, features
    cells: Floats  # [row, column]
    visits: Ints  # [column taken]: the row of the state that the step left
    comparisons: Records
    top: float  # of the colour scale
    cuts: list[int]  # the steps after which the traces were cleared


def has_traces(frame: Frame) -> bool:
    return frame.scene.learner.method.has_traces and not frame.scene.learner.code


def strip_of(frame: Frame) -> Strip | None:
    """The chosen learner's strip; None if it has no log."""
    log = frame.track.log
    if log is None:
        return None
    track, places, visited = frame.track, frame.scene.environment.end, frame.episode.states[:-1]
    usual, cuts = 12.0, []
    if isinstance(track, ControlTrack):
        places, visited = len(track.action_values), track.pairs
        cuts = cuts_in(track.choices, frame.step)
    else:
        usual = min(12, 3 * mean_length(frame.scene.environment))
    if track.features:
        places, visited = track.features.size, _strongest(track.features, visited)
    stage = next((steps for steps in _STAGES if steps >= frame.step), RECENT_STEPS)
    wanted = min(max(frame.episode.steps, usual), stage)
    columns = next(width for width in _ROUND_WIDTHS if width >= wanted)
    first = max(1, frame.step - columns + 1)
    changes = log.changes[(log.changes["step"] >= first) & (log.changes["cause"] != SUMMED)]
    changes = changes[changes["state"] < places]  # Double Q's mean stands for its two tables

    states = _rows(frame, places, visited[first - 1 : first - 1 + columns], changes)
    row_of = np.full(places, -1)
    row_of[states] = np.arange(len(states))
    changes = changes[row_of[changes["state"]] >= 0]
    cells = np.zeros((len(states), columns))
    if has_traces(frame):
        # Backwards, so that a state's first change in a step wins: later ones are corrections.
        changes = changes[::-1]
        cells[row_of[changes["state"]], changes["step"] - first] = changes["weight"]
    else:
        np.add.at(cells, (row_of[changes["state"]], changes["step"] - first), 1)
    visits = row_of[visited[first - 1 : frame.step]]
    comparisons = log.comparisons[log.comparisons["step"] >= first]
    top = colour_top(frame) if has_traces(frame) else _power_of_two(cells.max(initial=1))
    return Strip(has_traces(frame), first, states, cells, visits, comparisons, top, cuts)


def present_traces(frame: Frame) -> Floats:
    """The chosen learner's E(s) or E(s, a); zeros if it keeps none.

    With features it is z·x / x·x, which is 1 where a single visit has just been made.
    """
    track = frame.track
    places = len(track.action_values if isinstance(track, ControlTrack) else track.values)
    if not (has_traces(frame) and track.log):
        return np.zeros(places)
    traces = track.log.traces_at(track.step)
    if x := track.features:
        lengths = x._replace(amount=np.square(x.amount)).values(np.ones(x.size))
        traces = x.values(traces[: x.size]) / np.where(lengths > 0, lengths, 1)
    return traces[:places]


def colour_top(frame: Frame) -> float:
    """The top of every colour scale for traces. It rises only when a recent one outgrows it."""
    scene, log = frame.scene, frame.track.log
    settings = scene.learner.settings(scene.gamma)
    brief = settings.gamma * settings.lam == 0 and not frame.track.basis
    if not (log and has_traces(frame)) or settings.replacing or brief:
        return 1
    recent = log.changes[np.searchsorted(log.changes["step"], frame.step - RECENT_STEPS + 1) :]
    return _power_of_two(np.abs(recent["weight"]).max(initial=2))


def _strongest(features: Features, visited: Indices) -> Indices:
    """The feature that stands for each visit: the first of its state's largest."""
    strongest = np.zeros(len(features.first), visited.dtype)
    for state in np.unique(visited).tolist():
        first, stop = features.first[state : state + 2]
        if stop > first:
            strongest[state] = features.feature[first + abs(features.amount[first:stop]).argmax()]
    return strongest[visited]


def _power_of_two(least: float) -> float:
    return 2.0 ** math.ceil(math.log2(least))


def _rows(frame: Frame, places: int, visited: Indices, changes: Records) -> Ints:
    """Every state if they are few, and otherwise those that this stretch of the episode meets."""
    in_a_row = isinstance(frame.scene.environment.drawing, Chain)
    if places <= _MOST_ROWS_FOR_ALL:
        return np.arange(places)[:: -1 if in_a_row else 1]
    reached = np.flatnonzero(np.bincount(changes["state"][changes["cause"] != RECOMPUTED]))
    met = np.concatenate((visited, reached)).astype(np.int64)
    states, first_met = np.unique(met, return_index=True)
    return states[::-1] if in_a_row else states[np.argsort(first_met)]
