"""The Blackjack or Easy21 hand of a frame, as far as it has been played."""

from dataclasses import dataclass
from functools import reduce

from tdsim.engine.simulation import Frame
from tdsim.model.environments.blackjack import Hand
from tdsim.model.processes.drawings import CardEvent, Cards, SignedCards


@dataclass(frozen=True)
class Play:
    cards: tuple[int, ...]  # the player's; in Easy21, a red one is negative
    shown: int  # the dealer's card
    state: int  # see `present_state`
    latest: CardEvent
    reward: float | None  # None until the hand is over
    has_aces: bool  # Easy21 has none

    @property
    def stuck(self) -> bool:
        return not self.latest.cards

    @property
    def hand(self) -> Hand:
        return reduce(Hand.plus, self.cards, Hand()) if self.has_aces else Hand(sum(self.cards))


def present_state(frame: Frame) -> int:
    """The player's state now, or once the hand is over, the last that it was in."""
    return int(frame.episode.states[frame.step - frame.at_end])


def play_so_far(frame: Frame) -> Play:
    environment = frame.scene.environment
    process, drawing = environment.process, environment.drawing
    assert process and process.events is not None and isinstance(drawing, Cards | SignedCards)
    events: list[CardEvent] = process.events[frame.rows[: frame.step + 1]].tolist()
    first = drawing.situations[frame.episode.states[0]]
    # A chosen start that no deal gives has no event. Its sum is then shown as one card.
    events[0] = events[0] or CardEvent((first.total,), (f"starts on {first.total}", "starts"))
    return Play(
        cards=tuple(card for event in events for card in event.cards),
        shown=first.shown,
        state=present_state(frame),
        latest=events[-1],
        reward=float(frame.episode.rewards[frame.step]) if frame.at_end else None,
        has_aces=isinstance(drawing, Cards),
    )
