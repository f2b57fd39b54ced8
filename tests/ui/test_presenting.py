from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QAbstractButton, QLabel

from tdsim.ui.explore.layouts import LAYOUTS
from tdsim.ui.theme import theme


def test_f5_goes_full_screen_on_white_and_escape_comes_back(open_window):
    app = open_window(dark=True)
    app.press("F5")
    assert app.window.isFullScreen() and theme.palette().page == "#ffffff"
    scale = theme.current().scale
    app.press("Ctrl++")
    assert theme.current().scale > scale
    app.press("Esc")
    assert not app.window.isFullScreen() and theme.palette() == theme.DARK


def test_no_text_is_below_18_pixels_at_1080p(open_window):
    app = open_window(size=(1920, 1080))
    app.window.look.style_for_presenting(True)
    app.rest()
    widgets = app.window.findChildren(QLabel) + app.window.findChildren(QAbstractButton)
    assert min(QFontInfo(each.font()).pixelSize() for each in widgets if each.isVisible()) >= 18
    assert theme.font(theme.SMALL).pixelSize() >= 18


def test_each_panel_in_turn_fills_the_window(app):
    for panel in ("experience", "update", "values", "error", "traces"):
        app.press("Z")
        assert list(app.bench.stage.views) == [panel]
        assert app.view(panel).width() > 0.95 * app.window.width()
    app.press("Esc")
    assert len(app.bench.stage.views) == 5


def test_true_values_can_be_hidden(app):
    app.click("Hide truth")
    assert "True" not in app.view("values").describe()
    assert ("True",) not in [label.names for label in app.view("values").plot.labels]
    app.press("T")
    assert "True: 0.167" in app.view("values").describe()


def test_a_clicker_steps_in_explore(app):
    app.press("PgDown", "PgDown", "PgUp")
    assert app.scene.position == (0, 1)


def test_the_class_steers_by_key_and_by_click(app):
    app.press("S", "2", "2")
    app.click("Outcome 2")
    assert app.picture.frame.episode.states.tolist() == [2, 3, 4, 5]
    assert "not sampled" in app.view("experience").describe()
    app.click("Forget steering")
    assert not app.picture.frame.steered


def test_v_cycles_through_the_layouts(app):
    first, seen = app.scene.panels, set()
    for _ in [layout for layout in LAYOUTS if layout.applies(app.scene)]:
        app.press("V")
        seen |= set(app.bench.stage.views)
    assert seen >= {"returns", "equivalence", "targets", "map", "backup", "inferred", "traces"}
    assert app.scene.panels == first


def test_a_change_of_theme_repaints_the_whole_window_at_once(app, qtbot):
    window, seen = app.window, set()
    view, card = app.view("update"), app.window.explore.sidebar.environment
    places = [each.mapTo(window, QPoint(5, 40)) for each in (view, card)]

    def shows_dark():
        screen = window.screen().grabWindow(window.winId()).toImage()
        seen.add(colours := tuple(screen.pixelColor(at).name() for at in places))
        return set(colours) == {theme.DARK.card}

    window.update()  # a repaint that is already due must not be lost
    window.look.toggle_dark()
    qtbot.waitUntil(shows_dark, timeout=20_000)
    assert seen <= {(palette.card,) * 2 for palette in (theme.LIGHT, theme.DARK)}
