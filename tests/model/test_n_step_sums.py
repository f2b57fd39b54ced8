"""n-step TD sums its rewards in a way of its own, which must agree with the definition."""

import math

import numpy as np
import pytest

from tdsim.model.learners.n_step import sum_rewards


def summed(rewards, n, gamma):
    sums = np.zeros(len(rewards))
    sum_rewards(rewards, n, gamma ** np.arange(n + 1.0), sums)
    return sums[:-1]


@pytest.mark.parametrize("gamma", [0, 1e-9, 0.5, 0.999, 1])
@pytest.mark.parametrize("n", [1, 2, 8, 9, 100, 299, 300, 301])
def test_sums_agree_with_the_definition(gamma, n):
    rewards = np.random.default_rng(0).normal(size=301)
    expected = [
        math.fsum(gamma**k * reward for k, reward in enumerate(rewards[t + 1 : t + n + 1].tolist()))
        for t in range(300)
    ]
    np.testing.assert_allclose(summed(rewards, n, gamma), expected, rtol=0, atol=1e-12)


def test_a_huge_reward_leaves_nothing_behind_in_later_sums():
    rewards = np.full(1_000, 2.0**-30)
    rewards[3] = 1e18
    assert set(summed(rewards, 16, 1.0)[3:-16]) == {2.0**-26}
