"""LSTD (section 9.8): the weights nearest to the first ones at which Σ δ x is 0."""

import numpy as np

from tdsim.model.arrays import Floats, totals
from tdsim.model.exact.batch import Transitions
from tdsim.model.exact.fits import spanned
from tdsim.model.exact.linear import entries_of, fixed_point


class LstdEquations:
    """A × steps = b, for steps along the directions that the visited states' features span."""

    def __init__(self, seen: Transitions, gamma: float, matrix: Floats, start: Floats) -> None:
        assert seen.visits is not None
        X = np.vstack((matrix, np.zeros(len(start))))  # the end has no features
        visits = totals(seen.sources, seen.visits, len(X))
        self._gamma, self._start, self._visited = gamma, start, visits > 0
        self._directions = spanned(X[self._visited], visits[self._visited])
        self._B, self._first_values = X @ self._directions, X @ start
        size = self._directions.shape[1]
        self._A, self._b = np.zeros((size, size)), np.zeros(size)
        self.add(seen)

    def can_add(self, seen: Transitions) -> bool:
        """A state that is new may bring a new direction."""
        return bool(self._visited[seen.sources].all())

    def add(self, seen: Transitions) -> None:
        assert seen.visits is not None
        used = np.zeros(len(self._B), np.bool_)
        used[seen.sources] = used[seen.targets] = True
        place, size = used.cumsum() - 1, int(used.sum())
        sources, targets = place[seen.sources], place[seen.targets]
        # The TD errors of values V, summed by state, are rewards − slopes V.
        slopes = totals(sources * size + targets, -self._gamma * seen.counts, size**2)
        slopes[:: size + 1] += totals(sources, seen.visits, size)
        slopes, rewards = slopes.reshape(size, size), totals(sources, seen.rewards, size)
        B = self._B[used]
        self._A += B.T @ slopes @ B
        self._b += B.T @ (rewards - slopes @ self._first_values[used])

    def weights(self) -> Floats:
        """NaN if no single set of weights solves them."""
        size = len(self._A)
        if size and np.linalg.matrix_rank(self._A, tol=1e-11) < size:
            return self._start * np.nan
        steps = fixed_point(self._b, *entries_of(np.eye(size) - self._A))
        weights: Floats = self._start + self._directions @ steps
        return weights
