"""What users have saved must open, and show the same numbers, in every later version."""

import pytest

from tdsim import api
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document
from tdsim.model.environments import built_in
from tdsim.model.learner import Learner
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples"

# Recorded when format 1 was released. They pin the draws and every table's order of outcomes.
FIRST_TWO_VALUES = {
    "scene": [0.0282350426, 0.058044951],
    "episodes": [0.2124, 0.68836],
    "process": [43.3912637585, 25.196096214],
    "grid": [-3.3253752917, 0.5610082501],
}
SUMMED_VALUES = {
    "random-walk": 2.311972192,
    "random-walk-19": -0.597606697,
    "blackjack": -0.77,
    "driving-home": 106.913917268,
    "ab": 0.928206916,
    "bell-light": -1.773913823,
    "loop": 0.845780378,
    "drifting-walk": 3.579476714,
    "aliased-corridor": 1.14172818,
    "student": -1.104626769,
    "gridworld": -53.59010701,
    "gridworld-continuing": 13.638526745,
}


@pytest.mark.parametrize("kind", FIRST_TWO_VALUES)
def test_a_scene_of_format_1(kind):
    values = Simulation().frame(open_document(SAMPLES / f"format-1-{kind}.tdsim")).track.values
    assert values[:2].tolist() == pytest.approx(FIRST_TWO_VALUES[kind], abs=1e-9)


def test_a_study_of_format_1():
    study = open_document(SAMPLES / "format-1-study.tdsim")
    assert (study.figure, study.episodes, study.runs, study.seed) == ("heat-map", 10, 20, 3)
    assert [(each.lam, each.alpha) for each in study.learners] == [
        (0, 0.1),
        (0, 0.3),
        (0.8, 0.1),
        (0.8, 0.3),
    ]


@pytest.mark.parametrize("name", SUMMED_VALUES)
def test_a_seed_still_gives_the_same_episodes(name):
    values = api.run(built_in(name), Learner("td0"), episodes=30, seed=1).values
    assert values.sum() == pytest.approx(SUMMED_VALUES[name], abs=1e-8)
