"""What tdsim's own learners make of a job, done right or with something changed on purpose."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdsim.engine.control.player import NOTHING, Player
from tdsim.engine.control.worlds import world_of
from tdsim.engine.own_code.jobs import Job
from tdsim.engine.replay.replay import replayer_for
from tdsim.model.arrays import Floats, Index
from tdsim.model.learning.acting import Trial, begin, new_agent, on_pairs
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.memory import Memory, end_episode, new_memory
from tdsim.model.learning.traces import new_traces
from tdsim.model.processes.tape import Episode
from tdsim.model.stopping import check_stop


class Variant(NamedTuple):
    """By default, the method as it should be."""

    change: Callable[[Job], Job] = lambda job: job
    backwards: bool = False  # each episode's targets are applied from the last to the first
    keeps_traces: bool = False
    end_worth: Callable[[Job, int], float] | None = None  # in that episode, in place of 0
    ends_at_cut_off: bool = False


def reference_learner(learner: Learner) -> Learner:
    """The method that a student's code means to be."""
    return replace(learner, code=None, features=None, correction=None)


def may_go_backwards(learner: Learner) -> bool:
    """Whether all its targets are known before any is applied, and their order matters."""
    method, settings = learner.method, learner.settings(1)
    waits = isinstance(method, SamplingAlgorithm) and method.waits_for and learner.reach == np.inf
    return bool(waits) and not (settings.power or settings.offline or settings.first_visit)


def expected_values(job: Job, variant: Variant) -> Floats:
    """[episodes learned, place]. Only a whole run of the right method is compiled."""
    if job.is_probe or variant != Variant() or job.environment.initial_weights:
        return _interpreted(variant.change(job), variant)
    milestones, reference = np.arange(job.tape.episodes + 1), reference_learner(job.learner)
    given = job.environment, job.gamma, reference
    replayer = Player(*given, job.seed) if job.actions else replayer_for(*given)
    values = replayer.replay(job.tape, milestones, kept=len(milestones)).values
    return np.asarray(values[0, :, : len(job.initial)])


def _interpreted(job: Job, variant: Variant) -> Floats:
    """The table has one more state, which stands in for the end where that is given a value."""
    settings, places = job.learner.settings(job.gamma), len(job.initial)
    values = np.append(job.initial, np.zeros(1 + (len(job.states) + 1) * bool(job.actions)))
    longest = int(np.diff(job.tape.bounds).max())
    memory = new_memory(settings, values, np.zeros_like(values), longest)
    history = [job.initial]
    for number in range(job.tape.episodes):
        check_stop()
        states, rewards = job.tape.episode(number)
        if states[-1] == len(job.states) and variant.end_worth:
            memory.values[places] = variant.end_worth(job, number)
        elif states[-1] == len(job.states) or variant.ends_at_cut_off:
            states[-1] = len(job.states) + 1
        with np.errstate(all="ignore"):  # a mistake may well diverge
            episode = _learn(job, number, Episode(states, rewards), memory)
            if variant.backwards and memory.visited.any():
                memory.values[:places] = history[-1]
                for t in reversed(range(episode.steps)):
                    error = memory.returns[t] - memory.values[episode.states[t]]
                    memory.values[episode.states[t]] += settings.alpha * error
            spare = memory._replace(traces=new_traces(1))
            end_episode(episode, spare if variant.keeps_traces else memory)
        history.append(memory.values[:places].copy())
    return np.array(history)


def _learn(job: Job, number: int, episode: Episode, memory: Memory) -> Episode:
    """Returns the episode with places for states."""
    method = job.learner.method
    assert isinstance(method, SamplingAlgorithm)
    if not job.actions:
        method.learn(episode, memory)
        return episode
    world = world_of(job.environment)._replace(
        first_pair=np.append(job.actions.first_pair, job.actions.pairs + 1).astype(Index),
        pair_of_row=np.append(0, job.places_in(number)).astype(Index),
        state_of_row=episode.states,
        reward_of_row=episode.rewards,
    )
    agent = new_agent(world, job.learner.exploration, episode.steps)
    agent.rows[:], agent.last[0] = np.arange(episode.steps + 1), episode.steps
    begin(trial := Trial(agent, number, np.uint64(0), True, NOTHING))
    method.learn(trial, memory)
    return on_pairs(trial)
