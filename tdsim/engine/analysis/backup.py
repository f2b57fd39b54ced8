"""The backup diagram of the inspected update: which part of the tree of outcomes it draws on."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.forks import Fork, fork_at, fork_of_counts, fork_of_data, fork_of_process
from tdsim.engine.analysis.returns import lambda_weights
from tdsim.engine.analysis.solver_explanation import states_of_batch
from tdsim.engine.analysis.strip import has_traces, present_traces
from tdsim.engine.simulation import Frame
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.log import SUMMED, Log
from tdsim.model.notation.formula import Explanation
from tdsim.model.processes.environment import counted

MOST_LEVELS = 6  # a deeper backup keeps its first few levels and its last
_TRACED_LEVELS = 4


class Level(NamedTuple):
    """The outcomes of one state on the path."""

    depth: int  # of its branches; the root's own are at 1
    fork: Fork
    weight: float = 0.0  # the share of the target that stops at this depth
    trace: float = math.nan  # E of the state that it leaves, under a backward view


@dataclass(frozen=True)
class Backup:
    state: int  # at the root
    levels: tuple[Level, ...]
    note: str
    reach: int  # the levels to leave room for, so that the diagram holds still as it grows
    full_width: bool = False
    blended: bool = False
    time: int | None = None  # of the root, if it is a visit in this episode

    @property
    def depth(self) -> int:
        return self.levels[-1].depth


def backup_of(frame: Frame) -> Backup:
    """While the learner waits, the path that it has so far, with no weight on any of it."""
    learner, log, explanation = frame.scene.learner, frame.track.log, explain(frame)
    if log is None or frame.track.why_no_values:
        raise NoAnswerError(explanation.note)
    if not isinstance(learner.method, SamplingAlgorithm):
        return _of_sweep(frame, explanation)
    if not explanation.count:
        time = max(0, frame.step - 1) if learner.reach == 1 else 0
        return _along(frame, time, max(1, frame.step - time), explanation.note)
    if learner.is_batch and frame.track.basis:
        raise NoAnswerError("With features, a batch is fitted all at once: no state has a backup.")
    if learner.is_batch:
        return _of_batch(frame, explanation.index)
    backup = _of_update(frame, log, explanation.index)
    if frame.track.correction == NONE:
        return backup
    return replace(backup, note=f"{backup.note} Chances are b’s, and ratios turn them into π’s.")


def _of_update(frame: Frame, log: Log, index: int) -> Backup:
    """A step's updates are its comparisons and then, offline, the sums that it applies."""
    first = int(np.searchsorted(log.comparisons["step"], frame.step))
    if (cause := first + index) >= len(log.comparisons):
        if frame.track.basis:
            raise NoAnswerError("This update applies a weight’s sum, which many backups made.")
        summed = log.changes["state"][log.changes["cause"] == SUMMED]
        state = int(summed[cause - len(log.comparisons)])
        return _of_first_visit(frame, state, "This state's backups are summed: here is its first.")
    comparison = log.comparisons[cause]
    time, bootstrap = int(comparison["time"]), float(comparison["bootstrap"])
    if has_traces(frame):
        # Reversed, so that of a state's two changes the first counts: that one is by its trace.
        own = log.changes[log.changes["cause"] == cause][::-1]
        traces = dict(zip(own["state"].tolist(), own["weight"].tolist(), strict=True))
        if frame.track.basis:
            traces = dict(enumerate(present_traces(frame).tolist()))
        return _of_traces(frame, time, bootstrap, traces)
    return _of_target(frame, time, frame.step - time, bootstrap)


def _of_target(frame: Frame, time: int, depth: int, bootstrap: float = math.nan) -> Backup:
    learner = frame.scene.learner
    if "lambda" in learner.parameters:
        note = "Blends the sampled returns of every depth, by these weights."
        return _weighted(_along(frame, time, depth, note), learner.lam, blended=True)
    steps = counted(depth, "sampled step")
    ended = frame.episode.states[time + depth] == frame.scene.environment.end
    note = f"{steps} to the end, and no estimate." if ended else f"{steps}, then an estimate."
    return _weighted(_along(frame, time, depth, note, bootstrap), 1.0, blended=False)


def _of_traces(frame: Frame, time: int, bootstrap: float, traces: dict[int, float]) -> Backup:
    """One step's error, which makes the blend of each state before it one step deeper."""
    lam = frame.scene.learner.lam
    root = max(0, time + 1 - _TRACED_LEVELS) if lam else time
    note = "The last step's δ reaches each earlier state by its trace."
    backup = _weighted(_along(frame, root, time + 1 - root, note, bootstrap), lam, blended=True)
    states = frame.episode.states[root : time + 1].tolist()
    levels = (
        level._replace(trace=traces.get(state, 0.0))
        for level, state in zip(backup.levels, states, strict=True)
    )
    return replace(backup, levels=tuple(levels))


def _of_first_visit(frame: Frame, state: int, note: str) -> Backup:
    time = int(np.argmax(frame.episode.states == state))
    depth = int(min(frame.scene.learner.reach, frame.step - time))
    return replace(_of_target(frame, time, depth), note=note)


def _of_sweep(frame: Frame, explanation: Explanation) -> Backup:
    scene, environment = frame.scene, frame.scene.environment
    state = (scene.state_number + explanation.index) % environment.end
    hidden = int(np.argmax(environment.observed == state))
    fork = fork_of_process(frame, hidden, values=frame.track.evidence)
    note = (
        explanation.note if frame.at_end else "At the episode's end: every outcome, by its chance."
    )
    return Backup(state, (Level(1, fork, 1.0),), note, 1, full_width=True)


def _of_batch(frame: Frame, index: int) -> Backup:
    environment, track = frame.scene.environment, frame.track
    state = states_of_batch(frame)[index]
    if (counts := track.evidence) is not None:
        fork = fork_of_counts(environment, state, counts, np.append(track.values, 0.0))
        note = "Every transition seen so far, by how often it was."
        return Backup(state, (Level(1, fork, 1.0),), note, 1, full_width=True)
    if state in frame.episode.states[:-1]:
        return _of_first_visit(frame, state, "The mean of all its returns. This episode's first:")
    if environment.process:
        fork = fork_of_process(frame, int(np.argmax(environment.observed == state)))
    else:
        fork = fork_of_data(frame, state)
    return Backup(state, (Level(1, fork),), "Its returns all come from earlier episodes.", 1)


def _along(frame: Frame, time: int, depth: int, note: str, bootstrap: float = math.nan) -> Backup:
    """The episode's path for `depth` steps from `time`."""
    depths = [*range(1, min(depth, MOST_LEVELS)), depth]
    *upper, last = (Level(each, fork_at(frame, time + each - 1)) for each in depths)
    branches = tuple(b._replace(value=bootstrap) if b.taken else b for b in last.fork.branches)
    levels = (*upper, last._replace(fork=last.fork._replace(branches=branches)))
    deepest = _TRACED_LEVELS if has_traces(frame) else frame.scene.learner.reach
    reach = min(MOST_LEVELS, max(depth, int(min(deepest, frame.episode.steps - time))))
    return Backup(int(frame.episode.states[time]), levels, note, reach, time=time)


def _weighted(backup: Backup, lam: float, *, blended: bool) -> Backup:
    weights = lambda_weights(lam, backup.depth, complete=True)
    levels = (level._replace(weight=float(weights[level.depth - 1])) for level in backup.levels)
    return replace(backup, levels=tuple(levels), blended=blended)
