import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
)

from tdsim.cli import main
from tdsim.engine.lessons.slides import false_slide_claims
from tdsim.engine.simulation import Simulation
from tdsim.files.course import find_lesson, lectures
from tdsim.files.saved.documents import open_document, open_lesson
from tdsim.ui.app.exporting.pictures import save_picture
from tdsim.ui.lessons.formulas import Formula, typeset
from tdsim.ui.lessons.markdown import formulas_in
from tdsim.ui.lessons.pane import Phase

SHORT = """
format = 2
[lecture]
title = "Short"
scene = { environment = { name = "driving-home" }, panels = [["values"]] }

[[lecture.slides]]
question = { title = "And at the car?", text = 'You expect {{ value("office") }}.' }
title = "It rains"
text = 'You expect {{ value("office") }}.'
scene = { learners = [{ algorithm = "td0", alpha = 1 }] }
result = { steps = 1 }
controls = ["1.alpha"]

[[lecture.slides]]
title = "The second"

[[lecture.slides]]
question = { title = "What is last?" }
title = "The third"
"""


@pytest.fixture
def short(tmp_path):
    (path := tmp_path / "short.tdsim").write_text(SHORT, encoding="utf-8")
    return path


@pytest.fixture
def giving(app, short):
    app.window.documents.open(short)
    app.rest()
    app.window.toast.hide()
    return app


@pytest.fixture
def formula_sizes(monkeypatch):
    """In pixels, for each formula that is drawn. They are outlines, so no picture says."""
    sizes, draw = [], Formula.draw

    def note_and_draw(formula, painter, baseline, em, colour):
        sizes.append(em)
        draw(formula, painter, baseline, em, colour)

    monkeypatch.setattr(Formula, "draw", note_and_draw)
    return sizes


def words(app):
    frame = app.window.slides.frame
    return frame.title.text(), frame.text.text, frame.number.text()


def painted_texts(window, path):
    """Each piece of text that is really drawn, with its height in pixels after any scaling."""
    save_picture(window, path)
    for group in ElementTree.parse(path).iterfind(".//{*}g"):
        for text in group.iterfind("{*}text"):
            a, b, *_ = map(float, re.findall(r"[-\d.e]+", group.get("transform")[6:]))
            yield text.text, float(text.get("font-size")) * math.hypot(a, b)


def close_dialog(app, button):
    [dialog] = (each for each in app.window.findChildren(QDialog) if each.isVisible())
    app.click(button)
    assert dialog not in [each for each in app.window.findChildren(QDialog) if each.isVisible()]
    app.window.activateWindow()
    app.rest()


def add(app, title, text=""):
    app.use_menu("Teach", "Add to my lecture")
    app.find("Slide title", QLineEdit).setText(title)
    app.find("Slide text", QLineEdit).setText(text)
    close_dialog(app, "Add")


@pytest.mark.parametrize("listing", lectures(), ids=lambda listing: listing.name)
def test_two_clicker_keys_give_the_lecture_in_type_of_22_pixels(
    open_window, listing, tmp_path, formula_sizes
):
    app, simulation = open_window(size=(1280, 800)), Simulation()
    app.window.look.style_for_presenting(True)
    assert min(size for _, size in painted_texts(app.window, tmp_path / "explore.svg")) < 22
    app.window.show_document(lecture := open_document(listing.path))
    app.rest()
    slides, frame, seen = app.window.slides, app.window.slides.frame, []
    for number, slide in enumerate(lecture.slides, start=1):
        assert slide.claims and false_slide_claims(slide, simulation) == [], number
        for stage in filter(None, (slide.opening, slide)):
            QApplication.processEvents()
            place = f"{number} / {len(lecture.slides)}"
            assert (frame.title.text(), frame.number.text()) == (stage.words.title, place)
            assert frame.text.text and not (slides.problem or slides.pictures.problem)
            assert frame.title.height() < 70 and frame.text.height() < 90, f"{place} is too wordy"
            for text in (frame.text.text, frame.formula.text):
                assert all(typeset(*formula) for formula in formulas_in(text)), place
            texts = list(painted_texts(app.window, tmp_path / "slide.svg"))
            assert len(texts) > 3 and [each for each in texts if each[1] < 22] == [], place
            buttons = [b for b in app.window.findChildren(QAbstractButton) if b.isVisible()]
            assert buttons == [frame.number], place
            if stage is slide:
                assert slides.study.figure.shown if slide.study else app.scene == slide.scene
            seen.append(words(app))
            app.press("PgDown")
    assert 0.7 * min(formula_sizes) >= 22  # a subscript is 0.7 of its formula's size
    for earlier in reversed(seen[-6:]):
        assert words(app) == earlier
        app.press("PgUp")


def test_the_answer_waits_for_the_end_of_the_run(giving, qtbot):
    assert words(giving) == ("And at the car?", "You expect 30.", "1 / 3")
    giving.press("Right", "N")
    assert giving.scene.position == (0, 0)
    player, while_playing = giving.bench.player, []
    for signal in (player.changed, giving.bench.pictures.changed):
        signal.connect(lambda: player.playing and while_playing.append(words(giving)[0]))
    giving.press("PgDown", rest=False)
    qtbot.waitUntil(
        lambda: words(giving) == ("It rains", "You expect 40.", "1 / 3"), timeout=20_000
    )
    assert set(while_playing) == {"And at the car?"} and giving.scene.position == (0, 1)


def test_numbers_follow_a_control_and_going_back_finds_the_slide_as_it_was_left(giving):
    giving.press("PgDown")
    giving.type("Learner 1 alpha, step size, typed", "0.5")
    assert words(giving) == ("It rains", "You expect 35.", "1 / 3")
    giving.press("PgDown", "PgDown", "PgUp", "PgUp")
    assert words(giving) == ("It rains", "You expect 35.", "1 / 3")
    assert giving.scene.learner.alpha == 0.5
    giving.press("PgUp")
    assert words(giving) == ("And at the car?", "You expect 30.", "1 / 3")


@pytest.mark.parametrize("key", ["B", "."])
def test_a_blank_screen_comes_back_to_the_same_slide(giving, key):
    for waking in (key, "PgDown", "Esc"):
        giving.press(key)
        assert giving.window.grab().toImage().pixelColor(5, 5).name() == "#000000"
        giving.press(waking)
        assert giving.window.grab().toImage().pixelColor(5, 5).name() == "#ffffff"
        assert giving.window.slides.phase is Phase.PREDICT


def test_escape_closes_a_message_then_stops_presenting_then_leaves(giving):
    window = giving.window
    giving.press("F5")
    window.toast.say("Copied the picture.")
    giving.press("Esc")
    assert (window.toast.isVisible(), window.look.presenting) == (False, True)
    giving.press("Esc")
    assert window.slides and not window.look.presenting
    giving.press("Esc")
    assert window.slides is None and window.header.isVisible()


def test_the_overview_gives_no_answer_away_and_jumps(giving):
    giving.press("PgDown", "G")
    listed = giving.find("Overview", QListWidget)
    rows = [listed.item(i).text() for i in range(listed.count())]
    assert rows == ["1   It rains", "2   The second", "3   What is last?"]
    middle = listed.visualItemRect(listed.item(2)).center()
    QTest.mouseClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert words(giving) == ("What is last?", "", "3 / 3")


def test_a_saved_file_is_reloaded_and_a_mistake_leaves_the_slide(giving, short, qtbot):
    giving.press("PgDown", "PgDown")
    short.write_text(SHORT.replace('title = "The second"', "title = 2"), encoding="utf-8")
    qtbot.waitUntil(lambda: "slides[2]: title" in giving.window.toast.text(), timeout=20_000)
    assert words(giving)[0] == "The second"
    (new := short.with_name("new")).write_text(SHORT.replace("second", "next"), encoding="utf-8")
    new.replace(short)
    qtbot.waitUntil(lambda: words(giving) == ("The next", "", "2 / 3"), timeout=20_000)


def test_an_own_lesson_is_listed_and_reloaded(app, open_window, tmp_path, qtbot):
    source = find_lesson("td0").read_text(encoding="utf-8")
    title = open_lesson(find_lesson("td0")).title
    (path := tmp_path / "own.tdsim").write_text(source.replace(title, "Own", 1), encoding="utf-8")
    app.window.documents.open(path)
    app.rest()
    path.write_text(source.replace(title, "Changed", 1), encoding="utf-8")
    qtbot.waitUntil(lambda: app.window.reader.lesson.title == "Changed", timeout=20_000)
    app.rest()
    app.click("All lessons")
    app.click("Changed")
    assert app.window.reader.lesson.origin == path


def test_a_lecture_is_made_reordered_kept_and_saved_without_typing_toml(open_window, tmp_path):
    app = open_window()
    app.show(scene := replace(app.scene.at(7), enlarged="values"))
    add(app, "A scene", "After {{ episodes() }}.")
    app.window.show_tab("Study")
    app.window.study.show_study(study := replace(app.window.study.study, runs=2, episodes=2))
    add(app, "A study")
    app.window.show_tab("Lessons")
    app.window.lessons.read(open_lesson(find_lesson("7")), 1, for_a_picture=True)
    app.rest()
    add(app, "A page")
    add(app, "One too many")
    app.window.close()

    app = open_window()
    app.window.show_tab("Lessons")
    app.click("Edit My lecture")
    app.find("Slides", QListWidget).setCurrentRow(3)
    app.click("Remove", times=2)
    app.click("Undo")
    app.click("Move up")
    app.click("Move down")
    app.click("Move up", times=2)
    app.click("Save as a file…")
    app.answer_file_dialog(path := tmp_path / "made.tdsim")
    assert path.read_text(encoding="utf-8").startswith("format = 2")
    page, first, figure = open_document(path).slides
    assert [each.words.title for each in (page, first, figure)] == ["A page", "A scene", "A study"]
    assert (page.opening.scene.position, page.scene.position) == ((0, 0), (8, 0))
    assert first.scene == replace(scene, enlarged=None, panels=(("values",),))
    assert figure.study == study
    app.click("My lecture")
    app.press("PgDown", "PgDown")
    assert words(app) == ("A scene", "After 7.", "2 / 3")


def test_words_that_a_file_could_not_hold_are_refused_as_they_are_added(app):
    app.use_menu("Teach", "Add to my lecture")
    app.find("Slide text", QLineEdit).setText("{{ 1 + }}")
    app.click("Add")
    assert app.find("Slide text") and app.window.mine.entries() == []


def test_render_writes_every_slide_into_one_pdf(qtbot, short, tmp_path):
    assert not main(["render", "--lecture", str(short), "-o", str(pdf := tmp_path / "all.pdf")])
    assert len(re.findall(rb"/Type /Page\b", pdf.read_bytes())) == 3


def test_a_slide_can_have_a_control_for_a_setting_of_the_windy_gridworld(app, tmp_path):
    (path := tmp_path / "windy.tdsim").write_text(
        'format = 2\n[lecture]\ntitle = "Wind"\n[[lecture.slides]]\ntitle = "Kings"\n'
        'scene = { environment = { name = "windy-gridworld" } }\ncontrols = ["moves"]\n'
    )
    app.window.documents.open(path)
    app.rest()
    [menu] = (each for each in app.window.slides.findChildren(QComboBox) if each.isVisible())
    menu.setCurrentIndex(1)
    assert len(app.scene.environment.actions.of_state[0]) == 8
