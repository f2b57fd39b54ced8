"""What a lesson can ask the engine. Each function's name is its name in lessons."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from tdsim.engine.analysis.strip import present_traces
from tdsim.engine.averages import curve_key
from tdsim.engine.lessons.context import PageContext
from tdsim.engine.replay.kernels import RunResults
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.runs import expect_runs, record_block, split_runs
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError, LimitError, NoAnswerError
from tdsim.model.exact.truth import mean_length
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.limits import MAX_STEPS
from tdsim.model.parameters import RUNS

QUANTITIES: dict[str, Callable[..., Any]] = {}


def quantity(function: Callable[..., Any]) -> Callable[..., Any]:
    QUANTITIES[function.__name__] = function
    return function


@quantity
def setting(context: PageContext, name: str) -> Any:
    """`"gamma"`, `"seed"`, or one of the chosen learner's or the environment's settings."""
    scene = context.scene
    known = {"gamma": scene.gamma, "seed": scene.seed, **scene.environment.settings}
    if name not in (known := known | scene.learner.options):
        raise InputError(f"there is no setting {name!r} here")
    return known[name]


@quantity
def episodes(context: PageContext) -> int:
    """How many episodes are complete."""
    return context.frame.scene.position.episodes


@quantity
def step(context: PageContext) -> int:
    """How many steps of the episode on show have been taken."""
    return context.frame.step


@quantity
def length(context: PageContext) -> int:
    """How many steps the episode on show has in all."""
    return context.frame.episode.steps


@quantity
def state(context: PageContext, t: float | None = None) -> str:
    """S_t of the episode on show, by default where the agent is; `""` for the end."""
    return (*context.scene.environment.states, "")[
        int(context.frame.episode.states[_time(context, t)])
    ]


@quantity
def reward(context: PageContext, t: float | None = None) -> float:
    """R_t of the episode on show, by default the latest reward."""
    return float(context.frame.episode.rewards[_time(context, t)])


@quantity
def full_return(context: PageContext, t: float) -> float:
    """G_t of the episode on show."""
    later = context.frame.episode.rewards[_time(context, t) + 1 :]
    return float(later @ context.scene.gamma ** np.arange(len(later)))


@quantity
def path(context: PageContext) -> str:
    """The episode on show so far, in the book's notation."""
    steps = (f"{reward(context, t):g}, {state(context, t)}" for t in range(1, step(context) + 1))
    return ", ".join((state(context, 0), *steps)).removesuffix(", ").replace(" -", " −")


@quantity
def visits(context: PageContext, name: str) -> int:
    """How often the state has been left in the episode on show, so far."""
    return int(
        (context.frame.episode.states[: context.frame.step] == context.number_of(name)).sum()
    )


@quantity
def count(context: PageContext, name: str) -> int:
    """N(s) as the episode on show began."""
    _require_prediction(context)
    return int(context.frame.track.start.counts[context.number_of(name)])


@quantity
def moves(context: PageContext, source: str, target: str) -> int:
    """How many steps of the complete episodes went from one state to the other."""
    here, there = context.number_of(source), context.number_of(target)
    paths = (context.frame.tape.episode(k).states for k in range(episodes(context)))
    return sum(int(((each[:-1] == here) & (each[1:] == there)).sum()) for each in paths)


@quantity
def value(context: PageContext, name: str) -> float:
    """The chosen learner's estimate."""
    return context.value_in(context.frame.track.values, name)


@quantity
def truth(context: PageContext, name: str) -> float:
    """The true value."""
    return context.value_in(_truth(context), name)


@quantity
def behaviour_truth(context: PageContext, name: str) -> float:
    """The true value under the policy that off-policy episodes follow."""
    if (values := context.frame.behaviour_truth) is None:
        raise NoAnswerError("there is no behaviour here that has true values")
    return context.value_in(values, name)


@quantity
def ratio(context: PageContext, t: float) -> float:
    """ρ_t of the episode on show; 1 at its end."""
    return float(np.append(context.frame.ratios, 1)[_time(context, t)])


@quantity
def ratio_product(context: PageContext) -> float:
    """The product of the ratios of the steps taken in the episode on show."""
    return float(np.append(1, context.frame.running_ratios)[context.frame.step])


@quantity
def trace(context: PageContext, name: str) -> float:
    """The chosen learner's eligibility trace."""
    _require_prediction(context)
    return float(present_traces(context.frame)[context.number_of(name)])


@quantity
def delta(context: PageContext) -> float:
    """The error behind the chosen learner's latest update in this episode."""
    log = context.frame.track.log
    if log is None or not len(log.comparisons):
        raise InputError("the learner has made no update in this episode")
    return float(log.comparisons[-1]["target"] - log.comparisons[-1]["estimate"])


@quantity
def error(context: PageContext) -> float:
    """The chosen learner's RMS error in this run, after the complete episodes."""
    _truth(context)
    return float(context.frame.track.errors[-1])


@quantity
def mean_error(context: PageContext, runs: float = 100) -> float:
    """The chosen learner's RMS error, as a mean over runs."""
    _truth(context)
    return float(_many_runs(context, runs).errors.mean())


@quantity
def mean_value(context: PageContext, name: str, runs: float = 100) -> float:
    """The chosen learner's estimate, as a mean over runs."""
    return float(_many_runs(context, runs).values[:, 0, context.number_of(name)].mean())


@quantity
def spread(context: PageContext, name: str, runs: float = 100) -> float:
    """The standard deviation of the chosen learner's estimate across runs."""
    return float(_many_runs(context, runs).values[:, 0, context.number_of(name)].std())


@quantity
def ahead(context: PageContext, other: float, runs: float = 100) -> float:
    """The share of runs in which the chosen learner's error is below learner `other`'s."""
    _truth(context)
    theirs = _many_runs(context.given({"learner": other}), runs).errors
    behind = np.nan_to_num(theirs, nan=np.inf)  # a run that diverged has lost
    return float((_many_runs(context, runs).errors < behind).mean())


def _time(context: PageContext, t: float | None) -> int:
    if t is not None and not 0 <= t <= length(context):
        raise InputError(f"this episode has no time {t:g}")
    return context.frame.step if t is None else int(t)


def _require_prediction(context: PageContext) -> None:
    if context.scene.task == CONTROL:
        raise InputError("it needs a learner that evaluates a policy")


def _truth(context: PageContext) -> Floats:
    if context.frame.truth is None:
        raise NoAnswerError(context.frame.why_no_truth)
    return context.frame.truth


def runs_key(context: PageContext, runs: float) -> tuple[object, ...]:
    """All that the results of the chosen learner's runs depend on."""
    return curve_key(context.scene, context.scene.learner), episodes(context), runs


@cached(LRUCache(32), runs_key, Lock())
def _many_runs(context: PageContext, runs: float) -> RunResults:
    _require_prediction(context)
    scene, environment = context.scene, context.scene.environment
    complete, runs = episodes(context), int(RUNS.check(runs))
    if runs * max(mean_length(environment) * complete, environment.end, 2_000) > MAX_STEPS:
        raise LimitError(f"{runs:,} runs of {complete:,} episodes are too many for a lesson")
    replayer = replayer_for(environment, scene.gamma, scene.learner, scene.weighted_error)
    replayer.load()
    expect_runs(environment, runs, complete)
    blocks = (
        record_block(environment, scene.seed, each, complete)
        for each in split_runs(environment, runs, complete)
    )
    parts = [replayer.replay(tape, np.array([complete]), runs=size) for size, tape in blocks]
    results = RunResults(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
    return results._replace(values=replayer.values_of(results.values))
