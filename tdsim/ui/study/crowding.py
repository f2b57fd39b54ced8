"""Charts with too many curves for each to have a band and a name."""

from dataclasses import replace
from itertools import groupby

from tdsim.engine.study.charts import Chart, Figure
from tdsim.model.documents.study import CURVES, SQUARED_ERROR

_MOST_CURVES = 20


def is_crowded(chart: Chart) -> bool:
    return len(chart.curves) > _MOST_CURVES


def uncrowded(figure: Figure) -> Figure:
    """Learning curves that would crowd one chart get a chart for each method."""
    chart, study = figure.charts[0], figure.study
    if not (study.figure in (CURVES, SQUARED_ERROR) and study.series[1:] and is_crowded(chart)):
        return figure
    by_method = (list(curves) for _, curves in groupby(chart.curves, lambda curve: curve.series))
    charts = [replace(chart, title=figure.family(curves), curves=curves) for curves in by_method]
    return replace(figure, charts=charts)
