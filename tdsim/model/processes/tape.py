"""Experience, recorded once and replayed by every learner."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Index, Indices, Ints
from tdsim.model.compilable import compilable


class Episode(NamedTuple):
    """S₀ … S_T and R₁ … R_T, indexed as in the book; `rewards[0]` is unused.

    With n states, number n stands for the end. An episode whose last state is any other was
    cut off there.
    """

    states: Indices
    rewards: Floats

    @property
    def steps(self) -> int:
        return len(self.states) - 1


class Tape(NamedTuple):
    """Episodes laid end to end, as row numbers in a table of outcomes: four bytes a step.

    An episode of T steps takes T + 1 places, the first for the outcome that starts it.
    """

    rows: Indices
    bounds: Ints  # episode k is rows[bounds[k] : bounds[k + 1]]
    state_of_row: Indices
    reward_of_row: Floats

    @property
    def episodes(self) -> int:
        return len(self.bounds) - 1

    def steps_before(self, episode: int) -> int:
        return int(self.bounds[episode]) - episode

    def rows_of(self, episode: int) -> Indices:
        return self.rows[self.bounds[episode] : self.bounds[episode + 1]]

    def episode(self, episode: int) -> Episode:
        rows = self.rows_of(episode)
        return Episode(self.state_of_row.take(rows), self.reward_of_row.take(rows))

    def first(self, episodes: int) -> "Tape":
        bounds = self.bounds[: episodes + 1]
        return self._replace(rows=self.rows[: bounds[-1]], bounds=bounds)

    def replacing(self, episode: int, rows: Indices) -> "Tape":
        start, stop = self.bounds[episode : episode + 2]
        bounds = self.bounds.copy()
        bounds[episode + 1 :] += len(rows) - (stop - start)
        spliced = np.concatenate((self.rows[:start], rows, self.rows[stop:]))
        return self._replace(rows=spliced, bounds=bounds)


@compilable
def read_episode(tape: Tape, episode: int, buffer: Episode) -> Episode:
    """`tape.episode(episode)` for compiled code, which may not allocate: it lives in `buffer`."""
    start = tape.bounds[episode]
    rows = tape.rows[start : tape.bounds[episode + 1]]
    for t in range(len(rows)):
        row = rows[t]
        buffer.states[t], buffer.rewards[t] = tape.state_of_row[row], tape.reward_of_row[row]
    return Episode(buffer.states[: len(rows)], buffer.rewards[: len(rows)])


def bounds_from(lengths: Iterable[int] | Ints) -> Ints:
    counts = lengths if isinstance(lengths, np.ndarray) else list(lengths)
    return np.concatenate(([0], np.cumsum(counts))).astype(np.int64)


def tape_of(episodes: Sequence[Episode]) -> Tape:
    """A tape of given episodes, where every step is an outcome of its own."""
    states = np.concatenate([episode.states for episode in episodes]).astype(Index)
    rewards = np.concatenate([episode.rewards for episode in episodes]).astype(np.float64)
    bounds = bounds_from(len(episode.states) for episode in episodes)
    return Tape(np.arange(len(states), dtype=Index), bounds, states, rewards)


def join(tapes: Sequence[Tape]) -> Tape:
    """Tapes of one environment, one after another."""
    return tapes[0]._replace(
        rows=np.concatenate([tape.rows for tape in tapes]),
        bounds=bounds_from(np.concatenate([np.diff(tape.bounds) for tape in tapes])),
    )
