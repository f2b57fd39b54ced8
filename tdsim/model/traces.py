"""Eligibility traces, kept so that a step costs only as much as there are live ones.

In a sweep a level is several settings' at once, and a comparison holds if it does for any of them.
"""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Flags, Floats, Index, Indices, Ints
from tdsim.model.compilable import compilable

NEGLIGIBLE = 1e-16
_PRUNE_AT_MULTIPLES_OF = 8  # a list whose length changes at every step is much slower to go through


class Traces(NamedTuple):
    levels: Floats  # E(s)
    listed: Flags  # every state with a live trace is, and so are a few whose trace has died
    states: Indices  # the listed states come first
    length: Ints  # one number: how many they are


def new_traces(states: int) -> Traces:
    return Traces(
        np.zeros(states), np.zeros(states, np.bool_), np.zeros(states, Index), np.zeros(1, np.int64)
    )


@compilable
def eligible(traces: Traces) -> Traces:
    """The same traces, with only the listed states."""
    return Traces(traces.levels, traces.listed, traces.states[: traces.length[0]], traces.length)


@compilable
def decay(traces: Traces, factor: float) -> None:
    """E ← factor × E, and 0 once that is negligible."""
    for place in range(traces.length[0]):
        state = traces.states[place]
        level = factor * traces.levels[state]
        traces.levels[state] = level * (level >= NEGLIGIBLE)


@compilable
def set_trace(traces: Traces, state: int, level: float) -> None:
    if not traces.listed[state]:
        if traces.length[0] % _PRUNE_AT_MULTIPLES_OF == 0:
            _prune(traces)
        traces.listed[state] = True
        traces.states[traces.length[0]] = state
        traces.length[0] += 1
    traces.levels[state] = level


@compilable
def clear(traces: Traces) -> None:
    decay(traces, 0.0)
    _prune(traces)


@compilable
def _prune(traces: Traces) -> None:
    kept = 0
    for state in eligible(traces).states:
        traces.listed[state] = bool(traces.levels[state] > 0)
        traces.states[kept] = state
        kept += traces.listed[state]
    traces.length[0] = kept
