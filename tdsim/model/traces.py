"""Eligibility traces, kept so that a step costs only as much as there are live ones."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Index, Indices, Ints
from tdsim.model.compilable import compilable

NEGLIGIBLE = 1e-16


class Traces(NamedTuple):
    levels: Floats  # E(s); exactly 0 for a state that is not live
    states: Indices  # the live states come first
    live: Ints  # one number: how many they are


def new_traces(states: int) -> Traces:
    return Traces(np.zeros(states), np.zeros(states, Index), np.zeros(1, np.int64))


@compilable
def eligible(traces: Traces) -> Indices:
    return traces.states[: traces.live[0]]


@compilable
def decay(traces: Traces, factor: float) -> None:
    """E ← factor × E, dropping what has become negligible."""
    kept = 0
    for state in eligible(traces):
        level = traces.levels[state] * factor
        if level < NEGLIGIBLE:
            traces.levels[state] = 0.0
        else:
            traces.levels[state] = level
            traces.states[kept] = state
            kept += 1
    traces.live[0] = kept


@compilable
def set_trace(traces: Traces, state: int, level: float) -> None:
    if traces.levels[state] < NEGLIGIBLE:
        traces.states[traces.live[0]] = state
        traces.live[0] += 1
    traces.levels[state] = level
