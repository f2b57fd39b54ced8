"""Saving loses nothing: neither what is on show, nor what is in the file."""

import pytest
from PySide6.QtWidgets import QLineEdit, QTableView

from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner, OwnCode
from tests.ui.test_mine import type_episodes

DESCRIBED = 'format = 1\n[scene.environment]\ndescription = "From week 3."\n'


def opened(app, path, text):
    path.write_text(text, encoding="utf-8")
    app.window.documents.open(path)
    app.rest()


def test_a_name_with_a_dot_gets_the_suffix_and_replaces_only_when_asked(app, tmp_path):
    path = tmp_path / "Exercise 6.4.tdsim"
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "Exercise 6.4")
    assert list(tmp_path.iterdir()) == [path]
    for answer, episodes in (("Cancel", 0), ("Replace", 100)):
        app.show(app.scene.at(100))
        app.press("Ctrl+Shift+S")
        app.answer_file_dialog(tmp_path / "Exercise 6.4")
        assert "Replace Exercise 6.4.tdsim?" in app.answer(answer)
        assert open_document(path).position.episodes == episodes


def test_a_scene_that_was_saved_without_the_suffix_opens(app, tmp_path):
    save_document(app.scene.at(7), tmp_path / "Exercise 6.4")
    app.window.documents.open(tmp_path / "Exercise 6.4")
    app.rest()
    assert app.scene.position == (7, 0)


def test_saving_asks_before_it_replaces_an_edit_made_elsewhere(app, tmp_path):
    opened(app, path := tmp_path / "a.tdsim", DESCRIBED + 'episodes = "A,1"')
    path.write_text(theirs := DESCRIBED + 'episodes = "A,1,B,2"', encoding="utf-8")
    app.press("Ctrl+S")
    assert "changed outside" in app.answer("Cancel")
    app.press("Ctrl+S")
    app.answer("Save as…")
    app.answer_file_dialog(copy := tmp_path / "b.tdsim")
    assert path.read_text(encoding="utf-8") == theirs
    copy.write_text(theirs, encoding="utf-8")
    app.press("Ctrl+S")
    app.answer("Replace")
    assert open_document(copy).environment.states == ("A",)


@pytest.mark.parametrize(
    "content",
    [
        'episodes = "A,1"',
        'process = "state,next_state,probability,reward\\nA,end,1,2"',
        'grid = { rows = 2, columns = 2, terminals = ["r0c0"] }',
    ],
)
def test_a_description_outlives_saving_and_editing(app, tmp_path, content):
    opened(app, path := tmp_path / "a.tdsim", DESCRIBED + content)
    app.press("Ctrl+S")
    assert open_document(path).environment.description == "From week 3."
    before = app.scene.environment
    app.click("Edit the environment")
    if content.startswith("episodes"):
        type_episodes(app, "A,2")
    elif content.startswith("process"):
        app.find("Outcomes", QTableView).cells.write({(0, 3): "7"})
    else:
        app.type("Rows", "3")
    app.press("Ctrl+S")
    assert app.scene.environment is not before
    assert open_document(path).environment.description == "From week 3."


def test_counts_follow_the_episodes_and_new_ones_are_not_saved_over_them(app, tmp_path):
    opened(app, path := tmp_path / "a.tdsim", 'format = 1\n[scene.environment]\nepisodes = "A,1"')
    type_episodes(app, "A,1\nA,2")
    assert app.scene.environment.description.startswith("2 episodes")
    app.press("Ctrl+S")
    assert "description" not in (saved := path.read_text(encoding="utf-8"))
    app.click("New")
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "b.tdsim")
    assert path.read_text(encoding="utf-8") == saved


def test_a_list_typed_without_enter_is_saved_or_else_refused(app, open_window, tmp_path):
    app.press("Ctrl+2")
    app.choose("Experiment", "Example 6.2: TD and MC")
    box = app.find("Method 1 alpha values", QLineEdit)
    box.setFocus()
    box.setText("0.25, oops")
    app.press("Ctrl+S")
    assert "Nothing was saved" in app.dismiss_message()
    box.setFocus()
    box.setText("0.25, 0.5")
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "a.tdsim")
    assert open_document(tmp_path / "a.tdsim").series[0].alphas == (0.25, 0.5)
    box.setFocus()
    box.setText("0.75")
    app.window.close()
    later = open_window()
    later.window.mine.open(later.window.mine.entries()[0].id)
    later.rest()
    assert later.window.study.study.series[0].alphas == (0.75,)


def test_a_students_algorithm_comes_along_to_another_environment(app, tmp_path):
    own = Learner("td0", alpha=0.3, code=OwnCode(tmp_path / "mine.py"))
    type_episodes(app, "A,1")
    app.click("Done")
    app.show(app.scene.with_new_learner(own))
    for title in ("Loop", "My episodes"):
        app.choose("Environment", title)
        assert app.scene.environment.title == title
        assert [each for each in app.scene.learners.values() if each.code] == [own]


def test_own_algorithms_take_the_place_of_an_environments_learners_if_need_be(tmp_path):
    scene, loop = Scene.of(built_in("random-walk")), built_in("loop")
    for number in (1, 2, 3):
        scene = scene.with_learner(number, Learner(code=OwnCode(tmp_path / f"{number}.py")))
    moved = scene.moved_to(loop)
    assert {each.title for each in moved.learners.values()} == {
        *("1.py", "2.py", "3.py"),
        loop.learners[0].title,
    }
