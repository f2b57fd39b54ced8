"""What surrounds a figure's curves: the range of its axis, its caption and its notes."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from tdsim.engine.study.charts import Chart, Curve, Figure
from tdsim.model.arrays import Floats
from tdsim.model.documents.study import BEST, BIAS_VARIANCE, HEAT_MAP
from tdsim.model.notation.formula import brief
from tdsim.model.processes.environment import counted
from tdsim.ui.plotting.scales import round_range, round_up

MANY_CURVES = 20  # beyond this: thin lines, and no bands or labels on them
_STRETCHES = 30  # an axis grows for a band by about this part of itself at a time


def span_of(figure: Figure) -> tuple[float, float]:
    """The errors on show, with the whole band of every curve that stays among them."""
    low, high = _span_of_means(figure)
    banded = _banded(figure)
    if figure.study.figure == HEAT_MAP or not banded:
        return low, high
    gap = round_up((high - low) / _STRETCHES)
    bands = [(curve.y, *band_of(curve)) for chart in banded for curve in chart.curves]
    # A taller axis may take in another curve, and then needs room for that one's band too.
    while (top := _highest(upper for y, _, upper in bands if (y <= high).all())) > high:
        high = max(top, math.ceil(top / gap) * gap)
    bottom = min(float(np.fmin.reduce(lower[y <= high], initial=low)) for y, lower, _ in bands)
    return math.floor(bottom / gap) * gap if bottom < low else low, high


def band_of(curve: Curve) -> tuple[Floats, Floats]:
    """Two standard errors below and above the curve. No error is less than 0."""
    spread = 2 * curve.standard_error
    return np.maximum(curve.y - spread, 0), curve.y + spread


def _highest(edges: Iterable[Floats]) -> float:
    return max((float(np.fmax.reduce(edge, initial=0)) for edge in edges), default=0)


def _span_of_means(figure: Figure) -> tuple[float, float]:
    """One huge error must not flatten the rest, so it leaves by the top."""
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
    elif kind != HEAT_MAP and figure.runs > 1 and _banded(figure):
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


def label_of(figure: Figure, curve: Curve) -> str:
    return curve.label or shortened(figure.method(curve.series))


def divergence_of(curve: Curve) -> str:
    """What follows a learning curve's name if it has lost runs."""
    lost = curve.diverged_runs.max()
    return f": {lost:,} diverged" if lost else ""


def _banded(figure: Figure) -> list[Chart]:
    return [chart for chart in figure.charts if len(chart.curves) <= MANY_CURVES]


def _known_errors(charts: Sequence[Chart]) -> list[Floats]:
    known = (curve.y[~np.isnan(curve.y)] for chart in charts for curve in chart.curves)
    return [errors for errors in known if len(errors)]
