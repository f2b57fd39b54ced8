"""Saving, opening and exporting, through the window."""

import csv
import sys
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from tdsim.files.places import resource, state_directory
from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.ui.app.crashes import CrashReporter
from tdsim.ui.app.exporting.pictures import image_of, save_picture
from tdsim.ui.editors.editor import Editor


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_saved_scene_reopens_from_the_recent_files_with_the_same_numbers(app, tmp_path):
    app.press("N", "H", "Right", "Right")
    saved = app.view("values").table()
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "walk")
    app.choose("Environment", "Loop")
    app.use_menu("File", "Open recent", "walk.tdsim")
    assert app.view("values").table() == saved
    app.press("Ctrl+Z")
    assert app.scene.environment.name == "loop"


def test_saving_again_reuses_the_file_only_in_the_same_environment(app, tmp_path):
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "walk.tdsim")
    app.press("H", "Ctrl+S")
    assert open_document(tmp_path / "walk.tdsim").position == (100, 0)
    app.choose("Environment", "Loop")
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "loop.tdsim")
    assert open_document(tmp_path / "walk.tdsim").environment.name == "random-walk"


@pytest.mark.parametrize("keys", [("Ctrl+Z",), ("Ctrl+3", "PgDown"), ("Ctrl+3", "PgDown", "O")])
def test_other_work_in_the_same_environment_never_overwrites_a_file(app, tmp_path, keys):
    save_document(app.scene.at(7), path := tmp_path / "lecture.tdsim")
    app.window.documents.open(path)
    app.rest()
    assert app.window.windowTitle().startswith("lecture.tdsim")
    app.press(*keys, "Ctrl+S")
    assert app.scene.environment.name == "random-walk"
    app.answer_file_dialog(tmp_path / "other.tdsim")
    assert open_document(path).position == (7, 0)


def test_a_draft_with_a_mistake_is_not_half_saved(app):
    app.use_menu("Edit", "Type episodes")
    app.window.findChild(QPlainTextEdit).setPlainText("A,1\nB,oops,C,2\nC,2")
    app.press("Ctrl+S")
    assert "line 2" in app.dismiss_message()


@pytest.mark.parametrize("name", ["loop", "ab", "bell-light"])
def test_an_edited_copy_reopens_on_the_overview(open_window, tmp_path, name):
    app = open_window(Scene.of(built_in(name)))
    app.click("Edit the environment")
    editor = app.window.findChild(Editor)
    editor.change(editor.draft._replace(starts=None) if name == "loop" else editor.draft + "\nB,1")
    app.rest()
    assert not app.scene.environment.name
    save_document(app.scene, path := tmp_path / "copy.tdsim")
    later = open_window(open_document(path))
    with_table = (("experience", "update"), ("table", "values"))
    assert later.scene.panels == (with_table if name == "ab" else built_in(name).panels)
    assert later.find("Overview").isChecked()
    later.click("Returns")
    assert not later.find("Overview").isChecked()


def test_an_exercise_opens_from_the_menu_and_is_never_saved_over(app, tmp_path):
    app.use_menu("File", "Open an exercise", "6.3")
    assert app.picture.frame.track.values[0] == pytest.approx(0.45)
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "mine.tdsim")
    assert open_document(tmp_path / "mine.tdsim") == app.scene


def test_a_dropped_file_opens_and_a_damaged_one_leaves_the_scene_alone(app, tmp_path):
    def drop(text):
        (tmp_path / "a.tdsim").write_text(text, encoding="utf-8")
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(tmp_path / "a.tdsim")])
        no_keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, *no_keys))
        app.rest()

    drop('format = 1\n[scene]\nenvironment = { name = "student" }')
    opened = app.scene
    assert opened.environment.name == "student"
    drop('format = 1\n[scene]\nenvironment = { name = "loop" }\nseed = "<b>x</b>"')
    assert "seed should be a valid integer, not '<b>x</b>'" in app.dismiss_message()
    assert app.scene is opened


def test_a_failed_save_says_so(app, tmp_path):
    (tmp_path / "gone").mkdir()
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "gone" / "a.tdsim")
    (tmp_path / "gone").rename(tmp_path / "elsewhere")
    app.press("Ctrl+S")
    assert "could not be written" in app.dismiss_message()


def test_a_panel_exports_as_a_slide_a_vector_pdf_and_its_numbers(app, tmp_path):
    app.press("H")
    for command, name in (("PNG", "a.png"), ("PDF", "a.pdf"), ("CSV", "a.csv")):
        app.use_menu("File", "Export a panel", "RMS error", command)
        app.answer_file_dialog(tmp_path / name)
    width, height = Image.open(tmp_path / "a.png").size
    assert width == 1920 or height == 1080
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile" in pdf
    errors = [float(row["1: TD(λ), this run"]) for row in rows_of(tmp_path / "a.csv")]
    assert errors == app.picture.frame.track.errors.tolist()
    app.use_menu("File", "Export a panel", "RMS error", "Copy")
    assert QGuiApplication.clipboard().image().size().toTuple() == (width, height)


def test_lines_thicken_with_a_magnified_picture(app):
    def thickness(magnification):
        image = image_of(view, magnification)
        x = round((view.plot.x() + view.plot.to_pixels(0.5, 0).x()) * magnification)
        return sum(
            image.pixelColor(x, y).name() == "#0072b2"
            for y in range(image.height() // 4, image.height())
        )

    view = app.view("values")
    assert thickness(4) >= 3 * thickness(1) > 0


def test_the_update_log_replays_to_the_values_on_screen(app, tmp_path):
    app.press("E", "E", "E", "Right", "Right")
    app.use_menu("File", "Update log")
    app.answer_file_dialog(tmp_path / "log.csv")
    values = {number: dict.fromkeys("ABCDE", 0.5) for number in "12"}
    for row in rows_of(tmp_path / "log.csv"):
        increment = float(row["step size"]) * float(row["weight"]) * float(row["error"])
        values[row["learner"]][row["state"]] += increment
    for number, track in app.picture.frame.tracks.items():
        np.testing.assert_allclose(list(values[str(number)].values()), track.values)


def test_playback_is_recorded_as_a_gif(app, qtbot, tmp_path):
    app.choose("Speed", "15 steps / s")
    with patch("tdsim.ui.app.exporting.gif.image_of", wraps=image_of) as take_frame:
        app.use_menu("File", "Record playback")
        app.answer_file_dialog(tmp_path / "a.gif")
        qtbot.waitUntil(lambda: take_frame.call_count >= 5, timeout=20_000)
    app.click("Pause")
    gif = Image.open(tmp_path / "a.gif")
    assert gif.n_frames >= 3 and gif.width == 1280


def test_an_unexpected_error_is_told_once_logged_and_keeps_the_scene(app):
    app.press("H")
    reporter = CrashReporter(app.window)
    for _ in range(2):
        try:
            {}["oops"]
        except KeyError:
            reporter.report(*sys.exc_info())
    assert "KeyError: 'oops'" in app.dismiss_message()
    assert (state_directory() / "errors.log").read_text(encoding="utf-8").count("KeyError") == 1
    assert app.scene.position == (100, 0)


def test_a_students_file_is_plotted_checked_and_reloaded(app, qtbot, tmp_path):
    path = tmp_path / "mine.py"
    app.show(Scene.of(built_in("random-walk")).at(30))
    app.use_menu("Edit", "Start my algorithm")
    app.answer_file_dialog(path)
    app.press("A")  # a built-in TD(0) would be the first suggestion, were it not there already
    app.choose("Learner 4 algorithm", "TD(0)")
    tracks = app.picture.frame.tracks
    np.testing.assert_allclose(tracks[3].values, tracks[4].values)
    app.press("L", "L", "L")
    assert "It agrees with TD(0)" in app.view("update").describe()

    path.write_text(
        resource("templates/prediction_learn.py").read_text("utf-8").replace("+=", "-="), "utf-8"
    )
    qtbot.waitUntil(lambda: "It parts from" in app.view("update").describe(), timeout=20_000)


@pytest.mark.parametrize("key", ["Right", "H"])
def test_opening_a_scene_runs_no_code(app, tmp_path, key):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    (tmp_path / "a.tdsim").write_text(
        f"format = 1\n[scene]\nenvironment = {{ name = 'loop' }}\n"
        f"learners = [{{ code = '{tmp_path / 'mine.py'}' }}]",
        encoding="utf-8",
    )
    app.press("Ctrl+O")
    app.answer_file_dialog(tmp_path / "a.tdsim")
    app.press(key)
    assert "has not been run" in app.view("update").describe()
    assert not (tmp_path / "ran").exists()


def test_a_picture_leaves_out_the_readout_under_the_pointer(app):
    view = app.view("error")
    plain, on_screen = image_of(view), view.grab().toImage()
    QTest.mouseMove(view.plot.viewport(), view.plot.area.center().toPoint())
    assert image_of(view) == plain
    assert view.grab().toImage() != on_screen


def test_plots_and_buttons_go_into_a_pdf_without_pixels(app, tmp_path):
    app.press("H")
    for widget in (app.view("error"), app.find("Play")):
        save_picture(widget, tmp_path / "a.pdf")
        assert b"/Subtype /Image" not in (tmp_path / "a.pdf").read_bytes()


def test_a_students_whole_loop_acts_and_is_checked_in_control(app, tmp_path):
    app.show(Scene.of(built_in("cliff")).at(30))
    app.use_menu("Edit", "Start mine as a whole loop")
    app.answer_file_dialog(tmp_path / "mine.py")
    frame = app.picture.frame
    assert frame.scene.learner.code and len(frame.track.returns) == 30
    assert "It agrees with Q-learning" in app.view("update").describe()
