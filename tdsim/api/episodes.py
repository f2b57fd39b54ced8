"""The episodes of a first run, as Python data or as a file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdsim.api.arguments import checked, episodes_for, gamma_for
from tdsim.engine.first_run import first_run
from tdsim.files.tables.write_episodes import write_episodes
from tdsim.model.arrays import Indices, Ints
from tdsim.model.documents.study import STUDY_EPISODES
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import SEED
from tdsim.model.processes import numbering
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


class Step(NamedTuple):
    """States and actions that are named by numbers, as Gymnasium's are, come as integers."""

    state: str | int
    action: str | int | None
    reward: float
    next_state: str | int | None  # None at the end
    terminated: bool


def sample_episodes(
    env: Environment,
    episodes: int | None = None,
    learner: Learner | None = None,
    *,
    gamma: float | None = None,
    seed: int = 0,
) -> list[list[Step]]:
    """Those that `run` learns from in its first run. In control they are the learner's own."""
    tape, pairs = _first_episodes(env, learner, gamma, episodes, seed)
    states = np.array([*numbering.keys_of(env.states), None], object)[tape.state_of_row[tape.rows]]
    actions = np.full(len(states), None)
    if pairs is not None and env.actions:
        actions = np.array(numbering.keys_of(env.actions.names), object).take(pairs, mode="clip")
    rewards = tape.reward_of_row[tape.rows].tolist()
    steps = [
        Step(state, action, reward, after, after is None)
        for state, action, reward, after in zip(
            states, actions[1:], rewards[1:], states[1:], strict=False
        )
    ]
    return [steps[tape.bounds[k] : tape.bounds[k + 1] - 1] for k in range(tape.episodes)]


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
    tape, pairs = _first_episodes(env, learner, gamma, episodes, seed)
    acts = learner is not None and learner.method.task == CONTROL
    write_episodes(Path(path), env, tape, pairs, own_actions=acts)


def _first_episodes(
    env: Environment, learner: Learner | None, gamma: float | None, episodes: int | None, seed: int
) -> tuple[Tape, Indices | Ints | None]:
    gamma, episodes = gamma_for(env, gamma), episodes_for(env, episodes, STUDY_EPISODES)
    return first_run(env, gamma, checked(learner or Learner()), episodes, SEED.check(seed))
