"""The Python interface. It needs no Qt, and the command line is a thin layer over it."""

import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np

from tdsim.engine.compiling.compiler import Kernel
from tdsim.engine.first_run import first_run
from tdsim.engine.replay.replay import replayer_for
from tdsim.engine.replay.runs import (
    check_work,
    expect_runs,
    record_block,
    split_runs,
    summaries,
    work_of,
)
from tdsim.engine.study import control_results as control
from tdsim.engine.study.experiment import Experiment, Report
from tdsim.engine.study.results import ActionValues, ControlCurves, Curves, Fits, Sweep
from tdsim.engine.study.results import Run as Run
from tdsim.engine.study.scores import Measures
from tdsim.files import episodes as episode_files
from tdsim.files import off_policy
from tdsim.files.environments import load_environment
from tdsim.files.python_data import as_csv, columns_of, parse_data
from tdsim.files.python_policies import choices_from, is_python_policy
from tdsim.files.python_processes import from_object
from tdsim.files.tables.features import features_in
from tdsim.files.tables.write_episodes import write_episodes
from tdsim.model.arrays import Floats, Indices, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import STUDY_EPISODES, Series, check_setting_count
from tdsim.model.errors import InputError, LeftOutWarning, NoAnswerError
from tdsim.model.exact import fits as exact_fits
from tdsim.model.exact import truth
from tdsim.model.exact.optimal import optimum, true_action_values
from tdsim.model.features.basis import basis_for, weighs_error
from tdsim.model.learners import ALGORITHM
from tdsim.model.learning import learner as learning
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner, task_of
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.notation.lists import read_list
from tdsim.model.parameters import (
    ALPHA,
    EPISODES,
    GAMMA,
    LAMBDA,
    RUNS,
    SEED,
    WEIGHTED_ERROR,
    Number,
)
from tdsim.model.processes import policies
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape

Values = float | str | Iterable[float | str]  # text is read as on the command line

_THREADS = Number("threads", "", "", 1, 1, 1_024, (), whole=True)


def environment(source: Any, /, **settings: object) -> Environment:
    """A built-in's name, a process's file or `gym:ID`, with any of its own parameters changed.

    Or a Gymnasium object, a table such as a DataFrame, or a transition matrix with `rewards`.
    """
    if isinstance(source, Environment):
        raise InputError("this is an environment already; change its policy with with_policy")
    named = {key.replace("_", "-"): value for key, value in settings.items()}
    is_named = isinstance(source, str | os.PathLike)
    behaviour = off_policy.pop_behaviour(named)
    takes_files = is_named and not is_python_policy(named.get("policy"))
    policy = None if takes_files else named.pop("policy", None)
    env = load_environment(str(source), named) if is_named else from_object(source, named)
    if env.data is not None:
        return off_policy.evaluating(env, policy, behaviour)
    return off_policy.behaving(off_policy.following(env, policy), behaviour)


def from_episodes(
    episodes: Any, *, columns: Sequence[str] | None = None, **settings: object
) -> Environment:
    """Episodes as text, `A,0,B,1` to a line, or as lists such as `["A", 0, "B", 1]`.

    Or a table of steps: a DataFrame, a dict of arrays, or rows whose `columns` are named.
    """
    if columns is not None:
        if any(len(row) != len(columns) for row in episodes):
            raise InputError(f"each row must have a cell for each of the {len(columns)} columns")
        episodes = dict(zip(columns, zip(*episodes, strict=True), strict=False))
    if table := columns_of(episodes):
        episodes = as_csv(table)
    read = episode_files.parse_episodes if isinstance(episodes, str) else parse_data
    return episode_files.with_policies(partial(read, episodes, "Episodes"), settings)


def read_episodes(path: str | Path, **settings: object) -> Environment:
    """The episodes in a file: one to a line as in the book, or a table with a row for each step."""
    return episode_files.read_episodes(Path(path), settings)


def true_values(env: Environment, gamma: float | None = None, *, optimal: bool = False) -> Floats:
    """The exact value of each of `env.states`; if the process drifts, as a run begins."""
    gamma = _gamma(env, gamma)
    values: Floats = optimum(env, gamma).values if optimal else truth.true_values(env, gamma)[0]
    return values.copy()


def action_values(
    env: Environment, gamma: float | None = None, *, optimal: bool = False
) -> ActionValues:
    """The exact value of each action, under the environment's policy or the optimal one."""
    gamma = _gamma(env, gamma)
    if optimal:
        return control.named_values(env, optimum(env, gamma).action_values)
    values = true_action_values(env, gamma)
    truth.true_values(env, gamma)  # says why, if there are none
    return control.named_values(env, values)


def optimal_policy(env: Environment, gamma: float | None = None) -> dict[str, list[str]]:
    """Every best action of each state."""
    gamma = _gamma(env, gamma)
    return control.named_actions(env, optimum(env, gamma).best)


def with_policy(env: Environment, policy: Any) -> Environment:
    """An array, matrix, dict or function that gives states an action, several, or their chances."""
    _gamma(env, None)
    return policies.with_choices(env, choices_from(policy, env))


def with_behaviour(env: Environment, behaviour: object) -> Environment:
    """Episodes follow this: "uniform", a blend from 0 to 1, a file, a policy by state, or None."""
    _gamma(env, None)
    return off_policy.behaving(env, off_policy.ON_POLICY if behaviour is None else behaviour)


def fits(
    env: Environment, features: object = None, *, gamma: float | None = None, lam: float = 0.0
) -> Fits:
    """The best that these features can do, and where TD(λ) settles with them; both exact."""
    gamma, learner = _gamma(env, gamma), checked(Learner().set("features", features_in(features)))
    values, shares = truth.true_values(env, gamma)[0], exact_fits.visit_shares(env)
    best = exact_fits.best_fit(env, gamma, learner)
    settled = exact_fits.td_fixed_point(env, gamma, learner, LAMBDA.check(lam))
    errors = (float(np.nansum(shares * np.square(v - values)) ** 0.5) for v in (best, settled))
    basis = basis_for(env, learner)
    assert basis
    return Fits(best, settled, shares.copy(), next(errors), next(errors), basis.matrix.copy())


def suggested_alpha(env: Environment, learner: Learner) -> float:
    """A step size that suits the learner's features in this environment."""
    _gamma(env, None)
    basis = basis_for(env, checked(learner))
    return basis.suggested_alpha if basis else ALPHA.default


def checked(learner: Learner) -> Learner:
    """With every setting checked, and any file of features read."""
    if isinstance(learner, Learner):
        features: Any = features_in(learner.features)
        learner = replace(learner, features=features)
        if learner.algorithm in ALGORITHM.options:
            for name in (learning.FEATURES, learning.CORRECTION):
                if learner.get(name) is not None:
                    learner.set(
                        name, learner.get(name)
                    )  # refuses it, if the method has no use for it
    return learning.checked(learner)


def make_greedy(env: Environment, values: ActionValues | None = None) -> Environment:
    """The policy that is greedy on these action values; by default, on the present policy's."""
    given = action_values(env) if values is None else values
    actions = env.require_actions("a policy")
    states = (env.states[state] for state in actions.state_of_pair)
    pairs = zip(states, actions.names, strict=True)
    return policies.made_greedy(
        env, np.array([given.get(s, {}).get(a, np.nan) for s, a in pairs], float)
    )


def save_episodes(
    path: str | Path,
    env: Environment,
    learner: Learner | None = None,
    *,
    gamma: float | None = None,
    episodes: int | None = None,
    seed: int = 0,
) -> None:
    """The first run's episodes, which in control are the learner's, for `read_episodes`."""
    tape, pairs = first_episodes(env, learner, gamma, episodes, seed)
    acts = learner is not None and learner.method.task == CONTROL
    write_episodes(Path(path), env, tape, pairs, own_actions=acts)


def first_episodes(
    env: Environment, learner: Learner | None, gamma: float | None, episodes: int | None, seed: int
) -> tuple[Tape, Indices | Ints | None]:
    gamma, episodes = _gamma(env, gamma), _episodes(env, episodes, STUDY_EPISODES)
    return first_run(env, gamma, checked(learner or Learner()), episodes, SEED.check(seed))


def run(
    env: Environment,
    learner: Learner,
    *,
    gamma: float | None = None,
    episodes: int | None = None,
    runs: int = 1,
    seed: int = 0,
    error: str | None = None,
) -> Run:
    """Learn from `episodes` episodes, `runs` times over.

    `error` is "weighted" by visits or "unweighted"; by default it is weighted with features.
    """
    gamma, seed, runs = _gamma(env, gamma), SEED.check(seed), RUNS.check(runs)
    episodes = _episodes(env, episodes, EPISODES)
    weighted = _weighs(env, [learner := checked(learner)], error)
    scene = _scene(env, gamma, [learner], episodes, seed, error)
    if learner.method.task == CONTROL:
        result = control.control_run(env, gamma, learner, episodes, runs, seed)
        _warn(result.why_left_out * learner.method.needs_returns, stacklevel=3)
        return replace(result, scene=scene)
    replayer = replayer_for(env, gamma, learner, weighted)
    blocks = split_runs(env, runs, episodes)
    check_work(work := work_of(replayer, runs, episodes))
    expect_runs(env, runs, episodes)
    if work > Kernel.interpreter_limit:
        replayer.load()
    recordings = (partial(record_block, env, seed, block, episodes) for block in blocks)
    summary = reduce(add, summaries(replayer, np.arange(episodes + 1), recordings))
    if not summary.diverged_runs and np.isnan(summary.values.mean).all():
        raise NoAnswerError(replayer.why_no_values)
    exact = truth.true_values_if_any(env, gamma)
    return Run(
        env.states,
        replayer.values_of(summary.values.mean),
        None if exact is None else exact[env.phase_of(max(episodes - 1, 0))].copy(),
        None if exact is None else summary.errors.mean,
        summary.diverged_runs,
        summary.first_divergence,
        truth.why_no_truth(env, gamma),
        _warn_of_left_out(env, [learner], episodes),
        weights=replayer.weights_of(summary.values.mean),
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
    gamma, episodes = _gamma(env, gamma), _episodes(env, episodes, STUDY_EPISODES)
    _weighs(env, chosen, error)
    seeks_best = task_of(chosen) == CONTROL
    measures = Measures(episodes, _milestones(at, episodes), 0 if seeks_best else env.end)
    experiment = Experiment(
        env, gamma, chosen, measures, RUNS.check(runs), SEED.check(seed), error=error
    )
    scene = _scene(env, gamma, chosen, episodes, experiment.seed, error)
    if seeks_best:
        return replace(control.control_curves(experiment, _threads(threads), progress), scene=scene)
    scores = experiment.finish(_threads(threads), progress)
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
    learner = checked(learner)
    _weighs(env, [learner], error)
    lookaheads = _values(learner, "lambda", lam) + _values(learner, "n", n)
    series = Series(
        learner, _values(learner, "alpha", alpha), lookaheads, _values(learner, "epsilon", epsilon)
    )
    gamma, episodes = _gamma(env, gamma), _episodes(env, episodes, STUDY_EPISODES)
    measures, settings = Measures(episodes, np.arange(0), 0), series.learners
    experiment = Experiment(
        env, gamma, settings, measures, RUNS.check(runs), SEED.check(seed), error=error
    )
    columns = series.shape[1]
    grid = tuple(settings[first : first + columns] for first in range(0, len(settings), columns))
    result: Sweep
    if learner.method.task == CONTROL:
        result = control.control_sweep(experiment, grid, _threads(threads), progress)
        _warn(result.why_left_out * learner.method.needs_returns, stacklevel=3)
    else:
        scores = experiment.finish(_threads(threads), progress)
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


def _weighs(env: Environment, learners: Sequence[Learner], error: str | None) -> bool:
    _gamma(env, None)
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


def _gamma(env: object, gamma: float | None) -> float:
    if not isinstance(env, Environment):
        raise InputError(
            f"env must come from environment(), from_episodes() or read_episodes(), not {env!r:.60}"
        )
    return float(GAMMA.check(env.gamma if gamma is None else gamma))


def _episodes(env: Environment, episodes: int | None, allowed: Number) -> int:
    usual = env.given.episodes if env.data else allowed.default
    return int(allowed.check(usual if episodes is None else episodes))


def _threads(threads: int | None) -> int | None:
    return None if threads is None else _THREADS.check(threads)


def _milestones(at: Iterable[int] | None, episodes: int) -> Ints:
    if at is None:
        return np.arange(episodes + 1)
    return np.sort(read_list(Number("at", "", "", 0, 0, episodes, (), whole=True), at))


def _values(learner: Learner, name: str, given: Values | None) -> tuple[Any, ...]:
    if given is None:
        return ()
    parameter = learner.parameters.get(name)
    if not isinstance(parameter, Number):
        learner.set(name, given)  # refuses it, and says what the method does take
    assert isinstance(parameter, Number)
    return read_list(parameter, given)
