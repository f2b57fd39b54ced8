"""Every curve of a study is named, and the axes hold its band."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QSizeF

import tdsim
from tdsim import Learner
from tdsim.model.documents.presets import PRESETS
from tdsim.model.documents.study import Series, Study
from tdsim.ui.plotting.end_labels import spread_out
from tdsim.ui.study.end_labels import EndLabels
from tdsim.ui.study.key import Key
from tdsim.ui.study.labels import label_boxes, label_font
from tdsim.ui.theme.painting import width_of

WALK = tdsim.environment("random-walk")
TWENTIETHS = tuple(i / 20 for i in range(21))


def shown(app, study):
    app.window.show_tab("Study")
    app.window.study.show_study(study)
    app.window.study.finish()
    app.rest()
    return app.window.study.figure


def walk(figure, alphas, lambdas, **changes):
    series = Series(Learner("td-lambda"), alphas, lambdas)
    return replace(Study(WALK, 1, (series,), figure, runs=3), **changes)


def entries(card):
    keys = (key for key in card.findChildren(Key) if key.isVisible())
    return {entry.text: entry.colours for key in keys for entry in key.entries if entry.colours}


def test_the_key_gives_each_of_many_curves_its_own_entry_and_colour(app):
    lambdas = tuple(i / 40 for i in range(41))
    named = entries(shown(app, walk("against-alpha", (0.1, 0.2), lambdas)))
    assert list(named) == [f"λ {lam:g}" for lam in lambdas]
    assert len(set(named.values())) == 41


def test_hundreds_of_curves_are_all_covered_by_ranges(app):
    card = shown(app, walk("curves", TWENTIETHS, (0, 0.5, 1), every_alpha=True))
    assert list(entries(card)) == ["λ 0, α 0 to 1", "λ 0.5, α 0 to 1", "λ 1, α 0 to 1"]
    card = shown(app, walk("against-alpha", (0.1, "1/N"), tuple(i / 100 for i in range(80))))
    assert list(entries(card)) == [f"λ {i / 10:g} to 0.{i}9" for i in range(8)]


def test_learning_curves_are_named_at_their_ends_in_the_order_of_their_errors(app):
    alphas = TWENTIETHS[:16]
    card = shown(app, walk("curves", alphas, (0.5,)))
    column = card.findChild(EndLabels)
    labels = sorted(column.labels(), key=lambda label: label.y)
    finals = {
        f"α {alpha:g}": tdsim.run(
            WALK, Learner("td-lambda", alpha, lam=0.5), episodes=10, runs=3
        ).rms_error[-1]
        for alpha in alphas
    }
    assert [label.text for label in labels] == sorted(finals, key=finals.get, reverse=True)
    assert all(lower.y - upper.y >= 15 for upper, lower in pairwise(labels))
    plot = card.panels[0].surface
    assert column.isVisible() and column.pos() == plot.geometry().topRight() + QPoint(1, 0)
    assert [label.end for label in labels] == pytest.approx(
        [plot.y_of(finals[label.text]) for label in labels]
    )


def test_the_key_takes_over_when_the_window_is_too_low_for_the_column(app):
    app.window.resize(1366, 1080)
    card = shown(app, walk("curves", TWENTIETHS, (0, 0.5), every_alpha=True))
    assert card.findChild(EndLabels).isVisible() and list(entries(card)) == ["TD(λ)"]
    app.window.resize(1366, 768)
    app.rest()
    assert not card.findChild(EndLabels).isVisible() and len(entries(card)) == 42


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_bias_and_variance_name_every_curve_beside_each_chart(open_window, size):
    study = replace(PRESETS["figure-7.2"].study, figure="bias-variance", runs=4)
    card = shown(open_window(size=size), study)
    columns = card.findChildren(EndLabels)
    assert len(card.panels) == 3
    for panel, column in zip(card.panels, columns, strict=True):
        plot, labels = panel.surface, column.labels()
        assert column.isVisible() and column.pos() == plot.geometry().topRight() + QPoint(1, 0)
        assert [label.text for label in labels] == [f"n {2**power}" for power in range(10)]
        ends = [plot.y_of(curve.y[-1]) for curve in panel.chart.curves]
        assert [label.end for label in labels] == pytest.approx(ends)
        assert np.diff(sorted(label.y for label in labels)).min() >= 15
        assert plot.area.width() >= 80


def test_an_unfinished_study_of_another_kind_replaces_all_the_charts(app):
    figure = shown(app, walk("bias-variance", (0.1, 0.2), (0,))).shown
    card = shown(app, walk("against-alpha", (0.1, 0.2), (0, 1)))
    card.show_figure(figure, settled=False)
    assert all(panel.surface.isVisible() for panel in card.panels)
    assert [panel.chart.title for panel in card.panels] == [
        "Mean squared error",
        "= Bias²",
        "+ Variance",
    ]


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_figure_12_6_names_every_curve_and_every_cross(open_window, size):
    card = shown(open_window(size=size), PRESETS["figure-12.6"].study)
    for panel in card.panels:
        layout, curves = panel._laid_out(), panel.chart.curves
        names = {label.text.removeprefix("× "): label for label in layout.on_top}
        on_top = {text.removeprefix("λ "): label.meets for text, label in names.items()}
        on_curves = {text.removeprefix("λ ") for text, box in layout.labels if box}
        assert {*on_top, *on_curves} == {"0", "0.4", "0.8", "0.9", "0.95", "0.975", "0.99", "1"}
        for curve in (each for each in curves if each.diverged_runs.any()):
            first = curve.x[curve.diverged_runs > 0][0]
            assert on_top[curve.label[2:]] == pytest.approx(panel.surface.x_of(first))
        spans = [(each.x, width_of(each.text, label_font()) / 2) for each in layout.on_top]
        assert all(x + half < next_x - other for (x, half), (next_x, other) in pairwise(spans))
    assert card.panels[0].chart.curves[-1].diverged_runs.any()
    assert card.panels[0]._laid_out().on_top[0].text == "× λ 1"
    assert card.panels[0].area.height() == card.panels[1].area.height()


def test_methods_with_one_curve_each_are_named_beside_the_chart(app):
    card = shown(app, replace(PRESETS["figure-6.2"].study, runs=4))
    labels = card.findChild(EndLabels).labels()
    assert [label.text for label in labels] == ["Batch TD(0)", "Batch Monte-Carlo"]
    assert not any(box for _, box in card.panels[0]._laid_out().labels)


def test_a_label_on_a_curve_leaves_its_end_in_view():
    level = np.array([[0.0, 50], [300, 50]])
    (box,) = label_boxes([level], [QSizeF(60, 20)], QRectF(0, 0, 300, 100), [])
    assert box.center().y() == 50 and 270 <= box.right() <= 285


def test_crowded_rows_part_evenly_and_stay_in_the_column():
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
    panel = shown(app, study).panels[0]
    up = panel.surface.axes[1]
    inside = [curve for curve in panel.chart.curves if (curve.y <= up.high).all()]
    assert inside
    for curve in inside:
        assert (curve.y + 2 * curve.standard_error).max() <= up.high
        assert max(0, (curve.y - 2 * curve.standard_error).min()) >= up.low
