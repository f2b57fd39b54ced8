"""Scenes that take minutes, have tiny values or right-to-left names, or may never end."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QLabel

from tdsim.engine.analysis.explanation import explain
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import plain
from tdsim.ui.panels.graph.painting import widest_value
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_text, width_of
from tests.support import data


def test_a_long_computation_is_cancelled_by_the_next_scene_and_by_quitting(app, qtbot):
    light, walk = app.scene, built_in("random-walk", {"length": 1999})
    heavy = Scene.of(walk).with_learner(1, Learner("td-lambda", 1e-6, lam=1.0)).at(15)
    app.bench.store.edit(heavy)
    qtbot.wait(300)
    app.show(light.at(3))
    assert app.picture.scene.position.episodes == 3
    app.bench.store.edit(heavy)
    qtbot.wait(300)
    assert not app.bench.pictures.current
    assert app.window.close()


def test_tiny_values_keep_their_digits(open_window):
    scene = Scene.of(data("A,4e-12")).with_learner(1, Learner("td0", 0.5)).at(1)
    app = open_window(replace(scene, panels=(("experience", "update", "values"),)))
    assert plain(explain(app.picture.frame).result[-1]) == "V(A) ← 0 + 0.5 × 4e−12 = 2e−12"
    assert app.view("experience").value_text(1.25e-12, 2) == "1.25e−12"
    assert len(widest_value(scene)) >= len("1.25e−12")


def test_a_number_after_a_right_to_left_name_is_drawn_after_it(qapp):
    def last_part(text):
        font, image = theme.font(), QImage(400, 40, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            draw_text(painter, QPointF(400 - width_of(text, font), 20), text, font, "#000", LEFT)
        return image.copy(400 - int(width_of("0.5", font)), 0, 400, 40)

    assert last_part("בית: −0.5") == last_part("אב: 70.5")
    assert last_part("בית: −0.5") != last_part("בית: −0.7")


def test_monte_carlo_says_on_its_card_which_episodes_it_leaves_out(open_window):
    app = open_window(Scene.of(data("A,1", "A,1,A")))
    notes = [each.text() for each in app.window.findChildren(QLabel) if each.isVisible()]
    assert sum("leaves out 1 of 2 episodes" in note for note in notes) == 1
