"""Episodes that may never end must not bias Monte-Carlo."""

from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.analysis.explanation import explain
from tdsim.engine.analysis.targets import targets_of
from tdsim.engine.replay.recorder import record
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.scenes import scene_from, scene_table
from tdsim.model.documents.scene import Scene, Steered
from tdsim.model.errors import LeftOutWarning
from tdsim.model.exact.truth import mean_length
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.environment import of_grid
from tdsim.model.processes.grid import Grid
from tdsim.model.processes.listed import of_moves
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome
from tests.support import data

AVERAGING, BATCH = Learner("mc", "1/N"), Learner("mc", updates="batch")


def process(*rows):
    return of_moves("test", [Move("", Outcome(*row)) for row in rows])


# From the fork, half of the episodes fall into a pit for ever. The others spend 200 steps on
# average on the road, at 1 each.
FORK = process(
    ("fork", 0.5, 0, "road"),
    ("fork", 0.5, 0, "pit"),
    ("road", 0.995, 1, "road"),
    ("road", 0.005, 1, "home"),
    ("pit", 1.0, -1, "pit"),
)
GAMBLE = process(("play", 0.5, 1, "win"), ("play", 0.5, 0, "broke"), ("broke", 1.0, 0, "broke"))


def test_only_an_episode_that_cannot_end_is_cut_off(both_ways):
    tape = record(FORK, 0, 0, 60)
    episodes = [tape.episode(k) for k in range(60)]
    assert {(e.steps, e.states[-1]) for e in episodes if e.states[1] == 2} == {(100, 2)}
    on_the_road = [e for e in episodes if e.states[1] == 1]
    assert all(e.states[-1] == FORK.end for e in on_the_road)
    assert max(e.steps for e in on_the_road) > 300


def test_td_learns_about_a_trap_that_is_entered_at_step_100():
    steps = [(str(k), 1.0, 0, str(k + 1)) for k in range(99)]
    chain = process(*steps, ("99", 1.0, 0, "100"), ("99", 1e-9, 0, "end"), ("100", 1.0, 1, "100"))
    result = api.run(chain, Learner("td0", 1.0), gamma=0.5, episodes=1)
    assert result.values[100] == pytest.approx(2)


@pytest.mark.parametrize("learner", [AVERAGING, BATCH])
def test_monte_carlo_estimates_only_states_that_are_sure_to_end(learner):
    learner = replace(learner, initial=7.0, visits="first")
    with pytest.warns(LeftOutWarning, match="does not estimate fork, pit: .* biased sample"):
        result = api.run(FORK, learner, episodes=4_000)
        curves = api.curves(FORK, learner, episodes=4_000, at=[4_000])
    assert result.values.tolist() == [7, pytest.approx(200, abs=15), 7]
    assert curves.values[0, 0] == pytest.approx(result.values)
    assert result.why_left_out == curves.why_left_out != ""


def test_a_walled_in_cell_does_not_bias_the_rest_of_a_grid():
    grid = Grid(6, 6, walls=frozenset({(0, 1), (1, 0)}), terminals=frozenset({(5, 5)}))
    result = api.run(of_grid("", grid), AVERAGING, gamma=0.99, episodes=10_000)
    assert result.values[1:] == pytest.approx(result.true_values[1:], abs=2.5)


def test_mean_length_counts_long_episodes_and_cut_off_ones():
    assert mean_length(FORK) == pytest.approx(1 + 200 / 2 + 100 / 2)


def test_a_steered_episode_is_cut_off_only_in_a_trap():
    start, to_road, to_pit, along_road, in_pit = 5, 0, 1, 2, 4

    def episode(*rows):
        scene = Scene.of(FORK).with_steered(Steered(0, (start, *rows)))
        return Simulation().frame(scene).episode

    assert episode(to_road, *[along_road] * 120).states[-1] == FORK.end
    assert episode(to_pit, *[in_pit] * 30).steps == episode(to_pit, *[in_pit] * 99).steps == 100


def test_targets_offer_returns_only_where_the_end_is_certain():
    def targets(state):
        return targets_of(Simulation().frame(replace(Scene.of(FORK), state=state)))

    assert "may never end" in targets("fork").mc.why_no_samples
    assert targets("road").mc.samples.mean() == pytest.approx(200, abs=20)


@pytest.mark.parametrize("learner", [AVERAGING, BATCH])
def test_an_episode_that_ends_with_no_update_is_explained(learner):
    risky = process(("A", 0.99, 1, "end"), ("A", 0.01, 0, "pit"), ("pit", 1.0, 1, "pit"))
    frame = Simulation().frame(Scene.of(risky).with_learner(1, learner).at(1))
    assert "does not estimate A, pit" in explain(frame).note


def test_an_absorbing_state_without_reward_is_an_end():
    assert GAMBLE.states == ("play",)
    assert api.true_values(GAMBLE, 1).tolist() == [0.5]
    result = api.run(GAMBLE, AVERAGING, episodes=5_000)
    assert result.values[0] == pytest.approx(0.5, abs=0.03) and not result.why_left_out


def test_an_absorbing_start_is_worth_nothing():
    assert api.true_values(process(("A", 1.0, 0, "A")), 1).tolist() == [0]


def test_an_absorbing_cell_ends_the_episode():
    grid = Grid(1, 2, jumps={(0, 1): ((0, 1), 0.0)}, start=(0, 0))
    assert api.true_values(of_grid("", grid), 1) == pytest.approx([-4, 0])


def test_a_scene_saved_with_an_absorbing_state_among_its_states_opens():
    rows = "state,next_state,probability,reward\nA,B,1,1\nbed,bed,1,0\nB,bed,1,2\n"
    environment = {"process": rows, "initial": [3.0, 4.0, 5.0]}
    steered = [{"episode": 1, "outcomes": [3, 0, 2, 1, 1]}]
    scene = scene_from({"environment": environment, "state": "bed", "steered": steered})
    assert scene.environment.initial == (3, 5)
    assert np.array_equal(Simulation().frame(scene).episode.rewards, [0, 1, 2])
    assert scene_table(scene)["steered"] == [{"episode": 1, "outcomes": [3, 0, 2]}]


def test_with_data_monte_carlo_counts_the_episodes_that_it_leaves_out():
    episodes = data("A,1", "A,1,A", "A,2")
    assert "1 of 3 episodes" in api.run(episodes, AVERAGING).why_left_out
    assert "favours short" in api.sweep(episodes, AVERAGING).why_left_out
    assert "3 of 8 episodes" in api.run(episodes, AVERAGING, episodes=8).why_left_out
    assert api.run(episodes, Learner("td0")).why_left_out == ""
