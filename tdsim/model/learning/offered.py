"""Which combinations of a learner's options can work in an environment."""

from dataclasses import replace

from tdsim.model.errors import NoAnswerError
from tdsim.model.features.basis import Basis, basis_for, basis_of
from tdsim.model.features.choice import TABLE, FeatureChoice
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import CORRECTION, Learner
from tdsim.model.parameters import ALPHA, TRACE
from tdsim.model.processes.environment import Environment


def correction_for(environment: Environment, learner: Learner) -> str:
    """The one in force. A learner never goes to the behaviour's values without being told to."""
    if not environment.is_off_policy or CORRECTION not in learner.extensions:
        return NONE
    if (correction := chosen_correction(learner)) is None:
        raise NoAnswerError(
            f"{learner.title} has no correction for off-policy episodes; choose the correction "
            "none to learn the behaviour's values, or use mc, td0, n-step or td-lambda"
        )
    return correction


def chosen_correction(learner: Learner) -> str | None:
    """For off-policy episodes. None if it offers none, and has not been told to do without."""
    offered = () if learner.code else learner.method.corrections
    if learner.correction == NONE:
        return NONE
    return (learner.correction or offered[0]) if offered else None


def checked_basis(environment: Environment, learner: Learner) -> Basis | None:
    """Its features, if it has any, once its other settings are known to go with them."""
    if (basis := basis_for(environment, learner)) is None:
        return None
    options = learner.options
    if isinstance(alpha := options.get("alpha"), str):
        raise NoAnswerError(
            f"{alpha} is not offered with features, since a weight serves many states; "
            f"give α as a number, such as {basis.suggested_alpha:g}"
        )
    if options.get("trace") == "replacing" and not basis.is_binary:
        raise NoAnswerError(
            "replacing traces need features that are 0 or 1, such as groups or tiles"
        )
    return basis


def with_features(environment: Environment, learner: Learner, choice: FeatureChoice) -> Learner:
    """With these features, the α that they suggest, and traces that go with them."""
    if choice == TABLE:
        unasked = TABLE if environment.initial_weights else None
        return replace(learner, features=unasked, alpha=ALPHA.default)
    basis = basis_of(environment, choice)
    trace = learner.trace if basis.is_binary else TRACE.default
    return replace(learner, features=choice, alpha=basis.suggested_alpha, trace=trace)
