"""The Blackjack or Easy21 hand of a frame, as far as it has been played."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from tdsim.engine.simulation import Frame
from tdsim.model.environments.blackjack import DECK, Hand
from tdsim.model.processes.drawings import Cards, SignedCards


@dataclass(frozen=True)
class Play:
    cards: tuple[int, ...]  # the player's; in Easy21, a red one is negative
    shown: int  # the dealer's card
    state: int  # see `present_state`
    event: str  # the label of the latest outcome
    stuck: bool
    reward: float | None  # None until the hand is over
    has_aces: bool  # Easy21 has none

    @property
    def hand(self) -> Hand:
        return reduce(Hand.plus, self.cards, Hand()) if self.has_aces else Hand(sum(self.cards))


def present_state(frame: Frame) -> int:
    """Once the hand is over, its last."""
    return int(frame.episode.states[frame.step - frame.at_end])


def play_so_far(frame: Frame) -> Play:
    environment = frame.scene.environment
    process, drawing = environment.process, environment.drawing
    assert process and isinstance(drawing, Cards | SignedCards)
    labels = [process.outcomes[row].label for row in frame.rows[: frame.step + 1]]
    state = present_state(frame)
    return Play(
        cards=tuple(np.hstack([drawing.cards[x] for x in labels if x in drawing.cards]).tolist()),
        shown=state % len(DECK) + 1,
        state=state,
        event=labels[-1],
        stuck=labels[-1] not in drawing.cards,
        reward=float(frame.episode.rewards[frame.step]) if frame.at_end else None,
        has_aces=isinstance(drawing, Cards),
    )
