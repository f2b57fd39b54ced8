"""Menus, layouts and file checks follow from the list of panels."""

import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMenu

from tdsim.files.course import course
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import ALL_RECIPES, built_in
from tdsim.model.errors import InputError
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.explore.layouts import LAYOUTS
from tdsim.ui.panels import PANELS, check_panels
from tdsim.ui.panels.common.panel import Panel
from tdsim.ui.panels.common.view import View

SCENE = 'format = 1\n[scene]\nenvironment.name = "random-walk"\n'
LESSON = (
    'format = 1\n[lesson]\ntitle = "T"\nscene = { environment.name = "random-walk" }\n'
    '[[lesson.pages]]\ntitle = "One"\n[[lesson.pages]]\ntitle = "Two"\n'
)
QUESTION = 'question = { prompt = "?", why = "!", answer = "1" }\n'


class SeedView(View):
    title = "Seed"

    def describe(self):
        return f"Seed {self.scene.seed}"


class OddSeedView(SeedView):
    pass


@pytest.fixture
def seed_panel(monkeypatch):
    odd = {lambda scene: scene.seed % 2 == 1: OddSeedView}
    monkeypatch.setitem(PANELS, "seed", Panel("seed", SeedView, odd, lambda scene: scene.seed < 5))


def panels_menu(app):
    [menu] = (each for each in app.window.findChildren(QMenu) if each.title() == "&Panels")
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions()]


def test_a_listed_panel_can_be_chosen_from_the_menu_and_opened_from_a_file(
    app, seed_panel, tmp_path
):
    app.use_menu("View", "Panels", "Seed")
    assert app.view("seed").describe() == "Seed 0"
    (path := tmp_path / "scene.tdsim").write_text(SCENE + 'panels = [["seed"]]')
    assert read_document(path).panels == (("seed",),)


def test_the_scene_decides_which_view_draws_a_panel(app, seed_panel):
    for seed, kind in ((1, OddSeedView), (2, SeedView)):
        app.show(replace(app.scene, seed=seed, panels=(("seed",),)))
        assert type(app.view("seed")) is kind


def test_a_panel_is_neither_offered_nor_shown_where_it_does_not_apply(app, seed_panel):
    assert "Seed" in panels_menu(app)
    app.show(replace(app.scene, seed=5, panels=(("seed", "error"), ("values",))))
    assert "Seed" not in panels_menu(app)
    assert list(app.bench.stage.views) == ["error", "values"]
    app.show(replace(app.scene, panels=(("seed",),)))
    assert list(app.bench.stage.views) == ["experience", "update", "values", "error", "traces"]


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("random-walk", ["Returns", "Forward, backward", "Targets", "Unified map", "Inferred"]),
        (
            "blackjack",
            ["Policy", "Traces", "Returns", "Forward, backward", "Targets", "Unified map"],
        ),
    ],
)
def test_layouts_are_offered_for_panels_that_the_overview_lacks(name, titles):
    scene = Scene.of(built_in(name))
    assert [layout.title for layout in LAYOUTS if layout.applies(scene)] == ["Overview", *titles]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (SCENE + 'panels = [["value"]]', "scene: panels"),
        (SCENE + 'enlarged = "value"', "scene: enlarged"),
        (LESSON + 'scene = { panels = [["value"]] }', "lesson: pages[2]: scene: panels"),
        (LESSON + QUESTION + 'result.enlarged = "value"', "lesson: pages[2]: result: enlarged"),
    ],
)
def test_a_file_that_names_an_unknown_panel_is_refused(tmp_path, text, place):
    (path := tmp_path / "mine.tdsim").write_text(text)
    complaint = re.escape(f"mine.tdsim: {place}: a panel must be experience, ") + ".* not 'value'"
    with pytest.raises(InputError, match=complaint):
        read_document(path)


def test_built_in_environments_layouts_and_lessons_name_only_known_panels():
    for name in ALL_RECIPES:
        for layout in LAYOUTS:
            check_panels(layout.applied(Scene.of(built_in(name))))
    for listing in course():
        read_document(listing.path)
