"""How the MC, TD, n-step and λ targets of one state are spread under the present V."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from tdsim.engine.analysis.continuations import SAMPLES, WHOLE, sampled_targets
from tdsim.engine.analysis.corrected_targets import Correcting, corrected_samples, corrected_spread
from tdsim.engine.analysis.estimates import present_values
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.exact.target_spread import (
    Origin,
    Spread,
    lambda_spread,
    n_step_spread,
    return_spread,
)
from tdsim.model.learners import mc, td0, td_lambda
from tdsim.model.learners import n_step as n_step_td
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import NONE, PER_DECISION, WEIGHTED
from tdsim.model.processes.sampling import CUT_OFF_STEPS

_MOST_SOLVED_STATES = 500  # beyond them, solving for each new λ would hold up its slider
_FEWEST_DRAWN = SAMPLES // 20  # fewer are those that happened to be short, and would mislead
_ROUNDING = 1e-9
_ENDLESS = "No return: episodes from here may never end."
_NO_RETURN = "No return: no episode ends after this state."


@dataclass(frozen=True, eq=False)
class Target:
    """One kind of target. A number that is not known is NaN."""

    samples: Floats = field(default_factory=lambda: np.empty(0))
    mean: float = math.nan
    variance: float = math.nan
    bias: float = math.nan
    exact: bool = False  # the numbers come from the process, and not from the samples
    why_no_samples: str = ""
    correction: str = NONE

    @property
    def squared_error(self) -> float:
        """The mean squared distance from the truth."""
        return self.bias**2 + self.variance

    def by_samples_alone(self) -> "Target":
        """As it looks to someone who does not know the process."""
        if not len(self.samples):
            return Target(why_no_samples=self.why_no_samples, correction=self.correction)
        mean, variance = float(self.samples.mean()), float(self.samples.var())
        return Target(self.samples, mean, variance, correction=self.correction)


@dataclass(frozen=True, eq=False)
class Targets:
    state: int
    estimate: float
    truth: float | None
    td: Target
    n_step: Target
    lambda_return: Target
    mc: Target


def targets_of(frame: Frame) -> Targets:
    """For the scene's state, with the chosen learner's V, n and λ.

    Off-policy, each target has the learner's correction if its method offers it, else its default.
    """
    scene, environment = frame.scene, frame.scene.environment
    values, gamma, state = present_values(frame), scene.gamma, scene.state_number
    origin = Origin(environment, state, environment.phase_of(frame.number))
    known = environment.process is not None
    endless = known and origin.may_never_end
    truth = math.nan if frame.truth is None else float(frame.truth[state])
    noise = _ROUNDING * max(10.0 ** -environment.decimals(0), abs(truth))
    hidden_values = values[environment.observed] if known else values

    def target(samples: Floats, exact: Spread | None, why_none: str) -> Target:
        if known and len(samples) < _FEWEST_DRAWN:
            samples, why_none = samples[:0], "Episodes from here are too long to draw many."
        drawn = Target(samples, why_no_samples=why_none).by_samples_alone()
        mean, variance = exact or (drawn.mean, drawn.variance)
        bias = 0.0 if abs(mean - truth) < noise else mean - truth
        return Target(samples, mean, variance, bias, bool(exact), drawn.why_no_samples)

    def bootstrapped(lam: float, n: int, exact: Spread | None) -> Target:
        samples = sampled_targets(origin, scene.seed, gamma, lam, n).under(values)
        return target(samples, exact, "The episodes never leave this state.")

    def n_step(n: int) -> Target:
        if endless and origin.cannot_end:
            n = min(n, CUT_OFF_STEPS)
        solved = known and not (endless and n > CUT_OFF_STEPS)  # the equations ignore cut-offs
        return bootstrapped(
            1.0, n, n_step_spread(origin, hidden_values, gamma, n) if solved else None
        )

    def lambda_return(lam: float) -> Target:
        # The equations ignore cut-offs, so they serve only where those make no difference.
        cut_matters = endless and (gamma * lam) ** CUT_OFF_STEPS > _ROUNDING
        solved = known and origin.process.end <= _MOST_SOLVED_STATES and not cut_matters
        exact = lambda_spread(origin, hidden_values, gamma, lam) if solved else None
        return bootstrapped(lam, WHOLE, exact)

    def monte_carlo() -> Target:
        if endless:
            return Target(why_no_samples=_ENDLESS)
        full = sampled_targets(origin, scene.seed, gamma, 1.0, WHOLE)
        exact = return_spread(origin, gamma) if known else None
        return target(full.rewards[full.ended], exact, _NO_RETURN)

    def corrected(method: SamplingAlgorithm, n: int, lam: float = 1.0) -> Target:
        correction = frame.track.correction
        correction = correction if correction in method.corrections else method.corrections[0]
        unending = known and (
            endless or origin._replace(environment=environment.on_policy).may_never_end
        )
        if unending and method.needs_returns:
            return Target(why_no_samples=_ENDLESS, correction=correction)
        of_errors = correction == WEIGHTED or method.has_traces
        kind = Correcting(n, gamma * lam, correction == PER_DECISION, of_errors)
        cut_matters = unending and n > CUT_OFF_STEPS and kind.decay**CUT_OFF_STEPS > _ROUNDING
        solved = (
            known and not cut_matters and (n < WHOLE or origin.process.end <= _MOST_SOLVED_STATES)
        )
        found = target(
            corrected_samples(origin, scene.seed, gamma, values, kind, ended=method.needs_returns),
            corrected_spread(origin, gamma, values, kind) if solved else None,
            _NO_RETURN,
        )
        return replace(found, correction=correction)

    n, lam = scene.learner.n, scene.learner.lam
    if frame.track.correction == NONE:
        targets = n_step(1), n_step(n), lambda_return(lam), monte_carlo()
    else:
        targets = (
            corrected(td0.ALGORITHM, 1),
            corrected(n_step_td.ALGORITHM, n),
            corrected(td_lambda.ALGORITHM, WHOLE, lam),
            corrected(mc.ALGORITHM, WHOLE),
        )
    return Targets(state, float(values[state]), None if math.isnan(truth) else truth, *targets)
