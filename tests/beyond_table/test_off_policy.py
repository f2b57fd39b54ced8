"""Off-policy prediction: the reference values, equal policies, and logged behaviour."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdsim
from tdsim import InputError, Learner
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learners import PREDICTION_ALGORITHMS
from tests.support import reference

REFERENCE = reference("off_policy.json")
POLICIES = {name: REFERENCE[name] for name in ("policy", "behaviour")}
EPISODES = "\n".join(REFERENCE["episodes"])
CORRECTED = [
    Learner(name, correction=correction)
    for name, algorithm in PREDICTION_ALGORITHMS.items()
    for correction in algorithm.corrections
]


@pytest.fixture(autouse=True)
def interpreted():
    with interpreter_limit(np.inf):
        yield


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["algorithm"])
def test_values_match_the_reference(case):
    options = {**case["options"], "algorithm": case["algorithm"]}
    gamma, episodes = options.pop("gamma"), tdsim.from_episodes(EPISODES, **POLICIES)
    result = tdsim.run(episodes, Learner.from_options(options), gamma=gamma)
    expected = [case["values"][state] for state in result.states]
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=1e-9)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from(CORRECTED),
    st.sampled_from(["gridworld", "gridworld-continuing", "blackjack"]),
    st.integers(0, 99),
)
@pytest.mark.filterwarnings("ignore:Monte-Carlo")
def test_equal_policies_equal_on_policy_learning(learner, name, seed):
    usual = built_in(name)
    on, off = (
        tdsim.run(each, learner, episodes=3, seed=seed)
        for each in (usual, tdsim.with_behaviour(usual, 0))
    )
    np.testing.assert_array_equal(off.values, on.values)


@pytest.mark.parametrize("features", [None, {"s": [2]}])
@pytest.mark.parametrize(("correction", "expected"), [("weighted", 1), ("none", 1 / 11)])
def test_batch_td_finds_one_policy_or_the_other(correction, expected, features):
    learner = Learner("td0", updates="batch", correction=correction, features=features)
    [value] = tdsim.run(built_in("infinite-variance"), learner, episodes=300).values
    assert value == pytest.approx(expected, abs=0.04)


def test_a_frame_has_the_ratios_and_both_truths():
    frame = Simulation().frame(Scene.of(built_in("infinite-variance")).at(3))
    labels = [frame.scene.environment.process.outcomes[row].label for row in frame.rows[1:]]
    assert frame.ratios.tolist() == [2.0 * label.startswith("left") for label in labels]
    assert frame.running_ratios[-1] == frame.ratios.prod()
    assert (frame.truth[0], frame.behaviour_truth[0]) == pytest.approx((1, 1 / 11))


def test_saved_episodes_carry_their_behaviour(tmp_path):
    game = tdsim.environment("blackjack", behaviour=0.5)
    rows = [f"{s},{'stick' if int(s.split()[1]) >= 20 else 'hit'}" for s in game.states]
    (policy := tmp_path / "policy.csv").write_text("\n".join(["state,action", *rows]))
    tdsim.save_episodes(log := tmp_path / "log.csv", game, episodes=60)
    sampled = tdsim.run(game, learner := Learner("mc", correction="ordinary"), episodes=60)
    logged = tdsim.run(tdsim.read_episodes(log, policy=policy), learner)
    expected = [sampled.values[game.states.index(state)] for state in logged.states]
    assert logged.values.tolist() == pytest.approx(expected)


def test_a_blend_follows_a_change_of_policy():
    grid = tdsim.with_policy(tdsim.environment("gridworld", behaviour=0.4), {"r0c1": "left"})
    assert grid.behaviour[:4] == pytest.approx([0.1, 0.1, 0.1, 0.7])
    assert tdsim.true_values(grid)[0] == pytest.approx(-1)


def test_what_cannot_work_is_refused():
    loop = built_in("infinite-variance")
    with pytest.raises(InputError, match="never takes the action 'left' in 's'"):
        tdsim.with_behaviour(loop, {"s": "right"})
    with pytest.raises(InputError, match="has no correction"):
        tdsim.run(loop, learner := Learner("true-online"))
    assert tdsim.run(loop, replace(learner, correction="none")).values < 0.5
    with pytest.raises(InputError, match="td0 does not offer the correction 'per-decision'"):
        tdsim.run(loop, Learner("td0", correction="per-decision"))
    with pytest.raises(InputError, match="their behaviour must be known"):
        tdsim.from_episodes(EPISODES, policy=POLICIES["policy"])
    with pytest.raises(InputError, match="need the policy to evaluate"):
        tdsim.from_episodes(EPISODES, behaviour="uniform")
    with pytest.raises(InputError, match="needs actions"):
        tdsim.environment("random-walk", behaviour="uniform")


@pytest.mark.parametrize(
    "learner", CORRECTED, ids=lambda each: f"{each.algorithm}-{each.correction}"
)
def test_the_explanation_has_the_ratio_and_adds_up(learner):
    episode = tdsim.from_episodes("A,go,1,C,stay,3\nB,go,0", **POLICIES)
    scene = replace(Scene.of(episode), learners={1: learner})
    shown = explain(
        Simulation().frame(
            scene.at(0, 2 if learner.reach > 1 and learner.algorithm != "td-lambda" else 1)
        )
    )
    assert "ρ_{0}" in shown.working[0] and "= 2" in shown.working[0]
    assert "≈" not in "".join(shown.working)
