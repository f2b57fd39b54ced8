"""What the user makes is kept in the Mine list, whatever happens next."""

import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QTableView, QTreeWidget

from tdsim import api
from tdsim.files.places import STATE_VARIABLE, state_directory
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.ui.editors.editor import Editor
from tests.support import ROOT

TYPED, FAULTY = "# mine\nP,1,Q,2\nQ,3", "P,1\nQ,oops,R,1"


def type_episodes(app, text):
    if not app.all("Episodes", QPlainTextEdit):
        app.use_menu("Edit", "Type episodes")
    app.find("Episodes", QPlainTextEdit).setPlainText(text)
    app.rest()


def draft(app):
    [editor] = (each for each in app.window.findChildren(Editor) if each.isVisible())
    return editor.draft


def names(app):
    app.window.mine.flush()
    app.window.mine.refresh()
    return sorted(entry.name for entry in app.window.mine.entries())


def make_one_of_each(app):
    """Each is left for something else as soon as it is made."""
    type_episodes(app, TYPED)
    app.click("New")
    type_episodes(app, FAULTY)
    app.use_menu("Edit", "Edit a process")
    app.find("Outcomes", QTableView).cells.write({(0, 3): "7"})
    app.rest()
    app.use_menu("Edit", "Paint a grid")
    app.type("Rows", "7")
    app.click("Done")
    app.choose("Environment", "Loop")
    app.press("Ctrl+2")
    app.choose("Experiment", "Example 6.2: TD and MC")
    app.type("Method 1 alpha values", "0.25, 0.5")
    app.choose("Experiment", "Figure 6.2: batch")


def check_one_of_each(app):
    assert len(names(app)) == 5
    app.choose("Environment", "My process")
    assert api.true_values(app.scene.environment) == pytest.approx([7])
    app.choose("Environment", "My grid")
    assert app.scene.environment.drawing.grid.rows == 7
    app.choose("Environment", "My episodes")
    assert app.scene.environment.typed.decode() == TYPED
    app.choose("Environment", "My episodes 2")
    assert draft(app) == FAULTY
    [study] = (each for each in app.window.mine.entries() if each.kind == "study")
    app.window.mine.open(study.id)
    app.rest()
    name = "Random walk, 5 states: TD(0), Monte-Carlo"
    assert app.find("Experiment", QComboBox).currentText() == name
    assert app.window.study.study.series[0].alphas == (0.25, 0.5)


def test_episodes_processes_grids_studies_and_drafts_survive_a_quit(app, open_window):
    make_one_of_each(app)
    app.window.close()
    check_one_of_each(open_window())


KILLED = """
from PySide6.QtTest import QTest
from tdsim.files.mine import MineFolder
from tdsim.ui.app.launch import application, first_scene
from tdsim.ui.app.window import Window
from tests.driver import Driver
from tests.ui.test_mine import make_one_of_each

qt = application()
window = Window(first_scene(), (1280, 800))
window.show()
window.activateWindow()
qt.processEvents()
make_one_of_each(Driver(window))
while {e.revision for e in MineFolder().entries()} != {e.revision for e in window.mine.entries()}:
    QTest.qWait(20)  # nothing is flushed: the window writes by itself
print("made", flush=True)
qt.exec()
"""


def test_episodes_processes_grids_studies_and_drafts_survive_a_kill(open_window):
    with subprocess.Popen([sys.executable, "-c", KILLED], stdout=subprocess.PIPE, cwd=ROOT) as app:
        try:
            assert app.stdout.readline().strip() == b"made"
        finally:
            app.kill()
    check_one_of_each(open_window())


def test_only_edits_make_an_entry_and_more_edits_update_it(app, open_window):
    app.use_menu("Edit", "Paint a grid")
    app.press("Ctrl+2")
    app.choose("Experiment", "Example 6.2: TD and MC")
    assert names(app) == []
    type_episodes(app, "A,1")
    type_episodes(app, "A,2")
    app.window.close()
    later = open_window()
    later.choose("Environment", "My episodes")
    type_episodes(later, "A,3")
    assert names(later) == ["My episodes"]
    again = open_window()
    again.choose("Environment", "My episodes")
    assert again.scene.environment.typed == b"A,3"


def test_two_windows_that_edit_one_entry_each_keep_their_own(app, open_window):
    type_episodes(app, "A,1")
    names(app)
    other = open_window()
    other.choose("Environment", "My episodes")
    for window, text in ((other, "B,2"), (app, "C,3"), (other, "B,4"), (app, "C,5")):
        type_episodes(window, text)
        names(window)
    later = open_window()
    assert names(later) == ["My episodes", "My episodes 2"]
    for name, text in (("My episodes", b"B,4"), ("My episodes 2", b"C,5")):
        later.choose("Environment", name)
        assert later.scene.environment.typed == text


def test_new_entries_of_two_windows_get_different_names(app, open_window):
    other = open_window()
    for window in (app, other):
        type_episodes(window, "A,1")
        names(window)
    type_episodes(other, "A,2")
    assert names(other) == ["My episodes", "My episodes 2"]


def test_playing_an_old_version_neither_overwrites_nor_copies_an_entry(app, open_window):
    type_episodes(app, "A,1")
    names(app)
    other = open_window()
    other.choose("Environment", "My episodes")
    type_episodes(other, "B,2")
    names(other)
    app.show(replace(app.scene.at(0), gamma=0.5))
    assert names(app) == ["My episodes"]
    later = open_window()
    later.choose("Environment", "My episodes")
    assert later.scene.environment.typed == b"B,2"


def test_an_entry_is_renamed_and_is_deleted_only_when_that_is_confirmed(app, open_window):
    type_episodes(app, "A,1")
    app.click("Mine…")
    app.click("Rename")
    box = app.find("Mine", QTreeWidget).findChild(QLineEdit)
    box.setText("<b>Week 3</b>")
    QTest.keyClick(box, Qt.Key.Key_Return)
    app.rest()
    app.rest()
    assert app.scene.environment.title == "<b>Week 3</b>"
    app.click("Delete")
    assert "Delete “<b>Week 3</b>”?" in app.answer("Cancel")
    assert names(open_window()) == ["<b>Week 3</b>"]
    app.click("Delete")
    app.answer("Delete")
    app.show(app.scene.at(0))
    app.window.close()
    assert names(open_window()) == []


def test_undo_leaves_a_draft_with_a_mistake_and_redo_returns_to_it(open_window):
    app = open_window(Scene.of(built_in("loop")))
    app.click("Edit the environment")
    for place, text in (((0, 3), "7"), ((1, 3), "8"), ((1, 2), "oops")):
        app.find("Outcomes", QTableView).cells.write({place: text})
        app.rest()
    faulty = draft(app)
    app.bench.store.undo()
    assert draft(app) != faulty
    app.bench.store.redo()
    assert draft(app) == faulty
    app.window.close()
    later = open_window()
    later.choose("Environment", "Loop, edited")
    assert draft(later) == faulty
    later.find("Outcomes", QTableView).cells.write({(1, 2): "1/2"})
    later.rest()
    assert [entry.draft for entry in later.window.mine.entries()] == [None]


def test_a_grid_that_is_too_large_comes_back_cell_for_cell(open_window):
    app = open_window(Scene.of(built_in("gridworld-continuing")))
    app.click("Edit the environment")
    app.press("Down", "W", "Down", "T", "Down", "S", "Shift+Right", "R")
    app.type("Rows", "50")
    app.type("Columns", "50")
    grid = draft(app)
    assert all((grid.walls, grid.terminals, grid.start, grid.arrows, grid.jumps))
    app.window.close()
    later = open_window()
    later.choose("Environment", "Continuing gridworld, edited")
    assert draft(later) == grid


def test_a_damaged_entry_is_reported_and_left_alone(app, open_window):
    type_episodes(app, "A,1")
    app.window.close()
    [document] = (state_directory() / "mine").glob("*.tdsim")
    document.with_suffix(".json").write_text("[[")
    later = open_window()
    later.choose("Environment", "Recovered")
    assert later.scene.environment.typed == b"A,1"
    later.window.close()
    document.write_text("format = 99")
    later = open_window()
    later.choose("Environment", "Recovered")
    assert "format 99" in later.dismiss_message()
    later.window.close()
    assert document.read_text() == "format = 99"


def test_work_that_cannot_be_written_stays_in_the_list_and_quitting_asks(
    open_window, tmp_path, monkeypatch
):
    (tmp_path / "file").touch()
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path / "file" / "cannot be made"))
    app = open_window()
    type_episodes(app, TYPED)
    app.click("Done")
    app.choose("Environment", "Loop")
    app.choose("Environment", "My episodes")
    assert app.scene.environment.typed.decode() == TYPED
    assert "not being kept" in app.window.toast.text()
    assert not app.window.close()
    assert "could not be kept" in app.answer("Cancel")
    app.window.close()
    app.answer("Quit anyway", closes=True)
    assert not app.window.isVisible()
