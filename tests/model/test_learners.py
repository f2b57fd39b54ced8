import numpy as np
import pytest

from tdsim import api
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner
from tests.support import data, learned, reference

CASES = reference("learners.json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(list(case["options"].values())))
def test_reference_values(case, both_ways):
    values = learned(data(*case["episodes"]), **case["options"])
    assert values == pytest.approx(case["values"], abs=1e-9)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_compiled_and_interpreted_agree_to_the_last_bit(algorithm):
    results = []
    for limit in (-1, float("inf")):
        with interpreter_limit(limit):
            walk = built_in("random-walk-19")
            results.append(api.run(walk, Learner(algorithm), gamma=0.97, episodes=8, runs=2))
    np.testing.assert_array_equal(results[0].values, results[1].values)
    np.testing.assert_array_equal(results[0].rms_error, results[1].rms_error)


@pytest.mark.parametrize(
    ("algorithm", "alpha", "published"),
    [
        ("td0", 0.05, 0.036),
        ("td0", 0.1, 0.057),
        ("td0", 0.15, 0.072),
        ("mc", 0.01, 0.097),
        ("mc", 0.02, 0.083),
        ("mc", 0.03, 0.095),
        ("mc", 0.04, 0.108),
    ],
)
def test_example_6_2(algorithm, alpha, published):
    errors = api.run(built_in("random-walk"), Learner(algorithm, alpha), runs=1000).rms_error
    assert errors[0] == pytest.approx(0.2357, abs=1e-4)
    assert errors[100] == pytest.approx(published, abs=0.01)


def test_constant_alpha_error_dips_then_rises():
    errors = api.run(built_in("random-walk"), Learner("td0", 0.15), runs=1000).rms_error
    assert errors[25] == pytest.approx(0.058, abs=0.005)
    assert errors[100] > errors[25] + 0.005


def test_a_trace_that_was_dropped_comes_back_on_a_visit():
    # A's trace falls below 1e-16 while B repeats. Only its second visit earns the reward.
    episode = "A,0," + "B,0," * 40 + "A,1"
    values = learned(data(episode), algorithm="td-lambda", alpha=0.5, lam=0.1)
    assert values == pytest.approx({"A": 0.5, "B": 0.5 * 0.1 / 0.9}, abs=1e-15)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"algorithm": "td0", "lambda": 0.5}, "td0 does not use lambda"),
        ({"algorithm": "true-online", "alpha": "1/N"}, "alpha must be a number from 0 to 1, not"),
        ({"algorithm": "true-online", "updates": "offline"}, "does not use updates"),
        ({"algorithm": "n-step", "n": 2.5}, "n must be a whole number"),
        ({"alpha": "nan"}, "alpha must be"),
        ({"alpha": True}, "alpha must be"),
        ({"algorithm": "dyna"}, "algorithm must be mc, td0"),
    ],
)
def test_bad_options_are_named(options, complaint):
    with pytest.raises(InputError, match=complaint):
        Learner.from_options(options)


def test_switching_algorithm_keeps_what_fits_and_resets_what_does_not():
    switched = Learner("td-lambda", alpha="1/N", lam=0.3).using("true-online")
    assert (switched.alpha, switched.lam) == (0.1, 0.3)


def test_an_unused_setting_has_no_effect():
    leftover = Learner("td-lambda", updates="offline").using("true-online")
    assert not leftover.settings(1.0).offline
