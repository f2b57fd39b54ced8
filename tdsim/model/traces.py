"""Eligibility traces, kept so that a step costs only as much as there are live ones.

In a sweep a level is several settings' at once, and a comparison holds if it does for any of them.
"""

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
def eligible(traces: Traces) -> Traces:
    """The same traces, listing only the live states."""
    return Traces(traces.levels, traces.states[: traces.live[0]], traces.live)


@compilable
def decay(traces: Traces, factor: float) -> None:
    """E ← factor × E, dropping what has become negligible."""
    any_negligible = False
    for state in eligible(traces).states:
        traces.levels[state] *= factor
        any_negligible |= traces.levels[state] < NEGLIGIBLE
    if any_negligible:
        _drop_negligible(traces)


@compilable
def _drop_negligible(traces: Traces) -> None:
    kept = 0
    for state in eligible(traces).states:
        traces.levels[state] *= traces.levels[state] >= NEGLIGIBLE
        if traces.levels[state] > 0:
            traces.states[kept] = state
            kept += 1
    traces.live[0] = kept


@compilable
def set_trace(traces: Traces, state: int, level: float) -> None:
    if not traces.levels[state] > 0:
        traces.states[traces.live[0]] = state
        traces.live[0] += 1
    traces.levels[state] = level
