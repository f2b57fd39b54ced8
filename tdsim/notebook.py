"""The part of the Python interface that is for looking at things: names, episodes, the window."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tdsim import api
from tdsim.engine.study.result import Result
from tdsim.files.document_io import SUFFIX, write_document
from tdsim.files.places import state_directory
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.processes import numbering
from tdsim.model.processes.environment import Environment

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


class Step(NamedTuple):
    """States and actions that are named by numbers, as Gymnasium's are, come as integers."""

    state: str | int
    action: str | int | None
    reward: float
    next_state: str | int | None  # None at the end
    terminated: bool


def by_name(env: Environment, values: Floats) -> dict[str, Any]:
    """From an array whose last axis is `env.states`."""
    return numbering.by_name(env, _by_state(env, values))


def by_number(env: Environment, values: Floats | dict[str, dict[str, float]]) -> Floats:
    """V[state] or Q[state, action] in Gymnasium's indexing, with 0 for terminal states."""
    if isinstance(values, dict):
        return numbering.actions_by_number(env, values)
    return numbering.by_number(env, _by_state(env, values))


def sample_episodes(
    env: Environment,
    episodes: int | None = None,
    learner: Learner | None = None,
    *,
    gamma: float | None = None,
    seed: int = 0,
) -> list[list[Step]]:
    """Those that `run` learns from in its first run. In control they are the learner's own."""
    tape, pairs = api.first_episodes(env, learner, gamma, episodes, seed)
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


def show(thing: Environment | Result) -> "subprocess.Popen[bytes]":
    """Open the window in a process of its own, and return at once. A result shows its first run."""
    scene = Scene.of(thing) if isinstance(thing, Environment) else getattr(thing, "scene", None)
    if scene is None:
        raise InputError("show takes an environment, or the result of run, curves or sweep")
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise InputError("there is no display here, as on a notebook server, to open a window on")
    path = _unused_path()
    write_document(scene, path)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "tdsim.cli.app", str(path)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        start_new_session=True,  # interrupting the notebook must not close the window
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _unused_path() -> Path:
    """Not a temporary file, since the window's Save goes back to it."""
    folder = state_directory() / "from-python"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} could not be made: {error.strerror}") from error
    return folder / f"scene-{os.urandom(4).hex()}{SUFFIX}"


def _by_state(env: Environment, values: Floats) -> Floats:
    if np.shape(values)[-1:] != (env.end,):
        raise InputError(f"there must be a value for each of the {env.end:,} states in env.states")
    return np.asarray(values, np.float64)
