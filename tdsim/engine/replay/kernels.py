"""The loops around a learner. Each is made anew for each learner, so that it compiles as one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Indices, Ints
from tdsim.model.compilable import any_lane, compilable
from tdsim.model.features.sparse import Features, dot
from tdsim.model.learning.importance import read_ratios
from tdsim.model.learning.memory import Memory, end_episode
from tdsim.model.processes.tape import Episode, Tape, read_episode
from tdsim.model.stopping import check_flag

Learn = Callable[[Episode, Memory], None]


class Checkpoint(NamedTuple):
    """All that a learner knows after some episodes."""

    episodes: int
    values: Floats  # with features, the weights
    counts: Floats


class ErrorCriteria(NamedTuple):
    """What estimates are judged by."""

    truth: Floats  # [phase, state]
    judged: Indices  # the states that count towards the error; none if there is no truth
    phase_length: int
    bound: float  # an |estimate| above this has diverged
    weights: Floats  # [state]: how much its squared error counts; 1 on average
    features: Features | None = None


class RunResults(NamedTuple):
    """What runs came to at their milestones. Everything from a run's divergence on is NaN."""

    errors: Floats  # [run, milestone]
    values: Floats  # [run, milestone, state], for the last milestones that there is room for
    counts: Floats  # likewise
    diverged_at: Ints  # [run]: the episode, counted from 1, or 0 if it never did


def one_episode(learn: Learn) -> Callable[..., None]:
    def learn_one(episode: Episode, rows: Indices, memory: Memory) -> None:
        read_ratios(memory.importance, rows)
        learn(episode, memory)
        end_episode(episode, memory)

    return learn_one


def many_runs(learn: Learn) -> Callable[..., None]:
    def replay(
        tape: Tape,
        start: Checkpoint,
        milestones: Ints,
        criteria: ErrorCriteria,
        memory: Memory,
        buffer: Episode,
        results: RunResults,
    ) -> None:
        """Learn each of the equally long runs on the tape, pausing at the milestones to measure."""
        runs = len(results.errors)
        for run in range(runs):
            first = run * ((len(tape.bounds) - 1) // runs)
            if np.isnan(start.values[0]):
                continue  # a run that has diverged has done so for good
            restore(memory, start)
            done, milestone = start.episodes, 0
            while milestone < len(milestones):
                if done == milestones[milestone]:
                    measure(memory, criteria, done, results, run, milestone)
                    milestone += 1
                    continue
                episode = open_episode(tape, first + done, buffer, memory)
                learn_quickly(learn, episode, memory)
                done += 1
                if not within_bound(memory.features, episode, memory.values, criteria.bound):
                    results.diverged_at[run] = done
                    break

    return replay


@compilable
def open_episode(tape: Tape, number: int, buffer: Episode, memory: Memory) -> Episode:
    read_ratios(memory.importance, tape.rows[tape.bounds[number] : tape.bounds[number + 1]])
    return read_episode(tape, number, buffer)


@compilable
def learn_quickly(learn: Learn, episode: Episode, memory: Memory) -> None:
    """Three copies, so that in each the compiler drops these tests from the inner loop."""
    check_flag(memory.stop)  # Monte-Carlo may pass over episode after episode without a step
    if memory.settings.power == 1:  # noqa: SIM114
        learn(episode, memory)
    elif memory.settings.power != 0:
        learn(episode, memory)
    else:
        learn(episode, memory)
    end_episode(episode, memory)


@compilable
def restore(memory: Memory, checkpoint: Checkpoint) -> None:
    for state in range(len(checkpoint.values)):
        memory.values[state] = checkpoint.values[state]
        memory.counts[state] = checkpoint.counts[state]


@compilable
def within_bound(features: Features | None, episode: Episode, values: Floats, bound: float) -> bool:
    """Whether no estimate has diverged. Weights that are small enough settle that at once."""
    if features is None:
        return _table_within_bound(episode, values, bound)
    within, in_doubt = True, False
    for feature in range(features.size):
        within &= abs(values[feature]) < np.inf
        in_doubt |= any_lane(abs(values[feature]) * features.reach > bound)
    if in_doubt:
        for state in range(len(features.first) - 2):
            within &= abs(dot(features, values, state)) <= bound
    return within


@compilable
def _table_within_bound(episode: Episode, values: Floats, bound: float) -> bool:
    """Only the episode's own states can have changed: look at those, or at all if that is less."""
    within, long = True, len(episode.states) > len(values)
    for i in range(len(values) if long else len(episode.states)):
        state = np.uint32(i) if long else episode.states[i]
        within &= abs(values[state]) <= bound
    return within


@compilable
def rms_error(values: Floats, criteria: ErrorCriteria, episodes: int) -> float:
    """The error after `episodes` episodes, against the truth that held during the last of them."""
    phase = max(episodes - 1, 0) // criteria.phase_length % len(criteria.truth)
    total = 0.0
    for state in criteria.judged:
        gap = dot(criteria.features, values, state) - criteria.truth[phase, state]
        total += criteria.weights[state] * gap * gap
    error: float = np.sqrt(np.divide(total, len(criteria.judged)))
    return error


@compilable
def measure(
    memory: Memory,
    criteria: ErrorCriteria,
    episodes: int,
    results: RunResults,
    run: int,
    milestone: int,
) -> None:
    results.errors[run, milestone] = rms_error(memory.values, criteria, episodes)
    place = milestone - (results.errors.shape[1] - results.values.shape[1])
    if place >= 0:
        for state in range(results.values.shape[2]):
            results.values[run, place, state] = memory.values[state]
            results.counts[run, place, state] = memory.counts[state]
