"""Blackjack (Sutton and Barto, Examples 5.1 and 5.3).

The deck is infinite. The player draws without a decision below 12; the policy evaluated sticks from
`threshold` on. The dealer sticks on every 17. Sticking on a natural wins unless the dealer has one
too, which is a draw; a drawn 21 ties any 21 of the dealer's. Naturals are states of their own, but
are seen as soft 21.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ONE_OVER_N, Number
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.drawings import CardEvent, Cards, Situation
from tdsim.model.processes.environment import Environment, Recipe, of_decisions
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in

ACE, BUST = 1, 22
DECK = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
TOTALS = range(12, 22)
THRESHOLD = Number("threshold", "Stick at", "lowest sum to stick on", 20, 12, 21, (*TOTALS,), True)

CardRow = tuple[Move, CardEvent]


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # an ace is counting as 11

    def plus(self, card: int) -> "Hand":
        hard_total = self.total - 10 * self.soft + card
        soft = (self.soft or card == ACE) and hard_total <= 11
        return Hand(hard_total + 10 * soft, soft)


# By state, so that values reshape to [soft, the player's sum, the dealer's card].
SITUATIONS = [(Hand(t, soft), shown) for soft in (False, True) for t in TOTALS for shown in DECK]


def card_name(card: int) -> str:
    return "A" if card == ACE else str(card)


def state_name(hand: Hand, shown: int) -> str:
    return f"{'soft' if hand.soft else 'hard'} {hand.total} v {card_name(shown)}"


def blackjack(threshold: int) -> Environment:
    sticks = np.array([hand.total >= threshold for hand, _ in SITUATIONS] + [True] * len(DECK))
    return of_decisions(
        "Blackjack",
        f"The player sticks on {threshold} or more. A win pays +1, a loss −1.",
        _decisions(),
        np.column_stack((~sticks, sticks)).ravel() * 1.0,
        seen_as={_natural(shown): state_name(Hand(21, True), shown) for shown in DECK},
        episodes=10_000,
        learners=(Learner("mc", ONE_OVER_N), Learner("td-lambda", alpha=0.02, lam=0.8)),
        control_description="Hit or stick, to beat the dealer. A win pays +1, a loss −1.",
        control_learners=(
            Learner("mc-control", ONE_OVER_N, epsilon=0.0, starts="exploring"),
            Learner("q-learning", alpha=0.02),
        ),
        drawing=Cards(threshold, [Situation(h.total, shown, h.soft) for h, shown in SITUATIONS]),
        panels=(("experience", "update"), ("values",)),
    )


@cache
def _decisions() -> DecisionProcess:
    rows: list[CardRow] = []
    for hand, shown in SITUATIONS:
        rows += [*_hit(state_name(hand, shown), hand, shown), *_stick(hand, shown)]
    for shown in DECK:
        rows += [*_hit(_natural(shown), Hand(21, True), shown), *_stick_on_natural(shown)]
    for (dealt, hand), chance in _deals().items():
        is_natural = len(dealt) == 2 and hand.total == 21
        label = "is dealt " + ", ".join(map(card_name, dealt))
        event = CardEvent(dealt, (label, "is dealt"))
        for shown, its_chance in DECK.items():
            state = _natural(shown) if is_natural else state_name(hand, shown)
            rows.append((Move("", start_in(state, chance * its_chance, label)), event))
    states = [*(state_name(*situation) for situation in SITUATIONS), *map(_natural, DECK)]
    return DecisionProcess.of_moves(states, *zip(*rows, strict=True))


@cache
def _deals() -> dict[tuple[tuple[int, ...], Hand], float]:
    """The cards held at the first decision. All but the last are sorted, to keep this short."""
    deals: dict[tuple[tuple[int, ...], Hand], float] = defaultdict(float)

    def draw(held: tuple[int, ...], hand: Hand, chance: float) -> None:
        for card, its_chance in DECK.items():
            if (bigger := hand.plus(card)).total < 12:
                draw((*held, card), bigger, chance * its_chance)
            else:
                deals[(*sorted(held), card), bigger] += chance * its_chance

    draw((), Hand(), 1.0)
    return deals


@cache
def _dealer_finishes(hand: Hand) -> dict[int, float]:
    if hand.total >= 17:
        return {min(hand.total, BUST): 1.0}
    finishes: dict[int, float] = defaultdict(float)
    for card, chance in DECK.items():
        for total, later_chance in _dealer_finishes(hand.plus(card)).items():
            finishes[total] += chance * later_chance
    return dict(sorted(finishes.items()))


def _hit(state: str, hand: Hand, shown: int) -> Iterator[CardRow]:
    for card, chance in DECK.items():
        bust = (bigger := hand.plus(card)).total > 21
        next_state = None if bust else state_name(bigger, shown)
        label = {ACE: "draws an ace", 8: "draws an 8"}.get(card, f"draws a {card}")
        outcome = Outcome(state, chance, -int(bust), next_state, label)
        yield Move("hit", outcome), CardEvent((card,), (label, "draws"))


def _stick(hand: Hand, shown: int) -> Iterator[CardRow]:
    for total, chance in _dealer_finishes(Hand().plus(shown)).items():
        yield showdown(state_name(hand, shown), chance, hand.total, total)


def _stick_on_natural(shown: int) -> Iterator[CardRow]:
    matched = {ACE: DECK[10], 10: DECK[ACE]}.get(shown, 0)
    yield _sticking(_natural(shown), 1 - matched, 1, "has no natural", "no natural")
    if matched:
        yield _sticking(_natural(shown), matched, 0, "has a natural too", "natural too")


def showdown(state: str, chance: float, player: int, dealer: int) -> CardRow:
    """The player sticks, and the dealer finishes on this total."""
    if dealer == BUST:
        return _sticking(state, chance, 1, "busts")
    return _sticking(state, chance, (player > dealer) - (player < dealer), f"makes {dealer}")


def _sticking(state: str, chance: float, reward: int, *dealer: str) -> CardRow:
    outcome = Outcome(state, chance, reward, None, f"dealer {dealer[0]}")
    return Move("stick", outcome), CardEvent((), ("sticks",), dealer)


def _natural(shown: int) -> str:
    return f"natural v {card_name(shown)}"


RECIPE = Recipe("blackjack", "Blackjack", blackjack, (THRESHOLD,))
