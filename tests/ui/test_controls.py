import numpy as np
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QSlider,
    QTextBrowser,
    QToolTip,
)

from tdsim import api
from tdsim.model.learning.learner import Learner
from tdsim.model.parameters import ALPHA, LAMBDA
from tdsim.ui.theme import theme
from tdsim.ui.widgets.commands import Command


def test_slider_relearns_history_and_shows_the_old_curve(app):
    app.click("+100")
    before = app.picture
    app.drag("Learner 1 alpha", 30, ALPHA.stops.index(0.004), release=False)
    fresh = api.run(app.scene.environment, Learner("td-lambda", 0.004, 0.6))
    np.testing.assert_array_equal(app.picture.frame.tracks[1].values, fresh.values)
    assert list(app.picture.ghosts) == [1]
    np.testing.assert_array_equal(app.picture.ghosts[1].values, before.frame.tracks[1].values)
    assert app.picture.ghost_averages[1] is before.averages[1]
    assert app.picture.averages[1].mean[-1] != before.averages[1].mean[-1]
    app.click("Step")
    assert not app.picture.ghosts


@pytest.mark.parametrize(("parameter", "value"), [(ALPHA, 0.004), (ALPHA, 0.8), (LAMBDA, 0.975)])
def test_awkward_values_can_be_reached_by_mouse_in_a_small_window(open_window, parameter, value):
    app = open_window(size=(1024, 768))
    app.drag(f"Learner 1 {parameter.name}", parameter.stops.index(value))
    assert app.scene.learner.get(parameter.name) == value


def test_a_drag_is_one_step_to_undo(app):
    first = app.scene
    app.drag("Learner 1 alpha", 5, 10, 20)
    app.drag("gamma", 50, 45)
    last = app.scene
    app.press("Ctrl+Z")
    assert (app.scene.gamma, app.scene.learner.alpha) == (1, ALPHA.stops[20])
    app.press("Ctrl+Z")
    assert app.scene == first
    assert app.find("Learner 1 alpha", QLineEdit).text() == "0.1"
    app.press("Ctrl+Y", "Ctrl+Shift+Z")
    assert app.scene == last


def test_arrow_keys_go_to_the_slider_in_focus(app):
    app.find("Learner 1 lambda", QSlider).setFocus()
    app.press("Right", "Right", "Left")
    assert (app.scene.learner.lam, app.scene.position) == (0.62, (0, 0))


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
@pytest.mark.parametrize(("typed", "meant"), [("0.125", 0.125), ("0,004", 0.004), ("1/n", "1/N")])
def test_typed_numbers_mean_the_same_in_any_locale(app, locale, typed, meant):
    app.window.setLocale(QLocale(locale))
    app.type("Learner 1 alpha", typed)
    assert app.scene.learner.alpha == meant


def test_a_bad_number_is_refused_with_the_reason(app):
    app.type("Learner 1 alpha", "7")
    assert app.scene.learner.alpha == 0.1
    assert app.find("Learner 1 alpha", QLineEdit).text() == "0.1"
    assert "from 0 to 1" in QToolTip.text()


def test_only_controls_that_have_an_effect_are_shown(app):
    assert not app.all("Learner 2 lambda") and not app.all("Learner 2 n")
    app.choose("Learner 2 algorithm", "n-step TD")
    app.type("Learner 2 n", "7")
    app.click("More about learner 2")
    app.choose("Learner 2 updates", "offline")
    app.click("Learner 2 1/N")
    wanted = {"algorithm": "n-step", "alpha": "1/N", "n": 7, "updates": "offline"}
    assert app.scene.learners[2].options == wanted
    assert not app.all("Learner 2 visits")


def test_a_view_is_offered_as_soon_as_a_learner_needs_it(app):
    assert not app.all("Features", QAbstractButton)
    app.show(app.scene.with_learner(1, Learner("td0", features="groups:2")))
    assert app.all("Features", QAbstractButton)


def test_learners_keep_their_numbers_as_others_come_and_go(app):
    app.click("Add learner", times=2)
    assert not app.all("Add learner")
    app.click("Remove learner 2")
    app.click("Remove learner 1")
    app.click("Remove learner 4")
    assert list(app.picture.frame.tracks) == [3]
    assert not app.find("Remove learner 3").isEnabled()


def test_new_experience_keeps_the_position_and_changes_the_episodes(app):
    app.click("+100")
    before = app.picture.frame.track.values
    app.click("New experience")
    assert (app.scene.seed, app.scene.position) == (1, (100, 0))
    assert not np.array_equal(app.picture.frame.track.values, before)


def test_the_walk_can_be_made_longer(app):
    app.click("More about the environment")
    app.type("length", "9")
    np.testing.assert_allclose(app.picture.frame.truth, np.arange(1, 10) / 10)


def test_tab_reaches_every_control_in_reading_order(app):
    names = []
    for _ in range(70):
        app.press("Tab")
        names.append(QApplication.focusWidget().accessibleName().split(",")[0])
    wanted = ["Environment", "gamma", "Learner 1 alpha", "Learner 2 alpha", "Play", "Timeline"]
    assert set(wanted) <= set(names)
    assert sorted(wanted, key=names.index) == wanted
    assert all(names)


def test_the_help_sheet_lists_every_shortcut_and_none_is_used_twice(app):
    app.press("F1")
    sheet = app.find("Keyboard shortcuts", QTextBrowser).toPlainText()
    entries = [entry for menu in app.window.menus.values() for entry in menu]
    commands = [entry for entry in entries if isinstance(entry, Command) and entry.keys]
    keys = [key for command in commands for key in command.keys]
    assert len(keys) == len(set(keys))
    assert all(command.text.replace("&", "").removesuffix("…") in sheet for command in commands)


def test_the_dark_theme_is_painted_and_remembered(app, open_window):
    app.press("Ctrl+D")
    assert app.view("values").grab().toImage().pixelColor(8, 60).name() == theme.DARK.card
    assert open_window(dark=None).window.look.dark


def test_a_ticked_box_shows_a_tick(app):
    app.click("More about learner 1")
    box = app.find("Learner 1 1/N")
    box.setChecked(True)
    image, colours = box.grab().toImage(), theme.palette()
    middle = box.height() // 2
    inside = [image.pixelColor(x, middle + y).name() for x in range(3, 13) for y in range(-5, 5)]
    assert inside.count(colours.accent) > inside.count(colours.card) > 3
