"""Picks the way to run a learner. Stepping, averages and the command line all come through here."""

from tdsim.engine.replay.least_squares import LSTD, LeastSquares
from tdsim.engine.replay.replayer import Replayer
from tdsim.engine.replay.sampling_replayer import SamplingReplayer
from tdsim.engine.replay.solvers import BatchTD, DynamicProgramming
from tdsim.model.errors import NoAnswerError
from tdsim.model.features.basis import has_features
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment


def replayer_for(
    environment: Environment, gamma: float, learner: Learner, weighted: bool = False
) -> Replayer:
    """Raises NoAnswerError if this learner cannot work in this environment.

    Its error is `weighted` by μ, or else counts all states alike.
    """
    if learner.method.task == CONTROL:
        environment.require_actions(learner.title)
        raise NoAnswerError(f"{learner.title} makes its own episodes, and cannot replay a policy's")
    return _kind_for(environment, learner)(environment, gamma, learner, weighted=weighted)


def _kind_for(environment: Environment, learner: Learner) -> type[Replayer]:
    if learner.code:
        from tdsim.engine.own_code.replayer import OwnCodeReplayer  # off the launch path

        return OwnCodeReplayer
    if learner.method.needs_process:
        return DynamicProgramming
    if learner.is_batch and has_features(environment, learner):
        return LeastSquares if learner.method.needs_returns else LSTD
    return BatchTD if learner.is_batch and not learner.method.needs_returns else SamplingReplayer
