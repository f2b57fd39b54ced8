"""The axis of the forward and the backward view fits their bars, and seldom changes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tdsim.engine.analysis.equivalence import Setup
from tdsim.engine.analysis.peaks import highest_peak
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.panels.equivalence.view import EquivalenceView

GRID = Scene.of(built_in("gridworld-continuing"))  # an episode has 100 steps
OFFLINE = Learner("td-lambda", updates="offline")
AVERAGING = Learner("td-lambda", "1/N", updates="offline")


def reaches_and_bars(scenes):
    simulation = Simulation()
    shown = [EquivalenceView.analyse(simulation.frame(scene)) for scene in scenes]
    return [each.reach for each in shown], [np.abs([e.forward, e.backward]).max() for e in shown]


@pytest.mark.parametrize(
    ("learner", "episode"),
    list(product([GRID.learner, OFFLINE, AVERAGING, Learner("true-online")], [0, 4])),
)
def test_the_axis_holds_every_bar_and_only_grows_twice_at_most(learner, episode):
    scenes = [replace(GRID, learners={1: learner}).at(episode, step) for step in range(1, 101)]
    reaches, bars = reaches_and_bars(scenes)
    assert reaches == sorted(reaches) and len(set(reaches)) <= 3
    assert all(bar <= reach for bar, reach in zip(bars, reaches, strict=True))
    assert reaches_and_bars(scenes[::-7])[0] == reaches[::-7]  # whatever was shown before


@pytest.mark.parametrize("name", ["student", "random-walk-19"])
@pytest.mark.parametrize("learner", [AVERAGING, Learner("td-lambda", 0.5, lam=0.9)])
def test_the_axis_does_not_shrink_after_a_spike_in_a_short_or_a_long_episode(name, learner):
    for seed in range(6):
        scene = replace(Scene.of(built_in(name)), learners={1: learner}, seed=seed)
        steps = Simulation().frame(scene).episode.steps
        reaches, bars = reaches_and_bars(scene.at(0, step) for step in range(1, steps + 1))
        assert reaches == sorted(reaches)
        assert all(bar <= reach for bar, reach in zip(bars, reaches, strict=True))


@pytest.mark.parametrize("learner", [GRID.learner, OFFLINE, AVERAGING])
def test_the_highest_peak_is_the_tallest_bar_of_any_step(learner):
    scene = replace(GRID, learners={1: learner})
    _, bars = reaches_and_bars(scene.at(0, step) for step in range(1, 101))
    assert highest_peak(Setup.of(Simulation().frame(scene))) == pytest.approx(max(bars))


def test_bars_are_readable_a_few_steps_into_a_long_episode():
    reaches, bars = reaches_and_bars(GRID.at(episode, 4) for episode in (0, 1, 30))
    assert all(bar > reach / 3 for bar, reach in zip(bars, reaches, strict=True))


def test_the_axis_is_the_same_at_each_episodes_end_and_all_through_a_short_episode():
    assert len(set(reaches_and_bars(GRID.at(episode) for episode in range(20, 30))[0])) == 1
    walk = Scene.of(built_in("random-walk"))
    assert len(set(reaches_and_bars(walk.at(0, step) for step in range(24))[0])) == 1
