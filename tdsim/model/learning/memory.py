"""A learner's memory, and `update`: the one way in which any learner changes its values."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Flags, Floats
from tdsim.model.compilable import compilable
from tdsim.model.features.sparse import Features, dot, entries
from tdsim.model.learning.importance import Importance
from tdsim.model.learning.log import Log, note_change, note_comparison, note_ending
from tdsim.model.learning.traces import Traces, clear, new_traces
from tdsim.model.processes.tape import Episode
from tdsim.model.stopping import check_flag, current_stop


class Settings(NamedTuple):
    gamma: float
    alpha: float
    power: float  # unless it is 0, 1/N^power takes the place of α
    lam: float
    n: int
    first_visit: bool
    replacing: bool
    offline: bool
    beta: float = 0.0


class Memory(NamedTuple):
    """Only `values` and `counts` outlast an episode. Each table has one more place, for the end.

    With features, `values`, `held` and the traces have a place for each feature, not each state.
    """

    settings: Settings
    values: Floats  # V(s), or with features the weights; the end's stays 0
    counts: Floats  # N(s)
    visited: Flags  # counted in this episode
    held: Floats  # offline: the summed errors that wait for the episode's end
    traces: Traces
    returns: Floats  # room for a target for each step
    reward_sums: Floats  # likewise, for the part of a target that does not depend on V
    discounts: Floats  # γᵏ, for k up to n
    sure_to_end: Flags  # every episode ends from the state
    stop: Flags  # the flag of the `Stop` that the work runs under
    log: Log | None
    features: Features | None
    importance: Importance | None
    estimates: Floats  # Q for control to compare: `values` itself, or room for `evaluate`


def new_memory(
    settings: Settings,
    values: Floats,
    counts: Floats,
    steps: int,
    log: Log | None = None,
    sure_to_end: Flags | None = None,
    features: Features | None = None,
    importance: Importance | None = None,
) -> Memory:
    """Memory for episodes of up to `steps` steps."""
    places, values = len(values) + 1, np.append(values, 0.0)
    states = places - 1 if features is None else len(features.first) - 2
    return Memory(
        settings,
        values,
        np.append(counts, 0.0),
        np.zeros(states + 1, np.bool_),
        np.zeros(places),
        new_traces(places),
        np.zeros(steps + 1),
        np.zeros(steps + 1),
        settings.gamma ** np.arange(min(settings.n, steps) + 1.0),
        np.ones(states, np.bool_) if sure_to_end is None else sure_to_end,
        current_stop().flag,
        log,
        features,
        importance,
        values if features is None else np.zeros(states + 1),
    )


@compilable
def value(memory: Memory, state: int) -> float:
    """V(s), from the table or as w·x(s)."""
    return dot(memory.features, memory.values, state)


@compilable
def evaluate(memory: Memory, first: int, stop: int) -> None:
    """Bring these places of `estimates` up to date. A table's always are."""
    _evaluate(memory.features, memory, first, stop)


@compilable
def compare(
    memory: Memory,
    episode: Episode,
    t: int,
    target: float,
    now: int,
    bootstrap: float,
    weight: float = 1.0,
) -> float:
    """Count the visit at time `t`, and return its error: target − V(S_t).

    `now` is how many steps have been taken and `bootstrap` is the estimate inside the target.
    Both are only for the log. The visit counts as `weight` visits.
    """
    check_flag(memory.stop)  # every learner comes here at every step
    state = episode.states[t]
    _count(memory.features, memory.counts, state, weight)
    memory.visited[state] = True
    estimate = value(memory, state)
    note_comparison(memory.log, now, t, target, estimate, bootstrap)
    return target - estimate


@compilable
def update(memory: Memory, state: int, error: float, weight: float) -> None:
    """V(s) ← V(s) + α × error × weight; with features, w ← w + α × error × weight × x(s)."""
    _spread(memory.features, memory, state, error, weight)


@compilable
def adjust(memory: Memory, state: int, error: float, weight: float) -> None:
    """Update one place of `values`: at once if online, at the episode's end if offline."""
    if memory.settings.offline:
        before = memory.held[state]
        memory.held[state] = before + error * weight
        note_change(memory.log, state, error, weight, np.nan, before, memory.held[state])
    else:
        _apply(memory, state, error, weight)


@compilable
def assign(memory: Memory, state: int, derived: float) -> None:
    """Set a value that is derived from others, so that the log knows of it too."""
    _assign(memory.features, memory, state, derived)


@compilable
def end_episode(episode: Episode, memory: Memory) -> None:
    """Apply what was held back, and forget all that must not cross into the next episode."""
    note_ending(memory.log, len(episode.states) - 1)
    _release(memory.features, episode, memory)
    clear(memory.traces)


@compilable
def terminated(episode: Episode, memory: Memory) -> bool:
    """Whether the episode reached its end, as opposed to being cut off."""
    return bool(episode.states[-1] == len(memory.visited) - 1)


@compilable
def _apply(memory: Memory, state: int, error: float, weight: float) -> None:
    settings, before = memory.settings, memory.values[state]
    step_size = settings.alpha
    if settings.power != 0:
        visits = memory.counts[state] + (memory.counts[state] == 0)  # all may have weighed 0
        step_size = 1 / visits if settings.power == 1 else 1 / visits**settings.power
    memory.values[state] = before + step_size * error * weight
    note_change(memory.log, state, error, weight, step_size, before, memory.values[state])


# Each of these takes the features as an argument of its own, since only then does the compiler drop
# the branch that does not apply.


@compilable
def _count(features: Features | None, counts: Floats, state: int, weight: float) -> None:
    if features is None:
        counts[state] += weight


@compilable
def _spread(
    features: Features | None, memory: Memory, state: int, error: float, weight: float
) -> None:
    if features is None:
        adjust(memory, state, error, weight)
        return
    first, stop = entries(features, state)
    for entry in range(first, stop):
        adjust(memory, features.feature[entry], error, weight * features.amount[entry])


@compilable
def _assign(features: Features | None, memory: Memory, state: int, derived: float) -> None:
    if features is None:  # features derive it by themselves
        before, memory.values[state] = memory.values[state], derived
        note_change(memory.log, state, derived - before, 1.0, 1.0, before, derived)


@compilable
def _evaluate(features: Features | None, memory: Memory, first: int, stop: int) -> None:
    if features is None:
        return
    for place in range(first, stop):
        memory.estimates[place] = dot(features, memory.values, place)


@compilable
def _release(features: Features | None, episode: Episode, memory: Memory) -> None:
    if features is None:
        for state in episode.states:
            if memory.settings.offline and memory.visited[state]:
                _apply(memory, state, memory.held[state], 1.0)
                memory.held[state] = 0.0
            memory.visited[state] = False
        return
    for state in episode.states:
        memory.visited[state] = False
    if memory.settings.offline:
        for feature in range(features.size):
            _apply(memory, feature, memory.held[feature], 1.0)
            memory.held[feature] = 0.0
