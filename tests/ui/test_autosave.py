"""The window comes back as it was left."""

import json
import shutil
from dataclasses import replace
from unittest.mock import patch

import pytest
from PySide6.QtWidgets import QPlainTextEdit, QTableView

from tdsim.files.course import find_lesson
from tdsim.files.places import STATE_VARIABLE, state_directory
from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.app.saving import autosave as autosave_module
from tdsim.ui.app.saving.autosave import Autosave, last_scene_path
from tests.support import ROOT
from tests.ui.test_mine import FAULTY, draft, names, type_episodes


@pytest.fixture
def launch(open_window, monkeypatch):
    monkeypatch.setattr(autosave_module, "_MILLISECONDS", 50)

    def launch_one(*keys):
        """`keys` are pressed before the last scene has been read."""
        app = open_window()
        autosave = Autosave(app.window)
        app.window.closing.connect(autosave.close)
        app.press(*keys)
        autosave.restore(wait=True)
        app.rest()
        return app

    return launch_one


def test_the_scene_is_kept_while_the_window_is_open_and_again_on_closing(launch, qtbot):
    app = launch()
    app.press("H")
    qtbot.waitUntil(last_scene_path().exists, timeout=20_000)
    assert open_document(last_scene_path()) == app.scene
    app.press("N")
    app.window.close()
    assert open_document(last_scene_path()).seed == 1


def test_a_scene_that_could_not_be_kept_is_tried_again_on_closing(launch, qtbot):
    app = launch()
    with patch.object(autosave_module, "write_document", side_effect=OSError) as write:
        app.press("H")
        qtbot.waitUntil(lambda: write.called, timeout=20_000)
    app.window.close()
    assert open_document(last_scene_path()) == app.scene


@pytest.mark.parametrize(("keys", "shown"), [((), 7), (("H",), 100)])
def test_the_last_scene_comes_back_but_never_over_new_work(app, launch, keys, shown):
    save_document(app.scene.at(7), last_scene_path())
    later = launch(*keys)
    assert later.scene.position == (shown, 0)
    later.press("Ctrl+Z", "Ctrl+Z")
    assert later.scene.position == (7, 0)


def test_nothing_needs_a_place_to_keep_things(launch, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path / "file" / "cannot be made"))
    app = launch()
    app.press("H", "Ctrl+D")
    assert app.window.look.dark and app.scene.position == (100, 0)
    assert app.window.close()


def test_a_last_scene_that_cannot_be_read_is_set_aside_whole(launch):
    last_scene_path().write_text(text := "format = 99\n# a week's work")
    app = launch()
    message = app.dismiss_message()
    app.press("H")
    app.window.close()
    [aside] = state_directory().glob("unreadable-*.tdsim")
    assert aside.read_text() == text and aside.name in message


def test_an_entry_comes_back_as_that_entry_with_its_draft(launch):
    app = launch()
    type_episodes(app, "A,1")
    type_episodes(app, FAULTY)
    app.window.close()
    later = launch()
    assert later.scene.environment.typed == b"A,1"
    assert later.find("Episodes", QPlainTextEdit).toPlainText() == FAULTY
    type_episodes(later, "A,2")
    assert names(later) == ["My episodes"]


def test_a_draft_that_was_never_valid_comes_back_in_its_editor(launch):
    app = launch()
    type_episodes(app, FAULTY)
    app.window.close()
    later = launch()
    assert draft(later) == FAULTY
    type_episodes(later, "A,2")
    assert names(later) == ["My episodes"]


def test_a_draft_of_the_first_scene_comes_back_although_no_scene_was_kept(launch):
    app = launch()
    app.click("Edit the environment")
    app.find("Outcomes", QTableView).cells.write({(0, 3): "oops"})
    faulty = draft(app)
    app.window.close()
    assert not last_scene_path().exists()
    assert draft(launch()) == faulty


def test_a_last_scene_that_is_slow_to_compute_can_be_left_at_once(app, qtbot):
    walk = Scene.of(built_in("random-walk", {"length": 1999}))
    endless = replace(walk, learners={1: Learner("td-lambda", lam=1)}).at(1_000_000)
    save_document(endless, last_scene_path())
    autosave = Autosave(app.window)
    app.window.closing.connect(autosave.close)
    autosave.restore(wait=True)
    assert app.scene.environment is walk.environment and not app.bench.pictures.current
    app.find("Environment").setCurrentText("Loop")
    qtbot.waitUntil(lambda: app.bench.pictures.current is not None, timeout=20_000)
    app.window.close()
    assert open_document(last_scene_path()).environment.name == "loop"


def test_the_study_tab_comes_back_with_its_study(launch):
    app = launch("Ctrl+2")
    app.choose("Experiment", "Example 6.2: TD and MC")
    for _ in ("one of the book's", "the user's own"):
        study = app.window.study.study
        app.window.close()
        app = launch()
        assert (app.window.tab, app.window.study.study) == ("Study", study)
        app.type("Method 1 alpha values", "0.25, 0.5")
    assert len(names(app)) == 1


@pytest.mark.parametrize("own_file", [False, True])
def test_a_lesson_comes_back_on_its_page_until_it_is_left(launch, tmp_path, own_file):
    app = launch("Ctrl+3")
    if own_file:
        app.window.documents.open(shutil.copy(find_lesson("td0"), tmp_path / "my lesson.tdsim"))
    else:
        app.window.lessons.open_listed(find_lesson("td0"))
    app.rest()
    app.press("Ctrl+PgDown", "Ctrl+PgDown")
    title = app.window.reader.lesson.title
    app.window.close()
    later = launch()
    assert (later.window.reader.lesson.title, later.window.reader.page) == (title, 2)
    later.window.reader.left.emit(False)
    later.window.close()
    again = launch()
    assert (again.window.tab, again.window.reader) == ("Lessons", None)


def test_what_the_first_release_left_goes_into_mine_once(launch):
    shutil.copy(ROOT / "tests" / "samples" / "format-1-grid.tdsim", last_scene_path())
    grid = open_document(last_scene_path()).environment
    rows = [["A", "end", "1", "oops", ""]]
    for kind, drafts in (("episodes", [FAULTY]), ("process", [[rows, []]]), ("grid", 7)):
        (state_directory() / f"unfinished-{kind}.json").write_text(json.dumps(drafts))
    app = launch()
    assert app.scene.environment.drawing.grid == grid.drawing.grid
    app.choose("Environment", "Loop")
    app.window.close()
    later = launch()
    assert names(later) == sorted([grid.title, "My episodes", "My process"])
    later.choose("Environment", "My episodes")
    assert draft(later) == FAULTY
    later.click("Done")
    later.choose("Environment", "My process")
    assert draft(later).rows == ((*rows[0], ""),)  # the release had no Action column
