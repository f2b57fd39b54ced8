from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tdsim import api
from tdsim.engine.analysis.value_table import value_table
from tdsim.engine.simulation import Simulation
from tdsim.files.saved.documents import open_document, parse_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner


def typed(tmp_path, text, *algorithms, task=None):
    (tmp_path / "e.txt").write_text(text, encoding="utf-8")
    scene = Scene.of(api.read_episodes(tmp_path / "e.txt"), task=task)
    learners = [Learner.from_options({"algorithm": each, "alpha": 0.5}) for each in algorithms]
    return replace(scene, gamma=1.0, learners=dict(enumerate(learners, start=1))).at(2)


def test_typed_episodes_open_on_the_numbers_worked_by_hand(open_window, tmp_path):
    app = open_window(typed(tmp_path, "A, 1, B, 4\nA, 0, B, 2\n", "td0", "mc"), (1090, 550))
    rows = [row[2:] for row in app.view("table").table()]
    assert rows[0] == ["V(A)", "V(B)"]
    assert rows[1::2] == [[0, 0], [0.5, 2], [1.25, 2]]
    assert rows[2::2] == [[0, 0], [2.5, 2], [2.25, 2]]
    app.click("Each step")
    rows = [row[2:] for row in app.view("table").table()]
    assert rows[1::2] == [[0, 0], [0.5, 0], [0.5, 2], [1.25, 2], [1.25, 2]]
    assert rows[2::2] == [[0, 0], [0, 0], [2.5, 2], [2.5, 2], [2.25, 2]]

    grid = app.view("table").surface
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 0))
    app.press("Down", "Down", "Shift+Right", "Ctrl+C")
    assert app.scene.position == (2, 0)
    spoken = grid.model().index(2, 0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken.startswith("Episode 1, step 1") and spoken.endswith("V(A): 0.5000, changed")
    head, line = (each.split("\t") for each in QGuiApplication.clipboard().text().splitlines())
    assert (head[2:], line[2:]) == (["V(A)", "V(B)"], ["0.5", "0.0"])

    save_document(app.scene, tmp_path / "s.tdsim")
    assert (tmp_path / "s.tdsim").read_text(encoding="utf-8").startswith("format = 2")
    assert open_document(tmp_path / "s.tdsim").each_step


def test_control_lists_action_values(tmp_path):
    scene = typed(tmp_path, "A, left, 1, B, right, 4\n" * 2, "q-learning", task="control")
    table = value_table(Simulation().frame(scene))
    assert scene.shows("table") and table.columns[::3] == ["Q(A, left)", "Q(B, right)"]
    assert [list(row.values[::3]) for row in table.rows] == [[0, 0], [0.5, 2], [1.75, 3]]


@pytest.mark.parametrize("each_step", [False, True])
@pytest.mark.parametrize("name", ["random-walk", "maximisation-bias"])
def test_a_long_run_lists_its_latest_moments_as_the_window_showed_them(name, each_step):
    scene, simulation = replace(Scene.of(built_in(name)), each_step=each_step), Simulation()
    rows = value_table(simulation.frame(scene.at(301, 1))).rows
    assert rows[0].position > (100, 0)
    for row in rows[::-37]:
        track = simulation.frame(scene.at(*row.position)).tracks[row.learner]
        np.testing.assert_array_equal(row.values, getattr(track, "action_values", track.values))


@pytest.mark.parametrize("each_step", [False, True])
def test_the_last_row_is_the_present_for_every_kind_of_learner(each_step):
    kinds = {
        "random-walk": [
            "dp",
            "td0 updates=batch",
            "td-lambda updates=offline",
            "td0 features=groups:2",
        ],
        "maximisation-bias": ["double-q", "value-iteration", "mc-control", "expected-sarsa"],
    }
    for name, written in kinds.items():
        options = [dict(o.split("=") for o in f"algorithm={w}".split()) for w in written]
        learners = dict(enumerate(map(Learner.from_options, options), start=1))
        scene = replace(Scene.of(built_in(name)), learners=learners, each_step=each_step)
        frame = Simulation().frame(scene.at(3, 1))
        latest = {row.learner: row.values for row in value_table(frame).rows}
        for number, track in frame.tracks.items():
            np.testing.assert_array_equal(
                latest[number], getattr(track, "action_values", track.values)
            )


def test_a_file_that_names_no_panels_keeps_those_of_the_release():
    scene = parse_document('format = 1\n[scene.environment]\nepisodes = "A, 1"')
    assert scene.panels == (("experience", "update"), ("values", "inferred"), ("traces",))
