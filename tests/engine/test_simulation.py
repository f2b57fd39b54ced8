from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.averages import Averager
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tests.support import data

WALK = built_in("random-walk")
LEARNERS = [
    Learner("mc", "1/N", visits="first"),
    Learner("td0", updates="offline"),
    Learner("n-step", n=3),
    Learner("lambda-return"),
    Learner("td-lambda", "1/N", trace="replacing"),
    Learner("true-online", 0.3),
]


def average_of(scene, averager):
    return averager.averages([(scene, scene.learner)])[0]


def scene_of(environment, learner, gamma=1.0):
    return Scene(environment, gamma, {1: learner}, horizon=100)


def test_learners_that_catch_up_side_by_side_give_the_numbers_of_straight_runs():
    learners = dict(enumerate([LEARNERS[0], LEARNERS[4], LEARNERS[0], LEARNERS[5]], start=1))
    frame = Simulation().frame(Scene(WALK, 1.0, learners, horizon=100).at(70_001))
    assert frame.steps_taken > 600_000
    for number, learner in learners.items():
        straight = api.run(WALK, learner, episodes=70_001)
        assert frame.tracks[number].values.tolist() == straight.values.tolist()


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.algorithm)
def test_any_route_to_a_moment_gives_the_numbers_of_a_straight_run(learner):
    simulation, scene = Simulation(), scene_of(WALK, learner, 0.95)
    for episodes in (3, 1500, 1001, 1002, 2, 777):
        track = simulation.frame(scene.at(episodes)).track
        straight = api.run(WALK, learner, gamma=0.95, episodes=episodes)
        np.testing.assert_array_equal(track.values, straight.values)
        np.testing.assert_array_equal(track.errors, straight.rms_error[track.milestones])
        assert track.milestones[-1] == episodes


def test_deep_in_a_long_episode_the_values_are_those_of_plain_td():
    walk = built_in("random-walk", {"length": 61})
    simulation, scene = Simulation(), scene_of(walk, Learner("td0", 0.5), 0.9)
    states, rewards = simulation.frame(scene).episode
    assert len(states) > 600
    values, expected = np.append(walk.initial_values(), 0), {}
    for t in range(len(states) - 1):
        values[states[t]] += 0.5 * (
            rewards[t + 1] + 0.9 * values[states[t + 1]] - values[states[t]]
        )
        expected[t + 1] = values[:-1].copy()
    for step in (1, 241, 242, 600, 30, len(states) - 1):
        np.testing.assert_allclose(simulation.frame(scene.at(0, step)).track.values, expected[step])


def test_steps_carry_over_episode_boundaries_both_ways():
    scene = scene_of(data("A,0,B,1", "B,0,A,0,B,1"), Learner())

    def settled(*position):
        return Simulation().frame(scene.at(*position)).scene.position

    assert settled(0, 2) == (1, 0)
    assert settled(0, 4) == (1, 2)
    assert settled(2, -1) == (1, 2)
    assert settled(1, -9) == (0, 0)


def test_going_past_the_horizon_extends_it():
    frame = Simulation().frame(scene_of(WALK, Learner()).at(100, 1))
    assert frame.scene.horizon == 200


def test_divergence_is_reported_from_its_episode_on_and_for_good():
    simulation = Simulation()
    scene = scene_of(built_in("random-walk-19"), Learner("td-lambda", alpha=1, lam=1))
    late = simulation.frame(scene.at(300)).track
    when = late.diverged_at
    assert np.isnan(late.values).all()
    assert np.isfinite(late.errors[:when]).all() and np.isnan(late.errors[when:]).all()
    assert np.abs(simulation.frame(scene.at(when)).track.values).max() > 1e6
    assert simulation.frame(scene.at(when - 1)).track.diverged_at is None


def test_the_average_is_that_of_a_hundred_single_runs():
    scene = replace(scene_of(WALK, Learner()), horizon=20)
    average = average_of(scene, Averager())
    sums = [
        runs * api.run(WALK, Learner(), episodes=20, runs=runs).rms_error for runs in range(1, 101)
    ]
    singles = np.diff(sums, axis=0, prepend=0)
    assert average.runs == 100
    np.testing.assert_allclose(average.mean, singles.mean(axis=0))
    np.testing.assert_allclose(average.standard_error, singles.std(axis=0, ddof=1) / 10, atol=1e-12)


def test_long_runs_are_averaged_over_fewer():
    scene = replace(scene_of(WALK, Learner()), horizon=10_000)
    assert average_of(scene, Averager()).runs == 10


def explained(lines, learner, steps, inspected=0, gamma=1.0):
    scene = scene_of(data(*lines), learner, gamma).at(0, steps)
    explanation = explain(Simulation().frame(replace(scene, inspected=inspected)))
    return explanation, [plain(line) for line in explanation.working + explanation.result]


def test_a_trace_update_is_spelled_out():
    learner = Learner("td-lambda", 0.5, lam=0.5)
    explanation, lines = explained(["A,0,B,0,A,2"], learner, 3)
    assert lines == [
        "δ = R + γ V(S′) − V(S)",
        "= 2 + 1 × 0.000 − 0.000 = +2.000",
        "V(s) ← V(s) + α δ E(s)",
        "V(A) ← 0.000 + 0.5 × 2.000 × 1.250 = 1.250",
    ]
    assert explanation.increments == (("A", 1.25), ("B", 0.5))


def test_each_of_monte_carlos_updates_can_be_inspected():
    learner = Learner("mc", "1/N")
    explanation, lines = explained(["A,1,B,-2,A,4"], learner, 3, inspected=2, gamma=0.5)
    assert (explanation.index, explanation.count) == (2, 3)
    assert lines[1] == "= 4 − 1.000 = +3.000"
    assert lines[3] == "V(A) ← 1.000 + 1/2 × 3.000 = 2.500"
    _, lines = explained(["A,1,B,-2,A,4"], learner, 3, gamma=0.5)
    assert lines[1] == "= 1 + 0.5 × (−2) + 0.5^{2} × 4 − 0.000 = +1.000"


def test_offline_sums_are_shown_being_gathered_and_applied():
    learner = Learner("td0", 0.5, updates="offline")
    assert explained(["A,1,A,2"], learner, 2)[1][-1] == "Σ(A) ← 1.000 + 2.000 = 3.000"
    assert explained(["A,1,A,2"], learner, 2, 1)[1][-1] == "V(A) ← 0.000 + 0.5 × 3.000 = 1.500"


@pytest.mark.parametrize(
    ("line", "learner", "steps", "words"),
    [
        ("A,0,B,1", Learner("mc"), 1, "waits for the episode to end"),
        ("A,0,B,0,C,1", Learner("n-step", n=3), 2, "waits for step 3"),
        ("A,0,B", Learner("mc"), 1, "cut off"),
    ],
)
def test_a_learner_says_why_it_does_nothing(line, learner, steps, words):
    assert words in explained([line], learner, steps)[0].note
