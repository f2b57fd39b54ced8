import tracemalloc
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

import tdsim
from tdsim import Learner
from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.engine.study.experiment import Experiment
from tdsim.engine.study.scores import Measures
from tdsim.model.documents.presets import PRESETS
from tdsim.model.learners import ALGORITHMS
from tdsim.model.parameters import Choice
from tdsim.model.stopping import Stop

WALK, LONG_WALK = tdsim.environment("random-walk"), tdsim.environment("random-walk-19")
ALPHAS = np.linspace(0, 1, 18).tolist()  # more than one pass holds


def every_variant():
    for name, algorithm in ALGORITHMS.items():
        choices = {p.name: p.options for p in algorithm.parameters if isinstance(p, Choice)}
        for options in product(*choices.values()):
            yield Learner(name, **dict(zip(choices, options, strict=True)))


def label(learner):
    return "-".join(map(str, learner.options.values()))


def experiment_of(study, milestones=()):
    measures = Measures(study.episodes, np.array(milestones, np.int64), 0)
    return Experiment(study.environment, study.gamma, study.learners, measures, study.runs, 0)


@pytest.mark.parametrize("learner", list(every_variant()), ids=label)
@pytest.mark.parametrize(("name", "gamma"), [("random-walk-19", 1), ("gridworld-continuing", 0.9)])
def test_each_lane_is_the_scalar_learner_to_the_last_bit(learner, name, gamma):
    environment, learners = tdsim.environment(name), [learner]
    if alpha := learner.parameters.get("alpha"):
        alphas = ALPHAS + ["1/N"] * bool(alpha.word)
        lambdas = (0, 0.3, 1) if "lambda" in learner.parameters else (0.8,)
        learners = [replace(learner, alpha=a, lam=lam) for lam in lambdas for a in alphas]
    with interpreter_limit(-1):
        together = tdsim.curves(environment, learners, gamma=gamma, episodes=6, seed=3)
        alone = [tdsim.run(environment, e, gamma=gamma, episodes=6, seed=3) for e in learners]
    rounding = 1e-12 if learner.is_batch and learner.algorithm == "td0" else 0  # solved otherwise
    for found, expected in (
        (together.values[:, -1], [each.values for each in alone]),
        (together.rms_error, [each.rms_error for each in alone]),
        (together.diverged_runs, [each.diverged_runs for each in alone]),
    ):
        np.testing.assert_allclose(found, expected, rtol=0, atol=rounding)


def test_a_diverged_setting_leaves_its_neighbours_alone(both_ways):
    options = {"episodes": 5, "runs": 4}
    method = Learner("td-lambda", lam=1)
    mixed = tdsim.sweep(LONG_WALK, method, alpha=[1, 0.01, 0.9, 0.02], **options)
    calm = tdsim.sweep(LONG_WALK, method, alpha=[0.01, 0.02], **options)
    assert np.isnan(mixed.rms_error[0, ::2]).all()
    assert mixed.rms_error[0, 1::2].tolist() == calm.rms_error[0].tolist()
    lost = [tdsim.run(LONG_WALK, each, **options).diverged_runs for each in mixed.learners[0]]
    assert mixed.diverged_runs[0].tolist() == lost
    assert lost[0] > 0


@pytest.mark.parametrize("name", ["drifting-walk", "aliased-corridor", "blackjack"])
def test_a_sweeps_error_is_the_mean_of_a_runs_after_the_start(name):
    environment = tdsim.environment(name)
    options = {
        "episodes": 8 if name == "blackjack" else 110,
        "runs": 3 if name == "blackjack" else 52,
    }
    for learner in (Learner("n-step"), Learner("td0", updates="batch"), Learner("dp")):
        expected = tdsim.run(environment, learner, **options).rms_error[1:].mean()
        assert tdsim.sweep(environment, learner, **options).rms_error.item() == pytest.approx(
            expected
        )


def test_bias_variance_and_standard_error_are_those_of_the_exact_distribution():
    # After one episode V = G / 2, where G is geometric, with mean 1 and variance 2.
    loop, runs = tdsim.environment("loop"), 4_000
    found = tdsim.curves(loop, Learner("mc", 0.5, visits="first"), episodes=1, runs=runs)
    assert found.bias_squared[0] == pytest.approx([1, 0.25], abs=0.03)
    assert found.variance[0] == pytest.approx([0, 0.5], abs=0.06)
    # With one state the RMS error is |V − v|, whose mean square is bias² + variance.
    mean_square = found.rms_error**2 + found.standard_error**2 * (runs - 1)
    assert found.bias_squared + found.variance == pytest.approx(mean_square)


def test_results_do_not_depend_on_the_number_of_threads():
    learners = [Learner("true-online", alpha) for alpha in ALPHAS] + [Learner(updates="batch")]
    one, many = (tdsim.curves(WALK, learners, episodes=9, runs=170, threads=t) for t in (1, 5))
    for name in ("rms_error", "standard_error", "values", "state_variance"):
        assert getattr(one, name).tobytes() == getattr(many, name).tobytes()


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        tdsim.sweep(WALK, Learner(), alpha=ALPHAS, episodes=50, runs=runs, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(600)  # loads the compiled code
    assert peak(3_000) < 1.5 * peak(600)


def test_results_fill_in_and_stop_when_asked():
    stop, runs = Stop(), []
    study = replace(PRESETS["figure-12.6"].study, runs=100_000)

    def follow():
        for progress in experiment_of(study).stream():
            runs.append(progress.scores.overall.runs if progress.scores else 0)
            if runs[-1] == 100:
                stop.request()

    with pytest.raises(CancelledError):
        stop.run(follow)
    assert list(dict.fromkeys(runs)) == [0, 50, 100]
    assert runs.count(100) == 1


@cache
def errors_of(preset, place):
    """[row, column] of one series, over enough runs for the book's figures to hold to 0.01."""
    study = PRESETS[preset].study
    study = replace(study, series=study.series[place : place + 1], runs=300)
    return study.series[0], experiment_of(study).finish().overall.mean.reshape(
        study.series[0].shape
    )


@pytest.mark.parametrize(
    ("preset", "final"),
    [
        ("example-6.2", [0.036, 0.057, 0.072, 0.097, 0.083, 0.095, 0.108]),
        ("figure-6.2", [0.04, 0.057]),
    ],
)
def test_the_books_learning_curves(preset, final):
    errors = experiment_of(replace(PRESETS[preset].study, runs=400), [100]).finish().errors
    assert errors.mean[:, 0] == pytest.approx(final, abs=0.01)


def test_figure_7_2():
    series, errors = errors_of("figure-7.2", 0)
    assert series.lookaheads[:5] == (1, 2, 4, 8, 16)
    assert errors.min(axis=1)[:5] == pytest.approx([0.346, 0.279, 0.266, 0.279, 0.314], abs=0.01)


@pytest.mark.parametrize(
    ("preset", "least", "alpha"),
    [("figure-12.3", 0.265, 0.35), ("figure-12.6", 0.264, 0.3), ("figure-12.8", 0.257, 0.4)],
)
def test_the_figures_of_chapter_12(preset, least, alpha):
    series, errors = errors_of(preset, 0)
    best = series.learners[np.nanargmin(errors)]
    assert np.nanmin(errors) == pytest.approx(least, abs=0.01)
    assert (best.lam, best.alpha) == (0.8, pytest.approx(alpha, abs=0.051))


def test_the_summed_lambda_return_does_worse_than_the_books():
    assert np.nanmin(errors_of("best-lambda", 3)[1]) == pytest.approx(0.333, abs=0.01)
