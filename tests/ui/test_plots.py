"""Zooming, naming curves, markers, and painting a plot as a figure."""

from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.theme import theme
from tests.driver import LEFT_BUTTON

LEARNERS = (Learner("td-lambda"), Learner("mc"), Learner("true-online"), Learner("n-step"))
FOUR = replace(Scene.of(built_in("random-walk")), learners=dict(enumerate(LEARNERS, 1)))
ANALYSES = ("targets", "equivalence", "weights", "cues")
PLAIN = Qt.KeyboardModifier.NoModifier


def turn_wheel(plot, notches, at=None):
    at = plot.area.center() if at is None else at
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    on_screen = plot.mapToGlobal(at)
    event = QWheelEvent(at, on_screen, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False)
    QApplication.sendEvent(plot.viewport(), event)


def visible_items(plot, kind):
    return [item for item in plot.scene().items() if isinstance(item, kind) and item.isVisible()]


def svg_texts(widget, path):
    svg = QSvgGenerator()
    svg.setFileName(str(path))
    svg.setSize(widget.size())
    with QPainter(svg) as painter:
        widget.render(painter, QPoint())
    return "".join(text.text for text in ElementTree.parse(path).iterfind(".//{*}text"))


@pytest.mark.parametrize("panel", ["values", "error", "traces", *ANALYSES])
def test_the_wheel_zooms_about_the_pointer_and_the_button_goes_back(app, panel):
    if panel in ANALYSES:
        app.show(replace(FOUR, panels=((panel,),)).at(3))
    plot = app.view(panel).plot
    whole, at = plot.across.shown, QPointF(plot.area.center().toPoint() + QPoint(40, 0))
    pointed = plot.from_pixels(at)[0]
    assert not app.all("Reset zoom")
    turn_wheel(plot, 2, at)
    assert np.ptp(plot.across.shown) < 0.6 * np.ptp(whole)
    assert plot.x_of(pointed) == pytest.approx(at.x(), abs=8)
    assert plot.area.contains(plot.reset_button.geometry().toRectF())  # so it covers no tick
    app.click("Reset zoom")
    assert plot.across.shown == whole and not app.all("Reset zoom")


def test_zoomed_curve_names_stay_below_the_names_of_the_phases(app):
    app.show(Scene.of(built_in("drifting-walk")).at(250))
    plot = app.view("weights").estimate_plot
    turn_wheel(plot, 4, plot.to_pixels(240, 0.1))
    assert plot.area.top() >= 15 and len(plot.placed_labels()) == 3
    assert all(placed.box.top() >= plot.area.top() for placed in plot.placed_labels())


def test_dragging_pans_without_clicking_and_a_double_click_goes_back(app):
    app.click("Episode")
    plot, position = app.view("traces").plot, app.scene.position
    start, whole = plot.to_pixels(5, 0.5).toPoint(), plot.across.shown
    QTest.mousePress(plot.viewport(), LEFT_BUTTON, pos=start)
    for moved in (30, 60):
        QTest.qWait(15)  # pyqtgraph drops moves that follow each other closely
        QTest.mouseMove(plot.viewport(), start + QPoint(moved, 0))
    QTest.mouseRelease(plot.viewport(), LEFT_BUTTON, pos=start + QPoint(60, 0))
    assert plot.x_of(5) == pytest.approx(start.x() + 60, abs=1)
    QTest.mouseDClick(plot.viewport(), LEFT_BUTTON, pos=start)
    assert plot.across.shown == whole and app.scene.position == position
    QTest.mouseClick(plot.viewport(), LEFT_BUTTON, pos=start)
    assert app.scene.position == (0, 5)


def test_a_zoom_holds_during_play_and_ends_when_the_axes_mean_something_else(app):
    plot = app.view("error").plot
    turn_wheel(plot, 3)
    zoomed = plot.across.shown, plot.up.shown
    app.click("+100", times=2)
    app.type("Learner 1 alpha", "0.5")
    assert (plot.across.shown, plot.up.shown) == zoomed
    app.click("Logarithmic error axis")
    assert plot.across.shown == (0, app.scene.horizon)
    turn_wheel(plot, 3)
    app.choose("Environment", "Long random walk")
    assert not app.all("Reset zoom")


def test_zooming_in_on_a_long_curve_shows_every_point(app):
    plot, y = app.view("error").plot, np.random.default_rng(0).random(5001)
    plot.begin(Axis("x", 0, 5000), Axis("y", 0, 1))
    plot.curve(range(5001), y, theme.pen("#ff0000"))
    plot.end()
    [curve] = visible_items(plot, pg.PlotCurveItem)
    assert len(curve.getData()[0]) < 300
    turn_wheel(plot, 14)
    xs, ys = curve.getData()
    assert xs[0] <= plot.across.shown[0] and xs[-1] >= plot.across.shown[1]
    assert ys.tolist() == y[int(xs[0]) : int(xs[-1]) + 1].tolist()


@pytest.mark.parametrize(
    ("axis", "shown", "texts"),
    [
        (Axis("", 0, 1), (0.2495, 0.2525), ["0.250", "0.251", "0.252"]),
        (Axis("", 0, 100, whole=True), (-1.5, 1.5), ["0", "1"]),
        (Axis("", 1, 1000, log=True), np.log10((21, 39)), ["25", "30", "35"]),
        (named_axis("", [f"s{i}" for i in range(500)]), (6.5, 9.5), ["s7", "s8", "s9"]),
    ],
)
def test_a_zoomed_axis_has_ticks_that_tell_places_apart(qapp, axis, shown, texts):
    assert [text for _, text in axis.ticks(shown, 360)] == texts


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_every_curve_is_named_at_its_end_and_no_names_overlap(open_window, size):
    app = open_window(FOUR, size=size)
    for episode in (0, 40):
        app.show(FOUR.at(episode))
        for panel, count in (("values", 5), ("error", 4)):
            plot = app.view(panel).plot
            placed = plot.placed_labels()
            assert len(placed) == count
            assert all(QRectF(plot.rect()).adjusted(0, -1, 1, 1).contains(p[2]) for p in placed)
            for (_, end, box, _), (_, other_end, other, _) in combinations(placed, 2):
                assert (box & other).height() < 1e-6
                assert (end.y() - other_end.y()) * (box.y() - other.y()) >= 0


def test_the_lambda_return_is_named_at_its_lines_end_and_the_columns_hold_still(app):
    scene = replace(FOUR, panels=(("returns",),))
    app.show(scene.at(0, 22))  # one step before the end
    view = app.view("returns")
    before = view.plot.area
    assert not view.plot.placed_labels()
    app.show(scene.at(1))
    [(label, end, box, _)] = view.plot.placed_labels()
    level = sum(value * weight for _, value, weight in view.table()[1:])
    assert (label.names, label.notes) == (("λ-return",), (f"{level:.3f}",))
    assert end.toTuple() == pytest.approx((before.right(), view.plot.y_of(level)))
    assert view.plot.area == before and view.weight_plot.area.right() == before.right() < box.left()


def test_a_low_window_leaves_the_returns_weights_room_for_their_bars(open_window):
    scene = replace(FOUR, panels=(("experience", "update"), ("returns",)))
    view = open_window(scene.at(1), (1090, 550)).view("returns")
    assert min(view.plot.area.height(), view.weight_plot.area.height()) > 30


def test_of_many_weights_the_ten_largest_are_named(app):
    learners = {1: Learner("td0", 0.01, features="fourier:15")}
    scene = replace(Scene.of(built_in("random-walk-19")), learners=learners)
    app.show(replace(scene, panels=(("weight-history",),)).at(3))
    largest = np.argsort(-abs(app.picture.frame.track.weights))[:10]
    named = {label.names[0] for label in app.view("weight-history").plot.labels}
    assert named == {f"w{place + 1}" for place in largest}


def test_equal_markers_stand_at_their_true_place_and_all_show(app):
    app.show(replace(app.scene.at(20), learners=dict.fromkeys((1, 2, 3, 4), Learner("td0"))))
    plot, error = app.view("error").plot, app.picture.frame.track.errors[-1]
    [markers] = visible_items(plot, pg.ScatterPlotItem)
    assert np.transpose(markers.getData()).tolist() == [[20, error]] * 4
    middle, image = plot.to_pixels(20, error).toPoint(), plot.grab().toImage()
    seen = {image.pixelColor(middle + QPoint(x, y)).name() for x in range(15) for y in (0, 4)}
    assert seen >= {theme.learner_colour(number) for number in (1, 2, 3, 4)}
    assert app.view("error").describe().count("the same curve as learner 1") == 3


def test_a_figure_names_its_curves_and_settings_in_real_text_and_has_no_controls(app, tmp_path):
    app.show(app.scene.at(20))
    view = app.view("error")
    turn_wheel(view.plot, -1)
    before = view.grab().toImage()
    with view.as_figure():
        texts = svg_texts(view, tmp_path / "a.svg")
    assert all(words in texts for words in ("TD(λ)mean", "Monte-Carlomean", "this run", "0.2"))
    assert "after 20 episodes. TD(λ), α 0.1, λ 0.6" in texts
    assert "log x" not in texts and "Reset zoom" not in texts
    assert "<image" not in (tmp_path / "a.svg").read_text(encoding="utf-8")
    app.rest()
    assert view.grab().toImage() == before


def test_markup_in_a_label_stays_text(app, tmp_path):
    plot = app.view("values").plot
    plot.begin(named_axis("α<0.5", ["<b>A", "B"]), Axis("y", 0, 1))
    plot.curve((0, 1), (0, 1), theme.pen("#ff0000"), "<i>x")
    plot.text((0.5, 0.5), "<u>y", "#ff0000")
    plot.end()
    texts = svg_texts(app.view("values"), tmp_path / "a.svg")
    assert all(words in texts for words in ("α<0.5", "<b>A", "<i>x", "<u>y"))


def test_returns_and_their_weights_zoom_together_and_read_out_the_same_n(open_window):
    app = open_window(replace(FOUR, panels=(("returns",),)).at(1))
    view = app.view("returns")
    returns, weights = view.plot, view.weight_plot
    whole = returns.across.shown
    turn_wheel(weights, 2, weights.to_pixels(2.5, 0.1))
    app.click("Later moment")
    assert returns.across.shown == weights.across.shown != whole
    assert returns.x_of(2.5) == weights.x_of(2.5)
    lines = view.readout(QPointF(returns.x_of(2.5), returns.area.center().y()))
    lam = app.scene.learner.lam
    assert lines[0].text.startswith("3-step return")
    assert lines[2].text == f"Weight: {(1 - lam) * lam**2:.4f}"
    weights.reset_button.click()
    assert returns.across.shown == weights.across.shown == whole


def test_a_zoomed_histogram_reads_out_the_bin_under_the_pointer(open_window):
    view = open_window(replace(FOUR, panels=(("targets",),))).view("targets")
    turn_wheel(view.plot, 3, view.plot.to_pixels(0.5, -0.5))
    view.grab()
    # Every value starts at 0.5, and no step from the middle state pays anything.
    assert view.readout(view.plot.to_pixels(0.5, -0.5))[1].text.startswith("Near 0.5: 100.0%")
    assert view.readout(view.plot.to_pixels(0.54, -0.5))[1].text.startswith("Near 0.54: 0.0%")


def test_before_the_first_step_figures_give_no_advice(open_window, tmp_path):
    panels = ("update", "backup"), ("equivalence", "cues")
    app = open_window(replace(FOUR, panels=panels))
    advice = {"update": "Press", "backup": "Press", "equivalence": "Press", "cues": "Take"}
    for panel, word in advice.items():
        view = app.view(panel)
        assert word in svg_texts(view, tmp_path / "screen.svg")
        with view.as_figure():
            assert word not in svg_texts(view, tmp_path / "figure.svg")
