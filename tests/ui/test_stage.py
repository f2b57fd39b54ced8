"""The stage makes its views over several turns, and the scene may move on meanwhile."""

from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from tdsim.model.environments import built_in
from tdsim.ui.panels.common.view import View
from tests.driver import LEFT_BUTTON


def test_a_view_made_for_a_scene_that_has_gone_stays_out_of_sight(app):
    bench, scene = app.bench, app.scene
    app.window.show_tab("Lessons")
    bench.store.edit(replace(scene, panels=(("returns", "targets"),)))
    bench.pictures.settle()
    assert len(bench.stage.findChildren(View)) > len(bench.stage.views)
    bench.store.undo()
    app.window.show_tab("Explore")
    app.rest()
    shown = {view.panel for view in bench.stage.findChildren(View) if view.isVisible()}
    assert shown == {panel for row in scene.panels for panel in row}


def test_the_mean_curves_follow_a_new_environment_unasked(app, qtbot):
    pictures = app.bench.pictures
    app.bench.store.edit(app.scene.moved_to(built_in("student")))
    qtbot.waitUntil(
        lambda: pictures.current and len(pictures.picture.averages) == 2, timeout=60_000
    )
    assert pictures.picture.scene.environment.name == "student"


def test_a_slider_that_is_held_while_its_panel_goes_does_nothing_and_works_on_its_return(app):
    overview = app.scene.at(0, 3)
    returns = replace(overview, panels=(("returns",),))
    app.show(returns)
    slider = app.find("Moment", QSlider)
    app.drag("Moment", 1, release=False)
    app.show(overview)
    QTest.mouseMove(slider, place := slider.place_of(2).toPoint())
    QTest.mouseRelease(slider, LEFT_BUTTON, pos=place)
    assert app.scene == overview
    app.show(returns)
    app.drag("Moment", 2)
    assert app.scene.moment == 2
