"""The algorithms, one to a file. To add one, write its file and list it here."""

from tdsim.model.learners import dp, lambda_return, mc, n_step, td0, td_lambda, true_online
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

ALGORITHM = Choice("algorithm", "how to learn", tuple(ALGORITHMS))
