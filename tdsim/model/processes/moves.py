"""A process as it is listed: rows with names in them, kept as arrays since they can be millions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdsim.model.arrays import Flags, Floats, Ints, kinds_of
from tdsim.model.processes.process import Outcome, OutcomeColumns

_COLUMNS = ("state", "next_state", "action", "label", "probability", "reward")


class Move(NamedTuple):
    """An outcome, given that an action is taken."""

    action: str
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Moves:
    """States are places in `names`, and actions and labels in `words`. Place 0 is None, or ""."""

    names: tuple[str | None, ...]
    words: tuple[str, ...]
    state: Ints
    next_state: Ints
    action: Ints
    label: Ints
    probability: Floats
    reward: Floats

    @classmethod
    def of(cls, moves: Iterable[Move]) -> "Moves":
        if isinstance(moves, Moves):
            return moves
        none = np.zeros(0, np.int64)
        return cls((None,), ("",), none, none, none, none, np.zeros(0), np.zeros(0)).after(moves)

    def after(self, moves: Iterable[Move]) -> "Moves":
        """A table with these moves first, and then its own."""
        if not (listed := list(moves)):
            return self
        names = {name: i for i, name in enumerate(self.names)}
        words = {word: i for i, word in enumerate(self.words)}
        columns = {
            "state": [names.setdefault(row.state, len(names)) for _, row in listed],
            "next_state": [names.setdefault(row.next_state, len(names)) for _, row in listed],
            "action": [words.setdefault(action, len(words)) for action, _ in listed],
            "label": [words.setdefault(row.label, len(words)) for _, row in listed],
            "probability": [chance_of(row) for _, row in listed],
            "reward": [row.reward for _, row in listed],
        }
        joined = {
            name: np.concatenate((np.array(column, (own := getattr(self, name)).dtype), own))
            for name, column in columns.items()
        }
        return Moves(tuple(names), tuple(words), **joined)

    def __len__(self) -> int:
        return len(self.state)

    def __iter__(self) -> Iterator[Move]:
        return map(Move, self.worded(self.action), self.outcomes())

    def where(self, rows: Flags | Ints) -> "Moves":
        if rows.dtype == np.bool_ and rows.all():
            return self  # a copy may take hundreds of megabytes
        return replace(self, **{name: getattr(self, name)[rows] for name in _COLUMNS})

    def outcomes(self) -> OutcomeColumns:
        names = np.array(self.names, object)
        columns = names[self.state], self.probability, self.reward, names[self.next_state]
        return OutcomeColumns(*columns, self.worded(self.label))

    def worded(self, numbers: Ints) -> NDArray[Any]:
        return np.array(self.words, object)[numbers]

    def named(self, numbers: Ints) -> list[str]:
        return [str(self.names[number]) for number in numbers.tolist()]

    def among(self, numbers: Ints) -> Flags:
        """For each name, whether it is one of these."""
        return np.bincount(numbers, minlength=len(self.names)) > 0

    def absorbing(self) -> Flags:
        """For each name, whether its every outcome is to stay, with reward 0."""
        possible = (self.probability != 0) & (self.state != 0)
        leaves = possible & ((self.next_state != self.state) | (self.reward != 0))
        return self.among(self.state[possible]) & ~self.among(self.state[leaves])

    def ending_at(self, ends: Flags) -> "Moves":
        """Every step into a marked name ends the episode."""
        ending = ends[self.next_state] & (self.state != 0)
        return replace(self, next_state=np.where(ending, 0, self.next_state))

    def labelled(self) -> "Moves":
        """Each step that has no label gets the usual one."""
        rows = np.flatnonzero((self.label == 0) & (self.state != 0))
        kinds, firsts = kinds_of(self.action[rows] * len(self.names) + self.next_state[rows])
        words, label = {word: i for i, word in enumerate(self.words)}, self.label.copy()
        usual = [words.setdefault(usual_label(*m), len(words)) for m in self.where(rows[firsts])]
        label[rows] = np.array(usual, np.int64)[kinds]
        return replace(self, words=tuple(words), label=label)


def chance_of(row: Outcome) -> float:
    """A listed process has a single phase."""
    return row.probability[0] if isinstance(row.probability, tuple) else row.probability


def usual_label(action: str, row: Outcome) -> str:
    return f"action {action} to {row.next_state}" if action else f"to {row.next_state}"


def in_order_met(numbers: Ints) -> Ints:
    """The distinct numbers, in the order in which they first appear."""
    first = np.full(numbers.max(initial=0) + 1, len(numbers))
    np.minimum.at(first, numbers, np.arange(len(numbers)))
    met: Ints = numbers[np.sort(first[first < len(numbers)])]
    return met


def places_of(numbers: Ints, count: int) -> Ints:
    """For each number below `count`, its place in `numbers`, or `len(numbers)` if absent."""
    places = np.full(count, len(numbers))
    places[numbers] = np.arange(len(numbers))
    return places
