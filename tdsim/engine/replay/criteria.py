"""What a prediction learner's estimates are judged by."""

from functools import lru_cache

import numpy as np

from tdsim.engine.replay.kernels import ErrorCriteria
from tdsim.model.arrays import Floats, Index, Ints, totals
from tdsim.model.exact.truth import divergence_bound, true_values_if_any
from tdsim.model.exact.visits import visit_shares
from tdsim.model.features.basis import Basis
from tdsim.model.features.sparse import of_matrix
from tdsim.model.processes.environment import Environment


def criteria_for(
    environment: Environment, gamma: float, initial: Floats, basis: Basis | None, weighted: bool
) -> ErrorCriteria:
    bound = divergence_bound(environment, gamma, initial)
    return _criteria(environment, gamma, basis, weighted)._replace(bound=bound)


def error_shares(environment: Environment, gamma: float, weighted: bool) -> Floats:
    """How much each state counts in the error: its share of visits, or 1; 0 if not at all."""
    if (truth := true_values_if_any(environment, gamma)) is None:
        return np.zeros(environment.end)
    judged = environment.reachable & np.isfinite(truth).all(axis=0)
    return np.where(judged, visit_shares(environment) if weighted else 1.0, 0.0)


@lru_cache(maxsize=8)
def _criteria(
    environment: Environment, gamma: float, basis: Basis | None, weighted: bool
) -> ErrorCriteria:
    truth = true_values_if_any(environment, gamma)
    truth = np.zeros((1, environment.end)) if truth is None else truth.copy()
    shares, features = error_shares(environment, gamma, weighted), basis.sparse if basis else None
    judged = np.flatnonzero(shares)
    if basis and len(judged):
        matrix, truth, shares = _condensed(basis, judged, truth[:, judged], shares[judged])
        features, judged = of_matrix(matrix), np.arange(len(matrix))
        weights = shares * len(judged)
    else:
        weights = shares * len(judged) / (shares.sum() or 1)
    period = environment.phase_length
    return ErrorCriteria(truth, judged.astype(Index), period, np.inf, weights, features)


def _condensed(
    basis: Basis, states: Ints, truth: Floats, shares: Floats
) -> tuple[Floats, Floats, Floats]:
    """Fewer states that give any weights the same error, since it is measured every episode.

    States with equal features become one; if that leaves many, a QR decomposition leaves one for
    each feature. A last state without features holds the error that no weights can remove.
    """
    shares, matrix = shares / shares.sum(), basis.matrix[states]
    number: dict[bytes, int] = {}
    kinds = np.array([number.setdefault(row.tobytes(), len(number)) for row in matrix])
    matrix, merged = matrix[np.unique(kinds, return_index=True)[1]], totals(kinds, shares)
    means = np.array([totals(kinds, shares * phase) / merged for phase in truth])
    rest = np.square(truth - means[:, kinds]) @ shares
    if np.count_nonzero(matrix) > matrix.shape[1] ** 2:
        Q, matrix = np.linalg.qr(np.sqrt(merged)[:, None] * matrix)
        scaled = means * np.sqrt(merged)
        means, merged = scaled @ Q, np.ones(len(matrix))
        rest += np.square(scaled - means @ Q.T).sum(axis=1)
    matrix = np.vstack((matrix, np.zeros(matrix.shape[1])))
    return (
        matrix,
        np.ascontiguousarray(np.column_stack((means, np.sqrt(rest)))),
        np.append(merged, 1),
    )
