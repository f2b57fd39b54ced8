"""Easy21, from the assignment of David Silver's course.

Cards are 1 to 10. One is added with chance 2/3, and else subtracted; each side starts with one
added card. A sum below 1 or above 21 is bust, for either side. The dealer sticks on 17 or more.
"""

from collections.abc import Iterator

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.environments.blackjack import CardRow, showdown
from tdsim.model.exact.linear import entries_of, fixed_point
from tdsim.model.features.choice import FeatureTable
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ONE_OVER_N
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.drawings import CardEvent, SignedCards, Situation
from tdsim.model.processes.environment import Environment, Recipe, of_decisions
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome, start_in

CARDS, SUMS, DEALER_STICKS = range(1, 11), range(1, 22), 17
DECK = {sign * card: share / 10 for sign, share in ((1, 2 / 3), (-1, 1 / 3)) for card in CARDS}

# The assignment's overlapping boxes. With a copy for each action, they are its 36 features.
DEALER_SPANS = (1, 4), (4, 7), (7, 10)
PLAYER_SPANS = (1, 6), (4, 9), (7, 12), (10, 15), (13, 18), (16, 21)

# By state, so that values reshape to [the player's sum, the dealer's card].
SITUATIONS = [(total, shown) for total in SUMS for shown in CARDS]


def state_name(total: int, shown: int) -> str:
    return f"{total} v {shown}"


def easy21() -> Environment:
    finishes = _dealer_finishes()
    rows = [
        _drawing("", start_in(state_name(card, shown), 1 / len(CARDS) ** 2), card)
        for card in CARDS
        for shown in CARDS
    ]
    for total, shown in SITUATIONS:
        rows += _hit(total, shown)
        for dealer, chance in enumerate(finishes[shown - 1].tolist(), start=DEALER_STICKS):
            rows.append(showdown(state_name(total, shown), chance, total, dealer))
    states = [state_name(*each) for each in SITUATIONS]
    process = DecisionProcess.of_moves(states, *zip(*rows, strict=True))
    sticks = np.array([total >= DEALER_STICKS for total, _ in SITUATIONS])
    settings = {"alpha": ONE_OVER_N, "epsilon": "100/(100+N)"}
    return of_decisions(
        "Easy21",
        "Black cards add and red ones subtract. Stay from 1 to 21, and beat the dealer.",
        process,
        np.column_stack((~sticks, sticks)).ravel() * 1.0,  # it plays as the dealer does
        task=CONTROL,
        episodes=10_000,
        control_learners=tuple(
            Learner.from_options({"algorithm": name, **settings})
            for name in ("mc-control", "sarsa-lambda")
        ),
        own_features=_boxes(),
        drawing=SignedCards([Situation(*each) for each in SITUATIONS]),
    )


def _boxes() -> FeatureTable:
    boxes = [(*dealer, *player) for dealer in DEALER_SPANS for player in PLAYER_SPANS]
    vectors = {
        state_name(total, shown): [a <= shown <= b and c <= total <= d for a, b, c, d in boxes]
        for total, shown in SITUATIONS
    }
    return FeatureTable.of(vectors, "boxes", [f"{c}–{d} v {a}–{b}" for a, b, c, d in boxes])


def _dealer_finishes() -> Floats:
    """[sum − 1, finish]: the chance of sticking on each of 17 to 21, and last of going bust."""
    drawing = DEALER_STICKS - 1
    steps = np.zeros((drawing, len(SUMS) + 1))
    for total in range(1, DEALER_STICKS):
        for card, chance in DECK.items():
            steps[total - 1, total + card - 1 if total + card in SUMS else -1] += chance
    return fixed_point(steps[:, drawing:], *entries_of(steps[:, :drawing]))


def _hit(total: int, shown: int) -> Iterator[CardRow]:
    for card, chance in DECK.items():
        to = state_name(total + card, shown) if total + card in SUMS else None
        yield _drawing("hit", Outcome(state_name(total, shown), chance, -(not to), to), card)


def _drawing(action: str, outcome: Outcome, card: int) -> CardRow:
    label = f"draws a {'black' if card > 0 else 'red'} {abs(card)}"
    return Move(action, outcome._replace(label=label)), CardEvent((card,), (label, "draws"))


RECIPE = Recipe("easy21", "Easy21", easy21)
