import numpy as np
import pytest

from tdsim import api
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tests.support import data, learned

BATCH_TD, BATCH_MC, DP = (
    Learner("td0", updates="batch"),
    Learner("mc", updates="batch"),
    Learner("dp"),
)


def frame_of(environment, learner, episodes, gamma=1.0):
    return Simulation().frame(Scene(environment, gamma, {1: learner}, 100).at(episodes))


def test_example_6_4():
    assert api.run(built_in("ab"), BATCH_MC).values.tolist() == pytest.approx([0, 0.75])
    assert api.run(built_in("ab"), BATCH_TD).values.tolist() == pytest.approx([0.75, 0.75])


def test_figure_6_2():
    td, mc = (
        api.run(built_in("random-walk"), each, runs=200).rms_error for each in (BATCH_TD, BATCH_MC)
    )
    assert (td[100], mc[100]) == pytest.approx((0.04, 0.057), abs=0.01)
    assert (td[2:] < mc[2:]).all()


def test_batch_td_is_where_endless_replay_leads():
    episodes = data("A,1,B,-2,A,0.5,C,3", "B,0,B,1,D", "C,2,A,0")
    replayed = api.run(episodes, Learner("td0", 0.001, initial=2), gamma=0.9, episodes=60_000)
    batch = learned(episodes, 0.9, algorithm="td0", updates="batch", initial=2)
    assert list(batch.values()) == pytest.approx(replayed.values, abs=0.01)
    assert batch["D"] == 2


def test_a_closed_loop_has_no_batch_answer_until_an_episode_leaves_it():
    episodes = data("A,1,B,1,A", "B,0")
    with pytest.raises(NoAnswerError, match="closed loop"):
        api.run(episodes, BATCH_TD, episodes=1)
    assert "closed loop" in explain(frame_of(episodes, BATCH_TD, 1)).note
    assert frame_of(episodes, BATCH_TD, 2).track.values.tolist() == pytest.approx([3, 2])
    assert frame_of(episodes, BATCH_TD, 1, 0.5).track.values.tolist() == pytest.approx([2, 2])


def test_batch_takes_no_step_size():
    with pytest.raises(InputError, match="batch td0 does not use alpha"):
        Learner.from_options({"alpha": 0.1, "updates": "batch"})


def test_dp_gives_the_sweeps_of_figure_4_1(both_ways):
    top_rows = {1: [-1, -1, -1], 2: [-1.75, -2, -2], 3: [-2.4375, -2.9375, -3]}
    for sweeps, top_row in top_rows.items():
        assert api.run(built_in("gridworld"), DP, episodes=sweeps).values[:3].tolist() == top_row


@pytest.mark.parametrize("name", ["blackjack", "aliased-corridor", "student"])
def test_dp_reaches_the_truth_through_hidden_states(name):
    assert api.run(built_in(name), DP, episodes=400).rms_error[-1] < 1e-10


def test_dp_needs_a_process():
    with pytest.raises(NoAnswerError, match="needs the process"):
        api.run(built_in("ab"), DP)
    assert "needs the process" in explain(frame_of(built_in("ab"), DP, 3)).note


@pytest.mark.parametrize("learner", [DP, BATCH_TD], ids=["dp", "batch"])
def test_any_route_to_a_moment_gives_the_same_values(learner):
    walk, simulation = built_in("drifting-walk", {"period": 7}), Simulation()
    for episodes in (300, 3, 301, 17, 16):
        shown = simulation.frame(Scene(walk, 1.0, {1: learner}, 100).at(episodes)).track
        straight = api.run(walk, learner, episodes=episodes)
        np.testing.assert_array_equal(shown.values, straight.values)
        np.testing.assert_array_equal(shown.errors, straight.rms_error[shown.milestones])


@pytest.mark.parametrize(
    ("name", "learner", "episodes", "working"),
    [
        ("ab", BATCH_TD, 8, "= 6/8 [1 + 0.000] + 2/8 [0 + 0.000]"),
        ("ab", BATCH_MC, 8, "= 6.000 / 8"),
        ("loop", DP, 2, "= 0.5 [1 + 0.500] + 0.5 [0 + 0.000]"),
    ],
)
def test_the_counts_or_the_backup_are_shown(name, learner, episodes, working):
    assert plain(explain(frame_of(built_in(name), learner, episodes)).working[1]) == working
