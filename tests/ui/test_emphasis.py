import re
from dataclasses import replace

import pytest

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course, find_lesson, lectures
from tdsim.files.saved.documents import open_lesson, parse_document, save_document
from tdsim.model.errors import InputError
from tdsim.model.notation.formula import plain
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.panels import PANELS, check_panels
from tdsim.ui.panels.common.panel import in_control
from tdsim.ui.theme import theme

PREDICTION_LESSONS = course()[:13]
TD, MONTE_CARLO, FURTHER, OTHER = 1, 2, 3, 4


def scene_hiding(*parts, panel, environment="random-walk"):
    methods = ("sarsa", "q-learning") if environment == "cliff" else ("td-lambda", "mc")
    learners = ", ".join(f'{{ algorithm = "{each}", alpha = 0.1 }}' for each in methods)
    return parse_document(f"""format = 2
        [scene]
        environment = {{ name = "{environment}" }}
        learners = [{learners}]
        episodes = 3
        panels = [["{panel}"]]
        hide = {list(parts)}
    """)


def picture_of(app, scene):
    app.window.show_document(scene)
    app.rest()
    view = app.view(scene.panels[0][0])
    view.come_to_rest()
    return view.grab().toImage()


def test_hiding_any_part_changes_its_panel(app):
    homes = {"visits": "blackjack", "blame": "bell-light", "other-trips": "driving-home"}
    homes["fits"] = "baird"
    for name, panel in PANELS.items():
        for part in panel.parts:
            usual = "cliff" if panel.applies is in_control else "random-walk"
            environment = homes.get(part.partition(".")[2], usual)
            scene = scene_hiding(panel=name, environment=environment)
            whole = picture_of(app, scene)
            assert picture_of(app, replace(scene, hide=(part,))) != whole, part
            assert picture_of(app, replace(scene, hide=tuple(panel.parts))) != whole, part
            assert picture_of(app, scene) == whole, part


def test_the_rule_beneath_a_walk_is_about_the_chosen_state():
    """The walk goes C, B, C, D, E and out, so D's trace ends at λ."""
    [slide] = (s for s in read_document(lectures()[0].path).slides if "trail" in s.words.title)
    worked = plain(explain(Simulation().frame(slide.scene)).result[1])
    assert re.fullmatch(r".*D.* ← 0.500 \+ 0.2 × 0.500 × 0.600 = 0.560", worked)


def test_an_unknown_part_is_refused_by_name():
    with pytest.raises(InputError, match=r"hide.*error\.rnu"):
        check_panels(scene_hiding("error.rnu", panel="error"))


def test_hidden_parts_are_saved_as_format_2(tmp_path):
    save_document(scene_hiding("error.run", panel="error"), path := tmp_path / "scene.tdsim")
    assert path.read_text(encoding="utf-8").startswith("format = 2")
    assert read_document(path).hide == ("error.run",)


def test_targets_that_a_lesson_hides_are_shown_again_in_explore(app):
    app.window.show_tab("Lessons")
    reader = app.window.lessons.read(open_lesson(find_lesson("6")), 0)
    app.rest()
    reader.explain()
    app.rest()
    assert [row[0] for row in app.view("targets").table()[1:]] == ["Monte-Carlo, full return"]
    app.press("O")
    assert len(app.view("targets").table()[1:]) == 4


def test_a_short_page_is_set_in_larger_type(open_window):
    app = open_window(size=(1280, 800))
    app.window.show_document(open_lesson(find_lesson("5")))
    app.rest()
    pane = app.window.reader.pane
    assert theme.px(theme.TITLE * pane.text.zoom) >= 22
    assert pane.scroller.verticalScrollBar().maximum() == 0


def scenes_of_the_prediction_course():
    for listing in PREDICTION_LESSONS:
        for page in open_lesson(listing.path).pages:
            yield from ((page.title, scene) for scene in (page.scene, page.result))
    for slide in read_document(lectures()[0].path).slides:
        if not slide.study:
            yield from ((slide.words.title, each.scene) for each in (slide.opening or slide, slide))


def test_a_method_keeps_one_colour_through_the_course():
    own = {"td0": TD, "mc": MONTE_CARLO, "dp": OTHER}
    for title, scene in scenes_of_the_prediction_course():
        for number, learner in scene.learners.items():
            usual = own.get(learner.algorithm, FURTHER)
            assert scene.learners.get(usual, learner).algorithm == learner.algorithm, title
            assert usual in scene.learners, title
            allowed = {usual, OTHER}
            if usual == FURTHER:  # at an extreme, it is TD(0) or Monte-Carlo
                reach = learner.lam if "lambda" in learner.parameters else (learner.n - 1) / 63
                allowed |= {0: {TD}, 1: {MONTE_CARLO}}.get(reach, set())
            assert number in allowed, title


def test_a_page_names_only_the_colours_of_its_learners():
    numbers = {"blue": TD, "orange": MONTE_CARLO, "pink": OTHER}
    for listing in PREDICTION_LESSONS:
        for page in open_lesson(listing.path).pages:
            for colour in re.findall("blue|orange|pink", f"{page.text} {page.question}"):
                assert numbers[colour] in page.result.learners, page.title
