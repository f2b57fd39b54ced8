import numpy as np
import pytest

from tdsim import api
from tdsim.engine.analysis.hand import play_so_far
from tdsim.engine.replay.recorder import record
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tests.gym_blackjack import gymnasium_hands

HANDS = 25_000
STANDARD_ERRORS = 4  # chance alone passes this once in 16,000 comparisons


def number_of(environment, total, shown, soft):
    card = "A" if shown == 1 else shown
    return environment.states.index(f"{'soft' if soft else 'hard'} {total} v {card}")


def worth(cards):
    soft = 1 in cards and sum(cards) <= 11
    return sum(cards) + 10 * soft, soft


def expected_visits(environment):
    """Per hand, for each observed state."""
    transitions = environment.process.transitions()
    between, starts = transitions[:-1, :-1], transitions[-1, :-1]
    hidden = np.linalg.solve(np.eye(len(starts)) - between.T, starts)
    return np.bincount(environment.observed[:-1], hidden)


@pytest.mark.parametrize("threshold", [17, 20])
def test_visits_and_returns_agree_with_gymnasium(threshold):
    environment = api.environment("blackjack", threshold=threshold)
    truth, chances = api.true_values(environment), expected_visits(environment)
    # One state can be too rare to judge, so each is pooled by sum and by the dealer's card.
    by_sum, by_card = np.arange(200) // 10, 20 + np.arange(200) % 10
    visits, misses = np.zeros((2, HANDS, 31))
    for hand, (states, reward) in enumerate(gymnasium_hands(threshold, HANDS, seed=threshold)):
        for state in (number_of(environment, *each) for each in states):
            for pool in (by_sum[state], by_card[state], 30):
                visits[hand, pool] += 1
                misses[hand, pool] += reward - truth[state]

    pooled = np.bincount(np.concatenate((by_sum, by_card, [30] * 200)), np.tile(chances, 3))
    for samples, expected in ((visits, pooled), (misses, 0)):
        standard_errors = samples.std(axis=0, ddof=1) / np.sqrt(HANDS)
        assert (abs(samples.mean(axis=0) - expected) / standard_errors).max() < STANDARD_ERRORS


@pytest.mark.parametrize("threshold", [12, 20])
def test_the_cards_of_every_deal_add_up_to_its_state(threshold):
    environment = api.environment("blackjack", threshold=threshold)
    process = environment.process
    rows = process.rows_from(process.end)
    deals = [process.outcomes[row] for row in rows]
    assert sum(deal.probability for deal in deals) == pytest.approx(1)
    for deal, (cards, *_) in zip(deals, process.events[rows], strict=True):
        total, soft = worth(cards)
        seen = environment.seen_as.get(deal.next_state, deal.next_state)
        assert seen.startswith(f"{'soft' if soft else 'hard'} {total} v ")
        assert worth(cards[:-1])[0] < 12
        assert deal.next_state.startswith("natural") == (sorted(cards) == [1, 10])


def test_drawn_cards_lead_from_state_to_state():
    environment = api.environment("blackjack")
    tape = record(environment, seed=1, run=0, episodes=2_000)
    for hand in range(tape.episodes):
        (states, rewards), cards = tape.episode(hand), []
        for row, state in zip(tape.rows_of(hand), states, strict=True):
            drawn = environment.process.events[row].cards
            cards += drawn
            total, soft = worth(cards)
            if state != environment.end:
                assert state == number_of(environment, total, states[0] % 10 + 1, soft)
        assert (total > 21 and rewards[-1] == -1) if drawn else total in (20, 21)


def test_the_shape_of_figure_5_1():
    environment = api.environment("blackjack")
    truth = api.true_values(environment)
    assert truth[number_of(environment, 13, 2, True)] == pytest.approx(-0.277204, abs=1e-6)
    hard, soft = both = truth.reshape(2, 10, 10)
    assert (both[:, 8:] > 0).all() and (both[:, :8] < 0).all()  # the last two rows jump up
    assert (both.argmin(axis=2) == 0).all()  # it drops off where the dealer shows an ace
    assert (soft[:8] > hard[:8]).all()  # a usable ace is a second chance


def test_figure_5_1_is_rough_after_10_000_hands_and_smooth_after_500_000():
    environment = api.environment("blackjack")

    def errors(hands):
        result = api.run(environment, Learner("mc", "1/N"), episodes=hands)
        return np.sqrt(((result.values - result.true_values).reshape(2, 100) ** 2).mean(axis=1))

    (hard_early, soft_early), (hard_late, soft_late) = errors(10_000), errors(500_000)
    assert soft_early > 2 * hard_early  # hands with a usable ace are rarer
    assert soft_early > 0.15 and soft_late < 0.05 and hard_late < 0.02


def test_easy21_can_be_shown_from_a_start_that_no_deal_gives():
    scene = Scene.of(api.environment("easy21", start="15 v 3"), task="prediction")
    play = play_so_far(Simulation().frame(scene))
    assert (play.hand.total, play.shown, play.stuck) == (15, 3, False)
