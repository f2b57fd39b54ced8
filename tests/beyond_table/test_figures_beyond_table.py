"""The book's figures, from the presets in compiled code, with as few runs as tell them apart."""

from dataclasses import replace

import numpy as np
import pytest

import tdsim
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.study.figures import experiment_for, figure_of
from tdsim.model.documents.presets import beyond_table_presets
from tdsim.model.documents.study import Series


def charts_of(name, **changes):
    study = replace(beyond_table_presets()[name].study, **changes)
    experiment = experiment_for(study)
    with interpreter_limit(-1):
        return figure_of(study, experiment, experiment.finish()).charts


def test_example_5_4():
    curves = charts_of("example-5.4", runs=1_000, episodes=100)[0].curves
    ordinary, weighted = (np.interp(range(101), curve.x, curve.y) for curve in curves)
    assert ordinary[[20, 100]] == pytest.approx([10.156 / 20, 10.156 / 100], rel=0.25)
    assert weighted[1] == pytest.approx(0.1923, abs=0.03)  # exact, over all the hands
    assert weighted.max() == pytest.approx(0.51, abs=0.05)  # by dealing 400,000 hands directly
    assert weighted[100] == pytest.approx(ordinary[100], rel=0.25)


def test_example_5_5():
    charts = charts_of("example-5.5")
    late = charts[0].curves[0].x >= 500
    ordinary, weighted = (
        np.mean([(run.y[late] - 1) ** 2 for run in chart.curves if run.series], axis=0)
        for chart in charts
    )
    assert ordinary.min() > 0.001
    assert weighted.max() < 1e-25


def test_figure_9_1():
    learned, truth = charts_of("figure-9.1")[0].curves
    best = tdsim.fits(tdsim.environment("random-walk-1000"), "groups:10").best_fit
    assert truth.y[0] == pytest.approx(-0.92196, abs=1e-5)
    assert learned.y == pytest.approx(best, abs=0.05)


def test_figure_9_2():
    [series] = beyond_table_presets()["figure-9.2"].study.series
    few = Series(series.learner, series.alphas, (1, 2, 4, 8, 16))
    least = [curve.y.min() for curve in charts_of("figure-9.2", series=(few,))[0].curves]
    assert least == pytest.approx([0.35, 0.305, 0.29, 0.30, 0.335], abs=0.015)


def test_figure_9_5():
    low, high, *fourier = (curve.y[-1] for curve in charts_of("figure-9.5", runs=3)[0].curves)
    assert [low, *fourier] == pytest.approx([0.13, 0.06, 0.06], abs=0.02)
    assert 0.085 < high < low  # without noise, the expected updates of order 20 would reach 0.085


def test_figure_9_10():
    curves = charts_of("figure-9.10", runs=3)[0].curves
    assert [curve.y[-1] for curve in curves] == pytest.approx([0.075, 0.117], abs=0.02)


@pytest.mark.parametrize(("name", "last"), [("figure-11.2", 335), ("figure-11.5", -2.34)])
def test_figures_11_2_and_11_5(name, last):
    weights = charts_of(name, runs=400)[0].curves
    assert [curve.y[0] for curve in weights] == [1, 1, 1, 1, 1, 1, 10, 1]
    assert weights[7].y[-1] == pytest.approx(last, rel=0.06)


def test_each_lane_is_the_interpreted_learner_to_the_last_bit():
    star = tdsim.environment("baird")
    learners = [tdsim.Learner("tdc", alpha) for alpha in (0.005, 0.02, 1)]
    with interpreter_limit(-1):
        together = tdsim.curves(star, learners, episodes=3)
    with interpreter_limit(np.inf):
        alone = [tdsim.run(star, learner, episodes=3) for learner in learners]
    np.testing.assert_array_equal(together.rms_error, [each.rms_error for each in alone])
    assert together.diverged_runs.tolist() == [0, 0, 1]
