"""The arrows of an environment's graph: its outcomes, with those that look alike merged."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdsim.model.arrays import Flags, Floats, Indices, Ints, totals
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.listed import ends_of

# Each reward has its own link, unless that makes too many between two states, or in all.
_MOST_SIDE_BY_SIDE, _MOST_IN_ALL = 3, 24
_MOST_ENDS = 12


@dataclass(frozen=True, eq=False)
class Links:
    """State number `end` is where episodes end and, as a source, where they start.

    Where ends have names of their own, the numbers after it are the other ends.
    """

    end: int
    source: Ints
    target: Ints
    mixed: Flags  # its outcomes differ in reward
    of_row: Ints  # the link of each outcome

    @property
    def nodes(self) -> int:
        """How many states and ends there are. An end that nothing leads to is not counted."""
        return max(self.end, int(self.target.max(initial=0)) + 1)

    def add_up(self, rows: Indices | Ints, amounts: Floats) -> Floats:
        """For each link, the sum of the amounts that go with its outcomes among `rows`."""
        return totals(self.of_row[rows], amounts, len(self.source))


@dataclass(frozen=True, eq=False)
class Network:
    """Links, with how much passes along each: a probability, or a count."""

    links: Links
    amounts: Floats
    reward_sums: Floats  # weighted by the amounts

    def reward(self, link: int) -> float:
        return float(self.reward_sums[link] / self.amounts[link])

    def leaving(self, state: int) -> Ints:
        """The links in use from a state, the most used first."""
        return self._in_use(self.links.source == state)

    def entering(self, state: int) -> Ints:
        return self._in_use(self.links.target == state)

    def _in_use(self, among: Flags) -> Ints:
        found = np.flatnonzero(among & (self.amounts > 0))
        return found[np.argsort(-self.amounts[found], kind="stable")]


def merge(end: int, sources: Indices, targets: Indices, rewards: Floats) -> Links:
    width = max(end, int(targets.max(initial=0))) + 1
    pairs = sources.astype(np.int64) * width + targets
    order = np.lexsort((rewards, pairs))
    pairs, rewards = pairs[order], rewards[order]
    new_pair = np.diff(pairs, prepend=-1) != 0
    new_reward = new_pair | (rewards != np.roll(rewards, 1))
    pair = np.cumsum(new_pair) - 1
    most = _MOST_SIDE_BY_SIDE if new_reward.sum() <= _MOST_IN_ALL else 1
    mixed = (np.bincount(pair[new_reward]) > most)[pair]
    new_link = new_pair | (new_reward & ~mixed)
    of_row = np.empty(len(order), np.int64)
    of_row[order] = np.cumsum(new_link) - 1
    source, target = np.divmod(pairs[new_link], width)
    return Links(end, source, target, mixed[new_link], of_row)


@lru_cache(maxsize=4)
def observed_links(environment: Environment) -> Links:
    """The links between states as learners see them."""
    given = environment.given
    return merge(
        environment.end, environment.source_of_row, given.state_of_row, given.reward_of_row
    )


def end_names(environment: Environment) -> tuple[str, ...]:
    """The names of the ends in the true network. If there are too many, they count as one."""
    names = tuple(dict.fromkeys(ends_of(environment).values()))
    return names if 0 < len(names) <= _MOST_ENDS else (environment.drawing.end_name,)


@lru_cache(maxsize=8)
def true_network(environment: Environment, phase: int) -> Network:
    """The process itself: its hidden states, and its probabilities in that phase."""
    process = environment.process
    assert process
    targets = process.target.copy()
    if len(names := end_names(environment)) > 1:
        for row, name in ends_of(environment).items():
            targets[row] += names.index(name)
    links = merge(process.end, process.source, targets, process.reward)
    rows, chances = np.arange(len(process.reward)), process.probability[phase]
    return Network(links, links.add_up(rows, chances), links.add_up(rows, chances * process.reward))
