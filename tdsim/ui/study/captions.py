"""The words around a figure: its caption, headings, curves' names, notes and settings."""

from html import escape
from itertools import groupby

from tdsim.engine.study.charts import Chart, Curve, Figure, rounded, setting_of
from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.study import (
    AGAINST_ALPHA,
    BEST,
    BIAS_VARIANCE,
    HEAT_MAP,
    LOGARITHMIC,
    SINGLE_RUNS,
    WEIGHTS,
)
from tdsim.model.notation.formula import brief
from tdsim.model.notation.lists import write_list
from tdsim.model.processes.environment import counted
from tdsim.ui.study.colours import text_colour
from tdsim.ui.study.spans import has_bands, span_of
from tdsim.ui.theme import theme


def captions_of(figure: Figure) -> tuple[str, ...]:
    study = figure.study
    runs = counted(figure.runs, "run")
    if figure.runs < study.runs:
        runs = f"{figure.runs:,} of {study.runs:,} runs"
    return f"{study.environment.title} · γ {brief(study.gamma)} · {runs}", runs


def methods_of(figure: Figure) -> str:
    """As rich text: each method in full, unless each chart is named after one."""
    if figure.study.figure in (AGAINST_ALPHA, HEAT_MAP, WEIGHTS, SINGLE_RUNS):
        return ""
    methods = {}
    for chart in figure.charts:
        for series, curves in groupby(chart.curves, lambda curve: curve.series):
            if not series:
                continue  # the truth
            colour = (
                theme.learner_colour(series) if figure.study.series[1:] else theme.palette().ink
            )
            methods[series] = _bold(figure.family(list(curves)), colour)
    return " &nbsp; &nbsp; ".join(methods.values())


def heading_of(figure: Figure, chart: Chart) -> str:
    """As rich text: a chart's title, its best point, and whose its crosses are."""
    lines = [f"<b>{escape(chart.title)}</b>"] if chart.title else []
    if figure.by_setting and (best := chart.best):
        where = setting_of(best.learner)
        method = "" if chart.title else f", {figure.method(best.curve.series)}"
        lines.append(escape(f"○ best: {rounded(best.y)}" + f" at {where}" * bool(where) + method))
    if figure.study.figure == AGAINST_ALPHA and has_bands(chart):
        lost = [curve for curve in chart.curves[::-1] if curve.label and curve.diverged_runs.any()]
        crosses = (_bold(f"× {curve.label}", text_colour(chart, curve)) for curve in lost)
        lines += [" &nbsp;".join(crosses)] * bool(lost)
    return ("<br>" if figure.charts[1:] else " &nbsp; &nbsp; ").join(lines)


def _bold(text: str, colour: str) -> str:
    return f'<b style="color: {colour}">{escape(text).replace(" ", "&nbsp;")}</b>'


def names_of(figure: Figure, chart: Chart, curve: Curve) -> list[str]:
    """For a curve's end, from long to short: 'TD(λ), λ 0.4, α 0.1' down to '0.4'."""
    method, first = without_aside(figure.method(curve.series)), curve.label.partition(", ")[0]
    if not curve.series:
        names = ["True"]
    elif figure.study.figure == SINGLE_RUNS:
        names = []
    elif not curve.label:
        names = [] if chart.title == figure.method(curve.series) else [method]
    elif chart.curves[0].series == chart.curves[-1].series:
        names = [curve.label, first, first.rpartition(" ")[2]]
        if figure.charts[1:] and sum(c.label.startswith(f"{first}, ") for c in chart.curves) == 1:
            del names[0]  # between charts there is little room
    else:
        names = [f"{method}, {curve.label}", curve.label, first]
    if names and figure.by_episode and (lost := curve.diverged_runs.max()):
        names.insert(0, f"{curve.label or method}: {lost:,} diverged")
    return names


def without_aside(method: str) -> str:
    return method.partition(" (")[0]


def notes_of(figure: Figure) -> list[str]:
    """How to read the figure, most important first."""
    study, kind = figure.study, figure.study.figure
    curves = [curve for chart in figure.charts for curve in chart.curves]
    notes = []
    if figure.by_setting:
        what = f"Colour: {figure.charts[0].measure}," if kind == HEAT_MAP else "Each point is the"
        span = f"the first {study.episodes:,} episodes" if study.episodes > 1 else "one episode"
        when = f"mean over {span}"
        if MEASURES[study.measure].at_end:
            when = f"mean after {counted(study.episodes, 'episode')}"
        notes.append(f"{what} {when}")
    elif not study.every_alpha and any(min(series.shape) > 1 for series in study.series):
        notes.append("Each curve is at its best α")
    if kind == BIAS_VARIANCE:
        notes.append("Bias: how far the mean estimate is off. Variance: how much runs differ")
    elif figure.by_steps:
        notes.append("Steeper means shorter episodes")
    elif (
        kind not in (HEAT_MAP, *LOGARITHMIC)
        and figure.runs > 1
        and any(map(has_bands, figure.charts))
    ):
        notes.append("Bands: ± 2 standard errors")
    if any(curve.diverged_runs.any() for curve in curves):
        marks = {HEAT_MAP: "Hatched: some run diverged", BEST: "× marks divergence at every α"}
        notes.append(marks.get(kind, "× marks where runs begin to diverge"))
    if kind == HEAT_MAP:
        low, high = span_of(figure)
        for end, sign in ((low, -1), (high, 1)):
            if any((sign * (curve.y - end) > 0).any() for curve in curves):
                notes.append(f"The scale stops at {brief(end)}")
    return notes


def settings_of(figure: Figure) -> list[str]:
    """What an exported figure says in place of the sidebar."""
    study = figure.study
    size = f"{counted(figure.runs, 'run')} of {counted(study.episodes, 'episode')}"
    said = [f"{study.environment.title}, γ {study.gamma:g}, seed {study.seed}, {size}"]
    for series in study.series:
        phrases = [series.learner.title]
        phrases += [
            series.learner.phrase(n) for n in series.learner.extensions if series.learner.get(n)
        ]
        for name, parameter in series.learner.parameters.items():
            values = list(dict.fromkeys(learner.get(name) for learner in series.learners))
            if len(values) > 1:
                phrases.append(f"{getattr(parameter, 'symbol', name)} in {{{write_list(values)}}}")
            elif values != [None]:
                phrases.append(series.learners[0].phrase(name))
        said.append(", ".join(phrases))
    return said
