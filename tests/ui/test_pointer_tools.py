from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tdsim.files.saved.documents import parse_document
from tdsim.ui.theme import theme

TWO_SLIDES = """
format = 2
[lecture]
title = "Short"
scene = { environment = { name = "loop" }, panels = [["values"]] }
slides = [{ title = "One" }, { title = "Two" }]
"""
START, MIDDLE, END = QPoint(600, 400), QPoint(650, 400), QPoint(700, 400)


def colour_at(app, point):
    return app.window.grab().toImage().pixelColor(point)


def stroke(app):
    native = app.window.windowHandle()
    QTest.mousePress(native, Qt.MouseButton.LeftButton, pos=START)
    QTest.mouseMove(native, END)
    QTest.mouseRelease(native, Qt.MouseButton.LeftButton, pos=END)


def inked(app):
    return colour_at(app, MIDDLE).name() == theme.palette().pen


def test_ink_outlasts_the_pen_until_it_is_erased_or_the_page_turns(app):
    app.window.show_document(parse_document(TWO_SLIDES))
    app.rest()
    for erasing in ("Shift+D", "PgDown", "Ctrl+1"):
        app.press("D")
        stroke(app)
        app.press("D")
        assert inked(app)
        app.press(erasing)
        assert not inked(app)
    stroke(app)
    assert not inked(app)


def test_the_spotlight_follows_the_pointer_and_dims_the_rest(app):
    far = QPoint(1500, 700)
    lit, unlit = colour_at(app, MIDDLE), colour_at(app, far)
    app.press("F")
    QTest.mouseMove(app.window.windowHandle(), START)
    assert colour_at(app, MIDDLE) == lit
    assert colour_at(app, far).lightness() < unlit.lightness() / 2


def test_escape_puts_the_tool_away_before_it_does_anything_else(app):
    app.press("Z", "F", "Esc")
    assert app.scene.enlarged and app.window.pointer_tools.tool is None
    app.press("Esc")
    assert not app.scene.enlarged
