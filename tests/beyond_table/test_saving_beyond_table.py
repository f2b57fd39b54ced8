"""Features and behaviours in files."""

from dataclasses import replace

import numpy as np
import pytest

import tdsim
from tdsim import InputError, Learner
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document, save_document
from tdsim.files.tables.features import read_features
from tdsim.model.documents.presets import beyond_table_presets
from tdsim.model.documents.scene import Scene

LOG = "episode,state,action,propensity,reward\n1,A,go,0.5,1\n1,B,stay,0.25,2\n2,B,go,0.75,3\n"
FEATURES = Learner().set("features", {state: [1, i] for i, state in enumerate("ABCDE")})
SCENES = {
    "logged": lambda: Scene.of(tdsim.from_episodes(LOG, policy={"A": "go"})),
    "typed": lambda: Scene.of(tdsim.from_episodes(LOG, policy={"A": "go"}, behaviour="uniform")),
    "blend": lambda: Scene.of(tdsim.environment("blackjack", behaviour=0.3, start="soft 13 v 2")),
    "painted": lambda: Scene.of(
        tdsim.environment(
            "gridworld", behaviour={"r0c1": {"up": 0.7, "right": 0.1, "down": 0.1, "left": 0.1}}
        )
    ),
    "baird": lambda: Scene.of(tdsim.environment("baird")),
    "on-policy baird": lambda: Scene.of(tdsim.environment("baird", behaviour="none")),
    "features": lambda: Scene.of(tdsim.environment("random-walk")).with_learner(1, FEATURES),
    "weighted": lambda: replace(Scene.of(tdsim.environment("random-walk")), error="weighted"),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_comes_back_with_the_same_numbers(name, tmp_path):
    save_document(scene := SCENES[name]().at(2), path := tmp_path / "scene.tdsim")
    before, after = (Simulation().frame(each) for each in (scene, open_document(path)))
    assert path.read_text(encoding="utf-8").startswith("format = 2")
    assert np.isfinite(before.track.values).all()
    np.testing.assert_array_equal(after.track.values, before.track.values)
    np.testing.assert_array_equal(after.track.errors, before.track.errors)
    np.testing.assert_array_equal(after.ratios, before.ratios)


def test_the_presets_come_back(tmp_path):
    for _, _, study in beyond_table_presets().values():
        save_document(study, path := tmp_path / "study.tdsim")
        assert replace(open_document(path), environment=study.environment) == study


@pytest.mark.parametrize(
    "text",
    [
        "state,x,y\nA,1,0.5\nB,-2,0\n",
        "\ufeff# mine\r\nx;State;y\r\n1;A;0,5\r\n−2;B;0\r\n",
        ",x,y\nA,1,1/2\nB,-2,0\n\n",
        "state\tx\ty\nA\t1\t.5\nB\t-2\t0",
    ],
)
def test_a_file_of_features_as_people_save_it(text, tmp_path):
    (path := tmp_path / "x.csv").write_bytes(text.encode())
    table = read_features(path)
    assert (table.states, table.names) == (("A", "B"), ("x", "y"))
    assert table.matrix.tolist() == [[1, 0.5], [-2, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("state,x\nA,1\nA,2\n", "line 3: .* twice"),
        ("state,x\nA,one\n", "line 2: .*feature"),
        ("x1,x2\n1,2\n", "no column is named state"),
        ("", "empty"),
    ],
)
def test_a_faulty_file_of_features_names_the_cause(text, cause, tmp_path):
    (path := tmp_path / "x.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_features(path)
