import numpy as np
import pytest

from tdsim.model.environments import built_in
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.exact.truth import mean_length, true_values
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Outcome, Process, start_in
from tests.support import data, reference

CASES = reference("true_values.json")


def environment_of(states, *outcomes, **more):
    process = Process(states, [start_in(states[0]), *outcomes])
    return Environment("", "", tuple(states), process, **more)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['env']} at {case['gamma']}")
def test_reference_values(case):
    environment = built_in(case["env"])
    values = dict(zip(environment.states, true_values(environment, case["gamma"])[0], strict=True))
    if "rows" in case:
        cells = {f"r{r}c{c}": value for (r, c), value in np.ndenumerate(case["rows"])}
        assert dict.fromkeys(cells, 0) | values == pytest.approx(cells, abs=1e-8)
    else:
        assert values == pytest.approx(case["true_values"], abs=1e-8)


def test_a_biased_walk_follows_the_gamblers_ruin():
    walk = built_in("random-walk", {"length": 7, "right-probability": 0.6})
    ratio, places = 0.4 / 0.6, np.arange(1, 8)
    np.testing.assert_allclose(true_values(walk, 1)[0], (1 - ratio**places) / (1 - ratio**8))


def test_a_fair_walk_lasts_the_square_of_its_half_width():
    assert mean_length(built_in("random-walk-19")) == pytest.approx(100)


def test_a_process_that_may_never_end_has_values_only_with_discounting():
    trap = environment_of(
        "AB", Outcome("A", 0.5, 0, None), Outcome("A", 0.5, 0, "B"), Outcome("B", 1, 1, "B")
    )
    np.testing.assert_allclose(true_values(trap, 0.5)[0], [0.5, 2])
    with pytest.raises(NoAnswerError, match="may never end"):
        true_values(trap, 1)


def test_a_trap_that_nothing_leads_to_spoils_nothing():
    apart = environment_of("AB", Outcome("A", 1, 3, None), Outcome("B", 1, 1, "B"))
    np.testing.assert_array_equal(true_values(apart, 1)[0], [3, np.nan])
    assert not apart.may_never_end
    assert apart.reachable.tolist() == [True, False]


def test_data_has_no_true_values():
    with pytest.raises(NoAnswerError, match="without a process"):
        true_values(data("A,1"), 1)


def test_probabilities_must_sum_to_one():
    with pytest.raises(InputError, match=r"from 'A' sum to 0\.9, not 1"):
        environment_of("A", Outcome("A", 0.9, 0, None))


def uphill(length):
    """Each step costs 1, and only one in five leads towards the end."""
    names = [str(i) for i in range(length)]
    outcomes = []
    for nearer, state, further in zip([None, *names], names, [*names[1:], names[-1]], strict=False):
        outcomes += [Outcome(state, 0.2, -1, nearer), Outcome(state, 0.8, -1, further)]
    return environment_of(names, *outcomes)


def test_values_that_rounding_would_spoil_are_refused():
    assert true_values(uphill(10), 1)[0, 0] == pytest.approx(-5 * (4**10 - 1) / 3)
    all_but_closed = environment_of(["A"], Outcome("A", 1, -1, "A"), Outcome("A", 1e-30, 0, None))
    for environment in (uphill(20), uphill(30), all_but_closed):
        with pytest.raises(NoAnswerError, match="lost in rounding"):
            true_values(environment, 1)
        assert true_values(environment, 0.5)[0, -1] == pytest.approx(-2)
        assert mean_length(environment) > 1e10
