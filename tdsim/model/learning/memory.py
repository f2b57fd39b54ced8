"""A learner's memory, and `update`: the one way in which any learner changes its values."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Flags, Floats
from tdsim.model.compilable import compilable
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


class Memory(NamedTuple):
    """Only `values` and `counts` outlast an episode. Each table has one more place, for the end."""

    settings: Settings
    values: Floats  # V(s); the end's stays 0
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


def new_memory(
    settings: Settings,
    values: Floats,
    counts: Floats,
    steps: int,
    log: Log | None = None,
    sure_to_end: Flags | None = None,
) -> Memory:
    """Memory for episodes of up to `steps` steps."""
    places = len(values) + 1
    return Memory(
        settings,
        np.append(values, 0.0),
        np.append(counts, 0.0),
        np.zeros(places, np.bool_),
        np.zeros(places),
        new_traces(places),
        np.zeros(steps + 1),
        np.zeros(steps + 1),
        settings.gamma ** np.arange(min(settings.n, steps) + 1.0),
        np.ones(len(values), np.bool_) if sure_to_end is None else sure_to_end,
        current_stop().flag,
        log,
    )


@compilable
def compare(
    memory: Memory, episode: Episode, t: int, target: float, now: int, bootstrap: float
) -> float:
    """Count the visit at time `t`, and return its error: target − V(S_t).

    `now` is how many steps have been taken and `bootstrap` is the estimate inside the target.
    Both are only for the log.
    """
    check_flag(memory.stop)  # every learner comes here at every step
    state = episode.states[t]
    memory.counts[state] += 1
    memory.visited[state] = True
    estimate: float = memory.values[state]
    note_comparison(memory.log, now, t, target, estimate, bootstrap)
    return target - estimate


@compilable
def update(memory: Memory, state: int, error: float, weight: float) -> None:
    """V(s) ← V(s) + α × error × weight: at once if online, at the episode's end if offline."""
    if memory.settings.offline:
        before = memory.held[state]
        memory.held[state] = before + error * weight
        note_change(memory.log, state, error, weight, np.nan, before, memory.held[state])
    else:
        _apply(memory, state, error, weight)


@compilable
def assign(memory: Memory, state: int, value: float) -> None:
    """Set a value that is derived from others, so that the log knows of it too."""
    before, memory.values[state] = memory.values[state], value
    note_change(memory.log, state, value - before, 1.0, 1.0, before, value)


@compilable
def end_episode(episode: Episode, memory: Memory) -> None:
    """Apply what was held back, and forget all that must not cross into the next episode."""
    note_ending(memory.log, len(episode.states) - 1)
    for state in episode.states:
        if memory.settings.offline and memory.visited[state]:
            _apply(memory, state, memory.held[state], 1.0)
            memory.held[state] = 0.0
        memory.visited[state] = False
    clear(memory.traces)


@compilable
def terminated(episode: Episode, memory: Memory) -> bool:
    """Whether the episode reached its end, as opposed to being cut off."""
    return bool(episode.states[-1] == len(memory.values) - 1)


@compilable
def _apply(memory: Memory, state: int, error: float, weight: float) -> None:
    settings, before = memory.settings, memory.values[state]
    step_size = settings.alpha
    if settings.power == 1:
        step_size = 1 / memory.counts[state]
    elif settings.power != 0:
        step_size = 1 / memory.counts[state] ** settings.power
    memory.values[state] = before + step_size * error * weight
    note_change(memory.log, state, error, weight, step_size, before, memory.values[state])
