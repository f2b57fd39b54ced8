"""Spells out how importance sampling corrects a target."""

import math

from tdsim.engine.simulation import Frame
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.learning.importance import NONE, ORDINARY, PER_DECISION
from tdsim.model.notation.formula import Working, as_brief, as_figure, as_reward, brief

_MOST_FACTORS = 5


def ratios_in_target(frame: Frame, time: int) -> list[float]:
    """The ratios of the steps whose rewards are in the chosen learner's target for this time."""
    learner, steps = frame.scene.learner, frame.episode.steps
    traced = frame.track.correction == PER_DECISION
    ratios: list[float] = frame.ratios[
        time : int(min(time + (1 if traced else learner.reach), steps))
    ].tolist()
    return ratios


def corrected_target(frame: Frame, time: int, working: Working) -> Working:
    """`working` is the target as it would be on-policy."""
    correction, (symbols, numbers, subscript) = frame.track.correction, working
    if correction == ORDINARY:
        W = _product(ratios_in_target(frame, time))
        return Working(f"W [{symbols}]", as_brief(W).times_sum(numbers), subscript)
    if correction != PER_DECISION or not frame.scene.learner.method.needs_returns:
        return working
    ratios, R, gamma, later = frame.ratios, frame.episode.rewards, frame.scene.gamma, 0.0
    for t in range(frame.episode.steps, time + 1, -1):
        later = ratios[t - 1] * (R[t] + gamma * later)
    rest = as_brief(gamma) * as_figure(later, frame.scene.environment.decimals())
    numbers = as_brief(ratios[time]).times_sum(as_reward(R[time + 1]) + rest)
    return Working(f"ρ_{{{time}}} [R_{{{time + 1}}} + γ G_{{{time + 1}}}]", numbers, subscript)


def ratio_lines(frame: Frame, time: int) -> tuple[str, ...]:
    """A formula with the ratios that correct this visit's update, if there are any."""
    if frame.track.correction == NONE:
        return ()
    ratios = ratios_in_target(frame, time)
    if frame.track.correction == PER_DECISION:
        return (f"ρ_{{{time}}} = π / b = {brief(ratios[0])}",)
    symbols = [f"ρ_{{{t}}}" for t in range(time, time + len(ratios))]
    if len(symbols) > 2:
        symbols[1:-1] = "…"
    factors = " × ".join(map(brief, ratios)) if 1 < len(ratios) <= _MOST_FACTORS else ""
    W = brief(_product(ratios))
    return (" = ".join(filter(None, ("W", " ".join(symbols), factors, W))),)


def why_unchanged(frame: Frame, time: int) -> str:
    """Says which ratio is 0, if one is why the update for this time changed nothing."""
    ratios = ratios_in_target(frame, time)
    if all(ratios):
        return ""
    return (
        f"The evaluated policy never takes the action of step {time + ratios.index(0) + 1:,}. "
        "Its ratio ρ is 0, so the product is 0 and nothing changes."
    )


def about_ratios(frame: Frame, time: int) -> str:
    """A sentence on how the ratios are used; empty on-policy."""
    if frame.track.correction == PER_DECISION:
        if frame.scene.learner.method.needs_returns:
            return "The later ratios are already in the later return."
        return f"The ratios so far multiply to {brief(frame.running_ratios[time])}."
    if frame.track.correction != NONE:
        return "Each ρ is π/b of a step’s action."
    if frame.scene.task == PREDICTION and frame.scene.environment.is_off_policy:
        return "Uncorrected: it learns the behaviour’s values."
    return ""


def refuse_if_corrected(frame: Frame, subject: str) -> None:
    """Raises NoAnswerError, for an analysis that ignores ratios, if the learner uses them."""
    if frame.track.correction != NONE:
        raise NoAnswerError(
            f"This panel shows {subject} without ratios, and this learner corrects them. "
            "Choose “No correction” on its card, or see Targets."
        )


def _product(ratios: list[float]) -> float:
    return math.prod(ratios) if all(ratios) else 0.0
