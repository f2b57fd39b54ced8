import threading
from dataclasses import replace

import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QListView, QPlainTextEdit, QProgressBar, QTableView

from tdsim import api
from tdsim.files.places import resource
from tdsim.files.saved.documents import open_document, save_document
from tdsim.files.saved.embedding import embed
from tdsim.files.saved.environment_fields import restore
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import RECIPES, built_in
from tdsim.ui.controls.editor_kinds import editor_for
from tdsim.ui.editors import bellman, opener
from tdsim.ui.explore.sidebar import EDITORS
from tests.driver import LEFT_BUTTON


def write(app, text):
    for letter in text:
        key = Qt.Key.Key_Return if letter == "\n" else letter
        QTest.keyClick(app.window.windowHandle(), key)
    app.rest()


def says(app, words):
    labels = app.window.explore.sidebar.findChildren(QLabel)
    return any(words in label.text() for label in labels if label.isVisible())


def editing(open_window, name):
    app = open_window(Scene.of(built_in(name)))
    app.click("Edit the environment")
    return app


def test_estimates_follow_the_typing_and_a_mistake_keeps_the_last_good_scene(open_window):
    app = editing(open_window, "ab")
    box, learners = app.find("Episodes", QPlainTextEdit), app.scene.learners
    assert box.toPlainText().split() == ["A,0,B,0", *["B,1"] * 6, "B,0"]
    write(app, "A,4")
    assert (app.scene.learners, app.scene.position) == (learners, (9, 0))
    tracks = app.picture.frame.tracks
    assert (tracks[1].values[0], tracks[2].values[0]) == pytest.approx((2.375, 2))
    good = app.scene
    write(app, "z")  # a letter that is also one of the window's shortcuts
    assert app.scene == good
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["4z"]
    assert says(app, "Line 9: '4z' stands where a reward should")


def test_own_environments_stay_in_the_menu(app):
    app.choose("Environment", "Paint a grid…")
    own = app.scene.environment
    app.click("Done")
    app.choose("Environment", "Loop")
    app.choose("Environment", "Example grid")
    assert app.scene.environment is own


def test_an_editable_copy_of_a_built_in_has_its_values(app):
    editable = [each for each in map(built_in, RECIPES) if each.process and editor_for(each)]
    assert {"random-walk", "student", "gridworld-continuing"} <= {each.name for each in editable}
    for original in editable:
        editor = EDITORS[editor_for(original)](app.bench.store, app.window.mine)
        editor.setParent(app.window)
        copy = editor.judge(editor.draft_of(original), "copy").environment
        assert copy.states == original.states
        assert api.true_values(copy, 0.9) == pytest.approx(api.true_values(original, 0.9))


def test_a_pasted_table_is_read_as_one(app):
    app.window.explore.sidebar.bring("episodes")
    app.rest()
    QGuiApplication.clipboard().setText("obs\treward\tdone\nX\t1\t0\nY\t2\t1\n")
    app.press("Ctrl+A", "Ctrl+V")
    assert says(app, "1 episode, 2 steps and 2 states")


def equations(app):
    model = app.find("Bellman equations", QListView).model()
    role = Qt.ItemDataRole.AccessibleTextRole
    return [model.index(state).data(role) for state in range(model.rowCount())]


def test_the_process_editor_solves_what_is_typed(open_window):
    app = editing(open_window, "loop")
    assert equations(app) == ["v(S) = 0.5 + 0.5 v(S) = 1.000"]
    cells, before = app.find("Outcomes", QTableView).model(), app.scene
    app.press("Right", "Right")
    write(app, "2/3")
    assert app.scene == before
    assert says(app, "Row 1: the probabilities from 'S' sum to 1.166667")
    assert "sum to" in cells.index(1, 2).data(Qt.ItemDataRole.ToolTipRole)
    app.press("Return", "Down")
    write(app, "1/3")
    assert equations(app) == ["v(S) = 0.6667 + 0.6667 v(S) = 2.000"]
    assert app.scene.learners == before.learners
    app.type("gamma", "0.5")
    assert equations(app) == ["v(S) = 0.6667 + 0.5 [0.6667 v(S)] = 1.000"]
    app.show(app.scene.toggled("truth_hidden"))
    assert equations(app)[0].endswith("= ?")


def test_values_that_are_slow_to_solve_are_filled_in_later(open_window, qtbot, monkeypatch):
    app = open_window(Scene.of(built_in("random-walk-19", {"length": 599})))
    app.click("Edit the environment")
    model = app.find("Bellman equations", QListView).model()
    released, solve = threading.Event(), bellman.true_values
    monkeypatch.setattr(bellman, "true_values", lambda *given: released.wait(10) and solve(*given))
    app.bench.store.edit(replace(app.scene, gamma=0))
    assert model.value(0) == "…"
    released.set()
    qtbot.waitUntil(lambda: model.value(0) == "−0.500", timeout=20_000)


def test_rows_are_pasted_added_and_removed_and_the_start_is_chosen(open_window):
    app = editing(open_window, "loop")
    QGuiApplication.clipboard().setText("reward,state,next_state,p\n1,S,U,1\n2,U,S,1\n3,W,T,1")
    app.press("Ctrl+V")
    assert app.scene.environment.states == ("S", "U", "W")
    assert says(app, "No solution")
    app.choose("Start state", "W")
    assert app.picture.frame.episode.rewards.tolist() == [0, 3]
    app.click("Add row")
    assert says(app, "Row 2: the next state is missing")
    app.click("Remove row", times=2)
    assert api.true_values(app.scene.environment).tolist() == [1, 3]


def test_a_grid_is_painted_with_the_mouse_a_stroke_at_a_time(open_window):
    app = editing(open_window, "gridworld")
    canvas, first = app.find("Grid"), app.scene

    def stroke(start, stop):
        start, stop = (canvas.board.centre(cell).toPoint() for cell in (start, stop))
        QTest.mousePress(canvas, LEFT_BUTTON, pos=start)
        QTest.mouseMove(canvas, stop)
        QTest.mouseRelease(canvas, LEFT_BUTTON, pos=stop)
        app.rest()
        return app.scene.environment.drawing.grid

    assert stroke((1, 0), (1, 2)).walls == {(1, 0), (1, 1), (1, 2)}
    app.bench.store.undo()
    assert app.scene == first
    stroke((2, 0), (2, 2))
    assert stroke((2, 0), (2, 1)).walls == {(2, 2)}
    app.type("Reward to paint", "2,5")
    assert stroke((3, 3), (3, 3)).rewards == {(3, 3): 2.5}
    app.type("Rows", "2")
    assert app.scene.environment.end == 7
    app.type("Rows", "4")
    grid = app.scene.environment.drawing.grid
    assert (grid.walls, grid.rewards) == ({(2, 2)}, {(3, 3): 2.5})
    assert restore(embed(app.scene.environment)).drawing.grid == grid


def test_a_grid_is_painted_from_the_keyboard(open_window):
    app = editing(open_window, "gridworld")
    app.type("Rows", "1")
    app.find("Grid").setFocus()
    app.press("Right", "Right", "Right", "S", "Shift+Left", "Shift+Left", "Shift+Left")
    assert api.true_values(app.scene.environment).tolist() == [-1, -2, -3]
    assert (app.scene.environment.drawing.grid.start, app.scene.position) == ((0, 3), (0, 0))
    app.press("Right", "Space", "Right", "W", "Right", "T")
    assert says(app, "The grid needs a cell")
    assert app.scene.environment.states == ("r0c3",)


@pytest.mark.parametrize(("name", "states"), [("episodes.csv", 3), ("process.csv", 2)])
def test_a_file_is_opened_by_its_content(app, name, states):
    app.choose("Environment", "Open a file…")
    app.answer_file_dialog(resource("examples", name))
    assert (app.scene.environment.title, app.scene.environment.end) == (name, states)
    assert says(app, f"{states} states")


def test_a_process_with_actions_can_be_given_a_policy(app, tmp_path):
    process, policy = tmp_path / "process.csv", tmp_path / "policy.csv"
    process.write_text("state,action,next_state,probability,reward\nA,x,T,1,2\nA,y,T,1,6\n")
    app.window.explore.sidebar.open_file(process)
    app.rest()
    assert api.true_values(app.scene.environment).tolist() == [4]
    policy.write_text("state,action\nA,z\n")
    app.choose("Policy", "from a file…")
    app.answer_file_dialog(policy)
    app.click("Apply")
    assert says(app, "'A' has no action 'z'")
    policy.write_text("state,action\nA,y\n")
    app.click("Apply")
    assert api.true_values(app.scene.environment).tolist() == [6]
    assert not app.all("Policy", QComboBox)
    app.window.explore.sidebar.open_file(process)
    app.rest()
    assert app.all("Policy", QComboBox)
    app.choose("Environment", "Loop")
    assert not app.all("Policy", QComboBox)


def test_an_ambiguous_file_offers_its_readings(app, tmp_path):
    before, path = app.scene, tmp_path / "log.csv"
    path.write_text("ep,s,r\n1,A,0\n1,B,3\n1,C,8\n2,B,0\n2,C,2\n")
    app.window.explore.sidebar.open_file(path)
    app.rest()
    assert app.scene == before
    assert app.all("A reward is for leaving its row's state")
    app.click("A reward is for arriving in it")
    assert app.scene.environment.data.episode(0).rewards.tolist() == [0, 3, 8]


def test_a_question_about_a_file_closes_when_an_editor_opens(app, tmp_path):
    (path := tmp_path / "log.txt").write_text("A,1,B\nB,2,C\n")
    app.window.explore.sidebar.open_file(path)
    app.rest()
    assert app.all("Episodes of state, reward")
    app.window.explore.sidebar.bring("episodes")
    app.rest()
    assert not app.all("Episodes of state, reward")


def test_ambiguous_pasted_text_offers_its_readings(app):
    app.window.explore.sidebar.bring("episodes")
    app.rest()
    QGuiApplication.clipboard().setText("A,1,B\nB,2,C\n")
    app.press("Ctrl+A", "Ctrl+V")
    assert app.all("Episodes of state, reward")
    app.click("A step to a line: state, reward, next state")
    assert app.scene.environment.data.episode(0).rewards.tolist() == [0, 1, 2]
    assert not app.all("Episodes of state, reward")


def test_a_bad_file_leaves_the_scene_and_odd_columns_are_asked_about(app, tmp_path):
    before, path = app.scene, tmp_path / "log.csv"
    path.write_text("Zustand;Lohn\nA;0,5\nB;2\n")
    app.window.explore.sidebar.open_file(path)
    app.rest()
    assert not app.find("Open").isEnabled()
    app.choose("State column", "Lohn")
    app.choose("Reward column", "Zustand")
    app.click("Open")
    assert says(app, "line 2: 'A' stands where a reward should")
    assert app.scene == before
    app.choose("State column", "Zustand")
    app.choose("Reward column", "Lohn")
    app.click("Open")
    assert app.picture.frame.episode.rewards.tolist() == [0, 0.5, 2]


def test_a_slow_file_shows_progress_and_can_be_cancelled(app, monkeypatch, qtbot, tmp_path):
    stopped, before = threading.Event(), app.scene

    def endless(path, progress, **answers):
        try:
            while not stopped.wait(0.002):
                progress(0.4)
        finally:
            stopped.set()

    monkeypatch.setattr(opener, "read_either", endless)
    app.window.explore.sidebar.open_file(tmp_path)
    qtbot.waitUntil(
        lambda: [bar.value() for bar in app.all("Progress", QProgressBar)] == [40], timeout=20_000
    )
    app.click("Cancel")
    assert stopped.wait(10)
    app.rest()
    assert app.scene == before
    assert not app.all("Progress")


def test_a_gymnasium_environment_is_picked(app):
    app.choose("Environment", "From Gymnasium…")
    app.choose("Gymnasium environment", "CliffWalking")
    app.type("Start state", "24")
    app.click("Open")
    assert app.scene.environment.states[app.picture.frame.episode.states[0]] == "24"


def test_a_random_map_follows_the_scenes_seed_and_is_saved_with_it(app, tmp_path):
    app.show(app.scene.with_seed(3))
    app.choose("Environment", "From Gymnasium…")
    app.choose("Gymnasium environment", "FrozenLake, random map")
    app.click("Open")
    tiles = "".join(generate_random_map(seed=3))
    holes = {str(state) for state, tile in enumerate(tiles) if tile == "H"}
    states = app.scene.environment.states
    assert len(states) > 16 and not holes & set(states)
    save_document(app.scene.with_seed(4), tmp_path / "lake.tdsim")
    assert open_document(tmp_path / "lake.tdsim").environment.states == states
