"""The Python interface with the objects that a student already has."""

import random
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

import tdsim
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document

ACTIONS = np.array([0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0])
STEPS = {"episode": [0, 0, 1], "state": [5, 6, 6], "reward": [0.0, 1.0, 4.0], "done": [0, 1, 1]}
AVERAGING = tdsim.Learner("mc", alpha="1/N")


def lake(**settings):
    return tdsim.environment(gymnasium.make("FrozenLake-v1"), **settings)


def lake_as_arrays():
    P, R = np.zeros((16, 4, 16)), np.zeros((16, 4))
    for state, moves in gymnasium.make("FrozenLake-v1").unwrapped.P.items():
        for action, outcomes in moves.items():
            for chance, to, reward, _ in outcomes:
                P[state, action, to] += chance
                R[state, action] += chance * reward
    return P, R


def assert_has_the_lakes_values(env):
    P, R = (each[range(16), ACTIONS] for each in lake_as_arrays())
    found = tdsim.by_number(env, tdsim.true_values(env, 0.9))
    np.testing.assert_allclose(found, np.linalg.solve(np.eye(16) - 0.9 * P, R), atol=1e-12)


@pytest.mark.parametrize(
    "policy",
    [
        ACTIONS,
        ACTIONS.astype(float).tolist(),
        ACTIONS.reshape(4, 4),
        np.eye(4, dtype=np.float32)[ACTIONS],
        dict(enumerate(ACTIONS)),
        pd.Series(ACTIONS),
        lambda state: ACTIONS[state],
        lambda state: np.eye(4)[ACTIONS[state]],
    ],
)
def test_a_policy_in_any_form_gives_the_values_in_gymnasiums_indexing(policy):
    assert_has_the_lakes_values(lake(policy=policy))
    assert_has_the_lakes_values(tdsim.environment("gym:FrozenLake-v1", policy=policy))
    assert_has_the_lakes_values(tdsim.with_policy(lake(), policy))


def test_transition_matrices_give_the_same_values():
    P, R = lake_as_arrays()
    assert_has_the_lakes_values(tdsim.environment(P, rewards=R, policy=ACTIONS))
    assert_has_the_lakes_values(tdsim.environment(P.swapaxes(0, 1), rewards=R, policy=ACTIONS))
    chosen = range(16), ACTIONS
    assert_has_the_lakes_values(tdsim.environment(P[chosen], rewards=R[chosen], start=0))


def test_labels_and_not_their_order_say_which_state_a_number_belongs_to():
    P = pd.DataFrame([[0, 0.5, 0.5], [0.5, 0.5, 0], [0, 0, 0]], [*"bac"], [*"abc"])
    for rewards in {"c": 0, "b": 2, "a": 1}, pd.Series([2, 0, 1], [*"bca"]), [[1], [2], [0]]:
        env = tdsim.environment(P, rewards=rewards, start={"b": 1, "a": 0, "c": 0})
        assert tdsim.by_name(env, tdsim.true_values(env)) == pytest.approx({"a": 6, "b": 4})
        assert tdsim.sample_episodes(env, 1)[0][0].state == "b"


def test_a_bare_table_of_transitions_keeps_the_states_that_state_0_cannot_reach():
    taxi = tdsim.environment("gym:Taxi")
    bare = tdsim.environment(gymnasium.make(taxi.title).unwrapped.P)
    values = tdsim.by_name(bare, tdsim.true_values(bare, 0.9))
    assert [values[state] for state in taxi.states] == pytest.approx(tdsim.true_values(taxi, 0.9))


def test_a_bare_table_starts_in_its_first_state_that_is_not_terminal():
    env = tdsim.environment({0: {0: [(1.0, 0, 0.0, True)]}, 1: {0: [(1.0, 0, -1.0, True)]}})
    assert tdsim.sample_episodes(env, 1) == [[(1, 0, -1, None, True)]]


def test_action_values_serve_by_name_and_by_number():
    Q = tdsim.action_values(env := lake(), 0.9, optimal=True)
    assert tdsim.by_name(env, Q) == Q
    greedy = tdsim.make_greedy(env, tdsim.by_number(env, Q))
    assert tdsim.true_values(greedy, 0.9) == pytest.approx(
        tdsim.true_values(env, 0.9, optimal=True)
    )


def test_the_word_uniform_is_a_policy():
    uniform = tdsim.environment("blackjack", policy="uniform")
    assert {*uniform.policy} == {0.5}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: lake(policy=[0] * 5), "16 × 4"),
        (lambda: lake(policy=[7] * 16), "no action 7"),
        (lambda: lake(policy=lambda _, luck=random.Random(0): luck.randrange(4)), "chance"),  # noqa: B008
        (lambda: tdsim.by_number(lake(), tdsim.optimal_policy(lake())), "a value for each"),
        (lambda: tdsim.environment(np.eye(2)), "rewards="),
        (lambda: tdsim.environment([[0.5, 0.4], [0, 1]], rewards=[1, 0]), "sum to 0.9"),
        (lambda: tdsim.environment(np.full((2, 2, 2), 0.5), rewards=[1, 0]), "axes="),
        (lambda: tdsim.environment(gymnasium.make("CartPole-v1")), "no table"),
        (
            lambda: tdsim.environment(
                gymnasium.wrappers.ClipReward(gymnasium.make("FrozenLake-v1"), 0, 0.5)
            ),
            "wrapper ClipReward",
        ),
    ],
)
def test_what_cannot_be_used_says_why(make, message):
    with pytest.raises(tdsim.InputError, match=message):
        make()


@pytest.mark.parametrize(
    "make",
    [
        lambda: tdsim.environment(pd.DataFrame(STEPS)),
        lambda: tdsim.from_episodes(pd.DataFrame(STEPS).set_index("episode")),
        lambda: tdsim.from_episodes(pd.DataFrame(STEPS).to_records(index=False)),
        lambda: tdsim.from_episodes({name: np.array(each) for name, each in STEPS.items()}),
        lambda: tdsim.from_episodes(pd.DataFrame(STEPS).to_numpy(), columns=list(STEPS)),
    ],
)
def test_a_table_of_steps_in_memory_is_learned_from(make):
    result = tdsim.run(make(), AVERAGING)
    assert result.by_name == {"5": 1, "6": 2.5} and result[6] == result["6"] == 2.5
    assert result.to_frame().loc[6, "value"] == 2.5


@pytest.mark.parametrize("name", ["random-walk", "gym:FrozenLake-v1"])
def test_sampled_episodes_are_those_that_run_learns_from(name):
    env, V = tdsim.environment(name), {}
    result = tdsim.run(env, tdsim.Learner("td0", 0.5, initial=1), episodes=9, seed=3)
    episodes = tdsim.sample_episodes(env, 9, seed=3)
    for state, _, reward, after, terminated in sum(episodes, []):  # noqa: RUF017
        V[state] = (V.get(state, 1) + reward + (0 if terminated else V.get(after, 1))) / 2
    assert {state: result[state] for state in V} == pytest.approx(V)
    again = tdsim.run(tdsim.from_episodes(episodes), tdsim.Learner("td0", 0.5, initial=1))
    assert {state: again[state] for state in V} == pytest.approx(V)


def test_every_result_prints_briefly_and_becomes_a_frame():
    env = lake()
    for learner in tdsim.Learner("td-lambda"), tdsim.Learner("sarsa", initial=1):
        curves = tdsim.curves(env, [learner, learner], episodes=30)
        assert curves.to_frame().rms_error[31 + 7] == curves.rms_error[1, 7]
        sweep = tdsim.sweep(env, learner, alpha=[0.1, 0.2], episodes=3)
        assert sweep.to_frame().alpha.tolist() == [0.1, 0.2]
        run = tdsim.run(env, learner, episodes=5)
        for result in curves, sweep, run:
            assert "on FrozenLake-v1" in repr(result) and repr(result).count("\n") < 20
    assert run.action_values_by_number.shape == (16, 4)
    assert run.action_values_by_number[8, 2] == run.action_values["8"]["2"]


def test_show_starts_a_window_on_the_results_numbers(monkeypatch, tmp_path):
    monkeypatch.setenv("TDSIM_STATE_DIR", str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    result = tdsim.run(lake(policy=ACTIONS), AVERAGING, gamma=0.9, episodes=7, seed=2)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: command)
    scene = open_document(Path(tdsim.show(result)[-1]))
    assert result.values.any()
    np.testing.assert_allclose(Simulation().frame(scene).track.values, result.values)
