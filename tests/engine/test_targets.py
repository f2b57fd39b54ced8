"""The spread of each target, against closed forms and against its own samples."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tdsim.engine.analysis.targets import targets_of
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tests.support import data


def targets(environment, learner, episodes=0, **changes):
    environment = built_in(environment) if isinstance(environment, str) else environment
    scene = replace(Scene.of(environment), learners={1: learner}, **changes)
    return targets_of(Simulation().frame(scene.at(episodes)))


def spread(target):
    return pytest.approx((target.mean, target.variance), abs=1e-10)


def test_on_the_walk_the_return_is_a_coin_and_td_leans_on_its_neighbour():
    found = targets("random-walk", Learner(n=2), state="E")
    assert spread(found.mc) == (5 / 6, 5 / 36)
    assert found.mc.bias == 0
    assert spread(found.td) == (0.75, 1 / 16)  # 1 or V(D) = ½
    assert found.td.bias == pytest.approx(0.75 - 5 / 6)
    assert set(found.td.samples) == set(found.n_step.samples) == {0.5, 1}


def test_the_loop_has_closed_forms():
    """With K stays and V = 0 the λ-return is (1 − λᴷ) / (1 − λ), and E xᴷ = 1 / (2 − x)."""
    lam = 0.6
    found = targets("loop", Learner(lam=lam, n=2))
    assert spread(found.mc) == (1, 2)
    assert spread(found.n_step) == (0.75, 1.25 - 0.75**2)
    variance = (1 / (2 - lam**2) - 1 / (2 - lam) ** 2) / (1 - lam) ** 2
    assert spread(found.lambda_return) == (1 / (2 - lam), variance)


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("student", None),
        ("blackjack", "soft 21 v A"),
        ("blackjack", "soft 13 v 2"),
        ("gridworld", None),
        ("gridworld-continuing", None),
    ],
)
def test_samples_agree_with_the_exact_numbers(name, state):
    found = targets(name, Learner("td0", 0.3), 20, state=state)
    ending = [found.mc] * (name != "gridworld-continuing")
    for target in (found.td, found.n_step, found.lambda_return, *ending):
        assert target.exact
        error = math.sqrt(target.variance / len(target.samples))
        assert target.samples.mean() == pytest.approx(target.mean, abs=4 * error)
        squares = (target.samples - target.mean) ** 2
        error = squares.std() / math.sqrt(len(squares))
        assert squares.mean() == pytest.approx(target.variance, abs=4 * error + 1e-12)


def test_lambda_runs_from_td_to_monte_carlo_sample_for_sample():
    low, high = (targets("student", Learner("td0", lam=lam), 5) for lam in (0, 1))
    assert low.lambda_return.samples == pytest.approx(low.td.samples)
    assert high.lambda_return.samples == pytest.approx(high.mc.samples)
    assert high.lambda_return.bias == 0


def test_an_aliased_state_mixes_its_hidden_ones_and_biases_td():
    assert spread(targets("aliased-corridor", Learner(), state="corridor").mc) == (0.5, 0.25)
    found = targets("aliased-corridor", Learner("dp"), 5, state="right")
    assert (found.td.bias, found.mc.bias) == (-0.5, 0)


def test_targets_follow_the_phase():
    ruin = (1 - (3 / 7) ** 3) / (1 - (3 / 7) ** 6)
    for episodes, expected in ((1, ruin), (101, 1 - ruin)):
        found = targets("drifting-walk", Learner(), episodes).mc
        assert spread(found) == (expected, expected * (1 - expected))
        assert found.samples.mean() == pytest.approx(expected, abs=0.04)


def test_a_task_that_never_ends_has_no_return():
    found = targets("gridworld-continuing", Learner(lam=1), state="r0c1", gamma=1.0)
    assert "never end" in found.mc.why_no_samples
    assert spread(found.td) == (10, 0)
    assert found.truth is None
    assert np.isfinite(found.lambda_return.mean)


def test_data_uses_its_own_visits_and_a_cut_off_episode_has_no_return():
    episodes = data("A,1,A,2", "A,4,B")
    found = targets(episodes, Learner(initial=10, lam=0.5), state="A")
    assert found.mc.samples.tolist() == [3, 2]
    assert found.td.samples.tolist() == [11, 2, 14]
    assert found.lambda_return.samples.tolist() == [7, 2, 14]
    assert found.truth is None
    assert math.isnan(found.td.bias)
    assert "never leave" in targets(episodes, Learner(), state="B").td.why_no_samples
