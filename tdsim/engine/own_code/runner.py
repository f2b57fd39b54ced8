"""Runs a student's function in a child process, where a crash or an endless loop harms nothing."""

import pickle
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from tdsim.engine.children import Child, python_child
from tdsim.engine.control.worlds import world_of
from tdsim.engine.own_code.jobs import MOST_STEPS, Job
from tdsim.model.arrays import Floats, Index
from tdsim.model.errors import NoAnswerError
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.algorithm import ControlAlgorithm, SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.numbering import numbering_of, state_numbering
from tdsim.model.processes.tape import bounds_from
from tdsim.model.stopping import check_stop

_CHILD = "tdsim.engine.own_code.child"
PATIENCE = 2.0  # seconds for one call of the student's function, or one step of a whole loop
_NOT_PASSED = ("algorithm", "initial", "starts", "correction")

Reply = tuple[bytes, str, str, list[tuple[list[int], list[int]]]]  # see `child`
_NO_REPLY: Reply = (b"", "its process stopped, or took too long; is there an endless loop?", "", [])


class Learned(NamedTuple):
    job: Job  # with the episodes that a whole loop really played
    values: Floats  # [episodes learned, place], from 0 episodes on
    problem: str  # why it did not get to the tape's end
    shape: str  # the name of the function that was called


def run_own_code(jobs: Sequence[Job], *, quiet: bool = True) -> list[Learned]:
    """One result for each job, up to the first that fails. `quiet` drops what the code prints."""
    learner = jobs[0].learner
    assert learner.code
    name = learner.code.path.name
    if learner.code.source is None:
        raise NoAnswerError(f"{name} has not been run: a scene never runs code until you choose to")
    require_checkable(learner)
    path = str(learner.code.path.absolute())
    request = (path, learner.code.source, PATIENCE, _advice(learner), [*map(_describe, jobs)])

    results = []
    with closing(_replies(request, quiet)) as replies:
        for job, reply in zip(jobs, replies, strict=False):
            numbers, problem, shape, played = reply
            values = np.vstack((job.initial, np.frombuffer(numbers).reshape(-1, len(job.initial))))
            done = _as_played(job, played[: len(values) - 1]) if played and len(numbers) else job
            results.append(Learned(done, values, problem and f"{name}: {problem}", shape))
            if problem:
                break
    return results


def require_checkable(learner: Learner) -> None:
    if why := why_not_checkable(learner):
        raise NoAnswerError(f"{learner.title} {why}")


def why_not_checkable(learner: Learner) -> str:
    if learner.is_batch or not isinstance(learner.method, SamplingAlgorithm):
        return "learns an episode at a time, so it cannot be DP or batch"
    if isinstance(learner.method, ControlAlgorithm) and learner.method.tables > 1:
        return f"cannot be compared with {learner.method.title}, whose coin it does not share"
    if learner.method.needs_features:
        return f"keeps a table, so it cannot be compared with {learner.method.title}"
    return ""


def _describe(job: Job) -> dict[str, Any]:
    """The job in plain lists, for `tables.Task`."""
    tape, actions, power = job.tape, job.actions, job.learner.settings(job.gamma).power
    options = {_attribute(name): value for name, value in job.learner.options.items()}
    as_given = job.states == job.environment.states
    numbering = state_numbering(job.environment) if as_given else numbering_of(job.states)
    rows = tape.rows.tolist()
    return {
        "states": job.states,
        "numbers": numbering.numbers,
        "size": numbering.size,
        "actions": actions.of_state if actions else None,
        "initial": job.initial.tolist(),
        "end_value": job.end_value,
        "episodes": [rows[start:stop] for start, stop in pairwise(tape.bounds.tolist())],
        "state_of_row": tape.state_of_row.tolist(),
        "reward_of_row": tape.reward_of_row.tolist(),
        "pair_of_row": [] if job.pair_of_row is None else job.pair_of_row.tolist(),
        "world": _world(job) if actions and not job.is_probe else None,
        "seed": job.seed,
        "parameters": {"gamma": job.gamma}
        | ({"power": power} if power else {})
        | {name: value for name, value in options.items() if name not in _NOT_PASSED},
    }


def _world(job: Job) -> dict[str, Any]:
    """The process that a student's `train` acts in; empty for given episodes."""
    if job.environment.decisions is None:
        return {}
    world = world_of(job.environment)
    return {
        "first_row": world.table.first_row.tolist(),
        "cumulative": world.table.cumulative[0].tolist(),
        "first_pair_after": world.table.target.tolist(),
        "start": len(world.table.first_row) - 3 + job.learner.exploration.exploring_starts,
        "time_limit": world.time_limit,
        "most_steps": MOST_STEPS,
    }


def _as_played(job: Job, played: Sequence[tuple[list[int], list[int]]]) -> Job:
    rows = np.array([row for own, _ in played for row in own], Index)
    tape = job.tape._replace(rows=rows, bounds=bounds_from(len(own) for own, _ in played))
    if job.pair_of_row is None or not job.is_probe:
        return replace(job, tape=tape)
    pair_of_row = job.pair_of_row.copy()  # a probe's states are fixed, but not its actions
    for own, pairs in played:
        pair_of_row[own[1:]] = pairs
    return replace(job, tape=tape, pair_of_row=pair_of_row)


def _attribute(parameter: str) -> str:
    return parameter.replace("lambda", "lam")  # `lambda` is a keyword


def _advice(learner: Learner) -> dict[str, str]:
    """For each parameter that the learner's method lacks: the methods that have it."""
    methods: dict[str, list[str]] = {}
    for method in ALL_ALGORITHMS.values():
        for parameter in method.parameters if method.task == learner.method.task else ():
            if parameter.name not in (*learner.parameters, "initial"):
                methods.setdefault(_attribute(parameter.name), []).append(method.name)
    return {
        name: f"the code is being checked as {learner.method.title}. Choose the method that it is "
        f"meant to be, on its card or with --algorithm {' or '.join(having)}"
        for name, having in methods.items()
    }


def _replies(request: object, quiet: bool) -> Generator[Reply, None, None]:
    """The child's reply to each job. It is stopped, with all that it started, on leaving."""
    arrived: SimpleQueue[Reply] = SimpleQueue()
    no_windows = {"MPLBACKEND": "agg"}  # or a stray plt.show() would wait for ever
    with python_child("-B", "-u", "-m", _CHILD, quiet=quiet, variables=no_windows) as running:
        # In a thread, because waiting on a pipe cannot be interrupted on Windows.
        threading.Thread(target=_exchange, args=(running, request, arrived), daemon=True).start()
        while True:
            yield _next_reply(arrived)


def _exchange(running: Child, request: object, arrived: SimpleQueue[Reply]) -> None:
    with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):  # the child has ended
        with running.requests:
            pickle.dump(request, running.requests)
        while True:
            arrived.put(pickle.load(running.replies))
    arrived.put(_NO_REPLY)


def _next_reply(arrived: SimpleQueue[Reply]) -> Reply:
    limit = time.monotonic() + 10 * PATIENCE  # for a loop that the child cannot interrupt itself
    while time.monotonic() < limit:
        check_stop()
        with suppress(Empty):
            return arrived.get(timeout=0.05)
    return _NO_REPLY
