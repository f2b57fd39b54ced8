"""What is written on a graph's arrows, and the room that it needs."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tdsim.engine.analysis.links import Network
from tdsim.model.notation.formula import signed
from tdsim.ui.panels.common.experience import reward_text
from tdsim.ui.panels.graph.label_places import Shapes
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, width_of
from tdsim.ui.theme.theme import px

_MOST_ZEROS = 5  # where only endings pay, more rewards of 0 than this are clutter
_MOST_TRIED = 24  # links: with more, trying their labels on each layout would stall

Wording = Callable[[Network, int], str]  # how much passes along a link


class Label(NamedTuple):
    amount: str
    reward: str

    def shapes(self, size: float) -> Shapes:
        line, first = px(size + 2), width_of(self.amount, theme.font(size)) + 2
        if not self.reward:
            return Shapes(complex(first, line), complex(first, line))
        second = width_of(self.reward, theme.font(size, bold=True))
        return Shapes(complex(first + px(7) + second, line), complex(max(first, second), 2 * line))


def labels_of(network: Network, links: Iterable[int], wording: Wording) -> dict[int, Label]:
    labels = {link: Label(wording(network, link), _reward(network, link)) for link in links}
    sources, targets, end = network.links.source, network.links.target, network.links.end
    inner = [link for link in labels if max(sources[link], targets[link]) < end]
    if len(inner) > _MOST_ZEROS and all(_pays_nothing(network, link) for link in inner):
        labels |= {link: Label(labels[link].amount, "") for link in inner}
    return labels


@lru_cache(maxsize=8)
def sample_labels(network: Network, wording: Wording) -> tuple[Label, ...]:
    """For a layout to leave room for. Digits are all as wide, so only their count matters."""
    if len(network.amounts) > _MOST_TRIED:
        return ()
    labels = labels_of(network, range(len(network.amounts)), wording).values()
    return tuple(Label(*(re.sub(r"\d", "0", text) for text in label)) for label in labels)


def link_readout(
    network: Network, link: int, names: Sequence[str], end_names: Sequence[str], amount: str
) -> list[Line]:
    source = (*names, "start")[network.links.source[link]]
    target, reward = (*names, *end_names)[network.links.target[link]], _reward(network, link)
    return [Line(f"{source} → {target}"), Line(amount), *[Line(f"Reward: {reward}")] * bool(reward)]


def _pays_nothing(network: Network, link: int) -> bool:
    return not (network.links.mixed[link] or (network.amounts[link] and network.reward(link)))


def _reward(network: Network, link: int) -> str:
    if network.links.source[link] == network.links.end:
        return ""
    reward = network.reward(link) if network.amounts[link] else 0.0
    return f"mean {signed(reward, 2)}" if network.links.mixed[link] else reward_text(reward)
