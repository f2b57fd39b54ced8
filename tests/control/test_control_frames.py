"""What the window is given for a control scene."""

from concurrent.futures import CancelledError
from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.analysis.choices import decision_at, greedy_path, next_state_of
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.steering import crossroads
from tdsim.engine.analysis.strip import strip_of
from tdsim.engine.averages import Averager
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Position, Scene
from tdsim.model.environments import built_in
from tdsim.model.exact.optimal import optimum
from tdsim.model.learners import CONTROL_ALGORITHMS
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tdsim.model.stopping import Stop

CLIFF = Scene.of(built_in("cliff"))
GRID = Scene.of(built_in("gridworld"), task=CONTROL)


def alone(scene, learner):
    return replace(scene, learners={1: learner})


def flat(action_values):
    return [q for own in action_values.values() for q in own.values()]


@pytest.mark.parametrize("algorithm", CONTROL_ALGORITHMS)
def test_a_frame_has_the_numbers_of_a_run_however_it_was_reached(algorithm):
    scene, simulation = alone(GRID, Learner(algorithm, alpha=0.3)), Simulation()
    simulation.frame(scene.at(30))
    result = api.run(scene.environment, scene.learner, episodes=12)
    frame = simulation.frame(scene.at(12))
    track = frame.track
    assert track.action_values.tolist() == flat(result.action_values)
    assert track.returns.tolist() == result.returns.tolist()
    assert track.lengths.tolist() == result.steps.tolist()
    assert track.errors.tolist() == result.rms_error.tolist()
    assert track.optimal_shares.tolist() == result.optimal_share.tolist()
    assert strip_of(frame) and (explain(frame).result or track.cut_offs)


def test_learners_line_up_by_episode_and_one_that_has_finished_waits():
    simulation = Simulation()
    lengths = np.array([each.lengths for each in simulation.frame(CLIFF.at(30)).tracks.values()])
    longest = lengths.max(axis=0)
    k = int(np.flatnonzero(lengths[0] != lengths[1])[0])
    late = simulation.frame(CLIFF.at(k, int(longest[k]) - 1))
    steps = [track.step for track in late.tracks.values()]
    assert steps == np.minimum(lengths[:, k], longest[k] - 1).tolist()
    assert simulation.frame(late.scene.stepped(1)).scene.position == Position(k + 1, 0)
    assert simulation.frame(CLIFF.at(k + 1, -1)).scene.position == late.scene.position
    assert simulation.frame(CLIFF.at(0, int(longest[:20].sum()) + 2)).scene.position == (20, 2)
    assert simulation.frame(CLIFF.at(3, -(10**6))).scene.position == (0, 0)


@pytest.mark.parametrize(
    "algorithm", ["sarsa", "expected-sarsa", "q-learning", "q-lambda", "n-step-sarsa"]
)
def test_the_next_states_table_explains_the_target(algorithm):
    scene, simulation = alone(CLIFF, Learner(algorithm, 0.2, 0.5, n=2, epsilon=0.3)), Simulation()
    for step in range(2, 12):
        frame = simulation.frame(scene.at(8, step))
        ahead = next_state_of(frame.scene, frame.track)
        assert ahead.state == frame.episode.states[step] and ahead.chances.sum() == pytest.approx(1)
        if ahead.kind == "expected":
            assert ahead.worth == pytest.approx(ahead.chances @ ahead.values)
        else:
            assert set(ahead.values[ahead.used]) == {ahead.worth}
        if ahead.kind == "chosen":
            assert ahead.used[decision_at(frame.scene, frame.track, step).action]


def test_this_update_spells_out_q_learning():
    homework = Scene.of(api.from_episodes("B,x,4\nA,x,1,B,y,0"), task=CONTROL)
    shown = explain(Simulation().frame(alone(homework, Learner("q-learning", 0.5)).at(1, 1)))
    assert plain(shown.working[0]) == "δ = R + γ max_{a} Q(S′, a) − Q(S, A)"
    assert plain(shown.result[1]) == "Q(A, x) ← 0.000 + 0.5 × 3.000 = 1.500"


def test_only_a_step_that_explored_is_not_greedy_and_watkins_cuts_there():
    scene = alone(CLIFF, Learner("q-lambda", alpha=0.1, lam=0.5, epsilon=0.3))
    frame = Simulation().frame(scene.at(20))
    made = [decision_at(scene, frame.track, t) for t in range(frame.episode.steps)]
    strays = [t for t, each in enumerate(made) if not each.greedy[each.action]]
    assert strays and all(made[t].explored for t in strays)
    assert all(made[t].chances[made[t].action] == pytest.approx(0.075) for t in strays)
    assert strip_of(frame).cuts == [t for t in strays if t]


def test_the_class_picks_the_action_for_every_learner():
    simulation = Simulation()
    frame = simulation.frame(CLIFF.at(5))
    before = frame.track.returns.tolist()
    for move in ("up", "right", "down"):
        options = {each.label: each for each in crossroads(frame).options}
        assert sum(each.probability for each in options.values()) == pytest.approx(1)
        frame = simulation.frame(options[move].taken(frame.scene))
    for track in frame.tracks.values():
        assert track.episode.rewards[1:4].tolist() == [-1, -1, -100] and track.step == 3
        assert decision_at(frame.scene, track, 2).given
    assert frame.track.returns.tolist() == before


def test_a_learner_that_diverges_stops_and_the_others_go_on():
    scene = CLIFF.with_learner(1, Learner("sarsa-lambda", alpha=1, lam=1)).at(50)
    tracks = Simulation().frame(scene).tracks
    assert tracks[1].diverged_at and np.isnan(tracks[1].action_values).all()
    assert len(tracks[2].returns) == 50


def test_a_learner_that_cannot_work_here_says_why():
    walk = alone(Scene.of(built_in("random-walk")), Learner("sarsa"))
    assert "needs actions" in Simulation().frame(walk.at(2)).track.why_no_values
    typed = alone(Scene.of(api.from_episodes("A,x,1,B,y,2")), Learner("value-iteration"))
    assert "needs the process" in explain(Simulation().frame(typed.at(1))).note


def test_the_greedy_path_ends_or_says_that_it_loops():
    cliff = CLIFF.environment
    best = greedy_path(cliff, optimum(cliff, 1.0).action_values)
    assert (len(best.pairs), best.last, best.loops) == (13, "r3c11", False)
    assert greedy_path(cliff, np.zeros(cliff.actions.pairs)).loops


def test_the_averages_are_those_of_the_same_runs():
    scene, averager = replace(CLIFF, horizon=40), Averager()
    [average] = averager.averages([(scene, scene.learner)])
    [quick] = averager.averages([(scene, scene.learner)], most_runs=20)
    averager.close()
    result = api.run(scene.environment, scene.learner, episodes=40, runs=100)
    assert (average.runs, quick.runs) == (100, 20)
    np.testing.assert_allclose(average.returns.mean[1:], result.returns)
    np.testing.assert_allclose(average.steps.mean[1:], result.steps)
    np.testing.assert_allclose(average.mean, result.rms_error)
    np.testing.assert_allclose(average.optimal_share.mean, result.optimal_share)


def test_a_stopped_frame_leaves_the_simulation_usable():
    simulation, stop = Simulation(), Stop()
    simulation.frame(CLIFF.at(3))
    with pytest.raises(CancelledError):
        stop.run(lambda: (stop.request(), simulation.frame(CLIFF.at(100_000))))
    fresh = Simulation().frame(CLIFF.at(9)).track.action_values
    assert np.array_equal(simulation.frame(CLIFF.at(9)).track.action_values, fresh)


def test_the_task_switches_and_follows_to_an_environment_with_actions():
    assert CLIFF.task == CONTROL and CLIFF.with_task(PREDICTION).task == PREDICTION
    assert CLIFF.moved_to(built_in("blackjack")).task == CONTROL
    assert CLIFF.moved_to(built_in("random-walk")).task == PREDICTION
