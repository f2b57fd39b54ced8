"""What users have saved must open, and show the same numbers, in every later version.

`format-1-results.json` holds what the release of format 1 computed. It pins the draws, every
table's order of outcomes and every learner's arithmetic, and is never recorded again.
"""

import json
from dataclasses import replace

import numpy as np
import pytest

from tdsim import api
from tdsim.engine.simulation import Simulation
from tdsim.engine.study.figures import experiment_for
from tdsim.files.saved.documents import open_document
from tdsim.model.documents.study import BIAS_VARIANCE
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples"
RELEASED = json.loads((SAMPLES / "format-1-results.json").read_text(encoding="utf-8"))


def sample(kind):
    return open_document(SAMPLES / f"format-1-{kind}.tdsim")


def learner_from(words):
    algorithm, *options = words.split()
    return Learner.from_options({"algorithm": algorithm} | dict(o.split("=") for o in options))


def scene_results(scene):
    tracks = Simulation().frame(scene).tracks
    return {str(number): track.values for number, track in tracks.items()}


def run_results(environment, learners):
    return {
        words: api.run(environment, learner_from(words), episodes=30, seed=1).values
        for words in learners
    }


def study_results(study):
    scores = experiment_for(replace(study, figure=BIAS_VARIANCE)).finish(None, None)
    return {
        "mean error": scores.overall.mean,
        "its standard error": scores.overall.standard_error,
        "error by episode": scores.errors.mean,
        "final values": scores.values.mean[:, -1],
        "diverged runs": scores.diverged_runs,
    }


def assert_as_released(results, released):
    assert results.keys() == released.keys()
    for name, numbers in released.items():
        np.testing.assert_allclose(results[name], numbers, rtol=1e-10, atol=1e-10, err_msg=name)


@pytest.mark.parametrize("kind", RELEASED["scenes"])
def test_a_scene_of_format_1(kind):
    assert_as_released(scene_results(sample(kind)), RELEASED["scenes"][kind])


def test_a_study_of_format_1():
    study = sample("study")
    assert (study.figure, study.episodes, study.runs, study.seed) == ("heat-map", 10, 20, 3)
    assert [(each.lam, each.alpha) for each in study.learners] == [
        (0, 0.1),
        (0, 0.3),
        (0.8, 0.1),
        (0.8, 0.3),
    ]
    assert_as_released(study_results(study), RELEASED["study"])


@pytest.mark.parametrize("kind", RELEASED["saved environments"])
def test_every_learner_in_a_saved_environment(kind):
    released = RELEASED["saved environments"][kind]
    assert_as_released(run_results(sample(kind).environment, released), released)


@pytest.mark.parametrize("name", RELEASED["built-in environments"])
def test_a_seed_still_gives_the_same_episodes(name):
    released = RELEASED["built-in environments"][name]
    assert_as_released(run_results(built_in(name), released), released)
