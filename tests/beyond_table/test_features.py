"""Linear features: the reference values, the table as a special case, and the exact fits."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdsim
from tdsim import InputError, Learner
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.lift import lift_of
from tdsim.engine.analysis.strip import present_traces, strip_of
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.replay.recorder import record
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.triad import Triad, triad_of, with_triad
from tdsim.model.environments import built_in
from tdsim.model.learners import CONTROL_ALGORITHMS
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.notation.formula import plain
from tests.support import data, reference

REFERENCE = reference("features.json")
WALK = built_in("random-walk")
VARIANTS = [
    *(Learner(name) for name in ("mc", "td0", "n-step", "lambda-return", "td-lambda")),
    *(Learner(name, updates="offline") for name in ("mc", "n-step", "td-lambda")),
    *(Learner(name, updates="batch") for name in ("mc", "td0")),
    Learner("true-online"),
    Learner("mc", visits="first"),
    Learner("td-lambda", trace="replacing"),
]


@pytest.fixture(autouse=True)
def interpreted():
    with interpreter_limit(np.inf):
        yield


def one_hot(environment):
    return dict(zip(environment.states, np.eye(environment.end).tolist(), strict=True))


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["algorithm"])
def test_weights_match_the_reference(case):
    options = {**case["options"], "algorithm": case["algorithm"], "features": REFERENCE["features"]}
    gamma = options.pop("gamma")
    result = tdsim.run(data(*REFERENCE["episodes"]), Learner.from_options(options), gamma=gamma)
    np.testing.assert_allclose(result.weights, case["weights"], rtol=0, atol=1e-9)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(VARIANTS), st.integers(0, 99), *[st.floats(0.05, 1)] * 3)
def test_one_hot_features_equal_the_table(learner, seed, alpha, lam, gamma):
    learner, run = replace(learner, alpha=alpha / 3, lam=lam), {"episodes": 4, "seed": seed}
    table = tdsim.run(WALK, learner, gamma=gamma, error="weighted", **run)
    linear = tdsim.run(WALK, replace(learner, features=one_hot(WALK)), gamma=gamma, **run)
    np.testing.assert_allclose(linear.values, table.values, rtol=0, atol=1e-10)
    np.testing.assert_allclose(linear.rms_error, table.rms_error, rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    "name", [n for n, a in CONTROL_ALGORITHMS.items() if isinstance(a, ControlAlgorithm)]
)
def test_one_hot_features_equal_the_table_in_control(name):
    world, learner = built_in("maximisation-bias"), Learner(name, alpha=0.25, epsilon="3/(3+N)")
    table = tdsim.run(world, learner, episodes=30)
    linear = tdsim.run(world, replace(learner, features=one_hot(world)), episodes=30)
    np.testing.assert_allclose(linear.rms_error, table.rms_error, rtol=0, atol=1e-10)
    np.testing.assert_allclose(linear.optimal_share, table.optimal_share)
    np.testing.assert_allclose(linear.values, table.values, rtol=0, atol=1e-10)


def test_easy21_has_its_36_features():
    game, learner = built_in("easy21"), Learner("sarsa-lambda", 0.01, features="own")
    result = tdsim.run(game, learner, episodes=50)
    hit = result.weights[:18].reshape(3, 6)
    assert len(result.weights) == 36
    assert result.action_values["5 v 4"]["hit"] == pytest.approx(hit[:2, :2].sum())
    assert hit[:2, :2].all()


@pytest.mark.parametrize(
    ("features", "best", "settled"),
    [
        ("groups:10", 0.05438, 0.11674),
        ("groups:20", 0.02732, 0.04823),
        ("fourier:5", 0.00783, 0.00792),
    ],
)
def test_exact_fits_on_the_thousand_state_walk(features, best, settled):
    walk = built_in("random-walk-1000")
    fits = tdsim.fits(walk, features)
    assert tdsim.true_values(walk)[0] == pytest.approx(-0.92196, abs=5e-6)
    assert fits.visit_shares[499] == pytest.approx(0.013692, abs=5e-7)
    assert fits.best_fit_error == pytest.approx(best, abs=5e-6)
    assert fits.td_fixed_point_error == pytest.approx(settled, abs=5e-6)


@pytest.mark.parametrize(
    ("walk", "features"), [("random-walk-19", "tiles:6x3"), ("random-walk-1000", "fourier:5")]
)
def test_the_fixed_point_at_lambda_1_is_the_best_fit(walk, features):
    fits = tdsim.fits(built_in(walk), features, gamma=0.9, lam=1)
    np.testing.assert_allclose(fits.td_fixed_point, fits.best_fit, atol=1e-10)


@pytest.mark.parametrize("features", ["groups:4", "fourier:3", "tiles:6x3", "polynomial:12"])
def test_the_error_is_weighted_by_visits(features):
    walk = built_in("random-walk-19")
    result = tdsim.run(walk, Learner("td0", 0.02, features=features), episodes=3)
    visits = 10 - abs(np.arange(19) - 9)  # they fall off evenly from the start
    squares = np.square(result.values - np.arange(-9, 10) / 10)
    assert result.rms_error[-1] == pytest.approx(np.sqrt(np.average(squares, weights=visits)))


def test_a_frame_at_an_episodes_end_has_the_runs_weights():
    learner = Learner("true-online", features="fourier:2")
    track = Simulation().frame(replace(Scene.of(WALK), learners={1: learner}).at(3)).track
    result = tdsim.run(WALK, learner, episodes=3)
    np.testing.assert_array_equal(track.weights, result.weights)
    np.testing.assert_array_equal(track.values, result.values)


@pytest.mark.parametrize("left_out", [None, *Triad._fields])
def test_any_two_of_the_triad_are_safe(left_out):
    triad = Triad(**{left_out: False} if left_out else {})
    scene = with_triad(Scene.of(built_in("baird")), triad)
    largest = abs(Simulation().frame(scene.at(20)).track.values).max()
    assert triad_of(scene) == triad
    assert largest <= 12 if left_out else largest > 1_000  # 12 at first


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (Learner(features={"A": [1], "B": [2], "C": [1], "E": [0]}), "miss the state 'D'"),
        (Learner(alpha="1/N", features="groups:2"), "1/N is not offered with features"),
        (Learner("td-lambda", trace="replacing", features="fourier:2"), "0 or 1"),
        (Learner("dp", features="groups:2"), "dp does not use features"),
        (Learner(features="wavelets:2"), "features must be table, groups"),
        (Learner(features="tiles:3x2000"), "the limit is 2,000"),
    ],
)
def test_what_cannot_work_is_refused(learner, cause):
    with pytest.raises(InputError, match=cause):
        tdsim.run(WALK, learner)


def test_one_update_lifts_the_whole_group():
    learner = Learner("td-lambda", 0.1, features="groups:2")  # 1 to 3, and 4 and 5
    scene = replace(Scene.of(data("1,4,5,0", "2,0,3,0,4,0")), learners={1: learner})
    frame = Simulation().frame(scene.at(0, 1))
    lifted = dict(zip(frame.scene.environment.states, lift_of(frame.track), strict=True))
    assert lifted == pytest.approx({"1": 0.4, "2": 0.4, "3": 0.4, "4": 0, "5": 0})
    assert dict(explain(frame).increments) == pytest.approx({"1": 0.4, "2": 0.4, "3": 0.4})
    assert strip_of(frame).cells[:, 0].tolist() == [1, 0]
    assert present_traces(frame).tolist() == [1, 0, 1, 1, 0]  # the states of the first group


def test_offline_the_step_size_is_shown_once_when_the_sum_is_applied():
    learner = Learner("td0", 0.5, updates="offline", features="groups:2")
    scene = replace(Scene.of(WALK), learners={1: learner})
    summing, applying = (
        plain(explain(Simulation().frame(each)).result[0])
        for each in (scene.at(0, 1), replace(scene.at(1), inspected=1))
    )
    assert (summing, applying) == ("Σ ← Σ + δ x(S)", "w ← w + α Σ")


@pytest.mark.parametrize("runs", [1, 3])
def test_lstds_error_after_each_episode_is_that_of_the_books_equations(runs):
    walk, gamma, episodes = built_in("random-walk-19"), 0.9, 12
    X = np.cos(np.pi * np.outer(np.linspace(0, 1, 19), range(3)))
    features = dict(zip(walk.states, X.tolist(), strict=True))
    X, truth = np.vstack((X, np.zeros(3))), tdsim.true_values(walk, gamma)
    errors = np.zeros((runs, episodes))
    for run in range(runs):
        tape, A, b = record(walk, 0, run, episodes), 0, 0
        for k in range(episodes):
            S, R = tape.episode(k)
            A, b = A + X[S[:-1]].T @ (X[S[:-1]] - gamma * X[S[1:]]), b + X[S[:-1]].T @ R[1:]
            errors[run, k] = np.sqrt(np.mean((X[:-1] @ np.linalg.solve(A, b) - truth) ** 2))
    lstd, size = Learner(updates="batch", features=features), {"episodes": episodes, "runs": runs}
    result = tdsim.run(walk, lstd, gamma=gamma, error="unweighted", **size)
    np.testing.assert_allclose(result.rms_error[1:], errors.mean(axis=0), rtol=1e-8)
