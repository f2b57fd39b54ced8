"""The linear solver, on systems whose solutions were chosen first."""

import numpy as np
import pytest

from tdsim.model.exact.linear import entries_of, fixed_point


@pytest.mark.parametrize("solutions", [(), (3,)])
@pytest.mark.parametrize(("size", "band"), [(0, 0), (5, 4), (500, 0), (500, 30), (500, 499)])
def test_it_finds_the_solution_whatever_the_size_and_band(size, band, solutions):
    random, places = np.random.default_rng(0), np.arange(size)
    W = random.random((size, size)) * (abs(places[:, None] - places) <= band) / (2 * band + 2)
    x = random.normal(size=(size, *solutions))
    rows, columns, weights = (np.tile(each, 2) for each in entries_of(W / 2))
    np.testing.assert_allclose(fixed_point(x - W @ x, rows, columns, weights), x, atol=1e-12)


@pytest.mark.parametrize("size", [2, 500])
def test_a_loop_that_loses_nothing_has_no_solution(size):
    with pytest.raises(np.linalg.LinAlgError):
        fixed_point(np.ones(size), np.array([0, 1]), np.array([1, 0]), np.ones(2))
