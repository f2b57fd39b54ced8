"""The Blackjack hand of a frame, as far as it has been played."""

from dataclasses import dataclass
from functools import reduce

from tdsim.engine.simulation import Frame
from tdsim.model.environments.blackjack import SITUATIONS, Hand
from tdsim.model.processes.drawings import Cards


@dataclass(frozen=True)
class Play:
    cards: tuple[int, ...]  # the player's
    shown: int  # the dealer's card
    state: int  # see `present_state`
    event: str  # the label of the latest outcome
    stuck: bool
    reward: float | None  # None until the hand is over

    @property
    def hand(self) -> Hand:
        return reduce(Hand.plus, self.cards, Hand())


def present_state(frame: Frame) -> int:
    """Once the hand is over, its last."""
    return int(frame.episode.states[frame.step - frame.at_end])


def play_so_far(frame: Frame) -> Play:
    environment = frame.scene.environment
    process, drawing = environment.process, environment.drawing
    assert process and isinstance(drawing, Cards)
    labels = [process.outcomes[row].label for row in frame.rows[: frame.step + 1]]
    state = present_state(frame)
    return Play(
        cards=tuple(card for label in labels for card in drawing.cards.get(label, ())),
        shown=SITUATIONS[state][1],
        state=state,
        event=labels[-1],
        stuck=labels[-1] not in drawing.cards,
        reward=float(frame.episode.rewards[frame.step]) if frame.at_end else None,
    )
