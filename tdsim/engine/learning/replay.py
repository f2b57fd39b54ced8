"""Picks the way to run a learner. Stepping, averages and the command line all come through here."""

from tdsim.engine.learning.replayer import Replayer
from tdsim.engine.learning.sampling_replayer import SamplingReplayer
from tdsim.engine.learning.solvers import BatchTD, DynamicProgramming
from tdsim.model.environment import Environment
from tdsim.model.learner import Learner


def replayer_for(environment: Environment, gamma: float, learner: Learner) -> Replayer:
    """Raises NoAnswerError if this learner cannot work in this environment."""
    if learner.code:
        from tdsim.engine.own_code.replayer import OwnCodeReplayer  # off the launch path

        return OwnCodeReplayer(environment, gamma, learner)
    if learner.algorithm == "dp":
        return DynamicProgramming(environment, gamma, learner)
    if learner.algorithm == "td0" and learner.is_batch:
        return BatchTD(environment, gamma, learner)
    return SamplingReplayer(environment, gamma, learner)
