"""A Markov reward process, as a table of outcomes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from tdsim.model.arrays import Flags, Floats, Index, Indices, Ints, totals
from tdsim.model.errors import InputError

SUM_TOLERANCE = 1e-6
_ROWS_AT_A_TIME = 10_000


class Outcome(NamedTuple):
    """One thing that can happen in `state`."""

    state: str | None  # None: this is a way for an episode to start
    probability: float | tuple[float, ...]  # a tuple gives one for each phase
    reward: float
    next_state: str | None  # None: the episode ends
    label: str = ""


def start_in(state: str, probability: float = 1.0, label: str = "") -> Outcome:
    return Outcome(None, probability, 0.0, state, label)


class OutcomeColumns:
    """Kept by column. With an object for each of very many rows, collecting garbage would stall."""

    def __init__(self, *columns: NDArray[Any]) -> None:
        self._columns = columns

    @classmethod
    def of(cls, rows: Sequence[Outcome]) -> "OutcomeColumns":
        return cls(*(np.fromiter(column, object, len(rows)) for column in zip(*rows, strict=True)))

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, row: SupportsIndex) -> Outcome:
        return Outcome._make([column.item(row) for column in self._columns])

    def __iter__(self) -> Iterator[Outcome]:
        for first in range(0, len(self), _ROWS_AT_A_TIME):
            parts = (column[first : first + _ROWS_AT_A_TIME].tolist() for column in self._columns)
            yield from map(Outcome._make, zip(*parts, strict=True))


class Process:
    """Outcomes sorted by state into numbered rows.

    State number `end`, one past the last, is where episodes end and also where they come from:
    its rows are the ways to start.
    """

    events: NDArray[Any] | None = None  # by row: what its label says, as data for a drawing

    def __init__(self, states: Sequence[str], outcomes: Iterable[Outcome]) -> None:
        number = {name: i for i, name in enumerate((*states, None))}
        rows = sorted(outcomes, key=lambda outcome: number[outcome.state])
        self.outcomes = OutcomeColumns.of(rows)
        self._set_rows(
            states,
            np.array([number[row.state] for row in rows]),
            _by_phase([row.probability for row in rows]),
            np.array([row.reward for row in rows]),
            np.array([number[row.next_state] for row in rows]),
        )

    @classmethod
    def of_arrays(
        cls,
        states: Sequence[str],
        source: Ints,
        probability: Floats,
        reward: Floats,
        target: Ints,
        labels: NDArray[Any] | None = None,
    ) -> "Process":
        """From a column for each of an outcome's fields, with numbers for states."""
        process, order = cls.__new__(cls), np.argsort(source, kind="stable")
        names = np.array([*states, None], object)
        labels = np.full(len(order), "", object) if labels is None else labels[order]
        process._set_rows(
            states, source[order], probability[None, order], reward[order], target[order]
        )
        sources, targets = names[process.source], names[process.target]
        process.outcomes = OutcomeColumns(
            sources, probability[order], process.reward, targets, labels
        )
        return process

    def _set_rows(
        self, states: Sequence[str], source: Ints, probability: Floats, reward: Floats, target: Ints
    ) -> None:
        self.states = tuple(states)
        self.end = len(self.states)
        self.source, self.target = source.astype(Index), target.astype(Index)
        self.reward = reward.astype(np.float64, copy=False)
        self.first_row = np.searchsorted(self.source, np.arange(self.end + 2))
        self.probability = probability  # [phase, row]
        self._normalise()

    def rows_from(self, state: int) -> range:
        return range(self.first_row[state], self.first_row[state + 1])

    def transitions(self, phase: int = 0) -> Floats:
        """P[s, s′], with the end's column and, as its row, the start distribution."""
        size = self.end + 1
        cells = self.source.astype(np.int64) * size + self.target
        return totals(cells, self.probability[phase], size**2).reshape(size, size)

    def expected_rewards(self, phase: int = 0) -> Floats:
        return totals(self.source, self.probability[phase] * self.reward)[: self.end]

    @cached_property
    def reachable(self) -> Flags:
        """For each state, whether some episode can get there."""
        possible = self.probability.any(axis=0)
        starts = np.arange(self.end + 1) == self.end
        return reached_from(starts, self.source[possible], self.target[possible])[: self.end]

    @cached_property
    def endless(self) -> Flags:
        """For each state, whether an episode that gets there may never end."""
        return may_never_end(self.end, *self._steps())

    @cached_property
    def trapped(self) -> Flags:
        """For each state, whether an episode that gets there can no longer end."""
        return cannot_end(self.end, *self._steps())

    def _steps(self) -> tuple[Indices, Indices]:
        """The source and target of every step that can happen."""
        possible = self.probability.any(axis=0) & (self.source != self.end)
        return self.source[possible], self.target[possible]

    def _normalise(self) -> None:
        for probability in self.probability:
            sums = totals(self.source, probability, self.end + 1)
            for state in np.flatnonzero(~(abs(sums - 1) <= SUM_TOLERANCE)):
                where = "of starting" if state == self.end else f"from {self.states[state]!r}"
                raise InputError(f"the probabilities {where} sum to {sums[state]:.7g}, not 1")
            probability /= sums[self.source]


def reached_from(marked: Flags, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The marked states, and all that the links from `sources` to `targets` lead to from them."""
    # A set of states is a number with a bit for each. Arrays would take a pass for each step along.
    links = np.zeros((len(marked) + 1, len(marked)), np.bool_)
    links[sources, targets], links[-1] = True, marked
    packed = np.packbits(links, axis=1, bitorder="little")
    found = waiting = int.from_bytes(packed[-1].tobytes(), "little")
    while waiting:
        state = waiting.bit_length() - 1
        new = int.from_bytes(packed[state].tobytes(), "little") & ~found
        found, waiting = found | new, waiting ^ 1 << state | new
    bits = np.frombuffer(found.to_bytes(packed.shape[1], "little"), np.uint8)
    return np.unpackbits(bits, count=len(marked), bitorder="little").astype(np.bool_)


def cannot_end(end: int, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The states from which these links offer no way to the end."""
    return ~reached_from(np.arange(end + 1) == end, targets, sources)[:end]


def may_never_end(end: int, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The states from which these links lead to one that has no way to the end."""
    return reached_from(np.append(cannot_end(end, sources, targets), False), targets, sources)[:end]


def _by_phase(probabilities: list[float | tuple[float, ...]]) -> Floats:
    phases = max((len(p) for p in probabilities if isinstance(p, tuple)), default=1)
    table = [p if isinstance(p, tuple) else (p,) * phases for p in probabilities]
    return np.array(table, np.float64).reshape(-1, phases).T.copy()
