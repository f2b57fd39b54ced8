"""What can follow a state: by the process, or by the transitions seen."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints, totals
from tdsim.model.processes.environment import Environment

_MOST_BRANCHES = 24


class Branch(NamedTuple):
    state: int  # as observed; the environment's `end` if the episode ends
    reward: float
    chance: float
    label: str = ""
    taken: bool = False
    value: float = math.nan  # the estimate that a target takes from here
    onward: int = 0  # how many outcomes follow in their turn, if that is known


class Fork(NamedTuple):
    branches: tuple[Branch, ...]  # the likeliest, and the one taken
    total: int  # how many there are in all


def fork_at(frame: Frame, time: int) -> Fork:
    """The outcomes of the episode's S_t, with the one that came about if it has yet."""
    environment, rows = frame.scene.environment, frame.rows
    taken = int(rows[time + 1]) if time < frame.step else None
    if environment.process:
        return fork_of_process(frame, int(environment.process.target[rows[time]]), taken)
    return fork_of_data(frame, int(frame.episode.states[time]), taken)


def fork_of_process(
    frame: Frame, hidden: int, taken: int | None = None, values: Floats | None = None
) -> Fork:
    """`values` are those of the process's own states."""
    environment, process = frame.scene.environment, frame.scene.environment.process
    assert process
    rows = np.array(process.rows_from(hidden))
    chances = process.probability[environment.phase_of(frame.number), rows]

    def branch(place: int) -> Branch:
        row = int(rows[place])
        target = int(process.target[row])
        return Branch(
            int(environment.observed[target]),
            float(process.reward[row]),
            float(chances[place]),
            process.outcomes[row].label,
            row == taken,
            math.nan if values is None else float(values[target]),
            0 if target == process.end else len(process.rows_from(target)),
        )

    places = _likeliest(chances, None if taken is None else taken - int(rows[0]))
    return Fork(tuple(map(branch, places)), int(np.count_nonzero(chances)))


def fork_of_data(frame: Frame, state: int, taken: int | None = None) -> Fork:
    """By how often each transition has been seen so far. Data is replayed in order, in rounds."""
    environment = frame.scene.environment
    seen = int(frame.tape.bounds[frame.number]) + frame.step + 1
    rounds, rest = divmod(seen, len(environment.given.rows))
    rows = _departures(environment, state).rows
    return _counted(environment, state, rounds + (rows < rest).astype(np.float64), taken, None)


def fork_of_counts(environment: Environment, state: int, counts: Floats, values: Floats) -> Fork:
    """By a count for every row of the environment. `values` are the observed states'."""
    return _counted(environment, state, counts[_departures(environment, state).rows], None, values)


class _Departures(NamedTuple):
    rows: Ints  # those that leave one state
    kinds: Ints  # for each, which of the distinct pairs of next state and reward it is
    examples: Ints  # a row of each kind


@lru_cache(maxsize=32)
def _departures(environment: Environment, state: int) -> _Departures:
    given, rows = environment.given, np.flatnonzero(environment.source_of_row == state)
    pairs = np.column_stack((given.state_of_row[rows], given.reward_of_row[rows]))
    _, firsts, kinds = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    return _Departures(rows, kinds.ravel(), rows[firsts])


def _counted(
    environment: Environment, state: int, counts: Floats, taken: int | None, values: Floats | None
) -> Fork:
    given, (rows, kinds, examples) = environment.given, _departures(environment, state)
    times = totals(kinds, counts)
    departures = times.sum()
    kind_taken = None if taken is None else int(kinds[np.searchsorted(rows, taken)])

    def branch(kind: int) -> Branch:
        target = int(given.state_of_row[examples[kind]])
        return Branch(
            target,
            float(given.reward_of_row[examples[kind]]),
            float(times[kind] / departures),
            f"seen {times[kind]:,.0f} of {departures:,.0f} times",
            kind == kind_taken,
            math.nan if values is None else float(values[target]),
        )

    return Fork(tuple(map(branch, _likeliest(times, kind_taken))), int(np.count_nonzero(times)))


def _likeliest(chances: Floats, taken: int | None) -> list[int]:
    """Their places, in order, with the taken one among them however unlikely it was."""
    ranks = chances.copy()
    if taken is not None:
        ranks[taken] = np.inf
    best = np.argsort(-ranks, kind="stable")[:_MOST_BRANCHES]
    return sorted(best[ranks[best] > 0].tolist())
