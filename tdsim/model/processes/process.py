"""A Markov reward process, as a table of outcomes."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from tdsim.model.arrays import Flags, Floats, Index, Indices, Ints, totals
from tdsim.model.errors import InputError

SUM_TOLERANCE = 1e-6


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

    def __init__(self, rows: Sequence[Outcome]) -> None:
        self._count, self._columns = len(rows), tuple(zip(*rows, strict=True))

    @classmethod
    def of_columns(cls, *columns: Sequence[object]) -> "OutcomeColumns":
        outcomes = cls(())
        outcomes._count, outcomes._columns = len(columns[0]), tuple(map(tuple, columns))
        return outcomes

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, row: SupportsIndex) -> Outcome:
        return Outcome._make([column[row] for column in self._columns])

    def __iter__(self) -> Iterator[Outcome]:
        return map(Outcome._make, zip(*self._columns, strict=True))


class Process:
    """Outcomes sorted by state into numbered rows.

    State number `end`, one past the last, is where episodes end and also where they come from:
    its rows are the ways to start.
    """

    def __init__(self, states: Sequence[str], outcomes: Iterable[Outcome]) -> None:
        number = {name: i for i, name in enumerate((*states, None))}
        rows = sorted(outcomes, key=lambda outcome: number[outcome.state])
        self.outcomes = OutcomeColumns(rows)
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
        labels = np.full(len(order), "", object) if labels is None else labels
        columns = names[source], probability, reward, names[target], labels
        process.outcomes = OutcomeColumns.of_columns(
            *(column[order].tolist() for column in columns)
        )
        process._set_rows(
            states, source[order], probability[None, order], reward[order], target[order]
        )
        return process

    def _set_rows(
        self, states: Sequence[str], source: Ints, probability: Floats, reward: Floats, target: Ints
    ) -> None:
        self.states = tuple(states)
        self.end = len(self.states)
        self.source, self.target = source.astype(Index), target.astype(Index)
        self.reward = reward.astype(np.float64)
        self.first_row = np.searchsorted(self.source, np.arange(self.end + 2))
        self.probability = probability  # [phase, row]
        self._normalise()

    def rows_from(self, state: int) -> range:
        return range(self.first_row[state], self.first_row[state + 1])

    def transitions(self, phase: int = 0) -> Floats:
        """P[s, s′], with the end's column and, as its row, the start distribution."""
        matrix = np.zeros((self.end + 1, self.end + 1))
        np.add.at(matrix, (self.source, self.target), self.probability[phase])
        return matrix

    def expected_rewards(self, phase: int = 0) -> Floats:
        return totals(self.source, self.probability[phase] * self.reward)[: self.end]

    @cached_property
    def reachable(self) -> Flags:
        """For each state, whether some episode can get there."""
        possible = self.probability.any(axis=0)
        starts = np.arange(self.end + 1) == self.end
        return spread(starts, self.source[possible], self.target[possible])[: self.end]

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


def spread(marked: Flags, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The marked states, and all that the links from `sources` to `targets` lead to from them."""
    marked = marked.copy()
    while len(new := targets[marked[sources] & ~marked[targets]]):
        marked[new] = True
    return marked


def cannot_end(end: int, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The states from which these links offer no way to the end."""
    return ~spread(np.arange(end + 1) == end, targets, sources)[:end]


def may_never_end(end: int, sources: Indices | Ints, targets: Indices | Ints) -> Flags:
    """The states from which these links lead to one that has no way to the end."""
    return spread(np.append(cannot_end(end, sources, targets), False), targets, sources)[:end]


def absorbing_states(outcomes: Iterable[Outcome]) -> set[str]:
    """Those whose every outcome is to stay, with reward 0: a usual way to write an end."""
    stays: dict[str, bool] = {}
    for state, probability, reward, next_state, _ in outcomes:
        if state is not None and probability:
            stays[state] = stays.get(state, True) and next_state == state and reward == 0
    return {state for state, always in stays.items() if always}


def ending_at(ends: Container[str | None], outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The outcomes, with every step into one of `ends` ending the episode."""
    return [
        row._replace(next_state=None) if row.next_state in ends and row.state is not None else row
        for row in outcomes
    ]


def _by_phase(probabilities: list[float | tuple[float, ...]]) -> Floats:
    phases = max((len(p) for p in probabilities if isinstance(p, tuple)), default=1)
    table = [p if isinstance(p, tuple) else (p,) * phases for p in probabilities]
    return np.array(table, np.float64).reshape(-1, phases).T.copy()
