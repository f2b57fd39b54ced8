"""The rows of a table of steps, as columns of numbers."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from tdsim.model.arrays import Flags, Floats, Ints

Codes = NDArray[np.int32]


@dataclass(frozen=True)
class Steps:
    """A table's columns. States are numbers into `names`, where 0 is an empty cell."""

    names: list[str]
    line: Codes
    state: Codes
    reward: Floats  # NaN where there is none
    after_gap: Flags  # a blank row or a heading comes before it
    action: Codes | None = None
    behaviour: Floats | None = None  # the action's chance; NaN where there is none
    next_state: Codes | None = None
    episode: Codes | None = None  # numbered as they first appear
    step: Floats | None = None
    terminated: Flags | None = None
    done: Flags | None = None
    truncated: Flags | None = None
    is_first: Flags | None = None
    is_last: Flags | None = None

    def in_order(self, rows: Ints) -> "Steps":
        columns = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return replace(self, **{name: c[rows] for name, c in columns.items() if c is not None})

    def flag(self, column: Flags | None) -> Flags:
        return np.zeros(len(self.state), np.bool_) if column is None else column

    @property
    def following(self) -> Codes:
        return np.zeros_like(self.state) if self.next_state is None else self.next_state

    @property
    def says_what_ends(self) -> bool:
        return self.terminated is not None or self.done is not None

    @property
    def flagged(self) -> Flags:
        """The rows that some column marks as an episode's last."""
        marks = (self.terminated, self.done, self.truncated, self.is_last)
        flagged: Flags = np.logical_or.reduce([self.flag(column) for column in marks])
        return flagged

    def appears_in(self, rows: Flags) -> Flags:
        """For each name, whether it is the state of one of `rows`."""
        return np.bincount(self.state[rows], minlength=len(self.names)) > 0
