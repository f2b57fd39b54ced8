"""The sums behind the views of the lecture's small examples."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tdsim.engine.analysis.blame import blame_of, final_traces
from tdsim.engine.analysis.inference import infer
from tdsim.engine.analysis.links import true_network
from tdsim.engine.analysis.past import estimate_over_time
from tdsim.engine.analysis.trip import predictions, total_range
from tdsim.engine.analysis.weights import weights_of
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner, OwnCode
from tests.support import data

BATCH = {1: Learner("td0", updates="batch"), 2: Learner("mc", updates="batch")}


def frame_of(environment, episodes, steps=0, **changes):
    environment = built_in(environment) if isinstance(environment, str) else environment
    return Simulation().frame(replace(Scene.of(environment), **changes).at(episodes, steps))


def arrows(network, names):
    links, names = network.links, (*names, None)
    return {
        (names[links.source[k]], network.reward(k), names[links.target[k]]): network.amounts[k]
        for k in np.flatnonzero(network.amounts)
    }


@pytest.mark.parametrize("learners", [BATCH, {1: Learner("td-lambda")}])
def test_a_and_b_give_the_books_process_and_both_answers(learners):
    inference = infer(frame_of("ab", 8, learners=learners))
    assert arrows(inference.network, "AB") == {
        (None, 0, "A"): 1,
        (None, 0, "B"): 7,
        ("A", 0, "B"): 1,
        ("B", 1, None): 6,
        ("B", 0, None): 2,
    }
    assert inference.td.values == pytest.approx([0.75, 0.75])
    assert inference.mc.values == pytest.approx([0, 0.75])


@pytest.mark.parametrize("name", ["student", "aliased-corridor", "gridworld-continuing"])
def test_the_answers_are_the_batch_learners_wherever_the_timeline_goes(name):
    for episodes in (30, 7, 8, 0, 19):
        inference = infer(frame_of(name, episodes, 1, horizon=1000))
        tracks = frame_of(name, episodes, 1, learners=BATCH).tracks
        assert inference.td.values == pytest.approx(tracks[1].values, abs=1e-9)
        if name == "gridworld-continuing":  # without a return, the initial values are no answer
            assert np.isnan(inference.mc.values).all()
        else:
            assert inference.mc.values == pytest.approx(tracks[2].values, abs=1e-9)


def test_data_that_only_loops_has_no_td_answer_until_an_episode_leaves():
    environment = data("A,1,B,1,A", "A,2")
    looping = infer(frame_of(environment, 1))
    assert "closed loop" in looping.why_no_td
    assert looping.cut_off == 1
    assert infer(frame_of(environment, 2)).td.values == pytest.approx([4, 5])


def test_own_code_set_to_batch_does_not_stand_in_for_the_answer():
    mine = Learner("td0", updates="batch", code=OwnCode(Path("mine.py")))
    assert infer(frame_of("ab", 8, learners={1: mine})).td.values == pytest.approx([0.75, 0.75])


def test_many_rewards_between_two_states_share_an_arrow_with_their_mean():
    network = infer(frame_of(data("A,1", "A,2", "A,3", "A,6"), 4)).network
    assert arrows(network, "A") == {(None, 0, "A"): 4, ("A", 3, None): 4}


def test_the_graphs_chances_follow_the_phase():
    walk = built_in("drifting-walk")
    chances = [arrows(true_network(walk, phase), "ABCDE")["E", 1, None] for phase in (0, 1)]
    assert chances == pytest.approx([0.7, 0.3])


def test_tds_changes_come_leg_by_leg_and_monte_carlos_on_arrival():
    for step, td_changes, mc_changes in (
        (2, [10, -5, 0], [0, 0, 0]),
        (4, [10, -5, 5, 3, 0], [0, 0, 0, 0, 0]),
        (5, [10, -5, 5, 3, 0, 0], [13, 3, 8, 3, 0, 0]),
    ):
        frame = frame_of("driving-home", 0, step)
        td, mc = (predictions(frame, track) for track in frame.tracks.values())
        assert td.before.tolist() == mc.before.tolist() == [30, 40, 35, 40, 43, 43][: step + 1]
        assert (td.after - td.before).tolist() == td_changes
        assert (mc.after - mc.before).tolist() == mc_changes


def test_every_prediction_of_a_trip_lies_in_the_range_kept_for_it():
    low, high = total_range(built_in("driving-home"), 1.0, None)
    for episodes in range(1, 30):
        frame = frame_of("driving-home", episodes)
        for track in frame.tracks.values():
            made = predictions(frame, track)
            assert low <= min(*made.before, *made.after) <= max(*made.before, *made.after) <= high


def test_the_blame_passes_to_the_bell_where_its_three_traces_sum_to_one():
    cues, learner = built_in("bell-light"), Learner("td-lambda")
    blame = blame_of(cues, learner)
    (root,) = (root.real for root in np.roots([1, 1, 1, -1]) if abs(root.imag) < 1e-9)
    assert blame.crossing == pytest.approx(root, abs=1e-9)
    assert (cues.states[blame.before], cues.states[blame.after]) == ("light", "bell")
    assert final_traces(cues, learner, 0.5) == pytest.approx([0.875, 1])


def test_other_kinds_of_trace_move_the_crossing():
    cues = built_in("bell-light")
    assert blame_of(cues, Learner("td-lambda", trace="replacing")).crossing is None
    x = blame_of(cues, Learner("true-online", alpha=0.5)).crossing
    assert x + 0.5 * x**2 + 0.25 * x**3 == pytest.approx(1)


def target_of(episode, state, settings):
    """The mean of an episode's returns from a state, weighted as its updates weigh them."""
    rewards = episode.rewards[1:]
    times = np.flatnonzero(episode.states[:-1] == state)[: 1 if settings.first_visit else None]
    returns = [rewards[t:] @ settings.gamma ** np.arange(len(rewards) - t) for t in times]
    shrinking = 1 if settings.power or settings.offline else 1 - settings.alpha
    return np.average(returns, weights=shrinking ** np.arange(len(returns))[::-1])


@pytest.mark.parametrize("visits", ["first", "every"])
@pytest.mark.parametrize("updates", ["online", "offline", "batch"])
@pytest.mark.parametrize("alpha", ["1/N", 0.03, 0.3])
def test_the_weighted_returns_are_the_real_estimate(alpha, updates, visits):
    learner = Learner("mc", alpha, visits=visits, updates=updates)
    for episodes, state in ((40, 0), (3, 0), (25, 2), (0, 2)):
        frame = frame_of("drifting-walk", episodes, 1, learners={1: learner}, gamma=0.9)
        weights, settings = weights_of(frame, state)[1], learner.settings(0.9)
        targets = [target_of(frame.tape.episode(k), state, settings) for k in weights.episodes]
        assert weights.of_episodes.sum() + weights.of_initial == pytest.approx(1)
        estimate = weights.of_episodes @ targets + weights.of_initial * 0.5
        assert estimate == pytest.approx(frame.track.values[state], abs=1e-10)


def test_an_average_weighs_episodes_alike_and_a_constant_step_forgets():
    average, constant = weights_of(frame_of("drifting-walk", 5), 2).values()
    assert (*average.of_episodes, average.of_initial) == pytest.approx([0.2] * 5 + [0])
    assert constant.of_episodes == pytest.approx([0.06561, 0.0729, 0.081, 0.09, 0.1])
    assert constant.of_initial == pytest.approx(0.9**5)
    assert constant.binned(2, 5) == pytest.approx([0.069255, 0.0855, 0.1])


def test_a_cut_off_episode_has_no_weight_and_td_has_no_weights():
    learners = {1: Learner("mc", 1.0), 2: Learner("td0")}
    weights = weights_of(frame_of(data("A,1", "A,3", "A,5,A"), 3, learners=learners), 0)
    assert list(weights) == [1]
    assert (weights[1].episodes.tolist(), weights[1].of_episodes.tolist()) == ([0, 1], [0, 1])


@pytest.mark.parametrize("algorithm", ["mc", "td0", "dp"])
def test_the_estimate_over_time_is_what_the_learner_had_then(algorithm):
    learners = {1: Learner(algorithm)}
    frame = frame_of("drifting-walk", 130, 1, learners=learners, horizon=1000)
    episodes, values = estimate_over_time(frame, 1, 2)
    assert (episodes[0], episodes[-1]) == (0, 130)
    for k in (0, 5, -2, -1):
        then = frame_of("drifting-walk", int(episodes[k]), learners=learners)
        assert values[k] == pytest.approx(then.track.values[2])
