"""The inferred process of a large data set, against the dense solution."""

import numpy as np
import pytest

from tdsim.engine.analysis.links import Network, observed_links
from tdsim.engine.analysis.sparse_values import sparse_td_values
from tdsim.model.batch import batch_td_values, row_counts, tally
from tests.support import data


def both_answers(text, gamma):
    environment = data(text)
    tape, links = environment.data, observed_links(environment)
    counts = row_counts(tape, 0, tape.episodes)
    rows, initial = np.arange(len(counts)), np.full(environment.end, 0.25)
    sums = (links.add_up(rows, counts * each) for each in (1.0, tape.reward_of_row))
    dense = batch_td_values(*tally(environment, counts), gamma, initial)
    return sparse_td_values(Network(links, *sums), gamma, initial), dense


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_it_agrees_with_the_dense_solution(gamma):
    random = np.random.default_rng(0)
    walks = random.integers(400, size=(150, 1)) + random.choice([-1, 1, 20], (150, 12)).cumsum(1)
    lines = [",".join(f"s{state % 400},{random.integers(-1, 3)}" for state in w) for w in walks]
    sparse, dense = both_answers("\n".join([*lines, "s1,2,never-left"]), gamma)
    np.testing.assert_allclose(sparse, dense, atol=1e-9)


def test_a_closed_loop_has_no_answer_without_discounting():
    assert np.isnan(both_answers("A,1,B,1,A", 1)[0]).all()
    np.testing.assert_allclose(both_answers("A,1,B,1,A", 0.5)[0], [2, 2])
