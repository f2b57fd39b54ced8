"""Learners' markers step aside for each other, smoothly."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.plotting import markers
from tdsim.ui.plotting.markers import moved_apart
from tdsim.ui.plotting.plot import _ROOM_ABOUT_CURSOR
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_marker
from tdsim.ui.theme.theme import px

AREA = QRectF(0, 0, 400, 300)
LEARNERS = (Learner("td-lambda"), Learner("mc"), Learner("true-online"), Learner("n-step"))
FOUR = replace(Scene.of(built_in("random-walk")), learners=dict(enumerate(LEARNERS, 1)))


def inked(learner, x, y, size):
    """The pixels of a small picture that a marker mostly covers."""
    image = QImage(160, 160, QImage.Format.Format_Alpha8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(80 + x, 80 + y), learner, size)
    return np.frombuffer(image.constBits(), np.uint8) > 170


def drawn_markers(view, monkeypatch):
    """For each learner: its places, its number and its size."""
    drawn = []
    with monkeypatch.context() as patch:
        patch.setattr(markers, "_draw_markers", lambda _, *what: drawn.append(what[:3]))
        view.surface.grab()
    assert len(drawn) == 4
    return drawn


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_four_learners_markers_do_not_overlap(open_window, monkeypatch, size):
    app = open_window(FOUR, size=size)
    for episode in (0, 1, 3, 12, 40, 90):
        app.show(FOUR.at(episode))
        for panel in ("values", "error"):
            drawn = drawn_markers(app.view(panel), monkeypatch)
            for (ones, first, width), (others, second, _) in combinations(drawn, 2):
                for (x, y), (other_x, other_y) in zip(ones, others, strict=True):
                    other = inked(second, other_x - x, other_y - y, width)
                    assert not (inked(first, 0, 0, width) & other).any(), (episode, panel)


def test_where_a_row_has_no_room_the_learners_mark_the_states_in_turn(open_window, monkeypatch):
    scene = replace(FOUR, environment=built_in("random-walk-19")).at(30)
    view = open_window(scene, size=(1024, 768)).view("values")
    for places, number, size in drawn_markers(view, monkeypatch):
        values = view.frame.tracks[number].values
        wanted = [view.plot.to_pixels(s, values[s]).toTuple() for s in range(number - 1, 19, 4)]
        np.testing.assert_allclose(places, wanted)
        assert px(size) < view.plot.x_of(1) - view.plot.x_of(0)


def test_a_row_at_the_cursor_is_within_what_is_repainted_as_it_moves(open_window, monkeypatch):
    view = open_window(FOUR.at(0)).view("error")
    ((x, _),), _, size = drawn_markers(view, monkeypatch)[-1]
    assert 0 < x + 0.55 * px(size) - view.plot.x_of(0) <= px(_ROOM_ABOUT_CURSOR)


@pytest.mark.parametrize("x", [0.0, 10.0, 200.0, 400.0])
def test_markers_glide_as_their_heights_change_and_stay_on_the_axis(x):
    start, end = np.random.default_rng(0).uniform(0, 60, (2, 40, 4))
    for first, last in zip(start, end, strict=True):
        heights = np.linspace(first, last, 601)  # a tenth of a pixel at a time, at most
        xs = np.array([moved_apart([x], each[:, None].tolist(), 13, AREA) for each in heights])
        assert abs(np.diff(xs, axis=0)).max() < 1.5
        assert xs.min() > -1e-9 and xs.max() < 400 + 1e-9


def test_a_row_is_centred_on_its_place_and_a_marker_far_from_the_others_stays_put():
    (left,), (alone,), (right,) = moved_apart([100.0], [[50.0], [90.0], [50.0]], 13, AREA)
    assert alone == 100 and left + right == pytest.approx(200) and 13 <= right - left <= 15


def test_a_marker_that_steps_aside_is_tied_to_its_place(open_window):
    twins = replace(FOUR, learners=dict.fromkeys((1, 2, 3, 4), Learner("td0")))
    plot = open_window(twins, size=(1920, 1080)).view("values").plot
    home, image = plot.to_pixels(0, 0.5).toPoint(), plot.grab().toImage()
    row = [image.pixelColor(x, home.y()).name() for x in range(home.x() - px(20), home.x())]
    assert row[0] == theme.learner_colour(1) and theme.palette().card not in row
