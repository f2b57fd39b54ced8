"""What surrounds a figure's curves: the range of its axis, its caption and its notes."""

from collections.abc import Sequence

import numpy as np

from tdsim.engine.study.charts import Chart, Figure
from tdsim.model.arrays import Floats
from tdsim.model.environment import counted
from tdsim.model.formula import brief
from tdsim.model.study import BEST, BIAS_VARIANCE, HEAT_MAP
from tdsim.ui.drawing.scales import round_range

MANY_CURVES = 20  # beyond this: thin lines, and no bands or labels


def span_of(figure: Figure) -> tuple[float, float]:
    """The errors on show. One huge error must not flatten the rest, so it leaves by the top."""
    curves = _known_errors(figure.charts)
    if not curves:
        return round_range(0, figure.initial_error or 1)
    if figure.by_episode:
        peaks = sorted(float(y.max()) for y in _known_errors(figure.charts[:1]) or curves)
        usual = max(peaks[(len(peaks) - 1) // 4], *(float(y[0]) for y in curves))
        ceiling = 3 * usual if usual and peaks[-1] > 10 * usual else peaks[-1]
        return round_range(0, ceiling or 1)
    least, most = min(float(y.min()) for y in curves), max(float(y.max()) for y in curves)
    ceiling = max(figure.initial_error, 1.5 * least) or 1
    ceiling = max(ceiling, *(dip for y in curves if (dip := float(y.min())) <= 2 * ceiling))
    low, high = round_range(least, min(most, ceiling))
    return max(low, 0), high


def captions_of(figure: Figure) -> tuple[str, ...]:
    study = figure.study
    runs = counted(figure.runs, "run")
    if figure.runs < study.runs:
        runs = f"{figure.runs:,} of {study.runs:,} runs"
    where = f"{study.environment.title} · γ {brief(study.gamma)}"
    return f"{where} · {runs}", runs


def notes_of(figure: Figure) -> tuple[str, ...]:
    """How to read the figure, in ever fewer words."""
    study, kind = figure.study, figure.study.figure
    curves = [curve for chart in figure.charts for curve in chart.curves]
    notes = []
    if not figure.by_episode:
        what = "Colour: RMS error," if kind == HEAT_MAP else "Error is the"
        span = f"the first {study.episodes:,} episodes" if study.episodes > 1 else "one episode"
        notes.append(f"{what} mean over {span}.")
    elif not study.every_alpha and any(min(series.shape) > 1 for series in study.series):
        notes.append("Each λ or n is at its best α.")
    if kind == BIAS_VARIANCE:
        notes.append("Bias: how far the mean estimate is off. Variance: how much runs differ.")
    elif kind != HEAT_MAP and any(len(chart.curves) > MANY_CURVES for chart in figure.charts):
        notes.append("The key names some of the curves.")
    elif kind != HEAT_MAP and figure.runs > 1:
        notes.append("Bands: ± 2 standard errors.")
    if any(curve.diverged_runs.any() for curve in curves):
        crosses = (
            "× marks where runs begin to diverge."
            if kind != BEST
            else "× marks divergence at every α."
        )
        notes.append("Hatched: some run diverged." if kind == HEAT_MAP else crosses)
    top = span_of(figure)[1]
    if kind == HEAT_MAP and any((curve.y > top).any() for curve in curves):
        notes.append(f"The scale stops at {brief(top)}.")
    notes.append("Click a point to explore it.")
    return tuple("   ".join(notes[:count]) for count in range(len(notes), 0, -1))


def shortened(method: str) -> str:
    """Without its aside, which the key gives."""
    return method.partition(" (")[0]


def _known_errors(charts: Sequence[Chart]) -> list[Floats]:
    known = (curve.y[~np.isnan(curve.y)] for chart in charts for curve in chart.curves)
    return [errors for errors in known if len(errors)]
