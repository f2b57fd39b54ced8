"""The loops around a control learner. Each is made anew for each learner, to compile as one.

Lanes cannot serve here, since every α visits other states.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tdsim.engine.replay.kernels import (
    Checkpoint,
    ErrorCriteria,
    RunResults,
    measure,
    restore,
    within_bound,
)
from tdsim.model.arrays import Flags, Floats, Indices, Ints
from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import Agent, Trial, begin, ended, largest, on_pairs, signed
from tdsim.model.learning.memory import Memory, end_episode, evaluate
from tdsim.model.processes.luck import luck_of
from tdsim.model.stopping import check_flag

Learn = Callable[[Trial, Memory], None]


class Source(NamedTuple):
    """Where episodes come from: a tape, again and again, or if that is empty, the world."""

    seed: int
    first_run: int
    rows: Indices
    bounds: Ints
    steered: Indices  # the first actions of the first episode that is played


class OptimalActions(NamedTuple):
    """What a policy is judged by."""

    best: Flags  # [pair]
    judged: Indices  # the states that count towards the share; none if there is no optimum


class Tally(NamedTuple):
    """[run, milestone]. All but the last are sums over the episodes since the milestone before."""

    returns: Floats  # undiscounted
    steps: Floats
    cut_off: Floats
    false_starts: Floats  # episodes whose first action was not optimal
    optimal_share: Floats


class Recording(NamedTuple):
    """Room for a single run's tape. With none, nothing is recorded."""

    rows: Indices
    bounds: Ints


def many_runs(learn: Learn) -> Callable[..., int]:
    def play(
        source: Source,
        start: Checkpoint,
        milestones: Ints,
        criteria: ErrorCriteria,
        optimal: OptimalActions,
        agent: Agent,
        memory: Memory,
        results: RunResults,
        tally: Tally,
        recording: Recording,
    ) -> int:
        """Play runs, pausing at the milestones to measure. Returns how far the last one got."""
        done = start.episodes
        if np.isnan(start.values[0]):
            return done  # a run that has diverged has done so for good
        for run in range(len(results.errors)):
            restore(memory, start)
            done, milestone = start.episodes, 0
            while milestone < len(milestones):
                check_flag(memory.stop)
                if done == milestones[milestone]:
                    measure(memory, criteria, done, results, run, milestone)
                    if len(optimal.judged):
                        evaluate(memory, 0, len(optimal.best))
                    share = optimal_share(memory.estimates, agent.world.first_pair, optimal)
                    tally.optimal_share[run, milestone] = share
                    milestone += 1
                    continue
                played = done - start.episodes
                trial = open_trial(agent, source, run, done, played == 0)
                learn(trial, memory)
                end_episode(on_pairs(trial), memory)
                count_episode(trial, optimal, tally, run, milestone)
                done += 1
                has_room = record(agent, recording, played)
                if not within_bound(
                    memory.features, on_pairs(trial), memory.values, criteria.bound
                ):
                    results.diverged_at[run] = done
                    break
                if not has_room:
                    break
        return done

    return play


def one_episode(learn: Learn) -> Callable[..., None]:
    def replay_one(source: Source, number: int, agent: Agent, memory: Memory) -> None:
        learn(open_trial(agent, source, 0, number, False), memory)

    return replay_one


@compilable
def open_trial(agent: Agent, source: Source, run: int, number: int, steered: bool) -> Trial:
    recorded = len(source.rows) > 0
    if recorded:
        episode = number % (len(source.bounds) - 1)
        first = source.bounds[episode]
        agent.last[0] = source.bounds[episode + 1] - first - 1
        for t in range(agent.last[0] + 1):
            agent.rows[t] = source.rows[first + t]
    luck = luck_of(source.seed, source.first_run + run, number)
    trial = Trial(agent, number, luck, recorded, source.steered[: len(source.steered) * steered])
    begin(trial)
    return trial


@compilable
def count_episode(
    trial: Trial, optimal: OptimalActions, tally: Tally, run: int, milestone: int
) -> None:
    agent, steps, total = trial.agent, trial.agent.last[0], 0.0
    for reward in agent.rewards[1 : steps + 1]:
        total += reward
    tally.returns[run, milestone] += total
    tally.steps[run, milestone] += steps
    tally.cut_off[run, milestone] += not ended(trial, steps)
    tally.false_starts[run, milestone] += not optimal.best[agent.world.pair_of_row[agent.rows[1]]]


@compilable
def record(agent: Agent, recording: Recording, episode: int) -> bool:
    """Returns whether there is sure to be room for another."""
    if len(recording.rows) == 0:
        return True
    first, places = recording.bounds[episode], agent.last[0] + 1
    for t in range(places):
        recording.rows[first + t] = agent.rows[t]
    recording.bounds[episode + 1] = first + places
    return bool(first + places + len(agent.rows) <= len(recording.rows))


@compilable
def optimal_share(Q: Floats, first_pair: Indices, optimal: OptimalActions) -> float:
    """The share of states whose greedy action is optimal. A tie counts by its chance of being."""
    total = 0.0
    for state in optimal.judged:
        first, stop = signed(first_pair[state]), signed(first_pair[state + np.uint32(1)])
        top, greedy, right = largest(Q, first, stop), 0, 0
        for pair in range(first, stop):
            is_greedy = Q[np.uint32(pair)] == top
            greedy += is_greedy
            right += is_greedy & optimal.best[np.uint32(pair)]
        total += np.divide(right, greedy)
    share: float = np.divide(total, len(optimal.judged))
    return share
