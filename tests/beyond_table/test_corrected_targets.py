"""Corrected targets and their explanation, against the definitions."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.listing import listing_of
from tdsim.engine.analysis.targets import targets_of
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tdsim.model.processes.behaviour import with_behaviour


def frame_of(learner, name="infinite-variance", blend=1.0, episodes=0, **changes):
    scene = Scene.of(with_behaviour(built_in(name), blend))
    return Simulation().frame(replace(scene, learners={1: learner}, **changes).at(episodes))


def every_episode(left):
    """Example 5.5's, as chance, ratios and rewards. `left` is the behaviour's chance of it."""
    for loops in range(400):
        chance, ratios, rewards = (0.9 * left) ** loops, [1 / left] * loops, [0] * loops
        yield chance * 0.1 * left, np.array([*ratios, 1 / left]), np.array([*rewards, 1])
        yield chance * (1 - left), np.array([*ratios, 0]), np.array([*rewards, 0])


@pytest.mark.parametrize("correction", ["ordinary", "weighted", "per-decision"])
def test_exact_spreads_are_those_of_every_episode_listed(correction):
    V, gamma, lam = 0.3, 0.9, 0.6
    learner = Learner("mc", initial=V, n=3, lam=lam, correction=correction)
    targets = targets_of(frame_of(learner, blend=0.05, gamma=gamma))

    def n_step(n, ratios, rewards):
        G = rewards[:n] @ gamma ** np.arange(len(rewards[:n])) + gamma**n * V * (len(rewards) > n)
        W = ratios[:n].prod()
        return W * G if correction == "ordinary" else V + W * (G - V)

    def monte_carlo(ratios, rewards):
        if correction != "per-decision":
            return n_step(1_000, ratios, rewards)
        return rewards @ (ratios.cumprod() * gamma ** np.arange(len(rewards)))

    def traced(ratios, rewards):
        errors = rewards - V + gamma * V * (np.arange(len(rewards)) < len(rewards) - 1)
        return V + errors @ (ratios.cumprod() * (gamma * lam) ** np.arange(len(rewards)))

    episodes = list(every_episode(0.975))
    chances = np.array([chance for chance, *_ in episodes])
    for target, definition in (
        (targets.td, lambda *episode: n_step(1, *episode)),
        (targets.n_step, lambda *episode: n_step(3, *episode)),
        (targets.lambda_return, traced),
        (targets.mc, monte_carlo),
    ):
        values = np.array([definition(*episode) for _, *episode in episodes])
        mean = chances @ values
        assert target.exact
        assert (target.mean, target.variance) == pytest.approx(
            (mean, chances @ (values - mean) ** 2), rel=1e-8
        )
        assert abs(target.samples[:, None] - values).min(axis=1).max() < 1e-9
        assert target.samples.mean() == pytest.approx(mean, abs=0.13 * target.variance**0.5)


def test_ordinary_sampling_has_the_variances_of_examples_5_4_and_5_5():
    ordinary = Learner("mc", correction="ordinary")
    hand, loop = (
        targets_of(frame_of(ordinary, n)).mc for n in ("blackjack-hand", "infinite-variance")
    )
    assert (hand.mean, hand.variance) == pytest.approx((-0.277204, 10.156), abs=5e-4)
    assert (loop.bias, loop.variance) == (0, math.inf)


def test_a_weighted_target_has_no_variance_once_the_estimate_is_exact():
    assert targets_of(frame_of(Learner("mc", initial=1.0))).mc.variance == 0


def test_uncorrected_returns_are_biased_towards_the_behaviour():
    target = targets_of(frame_of(Learner("mc", correction="none"))).mc
    assert target.bias == pytest.approx(1 / 11 - 1)


def test_an_update_shows_each_ratio_and_their_product():
    learner = Learner("mc", "1/N", visits="first", correction="ordinary")
    ratios = plain(explain(frame_of(learner, episodes=7, seed=5)).working[0])
    assert ratios.endswith("= 2 × 2 × 2 × 2 = 16")
    wasted = explain(frame_of(replace(learner, correction="weighted"), episodes=5, seed=5))
    assert "never takes the action of step 4" in wasted.note


@pytest.mark.parametrize(
    ("algorithm", "correction", "line"),
    [
        ("mc", "ordinary", "α [W G_{t} − V(S_{t})]"),
        ("mc", "weighted", "α W [G_{t} − V(S_{t})]"),
        ("mc", "per-decision", "ρ_{t} [R_{t+1} + γ G_{t+1}]"),
        ("mc", "none", "Follow the behaviour"),
        ("td0", "ordinary", "δ ← W [R + γ V(S′)] − V(S)"),
        ("td0", "weighted", "α W δ"),
        ("n-step", "ordinary", "α [W G − V(S_{t})]"),
        ("td-lambda", "per-decision", "E(s) ← E(s) π(A | S) / b(A | S)"),
    ],
)
def test_pseudocode_shows_the_correction(algorithm, correction, line):
    listing = listing_of(frame_of(Learner(algorithm, correction=correction)))
    assert any(line in each.text for each in listing.lines)
