"""A study's charts: curves' names, axes, zoom and export."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

import tdsim
from tdsim import Learner
from tdsim.engine.study.charts import Point
from tdsim.model.documents.presets import PRESETS, all_presets
from tdsim.model.documents.study import Series, Study
from tdsim.ui.plotting.end_labels import spread_out
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Caption
from tests.ui.test_study import shown

WALK = tdsim.environment("random-walk")
TWENTIETHS = tuple(i / 20 for i in range(21))


def walk(figure, alphas, lambdas, **changes):
    series = Series(Learner("td-lambda"), alphas, lambdas)
    return replace(Study(WALK, 1, (series,), figure, runs=3), **changes)


def names(view):
    """Each name on show, with its place. None may overlap another or leave the plot."""
    placed, plot = view.plot.placed_labels(), QRectF(view.plot.rect()).adjusted(-1, -1, 1, 1)
    boxes = [each.box.adjusted(0, 0.1, 0, -0.1) for each in placed]
    assert all(map(plot.contains, boxes))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    return {each.label.names[0]: each for each in placed}


def zoom_in(view, at):
    on_screen = view.plot.viewport().mapToGlobal(at)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at, on_screen, QPoint(), QPoint(0, 600), *keys, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(view.plot.viewport(), wheel)


def test_learning_curves_are_named_at_their_ends_in_the_order_of_their_errors(app):
    alphas = TWENTIETHS[:16]
    (view,) = shown(app, walk("curves", alphas, (0.5,))).charts
    finals = {
        f"α {alpha:g}": tdsim.run(
            WALK, Learner("td-lambda", alpha, lam=0.5), episodes=10, runs=3
        ).rms_error[-1]
        for alpha in alphas
    }
    named = names(view)
    downwards = sorted(named, key=lambda name: named[name].box.top())
    assert downwards == sorted(finals, key=finals.get, reverse=True)
    for name, error in finals.items():
        assert named[name].end.y() == pytest.approx(view.plot.y_of(error))


@pytest.mark.parametrize("count", [46, 300])
def test_of_too_many_curves_evenly_spaced_ones_are_named(open_window, count):
    lambdas = tuple(i / 500 for i in range(count))
    (view,) = shown(
        open_window(size=(1024, 600)), walk("against-alpha", (0.1, 0.2), lambdas)
    ).charts
    named = sorted(float(name.removeprefix("λ ")) for name in names(view))
    assert 10 <= len(named) < count and np.ptp(np.diff(named)) < 1e-9


def test_bias_and_variance_name_every_curve_beside_each_chart(open_window):
    study = replace(PRESETS["figure-7.2"].study, figure="bias-variance", runs=4)
    card = shown(open_window(size=(1024, 768)), study)
    assert len(card.charts) == 3
    for view in card.charts:
        assert list(names(view)) == [f"n {2**power}" for power in range(10)]
        assert view.plot.area.width() >= 80


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_figure_12_6_names_steep_curves_where_they_leave_the_chart(open_window, size):
    card = shown(open_window(size=size), PRESETS["figure-12.6"].study)
    for view in card.charts:
        named = {name.removeprefix("λ "): place for name, place in names(view).items()}
        assert set(named) == {"0", "0.4", "0.8", "0.9", "0.95", "0.975", "0.99", "1"}
        assert named["1"].above and not named["0"].above
        for curve in view.chart.curves:
            alpha, error = view.plot.from_pixels(named[curve.label[2:]].end)
            assert np.interp(alpha, curve.x, curve.y) == pytest.approx(error, abs=1e-3)
    headings = " ".join(each.text().replace("&nbsp;", " ") for each in card.findChildren(QLabel))
    assert "× λ 1<" in headings and "× λ 0<" not in headings
    assert card.charts[0].plot.area.height() == card.charts[1].plot.area.height()


def test_every_curve_of_every_preset_has_a_whole_name_of_its_own(open_window):
    app = open_window(size=(1024, 700))
    studies = [each.study for each in all_presets().values()]
    for study in (*studies, replace(PRESETS["best-lambda"].study, figure="curves")):
        for view in shown(app, replace(study, runs=2, episodes=min(study.episodes, 10))).charts:
            font = theme.font(theme.SMALL + 1, bold=True)
            placed = view.plot.placed_labels()
            written = {fitting_text(font, each.box.width(), *each.label.names) for each in placed}
            assert len(written - {"Visits μ"}) == len(view.chart.curves), (study, written)
            assert not any(name.endswith("…") for name in written)


def test_a_short_name_still_tells_a_curve_from_the_others(app):
    study = walk("curves", (0.1, 0.2), (0, 0.5), every_alpha=True)
    (view,) = shown(app, study).charts
    shortest = {label.names[-1] for label in view.plot.labels}
    assert shortest == {"0, 0.1", "0, 0.2", "0.5, 0.1", "0.5, 0.2"}
    twins = tuple(Series(Learner("td0"), (alpha,)) for alpha in (0.1, 0.2))
    (view,) = shown(app, replace(study, series=twins)).charts
    assert list(names(view)) == ["TD(0), α 0.1", "TD(0), α 0.2"]


def test_methods_with_one_curve_each_are_named_after_the_method(app):
    (view,) = shown(app, replace(PRESETS["figure-6.2"].study, runs=4)).charts
    assert list(names(view)) == ["Batch TD(0)", "Batch Monte-Carlo"]


@pytest.mark.parametrize("figure", ["against-alpha", "heat-map", "curves"])
def test_a_zoom_holds_as_runs_are_added_and_points_stay_readable(app, figure):
    study = walk(figure, TWENTIETHS[1:8], (0, 0.2, 0.4, 0.6))
    (view,) = shown(app, study).charts
    whole, point = view.plot.across.shown, Point(view.chart.curves[1], 3)
    zoom_in(view, view.place_of(point))
    zoomed = view.plot.across.shown, view.plot.up.shown
    assert np.ptp(zoomed[0]) < np.ptp(whole)
    assert view.point_at(view.place_of(point) + QPointF(1, 0)) == point
    (view,) = shown(app, replace(study, runs=6)).charts
    assert (view.plot.across.shown, view.plot.up.shown) == zoomed
    app.click("Reset zoom")
    assert view.plot.across.shown == whole


def test_the_keyboard_cursor_undoes_a_zoom_that_would_hide_it(app):
    card = shown(app, walk("curves", (0.1,), (0,)))
    (view,) = card.charts
    zoom_in(view, view.plot.area.center())
    assert not view.plot.across.shows(0)
    card.setFocus(Qt.FocusReason.TabFocusReason)
    app.press("Home")
    assert view.chosen.x == 0 and view.shows(view.chosen)


@pytest.mark.parametrize("kind", ["against-alpha", "heat-map"])
def test_a_negative_measure_to_be_maximised_is_on_show(app, kind):
    card = shown(app, walk(kind, (0.1, 0.2, 0.3), (0, 0.5)))
    (chart,) = card.shown.charts
    curves = [replace(curve, y=-100 * curve.y) for curve in chart.curves]
    returns = replace(chart, measure="return", curves=curves, higher_is_better=True)
    card.show_figure(replace(card.shown, charts=[returns]))
    (view,) = card.charts
    assert all(view.shows(Point(curve, place)) for curve in curves for place in range(3))
    assert view.span[1] < 0 and returns.best.y == max(curve.y.max() for curve in curves)


def test_an_exported_figure_names_its_settings_and_has_no_hint_or_cursor(app):
    def words():
        texts = [*card.findChildren(QLabel), *card.findChildren(Caption)]
        return " ".join(each.text() for each in texts if each.isVisible())

    card = shown(app, walk("best", (0.1, 0.2), (0, 0.5), seed=7))
    card.setFocus(Qt.FocusReason.TabFocusReason)
    before, cursor, area = words(), card.charts[0].chosen, card.charts[0].plot.area
    with card.as_figure():
        assert "Click" not in words() and card.charts[0].chosen is None
        for said in ("seed 7", "3 runs of 10 episodes", "α in {0.1, 0.2}", "2 standard errors"):
            assert said in words()
    app.rest()
    assert "Click" in before and words() == before
    assert cursor and (card.charts[0].chosen, card.charts[0].plot.area) == (cursor, area)


def test_crowded_names_spread_evenly_within_their_room():
    assert spread_out(np.array([52.0, 48, 0, 99]), 10, 100).tolist() == [55, 45, 5, 95]
    assert spread_out(np.array([0.0, 1, 99]), np.array([20, 10, 30]), 100).tolist() == [10, 25, 85]


@pytest.mark.parametrize(
    "study",
    [
        replace(PRESETS["best-lambda"].study, runs=4),
        replace(PRESETS["figure-7.2"].study, runs=4),
        walk("curves", (0.6, 0.9), (0.9,)),
    ],
    ids=["best", "against alpha", "curves"],
)
def test_the_axes_hold_the_band_of_every_curve_that_stays_within_them(app, study):
    view = shown(app, study).charts[0]
    up = view.plot.axes[1]
    inside = [curve for curve in view.chart.curves if (curve.y <= up.high).all()]
    assert inside
    for curve in inside:
        assert (curve.y + 2 * curve.standard_error).max() <= up.high
        assert max(0, (curve.y - 2 * curve.standard_error).min()) >= up.low
