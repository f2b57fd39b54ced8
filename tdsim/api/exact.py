"""Answers that are solved for, with no learning."""

from collections.abc import Mapping

import numpy as np

from tdsim.api.arguments import check_environment, checked, gamma_for
from tdsim.engine.study import control_results as control
from tdsim.engine.study.results import ActionValues, Fits
from tdsim.files.tables.features import features_in
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.exact import fits as exact_fits
from tdsim.model.exact import truth
from tdsim.model.exact.optimal import optimum, true_action_values
from tdsim.model.exact.visits import visit_shares
from tdsim.model.features.basis import basis_for
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ALPHA, LAMBDA
from tdsim.model.processes import policies
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.numbering import action_numbering, state_numbering


def true_values(env: Environment, gamma: float | None = None, *, optimal: bool = False) -> Floats:
    """The exact value of each of `env.states`; if the process drifts, as a run begins."""
    gamma = gamma_for(env, gamma)
    values: Floats = optimum(env, gamma).values if optimal else truth.true_values(env, gamma)[0]
    return values.copy()


def action_values(
    env: Environment, gamma: float | None = None, *, optimal: bool = False
) -> ActionValues:
    """The exact value of each action, under the environment's policy or the optimal one."""
    gamma = gamma_for(env, gamma)
    if optimal:
        return control.named_values(env, optimum(env, gamma).action_values)
    values = true_action_values(env, gamma)
    truth.true_values(env, gamma)  # says why, if there are none
    return control.named_values(env, values)


def optimal_policy(env: Environment, gamma: float | None = None) -> dict[str, list[str]]:
    """Every best action of each state."""
    gamma = gamma_for(env, gamma)
    return control.named_actions(env, optimum(env, gamma).best)


def make_greedy(env: Environment, values: ActionValues | Floats | None = None) -> Environment:
    """The policy that is greedy on these action values; by default, on the present policy's.

    They are by state and action name, or an array Q[state, action] as `by_number` gives.
    """
    given = action_values(env) if values is None else values
    actions = env.require_actions("a policy")
    if isinstance(given, Mapping):
        pairs = zip(actions.state_of_pair, actions.names, strict=True)
        by_pair = [given.get(env.states[state], {}).get(name, np.nan) for state, name in pairs]
        return policies.made_greedy(env, np.array(by_pair, float))
    rows, columns = state_numbering(env), action_numbering(env)
    if np.shape(given) != (rows.size, columns.size):
        raise InputError(f"action values must be a dict, or a {rows.size:,} × {columns.size} array")
    row_of_pair = np.take(rows.numbers, actions.state_of_pair)
    return policies.made_greedy(env, np.asarray(given, float)[row_of_pair, columns.numbers])


def fits(
    env: Environment, features: object = None, *, gamma: float | None = None, lam: float = 0.0
) -> Fits:
    """The best that these features can do, and where TD(λ) settles with them; both exact."""
    gamma, learner = gamma_for(env, gamma), Learner().set("features", features_in(features))
    values, shares = truth.true_values(env, gamma)[0], visit_shares(env)
    best = exact_fits.best_fit(env, gamma, learner)
    settled = exact_fits.td_fixed_point(env, gamma, learner, LAMBDA.check(lam))
    errors = (float(np.nansum(shares * np.square(v - values)) ** 0.5) for v in (best, settled))
    basis = basis_for(env, learner)
    assert basis
    return Fits(best, settled, shares.copy(), next(errors), next(errors), basis.matrix.copy())


def suggested_alpha(env: Environment, learner: Learner) -> float:
    """A step size that suits the learner's features in this environment."""
    check_environment(env)
    basis = basis_for(env, checked(learner))
    return basis.suggested_alpha if basis else ALPHA.default
