"""Runs a student's function in a child process, where a crash or an endless loop harms nothing."""

import pickle
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.children import Child, python_child
from tdsim.engine.own_code import child
from tdsim.model.arrays import Floats
from tdsim.model.errors import NoAnswerError
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape
from tdsim.model.stopping import check_stop

PATIENCE = 2.0  # seconds for one call of `learn`
_MOST_STEPS, _MOST_VALUES = 300_000, 10_000_000  # plain Python takes about a second for either
_NO_REPLY = (b"", "its process stopped, or took too long; is there an endless loop?")


class Job(NamedTuple):
    """Learn all of a tape, from the start."""

    learner: Learner
    environment: Environment
    gamma: float
    initial: Floats
    tape: Tape
    all_states: tuple[str, ...] = ()  # to be in `values`, even if this environment lacks some


class Learned(NamedTuple):
    values: Floats  # [episodes learned, state], from 0 episodes on
    problem: str  # why it did not get to the tape's end


def most_episodes(environment: Environment, tape: Tape) -> int:
    """How much of the tape a student's function is run on."""
    by_steps = int(np.searchsorted(tape.bounds, _MOST_STEPS, "right")) - 1
    return min(by_steps, _MOST_VALUES // environment.end)


def run_own_code(jobs: Sequence[Job], *, quiet: bool = True) -> list[Learned]:
    """One result for each job, up to the first that fails. `quiet` drops what the code prints."""
    learner = jobs[0].learner
    assert learner.code
    name = learner.code.path.name
    if learner.code.source is None:
        raise NoAnswerError(f"{name} has not been run: a scene never runs code until you choose to")
    if learner.is_batch or not isinstance(learner.method, SamplingAlgorithm):
        raise NoAnswerError(f"{name} learns an episode at a time, so it cannot be DP or batch")
    described = [_describe(job) for job in jobs]
    path = str(learner.code.path.absolute())
    request = (path, learner.code.source, PATIENCE, _advice(learner), described)

    results = []
    with closing(_replies(request, quiet)) as replies:
        for job, asked, (numbers, problem) in zip(jobs, described, replies, strict=False):
            column = {state: i for i, state in enumerate(asked["values"])}
            table = np.frombuffer(numbers).reshape(-1, len(column))
            values = np.vstack((job.initial, table[:, [column[s] for s in job.environment.states]]))
            results.append(Learned(values, problem and f"{name}: {problem}"))
            if problem:
                break
    return results


def _describe(job: Job) -> dict[str, Any]:
    """The job in the plain terms of the template."""
    names, tape = np.array([*job.environment.states, None], object), job.tape
    states, rewards = names[tape.state_of_row[tape.rows]], tape.reward_of_row[tape.rows]
    steps = list(zip(states[:-1], rewards[1:].tolist(), states[1:], strict=True))
    options = job.learner.options
    initial = dict(zip(job.environment.states, job.initial.tolist(), strict=True))
    return {
        "values": dict.fromkeys(job.all_states, 0.0) | initial,
        "episodes": [steps[start : stop - 1] for start, stop in pairwise(tape.bounds.tolist())],
        "parameters": {"gamma": job.gamma}
        | ({"power": power} if (power := job.learner.settings(job.gamma).power) else {})
        | {_attribute(k): v for k, v in options.items() if k not in ("algorithm", "initial")},
    }


def _attribute(parameter: str) -> str:
    return parameter.replace("lambda", "lam")  # `lambda` is a keyword


def _advice(learner: Learner) -> dict[str, str]:
    """For each parameter that the learner's method lacks: the methods that have it."""
    methods: dict[str, list[str]] = {}
    for method in ALGORITHMS.values():
        for parameter in method.parameters:
            if parameter.name not in (*learner.parameters, "initial"):
                methods.setdefault(_attribute(parameter.name), []).append(method.name)
    return {
        name: f"the code is being checked as {learner.method.title}. Choose the method that it is "
        f"meant to be, on its card or with --algorithm {' or '.join(having)}"
        for name, having in methods.items()
    }


def _replies(request: object, quiet: bool) -> Generator[tuple[bytes, str], None, None]:
    """The child's reply to each job. It is stopped, with all that it started, on leaving."""
    arrived: SimpleQueue[tuple[bytes, str]] = SimpleQueue()
    no_windows = {"MPLBACKEND": "agg"}  # or a stray plt.show() would wait for ever
    with python_child("-B", "-u", child.__file__, quiet=quiet, variables=no_windows) as running:
        # In a thread, because waiting on a pipe cannot be interrupted on Windows.
        threading.Thread(target=_exchange, args=(running, request, arrived), daemon=True).start()
        while True:
            yield _next_reply(arrived)


def _exchange(running: Child, request: object, arrived: SimpleQueue[tuple[bytes, str]]) -> None:
    with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):  # the child has ended
        with running.requests:
            pickle.dump(request, running.requests)
        while True:
            arrived.put(pickle.load(running.replies))
    arrived.put(_NO_REPLY)


def _next_reply(arrived: SimpleQueue[tuple[bytes, str]]) -> tuple[bytes, str]:
    limit = time.monotonic() + 10 * PATIENCE  # for a loop that the child cannot interrupt itself
    while time.monotonic() < limit:
        check_stop()
        with suppress(Empty):
            return arrived.get(timeout=0.05)
    return _NO_REPLY
