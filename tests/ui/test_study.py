from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider

import tdsim
from tdsim import Learner
from tdsim.engine.study.charts import Point
from tdsim.model.documents.presets import PRESETS, all_presets
from tdsim.model.documents.study import FIGURE, Series, Study
from tdsim.model.learners import ALGORITHMS
from tdsim.ui.app.exporting.pictures import save_picture
from tests.driver import LEFT_BUTTON

WALK = tdsim.environment("random-walk")
SMALL = Study(WALK, 0.9, (Series(Learner("td-lambda"), (0.3, 0.1, 0.2), (0, 0.5)),), runs=6, seed=4)


@pytest.fixture
def page(app):
    app.window.show_tab("Study")
    return app.window.study


def shown(app, study=None):
    if study:
        app.window.show_document(study)
    app.rest()
    return app.window.study.figure


def column(figure, name, measure=None):
    header, *rows = figure.table()
    kept = [row for row in rows if measure in (None, row[header.index("measure")])]
    return [row[header.index(name)] for row in kept]


def click(view, point):
    QTest.mouseClick(view.plot.viewport(), LEFT_BUTTON, pos=view.place_of(point).toPoint())


def test_the_figure_shows_the_sweep_and_follows_its_controls(app, page):
    shown(app, SMALL)
    app.click("More about the study’s environment")
    for name, text in {
        "Study length": "7",
        "Study left-reward": "-1",
        "Study gamma": "0.8",
        "Study initial": "0.2",
        "Study episodes": "5",
        "Study runs": "3",
        "Method 1 lambda values": "0.2, 0.4, ..., 0.8",
    }.items():
        app.type(name, text)
    expected = tdsim.sweep(
        tdsim.environment("random-walk", length=7, left_reward=-1),
        Learner("td-lambda", initial=0.2),
        alpha=[0.1, 0.2, 0.3],
        lam=[0.2, 0.4, 0.6, 0.8],
        gamma=0.8,
        episodes=5,
        runs=3,
        seed=4,
    )
    assert column(shown(app), "value") == expected.rms_error.ravel().tolist()
    assert f"λ {expected.best.lam:g}, α {expected.best.alpha:g}" in page.figure.describe()
    app.click("Best λ or n")
    assert column(shown(app), "value") == expected.rms_error.min(axis=1).tolist()


def test_bias_and_variance_are_shown_overall_and_for_one_state(app, page):
    study = replace(SMALL, series=(Series(Learner("mc")),), figure="bias-variance")
    expected = tdsim.curves(WALK, Learner("mc"), gamma=0.9, episodes=10, runs=6, seed=4)
    assert column(shown(app, study), "value", "bias²") == expected.bias_squared[0].tolist()
    app.choose("State for bias and variance", "State B")
    assert not page.runner.busy
    assert column(shown(app), "value", "variance") == expected.state_variance[0, :, 1].tolist()


@pytest.mark.parametrize("figure", FIGURE.options)
def test_a_click_opens_that_setting_on_the_first_run(app, page, figure):
    view = shown(app, replace(SMALL, figure=figure, runs=1)).charts[0]
    point = Point(view.chart.curves[-1], len(view.chart.curves[-1].x) - 1)
    click(view, point)
    assert app.window.tab == "Explore"
    scene = app.scene
    assert (scene.learner, scene.seed, scene.gamma) == (point.learner, 4, 0.9)
    assert scene.learner.lam == 0.5
    alone = tdsim.run(WALK, point.learner, gamma=0.9, episodes=10, seed=4)
    assert app.picture.frame.tracks[1].values.tolist() == alone.values.tolist()
    errors = alone.rms_error
    height = {"curves": errors[-1], "bias-variance": errors[-1] ** 2}.get(figure, errors[1:].mean())
    assert point.y == pytest.approx(height)


def test_points_are_reached_and_opened_by_keyboard(app, page):
    figure = shown(app, SMALL)
    figure.setFocus(Qt.FocusReason.TabFocusReason)
    assert figure.charts[0].chosen == figure.shown.charts[0].best
    lam = figure.charts[0].chosen.learner.lam
    app.press("Up", "Home", "Right")
    assert f"λ {0.5 - lam:g}, α 0.2" in figure.accessibleDescription()
    app.press("Return")
    assert (app.scene.learner.lam, app.scene.learner.alpha) == (0.5 - lam, 0.2)


def test_every_preset_draws_every_figure(app, page, tmp_path):
    for preset in PRESETS.values():
        app.choose("Experiment", preset.title)
        assert page.study == preset.study
    for name, figure in zip(PRESETS, FIGURE.options * 2, strict=False):
        card = shown(app, replace(PRESETS[name].study, figure=figure, runs=4))
        assert len(card.table()) > 2 and card.title in card.describe()
        save_picture(card, tmp_path / "figure.pdf")


def test_every_algorithm_can_be_chosen_and_drawn(app, page):
    shown(app, replace(SMALL, series=(Series(Learner("mc"), (0.1, "1/N")),), runs=2))
    app.click("Add method")
    for algorithm, figure in zip(ALGORITHMS.values(), FIGURE.options * 2, strict=False):
        app.choose("Method 1 algorithm", algorithm.title)
        card = shown(app, replace(page.study, figure=figure))
        assert algorithm.title in {name.split(",")[0] for name in column(card, "method")}
    app.click("Remove method 1")
    assert [each.learner.algorithm for each in page.study.series] == ["td-lambda"]


def test_divergence_is_marked_and_does_not_flatten_the_rest(app, page):
    view = shown(app, PRESETS["figure-12.6"].study).charts[0]
    assert view.span == pytest.approx((0.24, 0.55))  # the best point's band dips below 0.25
    assert np.nanmax([curve.y for curve in view.chart.curves]) > 100
    wildest = Point(curve := view.chart.curves[-1], int(np.isnan(curve.y).argmax()))
    assert "runs diverged" in view.readout(view.place_of(wildest))[2].text


def test_a_long_study_fills_in_and_can_be_cancelled(app, page, qtbot):
    page.show_study(replace(SMALL, runs=1_000_000))
    qtbot.waitUntil(lambda: page.runner.findings is not None, timeout=60_000)
    app.click("Cancel")
    runs = page.figure.shown.runs
    assert 0 < runs < 1_000_000 and not page.runner.busy
    expected = tdsim.sweep(
        WALK, Learner("td-lambda"), lam=0, gamma=0.9, episodes=10, runs=runs, seed=4
    )
    assert column(shown(app), "value")[0] == expected.rms_error.item()
    app.find("Run again").click()
    assert page.runner.busy  # and closing the window must stop it


def test_an_invalid_study_is_refused_with_the_reason(app, page):
    said = []
    page.said.connect(said.append)
    shown(app, SMALL)
    app.type("Method 1 alpha values", "")
    app.type("Method 1 alpha values", "0, 0.0002, ..., 0.9")
    assert page.study == SMALL and "9,002 settings" in said[0]
    assert app.find("Method 1 alpha values", QLineEdit).text() == "0.3, 0.1, 0.2"
    assert "fewer runs" in shown(app, replace(SMALL, runs=10**6, episodes=10**5)).describe()
    page.offer_environment(tdsim.from_episodes("A,1"))
    app.choose("Study environment", "From Explore: Episodes")
    assert "no true values" in shown(app).describe()


def test_a_drag_is_undone_as_one_step(app, page):
    before = column(shown(app, SMALL), "value")
    app.drag("Study episodes", 2, 3, 4)
    assert page.study.episodes == 5 and column(shown(app), "value") != before
    page.store.undo()
    assert page.study == SMALL and column(shown(app), "value") == before
    assert page.store.can_redo()


def test_kinds_of_figure_that_do_not_fit_as_buttons_are_offered_in_a_menu(open_window):
    app = open_window(size=(900, 550))
    baird = replace(all_presets()["figure-11.2"].study, runs=1)
    shown(app, baird)
    assert not app.all("Learning curves")
    app.choose("Kind of figure", "Learning curves")
    assert app.window.study.study.figure == "curves"
    shown(app, SMALL)
    button = app.find("Learning curves")
    assert button.width() >= button.sizeHint().width() and not app.all("Kind of figure")


def test_presenting_keeps_the_presets_and_gives_the_figure_room(app, page):
    width = shown(app, SMALL).width()
    page.set_presenting(True)
    app.rest()
    assert shown(app).width() > width
    assert app.all("Experiment") and app.all("Study runs", QSlider) and not app.all("Add method")
