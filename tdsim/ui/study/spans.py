"""The range of the measure that a figure shows. One huge value must not flatten the rest."""

import math
from collections.abc import Sequence

import numpy as np

from tdsim.engine.study.charts import Chart, Curve, Figure
from tdsim.model.arrays import Floats
from tdsim.model.documents.study import (
    BIAS_VARIANCE,
    HEAT_MAP,
    SINGLE_RUNS,
    SQUARED_ERROR,
    VALUES,
    WEIGHTS,
)
from tdsim.ui.plotting.axes import Span
from tdsim.ui.plotting.scales import round_range, round_up
from tdsim.ui.study.crowding import is_crowded

_STRETCHES = 30  # an axis grows for a band by about this part of itself at a time
_WILD_SHARE = 0.01  # of single runs' points, which may lie beyond either end
_WILD_FACTOR = 8  # the calmest curve of squared errors fills at least this part of the axis
_WORST_SHARE = 0.05  # of a curve of returns, which may lie below the axes


def band_of(curve: Curve) -> tuple[Floats, Floats]:
    """Two standard errors below and above the curve. It goes below 0 only if the curve does."""
    spread, floor = 2 * curve.standard_error, -np.inf if (curve.y < 0).any() else 0
    return np.maximum(curve.y - spread, floor), curve.y + spread


def span_of(figure: Figure) -> Span:
    """The means on show, with the whole band of every curve that stays among them."""
    low, high = _span_of_means(figure)
    curves = [curve for chart in figure.charts if not is_crowded(chart) for curve in chart.curves]
    if figure.study.figure == HEAT_MAP or not curves:
        return low, high
    gap = round_up((high - low) / _STRETCHES)
    bands = [(curve.y, *band_of(curve)) for curve in curves]
    # A taller axis may take in another curve, and then needs room for that one's band too.
    while tops := [up.max() for y, _, up in bands if (y <= high).all() and up.max() > high]:
        high = max(*tops, math.ceil(max(tops) / gap) * gap)
    edges = (lower[(low <= y) & (y <= high)] for y, lower, _ in bands)
    bottom = min(float(np.fmin.reduce(edge, initial=low)) for edge in edges)
    return math.floor(bottom / gap) * gap if bottom < low else low, float(high)


def _span_of_means(figure: Figure) -> Span:
    curves = _known_means(figure.charts)
    if not curves:
        return round_range(0, figure.initial_error or 1)
    least, most = min(float(y.min()) for y in curves), max(float(y.max()) for y in curves)
    if figure.charts[0].higher_is_better:
        floor = min(float(np.quantile(y, _WORST_SHARE, method="lower")) for y in curves)
        return round_range(floor, most)
    if figure.study.figure == SINGLE_RUNS:
        return round_range(*np.quantile(np.concatenate(curves), (_WILD_SHARE, 1 - _WILD_SHARE)))
    if figure.study.figure == SQUARED_ERROR:
        return round_range(
            0, min(most, _WILD_FACTOR * min(float(y.max()) for y in curves)) or most or 1
        )
    if least < 0 or figure.study.figure in (VALUES, WEIGHTS):
        return round_range(least, most)
    if figure.by_episode:
        # Bias and variance are parts of the first chart's error, which alone sets the scale.
        leading = figure.charts[:1] if figure.study.figure == BIAS_VARIANCE else figure.charts
        peaks = sorted(float(y.max()) for y in _known_means(leading) or curves)
        usual = max(peaks[(len(peaks) - 1) // 4], *(float(y[0]) for y in curves))
        ceiling = 3 * usual if usual and peaks[-1] > 10 * usual else peaks[-1]
        return round_range(0, ceiling or 1)
    ceiling = max(figure.initial_error, 1.5 * least) or 1
    ceiling = max(ceiling, *(dip for y in curves if (dip := float(y.min())) <= 2 * ceiling))
    low, high = round_range(least, min(most, ceiling))
    return max(low, 0), high


def _known_means(charts: Sequence[Chart]) -> list[Floats]:
    known = (curve.y[~np.isnan(curve.y)] for chart in charts for curve in chart.curves)
    return [means for means in known if len(means)]
