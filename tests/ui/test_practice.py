from PySide6.QtWidgets import QLabel

from tdsim.engine.lessons.pages import false_claims, prepare, solve
from tdsim.engine.lessons.review import varied
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course, find_lesson
from tdsim.files.saved.documents import open_lesson
from tdsim.ui.lessons.pane import Phase
from tdsim.ui.lessons.progress import finished_pages, missed_pages
from tdsim.ui.widgets.preferences import preferences


def reading(app, lesson, page):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson(lesson)), page - 1)
    app.rest()
    return reader, solve(reader.prepared, Simulation())


def test_a_wrong_prediction_gets_its_hint_and_a_second_try(app):
    reader, solution = reading(app, "4", 1)
    wrong = 1 if solution.right_choice == 0 else 0
    app.press(str(wrong + 1), "PgDown")
    assert reader.phase is Phase.PREDICT and not reader.pane.why.text
    assert solution.feedback[wrong] in reader.pane.feedback.text
    assert app.find(f"Choice {wrong + 1}").accessibleDescription().endswith("wrong")
    app.press(str(solution.right_choice + 1), "PgDown", "PgDown")
    assert reader.phase is Phase.EXPLAIN and reader.pane.why.text
    app.press("PgUp", str(solution.right_choice + 1), "PgDown")  # with the answer just seen
    app.click("All lessons")
    assert "1 missed" in app.find("Lesson 4").accessibleDescription()
    app.click("Continue")
    assert (app.window.reader.lesson.title, reader.page) == (course()[3].title, 1)


def test_review_asks_a_missed_calculation_with_new_numbers_until_it_is_right(app):
    reader, solution = reading(app, "4", 4)
    asked, (slip, hint) = reader.prepared.scene.seed, solution.slips[0]
    app.type("Your answer", f"{slip:.3f}")
    assert reader.phase is Phase.PREDICT and hint in reader.pane.feedback.text
    assert "It is" not in reader.pane.feedback.text
    app.type("Your answer", "999")
    assert reader.phase is Phase.EXPLAIN and "It is" in reader.pane.feedback.text
    app.click("All lessons")
    app.click("Review")
    assert any(each.text().startswith("4.4") for each in reader.pane.findChildren(QLabel))
    assert len(reader.lesson.pages) == 1 and reader.prepared.scene.seed != asked
    app.type("Your answer", f"{solve(reader.prepared, Simulation()).answer:.3f}")
    app.press("PgDown")
    assert missed_pages(course()[3].title) == set() and not app.all("Review")


def test_a_class_is_not_held_up_by_a_wrong_vote(app):
    reader, solution = reading(app, "4", 1)
    reader.presenting = True
    app.press("2" if solution.right_choice == 0 else "1", "PgDown")
    assert reader.phase is Phase.WATCH and missed_pages(reader.lesson.title) == set()


def test_a_reviewed_prediction_has_other_episodes_for_which_its_words_hold():
    page, simulation = open_lesson(find_lesson("1")).pages[0], Simulation()
    again = [prepare(varied(page, simulation, attempt), simulation) for attempt in range(3)]
    assert {each.scene.seed for each in again} - {page.scene.seed}
    assert not any(false_claims(each, simulation) for each in again)


def test_the_progress_that_the_release_stored_is_kept(qapp):
    preferences().setValue("lessons/d649e0a7eacd", "0 2")
    assert (finished_pages("Monte-Carlo"), missed_pages("Monte-Carlo")) == ({0, 2}, set())
