"""The actions of every state, numbered as state–action pairs."""

from collections.abc import Iterable, Sequence

import numpy as np

from tdsim.model.arrays import Flags, Floats, Index
from tdsim.model.errors import LimitError
from tdsim.model.limits import MAX_ACTIONS, MAX_PAIRS

TIE = 1e-10  # solved values this close, relative to their size, differ only by rounding


class Actions:
    """A state's pairs have consecutive numbers. Action values and policies are arrays by pair."""

    def __init__(self, of_state: Iterable[Sequence[str]]) -> None:
        self.of_state = tuple(map(tuple, of_state))
        counts = [len(names) for names in self.of_state]
        self.pairs = sum(counts)
        if max(counts) > MAX_ACTIONS:
            raise LimitError(f"a state has {max(counts):,} actions, and the limit is {MAX_ACTIONS}")
        if self.pairs > MAX_PAIRS:
            raise LimitError(
                f"there are {self.pairs:,} state–action pairs, and the limit is {MAX_PAIRS:,}"
            )
        self.names = tuple(name for names in self.of_state for name in names)  # by pair
        self.first_pair = np.cumsum([0, *counts]).astype(Index)
        self.state_of_pair = np.repeat(np.arange(len(counts)), counts)

    def pairs_of(self, state: int) -> range:
        return range(self.first_pair[state], self.first_pair[state + 1])

    def pair(self, state: int, action: str) -> int:
        return int(self.first_pair[state]) + self.of_state[state].index(action)

    def largest(self, action_values: Floats) -> Floats:
        """For each state, the value of its best action. Leading axes are kept."""
        return np.fmax.reduceat(action_values, self.first_pair[:-1], axis=-1)

    def best(self, action_values: Floats, tie: float = 0.0) -> Flags:
        """For each pair, whether no action of its state is better by more than `tie` allows."""
        top = self.largest(action_values)[self.state_of_pair]
        sizes = np.abs(action_values[np.isfinite(action_values)])
        margin = tie * np.maximum(np.nan_to_num(np.abs(top), posinf=0), 1e-4 * sizes.max(initial=0))
        best: Flags = action_values >= top - margin
        return best

    def any(self, marked: Flags) -> Flags:
        """For each state, whether any of its pairs is marked."""
        return np.logical_or.reduceat(marked, self.first_pair[:-1])

    def among(self, allowed: Flags) -> Floats:
        """The policy that takes the allowed actions equally often, or all where none is allowed."""
        states = self.state_of_pair
        taken = allowed | ~self.any(allowed)[states]
        policy: Floats = taken / np.bincount(states[taken])[states]
        return policy

    def uniform(self) -> Floats:
        return self.among(np.ones(self.pairs, np.bool_))

    def greedy(self, action_values: Floats, tie: float = 0.0) -> Floats:
        """The policy that shares each state equally among its best actions."""
        return self.among(self.best(action_values, tie))
