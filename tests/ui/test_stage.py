"""The stage keeps one view for each of the scene's panels."""

from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from tdsim.model.environments import built_in
from tdsim.ui.panels.common.view import View
from tests.driver import LEFT_BUTTON


def test_enlarging_a_panel_hides_the_other_views_and_brings_the_same_ones_back(app):
    views = dict(app.bench.stage.views)
    app.click("Enlarge error")
    assert [panel for panel, view in views.items() if view.isVisible()] == ["error"]
    app.click("Enlarge error")
    assert app.bench.stage.views == views
    assert all(view.isVisible() for view in views.values())


def test_views_that_the_scene_no_longer_needs_are_deleted(app):
    app.show(replace(app.scene, panels=(("returns", "targets"),)))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert {view.panel for view in app.bench.stage.findChildren(View)} == {"returns", "targets"}


def test_mean_curves_are_computed_for_a_new_environment(app, qtbot):
    pictures = app.bench.pictures
    app.bench.store.edit(app.scene.moved_to(built_in("student")))
    qtbot.waitUntil(
        lambda: pictures.current is not None and len(pictures.picture.averages) == 2, timeout=60_000
    )
    assert pictures.picture.scene.environment.name == "student"


def test_dragging_a_slider_whose_panel_was_removed_changes_nothing(app):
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
