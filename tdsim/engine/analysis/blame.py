"""Which cue the last reward of an episode is blamed on, as γλ varies."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.log import new_log
from tdsim.model.learning.memory import new_memory
from tdsim.model.processes.environment import Environment

_SAMPLES, _HALVINGS = 41, 30


@dataclass(frozen=True, eq=False)
class Blame:
    decays: Floats  # values of γλ
    traces: Floats  # [decay, state]
    crossing: float | None  # the γλ at which the largest trace first passes to another cue
    before: int  # the cue that takes the blame below that
    after: int


def final_traces(environment: Environment, learner: Learner, decay: float) -> Floats:
    """The learner's own traces, as the given episode's last reward arrives."""
    method, episode = learner.method, environment.given.episode(0)
    assert isinstance(method, SamplingAlgorithm)
    settings, nothing = replace(learner, lam=decay).settings(1.0), np.zeros(environment.end)
    log = new_log(nothing, episode.steps, first=episode.steps, last=episode.steps)
    method.learn(episode, new_memory(settings, nothing, nothing, episode.steps, log))
    return log.traces_at(episode.steps)


def blame_of(environment: Environment, learner: Learner) -> Blame:
    return _blame(environment, replace(learner, lam=0.0, initial=None))


@lru_cache(maxsize=8)
def _blame(environment: Environment, learner: Learner) -> Blame:
    decays = np.linspace(0, 1, _SAMPLES)
    traces = np.array([final_traces(environment, learner, decay) for decay in decays.tolist()])
    first = int(traces[0].argmax())
    overtaken = np.flatnonzero(traces.max(axis=1) > traces[:, first])
    if not len(overtaken):
        return Blame(decays, traces, None, first, first)
    low, high = decays[overtaken[0] - 1 : overtaken[0] + 1].tolist()
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        levels = final_traces(environment, learner, middle)
        low, high = (low, middle) if levels.max() > levels[first] else (middle, high)
    return Blame(decays, traces, high, first, int(traces[overtaken[0]].argmax()))
