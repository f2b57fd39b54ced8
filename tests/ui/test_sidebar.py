"""The side column, where the cards do not all fit."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication, QComboBox, QSlider

from tdsim.model.learning.learner import Learner
from tdsim.ui.widgets import side_column


def is_whole(widget):
    QApplication.processEvents()
    return widget.visibleRegion().boundingRect() == widget.rect()


@pytest.mark.parametrize("size", [(1229, 691), (1920, 1080)])
def test_the_add_learner_button_is_fully_visible_below_the_cards(open_window, size):
    app = open_window(size=size)
    add, sidebar = app.find("Add learner"), app.window.explore.sidebar
    assert is_whole(add)
    card = app.find("Remove learner 2").parentWidget()
    shown = QRect(card.mapTo(sidebar, QPoint()), card.size()) & sidebar.viewport().geometry()
    assert 0 < add.y() - shown.bottom() < add.height() / 2
    app.click("Edit the environment")
    assert not app.all("Add learner")
    assert sidebar.viewport().height() == sidebar.height()


@pytest.mark.parametrize("wait", [50, 0], ids=["idle", "as if busy"])
def test_opening_more_scrolls_its_controls_into_view(open_window, qtbot, monkeypatch, wait):
    monkeypatch.setattr(side_column, "_LAYOUT_MILLISECONDS", wait)
    app = open_window(size=(1024, 768))
    app.click("More about the environment")
    app.click("More about learner 2")
    updates = app.find("Learner 2 updates", QComboBox)
    qtbot.waitUntil(lambda: is_whole(updates), timeout=20_000)


def test_a_removed_control_changes_nothing(app):
    store = app.bench.store
    for name, scene in (
        ("Learner 2 alpha", app.scene.without_learner(2)),
        ("Learner 1 lambda", app.scene.with_learner(1, Learner("mc"))),
    ):
        slider = app.find(name, QSlider)
        store.edit(scene)
        slider.setValue(0)
        assert store.scene == scene
