"""Predictions of a trip's total time: the minutes elapsed, plus those still to go (Figure 6.1)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.processes.environment import Environment


@dataclass(frozen=True, eq=False)
class Predictions:
    """At each stop reached so far; on arrival, the last is the trip's actual time."""

    before: Floats  # as the learner set out
    after: Floats  # with what it has learned on this trip so far


def elapsed(frame: Frame) -> Floats:
    """The minutes that had passed on reaching each stop so far."""
    return np.append(0.0, np.cumsum(frame.episode.rewards[1 : frame.step + 1]))


def totals_by(frame: Frame, values: Floats) -> Floats:
    """The total time that these values predict at each stop so far."""
    to_go: Floats = np.append(values, 0.0)[frame.episode.states[: frame.step + 1]]
    return elapsed(frame) + to_go


def first_totals(frame: Frame) -> Floats:
    """[learner, stop]: what each would predict along the whole of this trip, as it set out."""
    states, rewards = frame.episode
    to_go = [np.append(track.starting_values, 0.0)[states] for track in frame.tracks.values()]
    totals: Floats = np.array(to_go) + np.append(0.0, np.cumsum(rewards[1:]))
    return totals


def predictions(frame: Frame, track: Track) -> Predictions:
    return Predictions(totals_by(frame, track.starting_values), totals_by(frame, track.values))


@lru_cache(maxsize=32)
def total_range(environment: Environment, gamma: float, initial: float | None) -> Floats:
    """The least and the most that can be predicted, by a learner that does not overshoot."""
    process = environment.process
    assert process
    legs = [process.reward[process.rows_from(stop)] for stop in range(process.end)]
    values = environment.initial_values() if initial is None else np.full(process.end, initial)
    extremes = []
    for pick in (np.min, np.max):
        minutes = np.array([pick(leg) for leg in legs])
        to_go = np.zeros(process.end + 1)
        for stop in reversed(range(process.end)):
            to_go[stop] = pick([values[stop], minutes[stop] + gamma * to_go[stop + 1]])
        extremes.append(pick(np.append(0, np.cumsum(minutes)) + to_go))
    return np.array(extremes)
