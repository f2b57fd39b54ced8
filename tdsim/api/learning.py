"""Runs, learning curves and sweeps."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from operator import add

import numpy as np

from tdsim.api.arguments import (
    Values,
    checked,
    checked_threads,
    episodes_for,
    gamma_for,
    listed_values,
    milestones_for,
)
from tdsim.engine.parallel import in_order
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.runs import (
    expect_runs,
    expect_work,
    record_block,
    split_runs,
    summary_of_block,
    work_of,
)
from tdsim.engine.study import control_results as control
from tdsim.engine.study.experiment import Experiment, Report
from tdsim.engine.study.results import ControlCurves, Curves, Run, Sweep
from tdsim.engine.study.scores import Measures
from tdsim.model.documents.measures import ERROR
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import STUDY_EPISODES, VALUES, Series, check_setting_count
from tdsim.model.errors import InputError, LeftOutWarning, NoAnswerError
from tdsim.model.exact import truth
from tdsim.model.features.basis import weighs_error
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner, task_of
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.parameters import EPISODES, RUNS, SEED, WEIGHTED_ERROR
from tdsim.model.processes.environment import Environment


def run(
    env: Environment,
    learner: Learner,
    *,
    gamma: float | None = None,
    episodes: int | None = None,
    runs: int = 1,
    seed: int = 0,
    error: str | None = None,
    at: Iterable[int] | None = None,
) -> Run:
    """Learn from `episodes` episodes, `runs` times over.

    `error` is "weighted" by visits or "unweighted"; by default it is weighted with features.
    It is measured after every episode, or only after 0, those in `at` and the last.
    """
    gamma, seed, runs = gamma_for(env, gamma), SEED.check(seed), RUNS.check(runs)
    episodes = episodes_for(env, episodes, EPISODES)
    weighted = _is_weighted(env, [learner := checked(learner)], error)
    scene = _scene(env, gamma, [learner], episodes, seed, error)
    milestones = milestones_for(at, episodes)
    milestones = milestones if at is None else np.union1d(milestones, [0, episodes])
    if learner.method.task == CONTROL:
        result = control.control_run(env, gamma, learner, milestones, runs, seed)
        _warn(result.why_left_out * learner.method.needs_returns, stacklevel=3)
        return replace(result, scene=scene)
    replayer = replayer_for(env, gamma, learner, weighted)
    blocks = split_runs(env, runs, episodes)
    expect_work(work_of(replayer, runs, episodes, len(milestones)), replayer)
    expect_runs(env, runs, episodes)
    record = partial(record_block, env, seed, episodes=episodes)
    parts = in_order(lambda some: summary_of_block(replayer, milestones, record(some)), blocks)
    summary = reduce(add, parts)
    values = summary.statistics[VALUES].mean
    if not summary.diverged_runs and np.isnan(values).all():
        raise NoAnswerError(replayer.why_no_values)
    exact = truth.true_values_if_any(env, gamma)
    return Run(
        env.states,
        replayer.values_of(values),
        None if exact is None else exact[env.phase_of(max(episodes - 1, 0))].copy(),
        None if exact is None else summary.statistics[ERROR].mean,
        summary.diverged_runs,
        summary.first_divergence,
        truth.why_no_truth(env, gamma),
        _warn_of_left_out(env, [learner], episodes),
        weights=replayer.weights_of(values),
        weighted_error=weighted,
        scene=scene,
    )


def curves(
    env: Environment,
    learners: Learner | Iterable[Learner],
    *,
    gamma: float | None = None,
    episodes: int | None = None,
    runs: int = 1,
    seed: int = 0,
    error: str | None = None,
    at: Iterable[int] | None = None,
    threads: int | None = None,
    progress: Report | None = None,
) -> Curves | ControlCurves:
    """Learning curves on shared episodes, with bias² and variance across the runs.

    They are measured after every episode, or only after the numbers of episodes in `at`.
    """
    if isinstance(learners, str) or not isinstance(learners, Iterable):
        learners = [learners]
    chosen = tuple(map(checked, learners))
    if not chosen:
        raise InputError("curves need at least one learner")
    check_setting_count(len(chosen))
    gamma, episodes = gamma_for(env, gamma), episodes_for(env, episodes, STUDY_EPISODES)
    _is_weighted(env, chosen, error)
    seeks_best = task_of(chosen) == CONTROL
    measures = Measures(episodes, milestones_for(at, episodes), 0 if seeks_best else env.end)
    experiment = Experiment(
        env, gamma, chosen, measures, RUNS.check(runs), SEED.check(seed), error=error
    )
    scene = _scene(env, gamma, chosen, episodes, experiment.seed, error)
    threads = checked_threads(threads)
    if seeks_best:
        return replace(control.control_curves(experiment, threads, progress), scene=scene)
    scores = experiment.finish(threads, progress)
    bias_squared, variance = experiment.bias_and_variance(scores)
    return Curves(
        chosen,
        env.states,
        measures.milestones,
        scores.errors.mean,
        scores.errors.standard_error,
        experiment.over_states(bias_squared),
        experiment.over_states(variance),
        scores.values.mean,
        bias_squared,
        variance,
        scores.diverged_runs,
        _warn_of_left_out(env, chosen, episodes),
        scene=scene,
    )


def sweep(
    env: Environment,
    learner: Learner,
    *,
    alpha: Values | None = None,
    lam: Values | None = None,
    n: Values | None = None,
    epsilon: Values | None = None,
    gamma: float | None = None,
    episodes: int | None = None,
    runs: int = 1,
    seed: int = 0,
    error: str | None = None,
    threads: int | None = None,
    progress: Report | None = None,
) -> Sweep:
    """The learner's mean error at every α with every λ or n, all on the same episodes.

    In control there is a row for every ε too, and the mean return is measured as well.
    """
    gamma, episodes = gamma_for(env, gamma), episodes_for(env, episodes, STUDY_EPISODES)
    learner, threads = checked(learner), checked_threads(threads)
    _is_weighted(env, [learner], error)
    lookaheads = listed_values(learner, "lambda", lam) + listed_values(learner, "n", n)
    series = Series(
        learner,
        listed_values(learner, "alpha", alpha),
        lookaheads,
        listed_values(learner, "epsilon", epsilon),
    )
    measures, settings = Measures(episodes, np.arange(0), 0), series.learners
    experiment = Experiment(
        env, gamma, settings, measures, RUNS.check(runs), SEED.check(seed), error=error
    )
    columns = series.shape[1]
    grid = tuple(settings[first : first + columns] for first in range(0, len(settings), columns))
    result: Sweep
    if learner.method.task == CONTROL:
        result = control.control_sweep(experiment, grid, threads, progress)
        _warn(result.why_left_out * learner.method.needs_returns, stacklevel=3)
    else:
        scores = experiment.finish(threads, progress)
        result = Sweep(
            grid,
            scores.overall.mean.reshape(series.shape),
            scores.overall.standard_error.reshape(series.shape),
            scores.diverged_runs.reshape(series.shape),
            experiment.why_no_error,
            _warn_of_left_out(env, [learner], episodes),
        )
    with suppress(NoAnswerError):
        learner = result.best
    return replace(result, scene=_scene(env, gamma, [learner], episodes, experiment.seed, error))


def _scene(
    env: Environment,
    gamma: float,
    learners: Sequence[Learner],
    episodes: int,
    seed: int,
    error: str | None,
) -> Scene:
    """The end of the first run, for `show`."""
    shown = dict(enumerate(learners[:MAX_LEARNERS], start=1))
    scene = Scene.of(env, seed, task_of(learners)).at(episodes)
    return replace(scene, gamma=gamma, learners=shown, horizon=max(episodes, 1), error=error)


def _is_weighted(env: Environment, learners: Sequence[Learner], error: str | None) -> bool:
    """Whether the error is weighted by visits. Refuses a weighting that cannot be had."""
    weighted = weighs_error(env, learners, error)
    if error == WEIGHTED_ERROR and not weighted:
        raise InputError("control has no fixed shares of visits, so its error cannot be weighted")
    return weighted


def _warn_of_left_out(env: Environment, learners: Iterable[Learner], episodes: int) -> str:
    why = next(filter(None, (why_left_out(env, each, episodes) for each in learners)), "")
    _warn(why, stacklevel=4)
    return why


def _warn(why_left_out: str, stacklevel: int) -> None:
    if why_left_out:
        warnings.warn(why_left_out, LeftOutWarning, stacklevel=stacklevel)
