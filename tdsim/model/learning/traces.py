"""Eligibility traces, kept so that a step costs only as much as there are live ones.

In a sweep a level is several settings' at once, and a trace lives while any of theirs does.
"""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Flags, Floats, Index, Indices
from tdsim.model.compilable import any_lane, compilable
from tdsim.model.features.sparse import Features, dot, entries

NEGLIGIBLE = 1e-16
_STEPS_BETWEEN_PRUNINGS = 64  # a list that changes at every step is much slower to go through


class Traces(NamedTuple):
    levels: Floats  # E(s)
    listed: Flags  # every state with a live trace is, and so are those whose trace lately died
    states: Indices  # the listed states come first
    length: Indices  # one number: how many they are


def new_traces(states: int) -> Traces:
    return Traces(
        np.zeros(states), np.zeros(states, np.bool_), np.zeros(states, Index), np.zeros(1, Index)
    )


@compilable
def eligible(traces: Traces) -> Traces:
    """The same traces, with only the listed states."""
    return Traces(traces.levels, traces.listed, traces.states[: traces.length[0]], traces.length)


@compilable
def set_trace(traces: Traces, state: int, level: float, t: int) -> None:
    """E(state) ← level, at time `t`. Now and then, negligible traces are dropped first."""
    if (t + 1) % _STEPS_BETWEEN_PRUNINGS == 0:
        _prune(traces)
    if not traces.listed[state]:
        traces.listed[state] = True
        traces.states[traces.length[0]] = state
        traces.length[0] += 1
    traces.levels[state] = level


@compilable
def mark(traces: Traces, features: Features | None, state: int, replacing: bool, t: int) -> None:
    """E(S) ← E(S) + 1, or 1 if replacing. With features, z ← z + x(S)."""
    if features is None:
        set_trace(traces, state, 1.0 if replacing else traces.levels[state] + 1, t)
        return
    first, stop = entries(features, state)
    for entry in range(first, stop):
        i, x = features.feature[entry], features.amount[entry]
        set_trace(traces, i, x if replacing else traces.levels[i] + x, t * (entry == first))


@compilable
def mark_dutch(traces: Traces, features: Features | None, state: int, alpha: float, t: int) -> None:
    """E(S) ← (1 − α) E(S) + 1. With features, z ← z + (1 − α z·x(S)) x(S)."""
    if features is None:
        set_trace(traces, state, (1 - alpha) * traces.levels[state] + 1, t)
        return
    first, stop = entries(features, state)
    share = 1 - alpha * dot(features, traces.levels, state)
    for entry in range(first, stop):
        i, x = features.feature[entry], features.amount[entry]
        set_trace(traces, i, traces.levels[i] + share * x, t * (entry == first))


@compilable
def clear(traces: Traces) -> None:
    for state in eligible(traces).states:
        traces.levels[state] = 0.0
        traces.listed[state] = False
    traces.length[0] = 0


@compilable
def _prune(traces: Traces) -> None:
    kept = 0
    for state in eligible(traces).states:
        alive = abs(traces.levels[state]) >= NEGLIGIBLE
        traces.levels[state] *= alive
        traces.listed[state] = any_lane(alive)
        traces.states[kept] = state
        kept += traces.listed[state]
    traces.length[0] = kept
