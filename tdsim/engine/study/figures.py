"""From a study to its experiment, and from the experiment's scores to the study's figure."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from tdsim.engine.study.chart_maker import FEWEST_MILESTONES, ChartMaker
from tdsim.engine.study.charts import Chart, Figure
from tdsim.engine.study.control_experiment import ControlExperiment
from tdsim.engine.study.experiment import Experiment, spread_milestones
from tdsim.engine.study.scores import Measures, Scores
from tdsim.engine.study.single_runs import SingleRuns
from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.study import (
    AGAINST_ALPHA,
    BEST,
    BIAS_VARIANCE,
    CURVES,
    HEAT_MAP,
    LOGARITHMIC,
    SINGLE_RUNS,
    SQUARED_ERROR,
    VALUES,
    WEIGHTS,
    Study,
)
from tdsim.model.errors import InputError
from tdsim.model.features.basis import basis_for
from tdsim.model.learning.algorithm import CONTROL

_MOST_MILESTONES = 201
_COMFORTABLY_KEPT = 500_000  # means, over settings, milestones and states
_FROM_VALUES = (BIAS_VARIANCE, VALUES, *LOGARITHMIC)  # figures that need each state's value


def experiment_key(study: Study) -> Hashable:
    """Studies with one key are drawn from the same scores."""
    figure = study.figure if study.figure in (WEIGHTS, *_FROM_VALUES) else AGAINST_ALPHA
    return replace(study, figure=figure, state=None, every_alpha=False)


def experiment_for(study: Study) -> Experiment:
    states = study.environment.end if study.figure in _FROM_VALUES else 0
    if study.figure == WEIGHTS:
        states = _weight_count(study)
    fitting = _COMFORTABLY_KEPT // (len(study.learners) * max(states, 1))
    milestones = spread_milestones(
        study.episodes, min(max(fitting, FEWEST_MILESTONES), _MOST_MILESTONES)
    )
    if study.figure in LOGARITHMIC:
        spaced = np.geomspace(1, study.episodes, len(milestones))
        milestones = np.unique(spaced.round().astype(np.int64))
    if MEASURES[study.measure].of_episodes:
        milestones = np.unique(np.maximum(milestones, 1))
    measures = Measures(study.episodes, milestones, states)
    parts = study.environment, study.gamma, study.learners, measures, study.runs, study.seed
    if study.task == CONTROL:
        return ControlExperiment(*parts, (study.measure,))
    if study.figure == SINGLE_RUNS:
        return SingleRuns(*parts, error=study.error)
    return Experiment(*parts, error=study.error, of_weights=study.figure == WEIGHTS)


def _weight_count(study: Study) -> int:
    bases = (basis_for(study.environment, each.learner) for each in study.series)
    counts = {len(basis.names) if basis else 0 for basis in bases}
    if len(counts) > 1 or 0 in counts:
        raise InputError("to draw weights, every method needs features, and equally many")
    return counts.pop()


def figure_of(study: Study, experiment: Experiment, scores: Scores) -> Figure:
    maker, measured = ChartMaker(study, experiment, scores), MEASURES[study.measure].title
    where = "" if study.state is None else f" of V({study.state})"
    title, make = {
        AGAINST_ALPHA: (f"{measured} against step size", maker.against_alpha),
        HEAT_MAP: (f"{measured} for every setting", maker.heat_maps),
        BEST: (f"{measured} at the best step size", maker.best),
        CURVES: ("Learning curves", maker.learning_curves),
        BIAS_VARIANCE: (f"Bias and variance{where}", maker.bias_and_variance),
        SQUARED_ERROR: (f"Mean squared error{where}", maker.squared_error),
        SINGLE_RUNS: ("The first runs, one by one", maker.single_runs),
        VALUES: ("Estimates after the last episode", maker.values),
        WEIGHTS: ("Weights", maker.weights),
    }[study.figure]
    charts = list(make())
    if study.figure == AGAINST_ALPHA and study.task == CONTROL:
        charts = _together(charts)
    initial = float(np.nan_to_num(scores.errors.mean[:, 0]).max())
    return Figure(study, scores.overall.runs, title, charts, initial)


def _together(charts: list[Chart]) -> list[Chart]:
    """Methods that have one curve each share a chart, as in the book's Figure 6.3."""
    curves = [curve for chart in charts for curve in chart.curves]
    one_each = len(curves) == len(charts) > 1
    return [replace(charts[0], title="", curves=curves)] if one_each else charts
