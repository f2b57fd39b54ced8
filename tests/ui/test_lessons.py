import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tdsim.engine.lessons.pages import false_claims, prepare, solve
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course, find_lesson
from tdsim.files.saved.documents import open_lesson, parse_document
from tdsim.ui.lessons.formulas import typeset
from tdsim.ui.lessons.markdown import formulas_in
from tdsim.ui.lessons.pane import Phase
from tests.support import ROOT

every_lesson = pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
SAMPLE = ROOT / "tests" / "samples" / "format-1-lesson.tdsim"


@every_lesson
def test_every_claim_holds_and_every_formula_can_be_set(listing):
    lesson, simulation = open_lesson(listing.path), Simulation()
    assert any(page.question and page.question.choices for page in lesson.pages)
    for page in lesson.pages:
        calculation = page.question and page.question.answer
        assert page.claims or calculation, f"{page.title} makes no checked claim"
        for attempt in range(8 if calculation else 1):
            prepared = prepare(page, simulation, attempt)
            assert false_claims(prepared, simulation) == [], page.title
            texts = [prepared.text, prepared.prompt, *prepared.choices]
            if page.question:
                solution = solve(prepared, simulation)
                texts += [solution.why, *solution.feedback, *(said for _, said in solution.slips)]
            assert not any("{{" in text or "no number" in text for text in texts)
            assert all(typeset(*each) for text in texts for each in formulas_in(text))


@every_lesson
def test_a_clicker_runs_it_and_every_page_fits_a_small_projector(open_window, listing):
    app = open_window(size=(1024, 768))
    app.window.look.style_for_presenting(True)
    app.window.show_document(lesson := open_lesson(listing.path))
    app.rest()
    reader = app.window.reader
    for number, page in enumerate(lesson.pages):
        for phase in list(Phase) if page.question else [Phase.EXPLAIN]:
            QApplication.processEvents()
            assert (reader.page, reader.phase, reader.problem) == (number, phase, "")
            assert reader.pane.scroller.verticalScrollBar().maximum() == 0, (page.title, phase)
            assert all(view.describe() for view in reader.panels())
            app.window.grab()
            app.press("PgDown")
        if page.then:
            assert (reader.page, app.scene.position) == (number, page.then)
            app.press("PgDown")
    assert app.window.reader is None or app.window.reader.lesson is not lesson


@pytest.fixture
def reading(app):
    app.window.show_document(open_lesson(SAMPLE))
    app.rest()
    return app


def test_nothing_moves_until_the_student_has_committed(reading):
    pane = reading.window.reader.pane
    reading.press("Right", "H", "PgDown")
    reading.bench.store.edit(reading.scene.at(5))  # as a panel's own button might
    assert reading.scene.position == (0, 0)
    assert "mean" not in reading.view("error").describe()
    assert "Choose a prediction first" in pane.feedback.text
    reading.press("2", "PgDown", "PgDown", "PgDown")  # wrong, and kept at the second try
    assert reading.scene.position == (1, 0)
    assert pane.feedback.text == "That is Monte-Carlo's answer."
    assert pane.why.text == "The target is 5 + 35 = 40."
    assert reading.find("Choice 1").accessibleDescription().endswith("right")
    reading.press("Right")
    assert reading.scene.position == (1, 1)


def test_a_calculation_has_fresh_numbers_and_knows_the_usual_slips(reading):
    reading.press("Ctrl+PgDown")
    pane, seeds = reading.window.reader.pane, set()
    for gamma, verdict in ((0.5, "Right"), (1, "You left out the discount.")):
        frame = reading.picture.frame
        here, there = frame.track.values[frame.episode.states[1:3]]
        QTest.keyClicks(pane.answer, f"{0.5 * here + 0.5 * gamma * there:.3f}".replace(".", ","))
        reading.press("Return")
        assert verdict in pane.feedback.text  # for the slip, as its hint
        seeds.add(reading.scene.seed)
        reading.click("New numbers")
    assert len(seeds) == 2


def test_new_numbers_are_new_even_where_there_are_few(app):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson("9")), 1, for_a_picture=True)
    app.rest()
    for _ in range(12):
        before = reader.pane.text.text
        app.click("New numbers")
        assert reader.pane.text.text != before
    asked = reader.pane.text.text
    reader.explain()
    app.click("Previous page")
    assert (reader.phase, reader.pane.text.text) == (Phase.PREDICT, asked)


def answered(app, lesson, page):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson(lesson)), page - 1)
    app.rest()
    reader.explain()
    app.rest()
    return reader


def test_the_reason_follows_new_experience(app):
    reader, told = answered(app, "1", 1), set()
    for _ in range(3):
        app.click("New experience")
        app.rest()
        assert f"$V$(D), is {app.picture.frame.track.values[3]:.2f}." in reader.pane.why.text
        told.add(reader.pane.why.text)
    assert len(told) > 1


def test_words_that_new_experience_would_make_false_say_which_episodes_they_mean(app):
    reader = answered(app, "1", 2)
    before = reader.pane.why.text
    app.press("N")
    app.rest()
    assert reader.pane.why.text == f"*Before New experience:*\n\n{before}"


def test_new_experience_poses_a_calculation_afresh_on_the_step_in_the_picture(app):
    reader = answered(app, "4", 4)
    app.press("N")
    app.rest()
    frame = app.picture.frame
    left, reached = frame.episode.states[frame.step - 1 : frame.step + 1]
    assert reader.phase is Phase.PREDICT
    assert f"steps from {'ABCDE'[left]} to {'ABCDE'[reached]}" in reader.pane.text.text
    assert f"$V$({'ABCDE'[left]}) = {frame.track.values[left]:.3f}" in reader.pane.text.text


def test_a_page_opens_in_explore(reading):
    reading.press("O")
    assert reading.window.tab == "Explore"
    assert reading.scene.environment.name == "driving-home"
    assert "mean" in reading.view("error").describe()


def test_progress_is_remembered(app, open_window):
    app.window.show_document(open_lesson(find_lesson("4")))
    app.rest()
    app.press("1", "PgDown", "PgDown")
    app.click("All lessons")
    later = open_window()
    later.press("Ctrl+3")
    assert " 1 of " in later.find("Lesson 4").accessibleDescription()
    later.click("Lesson 4")
    assert later.window.reader.page == 1


def test_the_first_launch_points_to_lesson_1_once(app, open_window):
    app.window.welcome_if_new()
    app.press("Right")
    assert app.scene.position == (0, 1)
    app.click("Start lesson 1")
    assert app.window.reader.lesson.title == course()[0].title
    later = open_window()
    later.window.welcome_if_new()
    assert not later.all("Start lesson 1")


def test_text_stays_text_and_a_broken_page_says_why(app):
    lesson = parse_document("""format = 1
        [lesson]
        title = "<i>Mine</i>"
        scene = { environment = { name = "loop" } }
        [[lesson.pages]]
        title = "<img src='a.png'>"
        text = '<b>It costs $5 and $10</b>, or $\\frac{$'
        [[lesson.pages]]
        title = "Broken"
        text = "{{ value('Z') }}"
    """)
    app.window.show_document(lesson)
    app.rest()
    pane = app.window.reader.pane
    assert [typeset(*each) for each in formulas_in(pane.text.text)] == [None]
    app.window.grab()
    app.press("PgDown")
    assert "there is no state 'Z'" in pane.feedback.text


def test_page_down_gives_the_last_step_of_the_return(app):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson("1")), 1, for_a_picture=True)
    reader.presenting = True
    app.rest()
    app.press("PgDown", "PgDown")
    assert list(app.picture.frame.track.values[:5]) == [0.5] * 5
    app.press("PgDown")
    assert (reader.page, list(app.picture.frame.track.values[:5])) == (1, [1] * 5)


def test_going_back_finds_the_page_as_it_was_left(app):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson("5")), 0)
    app.rest()
    right = solve(reader.prepared, Simulation()).right_choice
    app.press(str(right + 1), "PgDown", "PgDown")
    app.type("Learner 2 alpha, step size, typed", "0.2")
    left, why = app.scene, reader.pane.why.text
    app.press("PgDown", "PgUp")
    assert (reader.page, reader.phase, app.scene) == (0, Phase.EXPLAIN, left)
    assert left.learners[2].alpha == 0.2
    assert reader.pane.why.text == why != ""
