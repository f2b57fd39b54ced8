"""The Python interface. It needs no Qt, and the command line is a thin layer over it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tdsim.engine.replay import replayer_for
from tdsim.engine.runs import record_block, split_runs, summarise
from tdsim.files.notation import parse_notation
from tdsim.files.text import about, read_text
from tdsim.model import truth
from tdsim.model.arrays import Floats
from tdsim.model.environment import Environment
from tdsim.model.environments import built_in
from tdsim.model.errors import NoAnswerError
from tdsim.model.learner import Learner
from tdsim.model.parameters import EPISODES, GAMMA, RUNS, SEED


@dataclass(frozen=True)
class Run:
    """What a learner came to, as means over its runs. A diverged number is NaN."""

    states: tuple[str, ...]
    values: Floats  # [state], after the last episode
    true_values: Floats | None
    rms_error: Floats | None  # after 0, 1, … episodes
    diverged_runs: int
    first_divergence: int | None  # the earliest episode at which any run diverged


def environment(name: str, /, **settings: object) -> Environment:
    """A built-in environment, with any of its own parameters changed."""
    return built_in(name, {key.replace("_", "-"): value for key, value in settings.items()})


def read_episodes(path: str | Path) -> Environment:
    """The episodes in a file."""
    with about(path):
        return parse_notation(read_text(Path(path)), Path(path).name)


def true_values(env: Environment, gamma: float | None = None) -> Floats:
    """The exact value of each of `env.states`."""
    values: Floats = truth.true_values(env, _gamma(env, gamma))[0].copy()
    return values


def run(
    env: Environment,
    learner: Learner,
    *,
    gamma: float | None = None,
    episodes: int | None = None,
    runs: int = 1,
    seed: int = 0,
) -> Run:
    """Learn from `episodes` episodes, `runs` times over."""
    gamma, seed = _gamma(env, gamma), SEED.check(seed)
    if episodes is None:
        episodes = env.given.episodes if env.data else int(EPISODES.default)
    episodes = EPISODES.check(episodes)
    replayer = replayer_for(env, gamma, learner)
    blocks = split_runs(env, RUNS.check(runs), episodes)
    summary = summarise(
        replayer,
        np.arange(episodes + 1),
        (partial(record_block, env, seed, block, episodes) for block in blocks),
    )
    if not summary.diverged_runs and np.isnan(summary.values.mean).all():
        raise NoAnswerError(replayer.why_no_values)
    exact = truth.true_values_if_any(env, gamma)
    return Run(
        env.states,
        summary.values.mean,
        None if exact is None else exact[env.phase_of(max(episodes - 1, 0))].copy(),
        None if exact is None else summary.errors.mean,
        summary.diverged_runs,
        summary.first_divergence,
    )


def _gamma(env: Environment, gamma: float | None) -> float:
    return float(GAMMA.check(env.gamma if gamma is None else gamma))
