from dataclasses import replace

import numpy as np

from tdsim.engine.analysis.steering import crossroads
from tdsim.engine.averages import Averager
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in

WALK = Scene.of(built_in("random-walk"))


def steer(scene, *labels):
    simulation = Simulation()
    for label in labels:
        frame = simulation.frame(scene)
        [option] = (each for each in crossroads(frame).options if each.label == label)
        scene = option.taken(frame.scene)
    return simulation.frame(scene)


def test_the_chosen_outcomes_happen_and_the_episode_is_marked():
    frame = steer(WALK, "right", "right", "right")
    assert frame.episode.states.tolist() == [2, 3, 4, 5]
    assert frame.scene.position == (1, 0) and frame.steered
    np.testing.assert_allclose(frame.track.values[2:], 0.5 + 0.1 * 0.5 * np.array([0.36, 0.6, 1]))


def test_the_other_episodes_and_the_averages_stay_as_they_were():
    steered = steer(WALK.at(1), "left", "left", "left").scene
    tapes = [Simulation().frame(scene.at(500)).tape for scene in (WALK, steered)]
    same = [np.array_equal(*(tape.rows_of(k) for tape in tapes)) for k in range(500)]
    assert same == [k != 1 for k in range(500)]
    means = [Averager().averages([(scene, scene.learner)])[0].mean for scene in (WALK, steered)]
    np.testing.assert_array_equal(*means)


def test_taking_over_in_mid_episode_keeps_its_past_and_chance_finishes_it():
    before = Simulation().frame(WALK.at(0, 4)).episode.states[:5].tolist()
    states = steer(WALK.at(0, 4), "right").episode.states.astype(int)
    assert states[:6].tolist() == [*before, before[-1] + 1]
    assert set(np.abs(np.diff(states[:-1]))) == {1} and states[-1] == 5


def test_a_few_starts_can_be_chosen_among():
    frame = steer(Scene.of(built_in("aliased-corridor")), "right", "enters the corridor", "leaves")
    assert frame.episode.rewards.tolist() == [0, 0, 1]


def test_a_steered_episode_is_cut_off_where_a_sampled_one_would_be():
    scene = replace(Scene.of(built_in("gridworld-continuing")), seed=1)
    label = crossroads(Simulation().frame(scene)).options[0].label
    assert steer(scene, label).episode.steps == 100
