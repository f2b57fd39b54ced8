"""Where the present step's error went and what it changed, read from the chosen learner's log."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tdsim.engine.analysis.lift import lift_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints, Records, totals
from tdsim.model.learning.algorithm import PREDICTION, SamplingAlgorithm
from tdsim.model.learning.importance import ORDINARY, PER_DECISION
from tdsim.model.learning.log import SUMMED
from tdsim.model.notation.formula import figure, plain

MOST_SHOWN = 24  # states; those that changed most
_FAINTEST = 0.02  # of the strongest trace
_LONGEST_TRAIL = 200  # steps


@dataclass(frozen=True)
class Flow:
    """An error jumps to states by their `shares`; a return runs back along its `trail`."""

    label: str = ""  # such as "δ = 0.50"
    shares: Mapping[int, float] = field(default_factory=dict)  # by state; the largest is 1
    trail: tuple[tuple[int, int], ...] = ()  # (later, earlier) states from the end back, each once
    changes: Mapping[int, float] = field(default_factory=dict)  # by state, largest first
    subject: int | None = None  # the state whose update is spelled out
    rewarded_at: range = range(0)  # the times of the rewards in that update's target

    def arrival(self, state: int) -> float:
        """The share of the journey after which the state is reached."""
        reached = (i for i, (_, earlier) in enumerate(self.trail, start=1) if earlier == state)
        return next(reached, len(self.trail)) / len(self.trail) if self.trail else 1.0


def flow_of(frame: Frame) -> Flow:
    log, method = frame.track.log, frame.scene.learner.method
    if log is None or method.task != PREDICTION:
        return Flow()
    changes = log.changes[np.searchsorted(log.changes["step"], frame.step) :]
    if len(changes) == 0 or not np.isfinite(changes["after"]).all():
        return Flow()
    applied = changes[~np.isnan(changes["step_size"])]
    lift = totals(applied["state"], applied["after"] - applied["before"])
    moved = _largest(lift_of(frame.track) if frame.track.basis else lift)
    caused = changes[changes["cause"] >= 0]
    if len(caused) == 0 or frame.scene.learner.is_batch:
        return Flow(changes=moved)

    assert isinstance(method, SamplingAlgorithm)
    comparison, subject = _inspected(frame, log.comparisons, changes)
    time, decimals = int(comparison["time"]), frame.scene.environment.decimals(2)
    rewarded_at, states = range(time + 1, frame.step + 1), frame.episode.states
    if method.waits_for and frame.scene.learner.reach == math.inf:
        backwards = states[: frame.step + 1][::-1][:_LONGEST_TRAIL].tolist()
        trail = tuple(dict.fromkeys(step for step in pairwise(backwards) if step[0] != step[1]))
        name = "λ-return" if method.forward_view else "return"
        if frame.track.correction in (ORDINARY, PER_DECISION):
            name = f"corrected {name}"
        label = f"{name} from {frame.scene.environment.states[states[time]]}"
        label += f" = {figure(comparison['target'], decimals)}"
        return Flow(label, {}, trail, moved, subject, rewarded_at)

    error = comparison["target"] - comparison["estimate"]
    label = f"{plain(method.error_symbol)} = {figure(error, decimals)}"
    weights = _largest(log.traces_at(frame.step)) if caused["error"].any() else {}
    if frame.track.basis:  # the log's traces are on features
        weights = {state: abs(change) for state, change in moved.items()}
    top = max(weights.values(), default=1)
    shares = {state: each / top for state, each in weights.items() if each >= top * _FAINTEST}
    if method.has_traces:
        subject = state_in_rule(frame, subject, changes)
    return Flow(label, shares, (), moved, subject, rewarded_at)


def state_in_rule(frame: Frame, left: int, changes: Records) -> int:
    """The state just left; or the scene's chosen state, if "This update" is not on show."""
    scene = frame.scene
    free = scene.state and not scene.shows("update")
    return scene.state_number if free and scene.state_number in changes["state"] else left


def update_starts(changes: Records) -> Ints:
    """An update is all the changes that one error causes, or one state's sum being applied."""
    causes = changes["cause"]
    return np.flatnonzero((np.diff(causes, prepend=-2) != 0) | (causes == SUMMED))


def _inspected(frame: Frame, comparisons: Records, changes: Records) -> tuple[np.void, int]:
    """The comparison behind the inspected update, or the last before a sum; and its state."""
    starts = update_starts(changes)
    change = changes[starts[min(frame.scene.inspected, len(starts) - 1)]]
    summed = change["cause"] == SUMMED
    comparison = comparisons[changes["cause"].max() if summed else change["cause"]]
    if summed and not frame.track.basis:
        return comparison, int(change["state"])
    return comparison, int(frame.episode.states[comparison["time"]])


def _largest(amounts: Floats) -> dict[int, float]:
    states = np.flatnonzero(amounts)
    states = states[np.argsort(-np.abs(amounts[states]), kind="stable")[:MOST_SHOWN]]
    return dict(zip(states.tolist(), amounts[states].tolist(), strict=True))
