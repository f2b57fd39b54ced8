"""Gymnasium's Blackjack, played by the book's policy: an independent source of hands."""

import gymnasium


def gymnasium_hands(threshold, hands, seed):
    """Each hand's states from 12 on, as (sum, dealer's card, usable ace), and its reward."""
    table = gymnasium.make("Blackjack-v1", sab=True)
    table.reset(seed=seed)
    for _ in range(hands):
        (state, _), states, over = table.reset(), [], False
        while not over:
            if state[0] >= 12:
                states.append(state)
            state, reward, over, _, _ = table.step(int(state[0] < threshold))
        yield states, reward
