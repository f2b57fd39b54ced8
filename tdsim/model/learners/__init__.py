"""The algorithms, one to a file. To add one, write its file and list it here."""

from types import ModuleType

from tdsim.model.learners import dp, lambda_return, mc, n_step, td0, td_lambda, tdc, true_online
from tdsim.model.learners.control import (
    double_q,
    expected_sarsa,
    mc_control,
    n_step_sarsa,
    policy_iteration,
    q_lambda,
    q_learning,
    sarsa,
    sarsa_lambda,
    value_iteration,
)
from tdsim.model.learning.algorithm import Algorithm
from tdsim.model.parameters import Choice


def _by_name(*files: ModuleType) -> dict[str, Algorithm]:
    return {file.ALGORITHM.name: file.ALGORITHM for file in files}


ALGORITHMS = _by_name(mc, td0, n_step, lambda_return, td_lambda, true_online, dp)
CONTROL_ALGORITHMS = _by_name(
    mc_control,
    sarsa,
    n_step_sarsa,
    sarsa_lambda,
    expected_sarsa,
    q_learning,
    double_q,
    q_lambda,
    value_iteration,
    policy_iteration,
)
PREDICTION_ALGORITHMS = ALGORITHMS | _by_name(tdc)
ALL_ALGORITHMS = PREDICTION_ALGORITHMS | CONTROL_ALGORITHMS

ALGORITHM = Choice("algorithm", "how to learn", tuple(ALL_ALGORITHMS))
