"""Every shortcut works on a Mac laptop and on AZERTY, and screen readers hear values."""

import re
from dataclasses import replace
from string import ascii_uppercase

import pytest
from PySide6.QtGui import QAccessible, QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QSlider, QTextBrowser

from tdsim.ui.widgets import keys
from tdsim.ui.widgets.commands import DIGITS
from tests.support import ROOT

# On a Mac laptop without fn, and on QWERTY and AZERTY without Shift or AltGr.
NAMED = {"Left", "Right", "Up", "Down", "Space", "Return", "Esc", "Tab", "Backspace"}
PUNCTUATION = {",", "-", "="}  # with Shift these become other characters
MACOS_TAKES = {
    *(f"Ctrl+{key}" for key in ("H", "M", "W", ",", "Space", "Tab")),
    *(f"Ctrl+Shift+{key}" for key in ("Q", "Tab")),
}


def works_everywhere(key):
    *modifiers, last = re.split(r"\+(?=.)", key)
    plain = last in {*ascii_uppercase, *NAMED} or (last in PUNCTUATION and "Shift" not in modifiers)
    return plain and set(modifiers) <= {"Ctrl", "Shift"} and key not in MACOS_TAKES


def test_the_rule_refuses_what_those_keyboards_lack():
    assert all(map(works_everywhere, ("A", "Ctrl+Shift+P", "Ctrl+-", "Shift+Left")))
    lacking = ("F5", "Ctrl+PgDown", "Home", "Del", "Ctrl+3", "]", ".", "Ctrl++", "Ctrl+H", "Alt+E")
    assert not any(map(works_everywhere, lacking))


def test_every_shortcut_has_a_form_for_a_mac_laptop_and_for_azerty(app):
    forms = {each.text(): each.shortcuts() for each in app.window.findChildren(QAction)}
    forms |= {each.key().toString(): each.keys() for each in app.window.findChildren(QShortcut)}
    forms = {name: [key.toString() for key in its] for name, its in forms.items() if its}
    forms |= keys.IN_CONTROLS
    lacking = {name for name, its in forms.items() if not any(map(works_everywhere, its))}
    # AZERTY types digits with Shift.
    assert lacking == {*DIGITS}
    assert not MACOS_TAKES & {key for its in forms.values() for key in its}


def test_no_widget_listens_for_a_key_that_those_keyboards_lack():
    named = {
        key
        for file in (ROOT / "tdsim" / "ui").rglob("*.py")
        for key in re.findall(r"\b(?:Key_|StandardKey\.)(\w+)", file.read_text(encoding="utf-8"))
    }
    # The others are in widgets/keys.py, each beside a form that works everywhere.
    assert "Left" in named
    assert named <= {*ascii_uppercase, *NAMED, "Escape", "Enter", "Copy", "Paste"}


@pytest.mark.parametrize(("on_a_mac", "shown"), [(False, "F5"), (True, "Ctrl+Shift+P")])
def test_help_and_menus_show_the_keys_of_the_platform(open_window, monkeypatch, on_a_mac, shown):
    monkeypatch.setattr(keys, "ON_A_MAC", on_a_mac)
    app = open_window()
    [present] = (each for each in app.window.actions() if each.text() == "&Present")
    assert present.shortcut() == QKeySequence(shown)
    app.press("Ctrl+Shift+K")
    words = app.find("Keyboard shortcuts", QTextBrowser).toPlainText().split()
    assert keys.key_name(shown) in words
    for key in ("F1", "PgDown", "Home", "End"):
        assert (keys.key_name(key) in words) != on_a_mac


def test_the_arrows_stand_in_for_a_clicker_unless_a_control_needs_them(app):
    app.press("Down", "Down", "Up")
    assert app.scene.position == (0, 1)
    app.find("Learner 1 lambda", QSlider).setFocus()
    app.press("Ctrl+Right")
    assert app.scene.learner.lam == 1
    app.press("Ctrl+Left", "Up")
    assert (app.scene.learner.lam, app.scene.position) == (0.02, (0, 1))
    app.find("Speed", QComboBox).setFocus()
    speed = app.bench.player.speed
    app.press("Down")
    assert app.bench.player.speed != speed and app.scene.position == (0, 1)


def heard(slider, kind=QAccessible.Text.Value):
    interface = QAccessible.queryAccessibleInterface(slider)
    assert interface.role() == QAccessible.Role.Slider
    assert interface.valueInterface() is None  # which would give the notch
    return interface.text(kind)


def test_a_screen_reader_hears_a_sliders_value_and_not_its_notch(app):
    alpha = app.find("Learner 1 alpha", QSlider)
    assert heard(alpha) == "α 0.1"
    assert heard(alpha, QAccessible.Text.Name).endswith(": α 0.1")
    app.type("Learner 1 alpha", "0.123")
    assert heard(alpha) == "α 0.123"
    app.show(replace(app.scene.at(3, 2), moment=1))
    assert heard(app.find("Timeline")) == "episode 4 of 100, step 2"
    app.click("Returns")
    assert heard(app.find("Moment")) == "t = 1"


def test_every_slider_has_a_value_to_speak(app):
    def silent():
        sliders = [each for each in app.window.findChildren(QSlider) if each.isVisible()]
        assert sliders
        return [each.accessibleName() for each in sliders if not re.search(r"\d|own", heard(each))]

    app.click("More about the environment")
    app.click("More about learner 1")
    app.click("Returns")
    assert not silent()
    app.use_menu("Edit", "Paint a grid")
    assert not silent()
    app.window.show_tab("Study")
    app.rest()
    assert not silent()
