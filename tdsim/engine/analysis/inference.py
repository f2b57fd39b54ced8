"""The process that the episodes so far suggest, and the two batch answers (section 6.3)."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdsim.engine.analysis.links import Network, observed_links
from tdsim.engine.analysis.past import estimates_after
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Experience
from tdsim.model.exact.batch import NO_ANSWER, Transitions, batch_td_values
from tdsim.model.learning.importance import NONE
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import BATCH
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.tape import Tape


@dataclass(frozen=True, eq=False)
class Answer:
    values: Floats  # NaN if it has none
    learner: int | None  # the scene's own batch learner of this kind, if it has one


@dataclass(frozen=True, eq=False)
class Inference:
    episodes: int
    network: Network  # its amounts are counts
    td: Answer
    mc: Answer
    cut_off: int  # episodes, which Monte-Carlo cannot use

    @property
    def why_no_td(self) -> str:
        return NO_ANSWER if np.isnan(self.td.values).all() else ""


class _Tally:
    """Counts of links, kept up by adding or removing the episodes since the last call."""

    def __init__(self, experience: Experience) -> None:
        links = observed_links(experience[0])
        self._lock, self._episodes = threading.Lock(), 0
        nothing = np.zeros(len(links.source))
        self._network = self._empty = Network(links, nothing, nothing)

    def after(self, tape: Tape, episodes: int) -> Network:
        with self._lock:
            # Another window's tape of the same run may have been recorded further than this one.
            if self._episodes > min(2 * episodes, tape.episodes):
                self._episodes, self._network = 0, self._empty
            if episodes != self._episodes:
                before = self._network
                first, last = sorted((self._episodes, episodes))
                rows = tape.rows[tape.bounds[first] : tape.bounds[last]]
                sign = 1 if episodes > self._episodes else -1
                counts = before.amounts + before.links.add_up(rows, np.full(len(rows), sign))
                rewards = before.links.add_up(rows, sign * tape.reward_of_row[rows])
                rewards = np.where(counts > 0, before.reward_sums + rewards, 0.0)
                self._episodes, self._network = episodes, Network(before.links, counts, rewards)
            return self._network


_tally = lru_cache(maxsize=2)(_Tally)


def infer(frame: Frame) -> Inference:
    """From the episodes that are complete. Off-policy, all of it is about the behaviour."""
    scene = frame.scene
    episodes = scene.position.episodes
    network = _tally(scene.experience).after(frame.tape, episodes)
    last_first = reversed(dict(scene.learners).items())
    own = {
        each.method.needs_returns: n
        for n, each in last_first
        if each.is_batch and not each.code and frame.tracks[n].correction == NONE
    }
    td, mc = own.get(False), own.get(True)
    td_values = frame.tracks[td].values if td else _solved(scene.environment, scene.gamma, network)
    mc_values = (
        frame.tracks[mc].values
        if mc
        else estimates_after(frame, Learner("mc", updates=BATCH, correction=NONE))
    )
    mc_values = np.where(scene.environment.sure_to_end, mc_values, np.nan)
    ended = network.amounts[network.links.target == network.links.end].sum()
    return Inference(
        episodes, network, Answer(td_values, td), Answer(mc_values, mc), episodes - int(ended)
    )


@lru_cache(maxsize=2)
def _solved(environment: Environment, gamma: float, network: Network) -> Floats:
    links, counts = network.links, network.amounts
    seen = (counts > 0) & (links.source != links.end)
    steps = Transitions(
        links.source[seen], links.target[seen], counts[seen], network.reward_sums[seen]
    )
    return batch_td_values(steps, gamma, environment.initial_values())
