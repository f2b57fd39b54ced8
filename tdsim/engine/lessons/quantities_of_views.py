"""What a lesson can ask about returns, targets and the two views of TD(λ)."""

import math

from tdsim.engine.analysis.equivalence import equivalence_of
from tdsim.engine.analysis.estimates import starting_values
from tdsim.engine.analysis.features import fits_of
from tdsim.engine.analysis.lift import lift_of
from tdsim.engine.analysis.returns import lambda_weights, n_step_returns, returns_of
from tdsim.engine.analysis.targets import Target, targets_of
from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.quantities import length, quantity
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.parameters import Choice, N

_KIND = Choice("kind", "which target", ("mc", "td", "n-step", "lambda"))
_TOO_LONG = "This episode is too long for the online λ-return algorithm."


@quantity
def target_mean(context: PageContext, kind: str) -> float:
    """The mean of a target from the scene's state, under the chosen learner's V, n and λ."""
    return _target(context, kind).mean


@quantity
def target_variance(context: PageContext, kind: str) -> float:
    return _target(context, kind).variance


@quantity
def target_bias(context: PageContext, kind: str) -> float:
    """The target's mean, less the true value."""
    if math.isnan(bias := _target(context, kind).bias):
        raise NoAnswerError(context.frame.why_no_truth or "This state has no true value.")
    return bias


@quantity
def n_step_return(context: PageContext, t: float, n: float) -> float:
    """The n-step return from time t, under V as the episode began; at most the full return."""
    return float(_returns(context, t)[: N.check(n)][-1])


@quantity
def return_weight(context: PageContext, t: float, n: float) -> float:
    """The n-step return's share of the λ-return. The last one takes all that remains."""
    weights, n = _weights(context, t), N.check(n)
    return float(weights[n - 1]) if n <= len(weights) else 0.0


@quantity
def lambda_return(context: PageContext, t: float) -> float:
    return float(_weights(context, t) @ _returns(context, t))


@quantity
def half_life(context: PageContext) -> float:
    """The number of steps over which the chosen learner's weights halve."""
    return returns_of(context.frame).half_life


@quantity
def forward_total(context: PageContext, name: str) -> float:
    """What the forward view has added to the state so far in this episode."""
    if (totals := equivalence_of(context.frame).forward) is None:
        raise NoAnswerError(_TOO_LONG)
    return float(totals[context.number_of(name)])


@quantity
def backward_total(context: PageContext, name: str) -> float:
    """What the backward view has added to the state so far in this episode."""
    return float(equivalence_of(context.frame).backward[context.number_of(name)])


@quantity
def gap(context: PageContext) -> float:
    """The largest difference between the two views in any state."""
    if (largest := equivalence_of(context.frame).gap) is None:
        raise NoAnswerError(_TOO_LONG)
    return largest


@quantity
def best_fit(context: PageContext, name: str) -> float:
    """The value in the best fit that the chosen learner's features allow."""
    if (best := fits_of(context.frame, even_if_hidden=True).best) is None:
        raise NoAnswerError("a best fit needs features and true values")
    return context.value_in(best, name)


@quantity
def fixed_point(context: PageContext, name: str) -> float:
    """The value at which the chosen learner's TD settles, with its features."""
    points = fits_of(context.frame, even_if_hidden=True).fixed_points
    if context.scene.chosen not in points:
        raise NoAnswerError("this learner has no TD fixed point")
    return context.value_in(points[context.scene.chosen], name)


@quantity
def moved(context: PageContext) -> int:
    """How many of the chosen learner's estimates the latest step changed."""
    return int((lift_of(context.frame.track) != 0).sum())


@quantity
def weight(context: PageContext, feature: float) -> float:
    """The chosen learner's weight for a feature, counted from 1."""
    weights = context.frame.track.weights
    if weights is None or feature not in range(1, len(weights) + 1):
        raise InputError(f"this learner has no weight {feature!r}")
    return float(weights[int(feature) - 1])


def _target(context: PageContext, kind: str) -> Target:
    targets = targets_of(context.frame)
    in_order = (targets.mc, targets.td, targets.n_step, targets.lambda_return)
    target = in_order[_KIND.options.index(_KIND.check(kind))]
    if math.isnan(target.mean):
        raise NoAnswerError(target.why_no_samples)
    return target


def _returns(context: PageContext, t: float) -> Floats:
    frame, steps = context.frame, length(context)
    if not 0 <= t < steps:
        raise InputError(f"this episode has no return from time {t:g}")
    return n_step_returns(frame.episode, starting_values(frame), context.scene.gamma, int(t), steps)


def _weights(context: PageContext, t: float) -> Floats:
    return lambda_weights(context.scene.learner.lam, len(_returns(context, t)), complete=True)
