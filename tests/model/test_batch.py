"""Batch TD(0) on many states, and on many runs at once."""

import numpy as np
import pytest

from tdsim.model.exact.batch import batch_td_values, row_counts, tally, tally_runs
from tests.support import data


def solved(environment, gamma, episodes=None):
    tape = environment.data
    counts = row_counts(tape, *(episodes or (0, tape.episodes)))
    return batch_td_values(tally(environment, counts), gamma, np.full(environment.end, 0.25))


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_many_states_get_the_values_that_solve_their_equations(gamma):
    random = np.random.default_rng(0)
    walks = random.integers(900, size=(400, 1)) + random.choice([-1, 1, 20], (400, 12)).cumsum(1)
    lines = [",".join(f"s{state % 900},{random.integers(-1, 3)}" for state in w) for w in walks]
    environment = data(*lines, "s1,2,never-left")

    equations, known = np.zeros((environment.end + 1,) * 2), np.zeros(environment.end + 1)
    for states, rewards in map(environment.data.episode, range(len(lines) + 1)):
        for state, reward, following in zip(states, rewards[1:], states[1:], strict=False):
            equations[state, state] += 1
            equations[state, following] -= gamma
            known[state] += reward
    equations[-2, -2] = equations[-1, -1] = 1
    known[-2] = 0.25
    expected = np.linalg.solve(equations, known)[:-1]

    np.testing.assert_allclose(solved(environment, gamma), expected, rtol=0, atol=1e-9)


def test_on_a_long_chain_each_value_is_the_steps_still_to_go():
    chain = data(",".join(f"s{i},1" for i in range(700)))
    np.testing.assert_allclose(solved(chain, 1), np.arange(700, 0, -1), rtol=0, atol=1e-9)


def test_a_closed_loop_has_no_answer_without_discounting():
    assert np.isnan(solved(data("A,1,B,1,A"), 1)).all()
    np.testing.assert_allclose(solved(data("A,1,B,1,A"), 0.5), [2, 2])


def test_runs_that_are_stacked_get_their_own_values():
    environment = data("A,1,B,2", "B,0,C", "C,3,A,1,C", "A,-1")
    moves = tally_runs(environment, environment.data, 2, np.arange(3))
    alone = [[solved(environment, 0.9, (first, first + k)) for first in (0, 2)] for k in range(3)]
    np.testing.assert_allclose(batch_td_values(moves, 0.9, np.full(3, 0.25)), alone)
    assert alone[1][0].tolist() == pytest.approx([2.8, 2, 0.25])
