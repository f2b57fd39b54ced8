from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

import tdsim
from tdsim import Learner
from tdsim.engine.study.charts import Point
from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.presets import control_presets
from tdsim.model.documents.study import Series, Study
from tdsim.model.environments import RECIPES
from tdsim.ui.app.saving.documents import read_document
from tests.ui.test_study import click, column, shown

BIAS = tdsim.environment("maximisation-bias")
SMALL = Study(
    BIAS, 1, (Series(Learner("sarsa"), (0.2, 0.4)),), episodes=6, runs=3, measure="return"
)


@pytest.fixture
def page(app):
    app.window.show_tab("Study")
    return app.window.study


def test_cards_set_the_method_and_its_epsilons(app, page):
    shown(app, SMALL)
    app.choose("Method 1 algorithm", "Q-learning")
    app.type("Method 1 epsilon values", "0.1, 0.5")
    expected = [
        tdsim.run(BIAS, Learner("q-learning", a, epsilon=e), episodes=6, runs=3).returns.mean()
        for e in (0.1, 0.5)
        for a in (0.2, 0.4)
    ]
    figure = shown(app)
    assert column(figure, "value") == pytest.approx(expected)
    assert figure.shown.charts[0].best.y == pytest.approx(max(expected))
    assert page.study.mine_key and not app.all("Bias and variance")


def test_every_measure_is_drawn_in_every_figure(app, page):
    shown(app, SMALL)
    for measure in MEASURES.values():
        app.choose("Study measure", measure.title)
        for name in ("Heat map", "Best λ or n", "Learning curves", "Against α"):
            app.click(name)
            figure = shown(app)
            assert set(column(figure, "measure")) == {measure.axis}
            assert not figure.grab().isNull()


def test_the_task_follows_the_environment_and_can_be_switched(app, page):
    shown(app, SMALL)
    app.choose("Study task", "Evaluate a policy")
    assert (page.study.task, page.study.measure) == ("prediction", "error")
    assert not app.all("Study measure") and not app.all("Method 1 epsilon values", QLineEdit)
    app.choose("Study task", "Find the best")
    assert [each.learner.algorithm for each in page.study.series] == ["q-learning", "double-q"]
    app.choose("Study environment", RECIPES["random-walk"].title)
    assert page.study.task == "prediction" and not app.all("Study task")


def test_presets_are_offered_and_methods_at_one_setting_share_a_chart(app, page):
    menu = app.find("Experiment", QComboBox)
    assert all(menu.findText(each.title) >= 0 for each in control_presets().values())
    study = replace(control_presets()["figure-6.3"].study, environment=BIAS, episodes=2, runs=2)
    (view,) = shown(app, study).charts
    assert [curve.series for curve in view.chart.curves] == [1, 2, 3]


def test_total_steps_lie_across_and_a_click_explores_that_episode(app, page):
    study = replace(SMALL, figure="curves", measure="total-steps")
    (view,) = shown(app, study).charts
    curve = view.chart.curves[0]
    steps = tdsim.run(BIAS, curve.learners[0], episodes=6, runs=3).steps
    point = Point(curve, list(curve.x).index(4))
    assert view.plot.from_pixels(view.place_of(point)) == pytest.approx((np.sum(steps[:4]), 4))
    opened = []
    page.explore.disconnect()
    page.explore.connect(opened.append)
    click(view, point)
    assert (opened[0].task, opened[0].position.episodes) == ("control", 4)


def test_a_saved_study_of_control_opens(app, page, tmp_path):
    study = SMALL.with_series(0, replace(SMALL.series[0], epsilons=(0.1, "1/k")))
    shown(app, study)
    app.press("Ctrl+S")
    app.answer_file_dialog(path := tmp_path / "control.tdsim")
    assert read_document(path) == study
