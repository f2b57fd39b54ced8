"""Runs a student's function in a child process, where a crash or an endless loop harms nothing."""

import io
import pickle
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.children import python_child
from tdsim.engine.own_code import child
from tdsim.model.arrays import Floats
from tdsim.model.errors import NoAnswerError
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape

PATIENCE = 2.0  # seconds for one call of `learn`
_MOST_STEPS, _MOST_VALUES = 300_000, 10_000_000  # plain Python takes about a second for either


class Job(NamedTuple):
    """Learn all of a tape, from the start."""

    environment: Environment
    gamma: float
    initial: Floats
    tape: Tape


class Learned(NamedTuple):
    values: Floats  # [episodes learned, state], from 0 episodes on
    problem: str  # why it did not get to the tape's end


def most_episodes(environment: Environment, tape: Tape) -> int:
    """How much of the tape a student's function is run on."""
    by_steps = int(np.searchsorted(tape.bounds, _MOST_STEPS, "right")) - 1
    return min(by_steps, _MOST_VALUES // environment.end)


def run_own_code(learner: Learner, jobs: Sequence[Job], *, quiet: bool = True) -> list[Learned]:
    """One result for each job, up to the first that fails. `quiet` drops what the code prints."""
    assert learner.code
    name = learner.code.path.name
    if learner.code.source is None:
        raise NoAnswerError(f"{name} has not been run: a scene never runs code until you choose to")
    if learner.is_batch or not isinstance(learner.method, SamplingAlgorithm):
        raise NoAnswerError(f"{name} learns an episode at a time, so it cannot be DP or batch")
    request = (str(learner.code.path.absolute()), learner.code.source, PATIENCE)
    replies = io.BytesIO(_ask_child((*request, [_describe(job, learner) for job in jobs]), quiet))

    results = []
    for job in jobs:
        reply = (b"", "its process stopped, or took too long; is there an endless loop?")
        with suppress(EOFError, pickle.UnpicklingError):
            reply = pickle.load(replies)
        values = np.append(job.initial, np.frombuffer(reply[0])).reshape(-1, len(job.initial))
        results.append(Learned(values, reply[1] and f"{name}: {reply[1]}"))
        if reply[1]:
            break
    return results


def _describe(job: Job, learner: Learner) -> dict[str, Any]:
    """The job in the plain terms of the template."""
    names, tape = np.array([*job.environment.states, None], object), job.tape
    states, rewards = names[tape.state_of_row[tape.rows]], tape.reward_of_row[tape.rows]
    steps = list(zip(states[:-1], rewards[1:].tolist(), states[1:], strict=True))
    unseen = ("algorithm", "initial")
    options = {k.replace("lambda", "lam"): v for k, v in learner.options.items() if k not in unseen}
    return {
        "values": dict(zip(job.environment.states, job.initial.tolist(), strict=True)),
        "episodes": [steps[start : stop - 1] for start, stop in pairwise(tape.bounds.tolist())],
        "parameters": {"gamma": job.gamma, **options},
    }


def _ask_child(request: tuple[Any, ...], quiet: bool) -> bytes:
    with python_child("-B", child.__file__, quiet=quiet) as running:
        try:  # the time limit is for a loop that the child's own watchdog cannot interrupt
            return running.process.communicate(pickle.dumps(request), 10 * PATIENCE)[0]
        except subprocess.TimeoutExpired as expired:
            return expired.stdout or b""
