"""Spells out how importance sampling corrects a target."""

import math

from tdsim.engine.simulation import Frame
from tdsim.model.learning.importance import NONE, ORDINARY, PER_DECISION
from tdsim.model.notation.formula import Working, as_brief, as_figure, as_reward, brief

_MOST_FACTORS = 6


def ratios_in_target(frame: Frame, time: int) -> list[float]:
    """Those of the steps whose rewards are in the target of the chosen learner's visit."""
    learner, steps = frame.scene.learner, frame.episode.steps
    traced = frame.track.correction == PER_DECISION
    ratios: list[float] = frame.ratios[
        time : int(min(time + (1 if traced else learner.reach), steps))
    ].tolist()
    return ratios


def corrected_target(frame: Frame, time: int, working: Working) -> Working:
    """`working` is the target as it would be on-policy."""
    correction, (symbols, numbers, state) = frame.track.correction, working
    if correction == ORDINARY:
        W = math.prod(ratios_in_target(frame, time))
        return Working(f"W [{symbols}]", as_brief(W).times_sum(numbers), state)
    if correction != PER_DECISION or not frame.scene.learner.method.needs_returns:
        return working
    ratios, R, gamma, later = frame.ratios, frame.episode.rewards, frame.scene.gamma, 0.0
    for t in range(frame.episode.steps, time + 1, -1):
        later = ratios[t - 1] * (R[t] + gamma * later)
    rest = as_brief(gamma) * as_figure(later, frame.scene.environment.decimals())
    numbers = as_brief(ratios[time]).times_sum(as_reward(R[time + 1]) + rest)
    return Working(f"ρ_{{{time}}} [R_{{{time + 1}}} + γ G_{{{time + 1}}}]", numbers, state)


def about_ratios(frame: Frame, time: int) -> str:
    """A sentence with the ratios and their product; empty if the learner uses none."""
    if frame.track.correction == NONE:
        return ""
    ratios = ratios_in_target(frame, time)
    if frame.track.correction == PER_DECISION:
        return f"This step's ρ = π/b is {brief(ratios[0])}."
    factors = [*map(brief, ratios[:_MOST_FACTORS]), *["…"] * (len(ratios) > _MOST_FACTORS)]
    product = f" = {brief(math.prod(ratios))}" * (len(ratios) > 1)
    return f"W multiplies each step's ρ = π/b: {' × '.join(factors)}{product}."
