"""What a lesson can ask about a learner that seeks the best policy."""

from collections.abc import Mapping
from functools import partial, reduce
from operator import add
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from tdsim.engine.analysis.choices import GreedyPath, greedy_path
from tdsim.engine.analysis.strip import present_traces
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.control.planner import player_for
from tdsim.engine.control.runs import blocks_of, steps_of_a_run, summary_of
from tdsim.engine.control.worlds import world_of
from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.quantities import episodes, quantity, runs_key
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Floats
from tdsim.model.documents.measures import FALSE_STARTS, RETURN, STEPS
from tdsim.model.documents.study import VALUES
from tdsim.model.errors import InputError, LimitError, NoAnswerError
from tdsim.model.exact.optimal import optimum
from tdsim.model.limits import MAX_STEPS
from tdsim.model.parameters import RUNS
from tdsim.model.processes.actions import Actions


@quantity
def q(context: PageContext, state: str, action: str) -> float:
    """The chosen learner's action value."""
    return float(_track(context).action_values[_pair(context, state, action)])


@quantity
def optimal_q(context: PageContext, state: str, action: str) -> float:
    """The action's value under the best policy."""
    best = optimum(context.scene.environment, context.scene.gamma)
    return float(best.action_values[_pair(context, state, action)])


@quantity
def action(context: PageContext, t: float) -> str:
    """A_t of the episode on show."""
    if not 0 <= t < len(pairs := _track(context).pairs):
        raise InputError(f"this episode has no action at time {t:g}")
    return _actions(context).names[int(pairs[int(t)])]


@quantity
def greedy(context: PageContext, state: str) -> str:
    """The action of the largest value; those that tie are joined by "or"."""
    actions = _actions(context)
    best = actions.best(_track(context).action_values)
    return " or ".join(actions.names[pair] for pair in _pairs_of(context, state) if best[pair])


@quantity
def tries(context: PageContext, state: str, action: str) -> int:
    """How often the action has been taken there, in the whole run so far."""
    track, world = _track(context), world_of(context.scene.environment)
    rows = track.tape.rows[: track.tape.bounds[track.number] + track.step + 1]
    return int((world.pair_of_row[rows] == _pair(context, state, action)).sum())


@quantity
def pair_trace(context: PageContext, state: str, action: str) -> float:
    """E(s, a)."""
    if _track(context).features:
        raise InputError("with features, traces belong to weights and not to pairs")
    return float(present_traces(context.frame)[_pair(context, state, action)])


@quantity
def pairs_changed(context: PageContext) -> int:
    """How many action values differ from what they were before any episode."""
    first = _track(context.given({"episodes": 0})).action_values
    return int((_track(context).action_values != first).sum())


@quantity
def greedy_steps(context: PageContext) -> float:
    """The length of the greedy path; infinite if it loops."""
    path = _path(context)
    return np.inf if path.loops else len(path.pairs)


@quantity
def greedy_passes(context: PageContext, state: str) -> bool:
    """Whether the greedy path leads through the state."""
    return not set(_path(context).pairs).isdisjoint(_pairs_of(context, state))


@quantity
def optimal_share(context: PageContext) -> float:
    """The share of states whose greedy action is optimal."""
    return float(_track(context).optimal_shares[-1])


@quantity
def cut_offs(context: PageContext) -> int:
    """How many of this run's episodes were cut off."""
    return _track(context).cut_offs


@quantity
def mean_q(context: PageContext, state: str, action: str, runs: float = 100) -> float:
    """The chosen learner's action value, as a mean over runs."""
    return float(_statistics(context, runs)[VALUES].mean[_pair(context, state, action)])


@quantity
def mean_return(context: PageContext, runs: float = 100) -> float:
    """The sum of an episode's rewards, as a mean over runs and the latest tenth of the episodes."""
    return _lately(_statistics(context, runs)[RETURN].mean)


@quantity
def mean_steps(context: PageContext, runs: float = 100) -> float:
    """An episode's steps, averaged as in `mean_return`."""
    return _lately(_statistics(context, runs)[STEPS].mean)


@quantity
def false_starts(context: PageContext, runs: float = 100) -> float:
    """The share of first actions that are not optimal, averaged as in `mean_return`."""
    return _lately(_statistics(context, runs)[FALSE_STARTS].mean)


def _track(context: PageContext) -> ControlTrack:
    if not isinstance(track := context.frame.track, ControlTrack):
        raise InputError("it needs a learner that seeks the best policy")
    return track


def _actions(context: PageContext) -> Actions:
    return context.scene.environment.require_actions("a question about actions")


def _pairs_of(context: PageContext, state: str) -> range:
    if (number := context.number_of(state)) == context.scene.environment.end:
        raise InputError("the end has no actions")
    return _actions(context).pairs_of(number)


def _pair(context: PageContext, state: str, action: str) -> int:
    named = {_actions(context).names[pair]: pair for pair in _pairs_of(context, state)}
    if action not in named:
        raise InputError(f"{state} has no action {action!r}")
    return named[action]


def _path(context: PageContext) -> GreedyPath:
    if not (path := greedy_path(context.scene.environment, _track(context).action_values)):
        raise NoAnswerError("a greedy path needs the process, and action values")
    return path


def _lately(curve: Floats) -> float:
    if len(curve) == 1:
        raise InputError("no episode is complete yet")
    return float(curve[-1])


@cached(LRUCache(32), runs_key, Lock())
def _statistics(context: PageContext, runs: float) -> Mapping[str, RunStatistics]:
    """The last milestone sums up the episodes from nine tenths on, as the plots' labels do."""
    scene, learner = context.scene, _track(context).learner
    complete, runs = episodes(context), int(RUNS.check(runs))
    player = player_for(scene.environment, scene.gamma, learner, scene.seed)
    player.load()
    if steps_of_a_run(player, complete, MAX_STEPS // runs) is None:
        raise LimitError(f"{runs:,} runs of {complete:,} episodes are too many for a lesson")
    milestones = np.unique([0, max(0, complete - complete // 10 - 1), complete])
    play = partial(summary_of, player, milestones, (RETURN, STEPS, FALSE_STARTS))
    return reduce(add, map(play, blocks_of(player, runs, complete))).statistics
