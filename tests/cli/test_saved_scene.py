from dataclasses import replace

import pytest

from tdsim.api import environment, from_episodes
from tdsim.files.saved.documents import save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner


def test_run_uses_a_scenes_episodes_learners_and_discount(tdsim, tmp_path):
    learners = {1: Learner("td0", alpha=0.5), 2: Learner("mc", alpha=0.5)}
    scene = replace(Scene.of(from_episodes("A,0,B,4\nB,0")), gamma=0.5, learners=learners)
    save_document(scene, path := tmp_path / "typed.tdsim")
    assert tdsim.json("run", path)["values"] == {"A": 0, "B": 1}
    assert tdsim.json("run", path, "--learner", 2, "--alpha", 1)["values"] == {"A": 2, "B": 0}
    assert "learners are 1, 2" in tdsim.complaint("run", path, "--learner", 3)
    save_document(scene.at(1), path)
    assert tdsim.json("run", path)["values"] == {"A": 0, "B": 2}


def test_solve_uses_a_scenes_environment_and_discount(tdsim, tmp_path):
    save_document(replace(Scene.of(environment("loop")), gamma=0.5), path := tmp_path / "s.tdsim")
    assert tdsim.json("solve", path)["true_values"] == pytest.approx({"S": 2 / 3})
    assert tdsim.json("solve", path, "--gamma", 1)["true_values"] == pytest.approx({"S": 1})
