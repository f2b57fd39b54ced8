"""A λ-return, taken apart into its n-step returns (Sutton and Barto, section 12.1)."""

import math
from dataclasses import dataclass

import numpy as np

from tdsim.engine.analysis.corrected import refuse_if_corrected
from tdsim.engine.analysis.estimates import starting_values
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.processes.tape import Episode


@dataclass(frozen=True, eq=False)
class Returns:
    """The returns that are known so far in the episode, under V as the episode began."""

    moment: int  # the time t
    lam: float
    returns: Floats  # for n = 1, 2, …
    weights: Floats  # once the episode is over, the last holds all that remains
    unknown: float  # the weight of the returns that are still to come
    complete: bool

    @property
    def known_part(self) -> float:
        return float(self.weights @ self.returns)

    @property
    def lambda_return(self) -> float | None:
        return self.known_part if self.complete else None

    @property
    def half_life(self) -> float:
        """The number of steps over which the weights halve."""
        if self.lam in (0, 1):
            return math.inf if self.lam else 0.0
        return math.log(0.5) / math.log(self.lam)


def returns_of(frame: Frame) -> Returns:
    """For the scene's moment, or the latest one that a step has left."""
    refuse_if_corrected(frame, "returns")
    scene, lam = frame.scene, frame.scene.learner.lam
    moment = max(0, min(scene.moment, frame.step - 1))
    returns = n_step_returns(frame.episode, starting_values(frame), scene.gamma, moment, frame.step)
    weights = lambda_weights(lam, len(returns), complete=frame.at_end)
    unknown = 0.0 if frame.at_end else lam ** len(returns)
    return Returns(moment, lam, returns, weights, unknown, frame.at_end)


def n_step_returns(episode: Episode, values: Floats, gamma: float, t: int, horizon: int) -> Floats:
    """R_{t+1} + … + γⁿ⁻¹ R_{t+n} + γⁿ V(S_{t+n}), for every n up to `horizon` − t."""
    later = slice(t + 1, horizon + 1)
    discounts = gamma ** np.arange(horizon - t, dtype=np.float64)
    rewards: Floats = np.cumsum(discounts * episode.rewards[later])
    return rewards + gamma * discounts * values[episode.states[later]]


def lambda_weights(lam: float, count: int, *, complete: bool) -> Floats:
    """(1 − λ) λⁿ⁻¹ for n up to `count`. If no longer return follows, the last takes the rest."""
    weights: Floats = (1 - lam) * lam ** np.arange(count, dtype=np.float64)
    if complete and count:
        weights[-1] = lam ** (count - 1)
    return weights
