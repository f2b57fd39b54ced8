"""The algorithms, one to a file. To add one, write its file and list it here."""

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

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (
        mc.ALGORITHM,
        td0.ALGORITHM,
        n_step.ALGORITHM,
        lambda_return.ALGORITHM,
        td_lambda.ALGORITHM,
        true_online.ALGORITHM,
        dp.ALGORITHM,
    )
}
CONTROL_ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (
        mc_control.ALGORITHM,
        sarsa.ALGORITHM,
        n_step_sarsa.ALGORITHM,
        sarsa_lambda.ALGORITHM,
        expected_sarsa.ALGORITHM,
        q_learning.ALGORITHM,
        double_q.ALGORITHM,
        q_lambda.ALGORITHM,
        value_iteration.ALGORITHM,
        policy_iteration.ALGORITHM,
    )
}
PREDICTION_ALGORITHMS = ALGORITHMS | {tdc.ALGORITHM.name: tdc.ALGORITHM}
ALL_ALGORITHMS = PREDICTION_ALGORITHMS | CONTROL_ALGORITHMS

ALGORITHM = Choice("algorithm", "how to learn", tuple(ALL_ALGORITHMS))
