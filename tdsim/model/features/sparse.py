"""Feature vectors without their zeros, as learners read them."""

from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Index, Indices, Ints
from tdsim.model.compilable import compilable


class Features(NamedTuple):
    """x(s) is entries `first[s]` up to `first[s + 1]`. The end comes last, and has none."""

    first: Indices
    feature: Indices
    amount: Floats
    size: int  # of the vectors
    reach: float  # the largest Σ |xᵢ(s)|: no |V| exceeds the largest |weight| by more than this

    def values(self, weights: Floats) -> Floats:
        """w·x(s) for every state. Leading axes are kept."""
        used = np.flatnonzero(np.diff(self.first))
        values = np.zeros((*weights.shape[:-1], len(self.first) - 2))
        with np.errstate(all="ignore"):  # divergence is a result, not a fault
            terms = weights[..., self.feature] * self.amount
            values[..., used] = np.add.reduceat(terms, self.first[used], axis=-1)
            return values + 0 * weights[..., :1]  # weights that are NaN leave no value at all


def of_entries(states: Ints, features: Ints, amounts: Floats, shape: tuple[int, ...]) -> Features:
    order = np.argsort(states, kind="stable")
    first = np.searchsorted(states[order], np.arange(shape[0] + 2)).astype(Index)
    reach = float(np.bincount(states, np.abs(amounts)).max(initial=0))
    return Features(first, features[order].astype(Index), amounts[order], int(shape[1]), reach)


def of_matrix(matrix: Floats) -> Features:
    states, features = np.nonzero(matrix)
    return of_entries(states, features, matrix[states, features], matrix.shape)


@compilable
def entries(features: Features, state: int) -> tuple[int, int]:
    """The first of a state's entries, and one past the last."""
    return features.first[state], features.first[state + np.uint32(1)]


@compilable
def dot(features: Features | None, weights: Floats, state: int) -> float:
    """w·x(s). Without features there is a weight for each state: a table."""
    if features is None:
        return weights[state]  # type: ignore[no-any-return]
    first, stop = entries(features, state)
    total = 0.0
    for entry in range(first, stop):
        total += weights[features.feature[entry]] * features.amount[entry]
    return total
