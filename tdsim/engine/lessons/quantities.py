"""What a lesson can ask the engine. Each function's name is its name in lessons."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from tdsim.engine.analysis.strip import present_traces
from tdsim.engine.lessons.moment import Moment
from tdsim.engine.replay.kernels import Outcomes
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.runs import expect_runs, record_block, split_runs
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError, LimitError, NoAnswerError
from tdsim.model.exact.truth import mean_length
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import MAX_STEPS
from tdsim.model.parameters import RUNS
from tdsim.model.processes.environment import Environment

QUANTITIES: dict[str, Callable[..., Any]] = {}


def quantity(function: Callable[..., Any]) -> Callable[..., Any]:
    QUANTITIES[function.__name__] = function
    return function


@quantity
def setting(moment: Moment, name: str) -> Any:
    """`"gamma"`, `"seed"`, or one of the chosen learner's or the environment's settings."""
    scene = moment.scene
    known = {"gamma": scene.gamma, "seed": scene.seed, **scene.environment.settings}
    if name not in (known := known | scene.learner.options):
        raise InputError(f"there is no setting {name!r} here")
    return known[name]


@quantity
def episodes(moment: Moment) -> int:
    """How many episodes are complete."""
    return moment.frame.scene.position.episodes


@quantity
def step(moment: Moment) -> int:
    """How many steps of the episode on show have been taken."""
    return moment.frame.step


@quantity
def length(moment: Moment) -> int:
    """How many steps the episode on show has in all."""
    return moment.frame.episode.steps


@quantity
def state(moment: Moment, t: float | None = None) -> str:
    """S_t of the episode on show, by default where the agent is; `""` for the end."""
    return (*moment.scene.environment.states, "")[
        int(moment.frame.episode.states[_time(moment, t)])
    ]


@quantity
def reward(moment: Moment, t: float | None = None) -> float:
    """R_t of the episode on show, by default the latest reward."""
    return float(moment.frame.episode.rewards[_time(moment, t)])


@quantity
def full_return(moment: Moment, t: float) -> float:
    """G_t of the episode on show."""
    later = moment.frame.episode.rewards[_time(moment, t) + 1 :]
    return float(later @ moment.scene.gamma ** np.arange(len(later)))


@quantity
def path(moment: Moment) -> str:
    """The episode on show so far, in the book's notation."""
    steps = (f"{reward(moment, t):g}, {state(moment, t)}" for t in range(1, step(moment) + 1))
    return ", ".join((state(moment, 0), *steps)).removesuffix(", ").replace(" -", " −")


@quantity
def visits(moment: Moment, name: str) -> int:
    """How often the state has been left in the episode on show, so far."""
    return int((moment.frame.episode.states[: moment.frame.step] == moment.number_of(name)).sum())


@quantity
def count(moment: Moment, name: str) -> int:
    """N(s) as the episode on show began."""
    return int(moment.frame.track.start.counts[moment.number_of(name)])


@quantity
def moves(moment: Moment, source: str, target: str) -> int:
    """How many steps of the complete episodes went from one state to the other."""
    here, there = moment.number_of(source), moment.number_of(target)
    paths = (moment.frame.tape.episode(k).states for k in range(episodes(moment)))
    return sum(int(((each[:-1] == here) & (each[1:] == there)).sum()) for each in paths)


@quantity
def value(moment: Moment, name: str) -> float:
    """The chosen learner's estimate."""
    return float(np.append(moment.frame.track.values, 0)[moment.number_of(name)])


@quantity
def truth(moment: Moment, name: str) -> float:
    """The true value."""
    return float(np.append(_truth(moment), 0)[moment.number_of(name)])


@quantity
def trace(moment: Moment, name: str) -> float:
    """The chosen learner's eligibility trace."""
    return float(present_traces(moment.frame)[moment.number_of(name)])


@quantity
def delta(moment: Moment) -> float:
    """The error behind the chosen learner's latest update in this episode."""
    log = moment.frame.track.log
    if log is None or not len(log.comparisons):
        raise InputError("the learner has made no update in this episode")
    return float(log.comparisons[-1]["target"] - log.comparisons[-1]["estimate"])


@quantity
def error(moment: Moment) -> float:
    """The chosen learner's RMS error in this run, after the complete episodes."""
    _truth(moment)
    return float(moment.frame.track.errors[-1])


@quantity
def mean_error(moment: Moment, runs: float = 100) -> float:
    """The same, as a mean over runs."""
    _truth(moment)
    return float(_outcomes(moment, runs).errors.mean())


@quantity
def mean_value(moment: Moment, name: str, runs: float = 100) -> float:
    """The chosen learner's estimate, as a mean over runs."""
    return float(_outcomes(moment, runs).values[:, 0, moment.number_of(name)].mean())


@quantity
def spread(moment: Moment, name: str, runs: float = 100) -> float:
    """The standard deviation of that estimate across runs."""
    return float(_outcomes(moment, runs).values[:, 0, moment.number_of(name)].std())


@quantity
def ahead(moment: Moment, other: float, runs: float = 100) -> float:
    """The share of runs in which the chosen learner's error is below learner `other`'s."""
    _truth(moment)
    theirs = _outcomes(moment.given({"learner": other}), runs).errors
    behind = np.nan_to_num(theirs, nan=np.inf)  # a run that diverged has lost
    return float((_outcomes(moment, runs).errors < behind).mean())


def _time(moment: Moment, t: float | None) -> int:
    if t is not None and not 0 <= t <= length(moment):
        raise InputError(f"this episode has no time {t:g}")
    return moment.frame.step if t is None else int(t)


def _truth(moment: Moment) -> Floats:
    if moment.frame.truth is None:
        raise NoAnswerError(moment.frame.why_no_truth)
    return moment.frame.truth


def _outcomes(moment: Moment, runs: float) -> Outcomes:
    scene = moment.scene
    return _runs(
        scene.environment,
        scene.gamma,
        scene.learner,
        scene.seed,
        episodes(moment),
        RUNS.check(runs),
    )


@lru_cache(maxsize=32)
def _runs(
    environment: Environment, gamma: float, learner: Learner, seed: int, episodes: int, runs: int
) -> Outcomes:
    if runs * max(mean_length(environment) * episodes, environment.end, 2_000) > MAX_STEPS:
        raise LimitError(f"{runs:,} runs of {episodes:,} episodes are too many for a lesson")
    replayer = replayer_for(environment, gamma, learner)
    replayer.load()
    expect_runs(environment, runs, episodes)
    blocks = (
        record_block(environment, seed, each, episodes)
        for each in split_runs(environment, runs, episodes)
    )
    parts = [replayer.replay(tape, np.array([episodes]), runs=size) for size, tape in blocks]
    return Outcomes(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
