"""Where learners with features settle: the best fit, and TD's fixed point (section 9.4)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import NoAnswerError
from tdsim.model.exact.linear import entries_of, fixed_point
from tdsim.model.exact.truth import sampled_values, true_values
from tdsim.model.exact.visits import expected_visits, visit_shares
from tdsim.model.features.basis import Basis, basis_for, initial_weights
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.processes.environment import Environment

_ROUNDING = 1e-11  # a direction this much weaker than the strongest is taken to be none


def best_fit(environment: Environment, gamma: float, learner: Learner, phase: int = 0) -> Floats:
    """The values with the least μ-weighted squared error that its features allow."""
    basis, start = _basis(environment, learner), initial_weights(environment, learner)
    truth, shares = true_values(environment, gamma)[phase], visit_shares(environment)
    return basis.matrix @ least_squares(basis.matrix, shares, truth, start)


class _Equations(NamedTuple):
    """The parts of TD's expected update that are the same at every λ, for the visited states."""

    directions: Floats  # [feature, direction]
    visited: Floats  # D B, where B[state, direction] is how a step that way moves the values
    differences: Floats  # B − γ P B
    errors: Floats  # the expected TD errors of the first weights
    links: tuple[Ints, Ints, Floats]  # P's entries: from, to and chance


@lru_cache(maxsize=MAX_LEARNERS)
def _equations(environment: Environment, gamma: float, learner: Learner, phase: int) -> _Equations:
    valued = environment if learner.correction == NONE else environment.on_policy
    sampled_values(valued, gamma)  # raises, with the reason, if there are no values
    assert valued.process and environment.process
    matrix, start = _basis(environment, learner).matrix, initial_weights(environment, learner)
    visits = expected_visits(environment.process, phase)
    seen = np.flatnonzero(visits)
    X, P = matrix[environment.observed[seen]], valued.process.transitions(phase)[:-1, :-1]
    P = P if len(seen) == len(P) else P[np.ix_(seen, seen)]
    directions = spanned(X, visits[seen])
    B = X @ directions
    errors = valued.process.expected_rewards(phase)[seen] + gamma * P @ (X @ start) - X @ start
    differences = B - gamma * (P @ B)
    return _Equations(directions, visits[seen, None] * B, differences, errors, entries_of(P))


@lru_cache(maxsize=16)
def _settled(
    environment: Environment, gamma: float, learner: Learner, lam: float, phase: int
) -> Floats:
    directions, Z, differences, errors, links = _equations(environment, gamma, learner, phase)
    sources, targets, chances = links
    try:
        if gamma * lam:  # the expected trace in each state, times its visits: Z = D B + γλ Pᵀ Z
            Z = fixed_point(Z, targets, sources, gamma * lam * chances)
        # At the fixed point, one more expected update leaves the weights where they are.
        W = np.eye(Z.shape[1]) - Z.T @ differences
        steps = fixed_point(Z.T @ errors, *entries_of(W))
    except np.linalg.LinAlgError:
        raise NoAnswerError("with these features TD has no single fixed point") from None
    weights = initial_weights(environment, learner) + directions @ steps
    values: Floats = _basis(environment, learner).matrix @ weights
    return values


def td_fixed_point(
    environment: Environment, gamma: float, learner: Learner, lam: float = 0.0, phase: int = 0
) -> Floats:
    """The values at which TD(λ)'s expected update is 0. Off-policy, TD may run away from them."""
    _basis(environment, learner)
    correction = NONE if learner.correction == NONE else None
    essential = Learner(initial=learner.initial, features=learner.features, correction=correction)
    return _settled(environment, gamma, essential, lam, phase).copy()


def least_squares(matrix: Floats, shares: Floats, values: Floats, start: Floats) -> Floats:
    """The weights nearest to `start` whose squared error, weighted by `shares`, is least."""
    known = (shares > 0) & np.isfinite(values)
    roots, X = np.sqrt(shares[known]), matrix[known]
    steps = np.linalg.lstsq(roots[:, None] * X, roots * (values[known] - X @ start), _ROUNDING)[0]
    weights: Floats = start + steps
    return weights


def spanned(matrix: Floats, visits: Floats) -> Floats:
    """[feature, direction]: the ways in which updates can move the weights, each of unit effect."""
    _, sizes, directions = np.linalg.svd(np.sqrt(visits)[:, None] * matrix, full_matrices=False)
    kept = sizes > _ROUNDING * sizes.max(initial=0)
    scaled: Floats = directions[kept].T / sizes[kept]
    return scaled


def _basis(environment: Environment, learner: Learner) -> Basis:
    if (basis := basis_for(environment, learner)) is None:
        raise NoAnswerError("a table can hold the true values themselves; choose some features")
    return basis
