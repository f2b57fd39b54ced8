"""Methods meet at their limits, on random episodes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_data
from tests.support import learned

unit = st.floats(0, 1) | st.sampled_from([0.0, 1.0])
initials = st.floats(-1, 1)


@st.composite
def episodes(draw, cut_offs):
    states = st.sampled_from("ABCD")
    drawn = []
    for _ in range(draw(st.integers(1, 3))):
        rewards = draw(st.lists(st.floats(-3, 3), min_size=1, max_size=7))
        count = len(rewards) + (cut_offs and draw(st.booleans()))
        drawn.append((draw(st.lists(states, min_size=count, max_size=count)), rewards))
    return of_data("random", drawn)


def agree(environment, *methods, **shared):
    first, *others = (learned(environment, **shared, **method) for method in methods)
    for other in others:
        assert other == pytest.approx(first, abs=1e-10)


@given(episodes(cut_offs=True), unit | st.just("1/N"), unit, unit, initials)
def test_offline_backward_view_is_the_forward_view(environment, alpha, lam, gamma, initial):
    shared = {"alpha": alpha, "lam": lam, "gamma": gamma, "initial": initial, "updates": "offline"}
    agree(environment, {"algorithm": "td-lambda"}, {"algorithm": "lambda-return"}, **shared)


def test_online_the_two_views_differ():
    environment = of_data("", [("ABAB", [1, 0, 2, 1])])
    backward = learned(environment, algorithm="td-lambda", alpha=0.5)
    assert backward != pytest.approx(learned(environment, algorithm="lambda-return", alpha=0.5))


@given(episodes(cut_offs=True), unit, unit, initials)
def test_no_lookahead_is_td0(environment, alpha, gamma, initial):
    methods = (
        {"algorithm": "td0"},
        {"algorithm": "td-lambda", "lam": 0},
        {"algorithm": "true-online", "lam": 0},
        {"algorithm": "n-step", "n": 1},
    )
    agree(environment, *methods, alpha=alpha, gamma=gamma, initial=initial)


@given(episodes(cut_offs=False), unit, unit, initials)
def test_full_lookahead_is_every_visit_monte_carlo(environment, alpha, gamma, initial):
    methods = (
        {"algorithm": "mc"},
        {"algorithm": "lambda-return", "lam": 1},
        {"algorithm": "true-online", "lam": 1},
        {"algorithm": "n-step", "n": 7},
    )
    agree(environment, *methods, alpha=alpha, gamma=gamma, initial=initial)


@given(episodes(cut_offs=False), unit, initials)
def test_offline_replacing_td1_is_first_visit_monte_carlo(environment, alpha, initial):
    replacing = {"algorithm": "td-lambda", "lam": 1, "trace": "replacing", "updates": "offline"}
    first_visit = {"algorithm": "mc", "visits": "first"}
    agree(environment, replacing, first_visit, alpha=alpha, initial=initial)


@given(episodes(cut_offs=False), unit)
def test_monte_carlo_with_one_over_n_is_the_mean_return(environment, gamma):
    returns = {name: [] for name in environment.states}
    for k in range(environment.data.episodes):
        states, rewards = environment.data.episode(k)
        for t, state in enumerate(states[:-1]):
            later = rewards[t + 1 :]
            returns[environment.states[state]].append(later @ gamma ** np.arange(len(later)))
    means = {name: np.mean(each) for name, each in returns.items()}
    assert learned(environment, gamma, algorithm="mc", alpha="1/N") == pytest.approx(
        means, abs=1e-10
    )


def online_lambda_return(states, rewards, start, alpha, lam, gamma):
    """Section 12.4, from the definitions: the values after each step, redoing all before it."""
    history = [np.append(start, 0.0)]

    def n_step(t, n):
        paid = sum(gamma**k * rewards[t + 1 + k] for k in range(n))
        return paid + gamma**n * history[t + n - 1][states[t + n]]

    for horizon in range(1, len(states)):
        values = history[0].copy()
        for t in range(horizon):
            longest = horizon - t
            target = sum((1 - lam) * lam ** (n - 1) * n_step(t, n) for n in range(1, longest))
            target += lam ** (longest - 1) * n_step(t, longest)
            values[states[t]] += alpha * (target - values[states[t]])
        history.append(values)
    return [values[:-1] for values in history[1:]]


@given(episodes(cut_offs=True), unit, unit, unit, initials)
def test_true_online_is_the_online_lambda_return_at_every_step(
    environment, alpha, lam, gamma, initial
):
    learner = Learner("true-online", alpha, lam, initial=initial)
    scene, simulation = Scene(environment, gamma, {1: learner}, horizon=3), Simulation()
    values = environment.initial_values(learner)
    for k in range(environment.data.episodes):
        expected = online_lambda_return(*environment.data.episode(k), values, alpha, lam, gamma)
        for step, values in enumerate(expected, start=1):
            shown = simulation.frame(scene.at(k, step)).track.values
            np.testing.assert_allclose(shown, values, rtol=0, atol=1e-10)
