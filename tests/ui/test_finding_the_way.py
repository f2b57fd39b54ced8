from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QLabel, QSlider

from tdsim.files.glossary import glossary, terms_in, terms_named
from tdsim.files.places import resource
from tdsim.files.saved.documents import open_document, save_document
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learners import ALL_ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.ui.app.reference import Glossary, Manual
from tdsim.ui.panels import PANELS
from tdsim.ui.widgets.basics import Caption


def captions(widget):
    return [each for each in widget.findChildren(Caption) if each.isVisible()]


def test_a_newcomer_is_told_the_task_even_in_a_narrow_window(open_window):
    app = open_window(size=(1000, 550))
    app.window.welcome_if_new()
    app.rest()
    [task] = app.window.explore.strip.findChildren(QLabel)
    assert task.isVisible() and "what each state is worth" in task.text()
    app.use_menu("File", "exercise", "6.3")
    assert not task.isVisible()


def test_the_first_screen_says_its_task_and_explains_its_terms(app):
    [task] = captions(app.window.explore.strip)
    assert "worth" in task.text()
    assert "counting the steps" in app.find("Inferred").toolTip()
    summaries = {each.text(): each.toolTip() for each in captions(app.window.explore.sidebar)}
    assert "adds 1 to the state" in summaries["accumulating, online"]
    assert "How far back" in app.find("Learner 1 lambda", QSlider).toolTip()
    app.click("Explain traces")
    sheet = app.window.findChild(Glossary)
    assert "E(s)" in sheet.text.toPlainText() and "Sarsa" not in sheet.text.toPlainText()
    sheet.search.setText("rms")
    assert "Lesson 5, The random-walk race" in sheet.text.toPlainText()
    sheet.text.anchorClicked.emit(QUrl("5"))
    app.rest()
    assert app.window.reader.lesson.title == "The random-walk race"
    app.window.show_document(Scene.of(built_in("maximisation-bias")))
    assert "action" in task.text()


def test_every_method_setting_and_panel_is_in_the_glossary():
    for algorithm in ALL_ALGORITHMS:
        learner = Learner.from_options({"algorithm": algorithm})
        assert terms_in(learner.title), algorithm
        assert [
            name for name in learner.parameters if name != "updates" and not terms_in(name)
        ] == []
    for panel in PANELS.values():
        assert all(map(terms_named, panel.terms.split(", "))), panel.name
    names = [name for term in glossary() for name in term.names]
    assert len(names) == len(set(names))


def test_help_opens_the_manual_and_follows_its_links(app):
    app.use_menu("Help", "Manual")
    manual = app.window.findChild(Manual)
    assert manual.text.toPlainText().startswith("Using tdsim")
    manual.follow(QUrl("#presenting"))
    assert manual.text.textCursor().block().text() == "Presenting"
    manual.follow(QUrl("model.md#control"))
    assert manual.text.textCursor().block().text() == "Control"
    manual.text.backward()
    assert manual.text.toPlainText().startswith("Using tdsim")


def test_an_exercise_shows_its_task_and_keeps_it_when_saved(app, tmp_path):
    for path in resource("exercises").iterdir():
        save_document(document := open_document(path), tmp_path / "a.tdsim")
        assert open_document(tmp_path / "a.tdsim").exercise == document.exercise
        assert document.exercise.startswith(f"Exercise {path.stem}. ")
    app.use_menu("File", "exercise", "6.3")
    assert "V(A)" in app.find("Exercise").findChild(QLabel).text()
    app.click("Close the exercise")
    assert not app.all("Exercise")
