"""The words around a figure: its caption, headings, curves' names, notes and settings."""

from html import escape
from itertools import groupby
from typing import Any

from tdsim.engine.study.charts import GRID, Chart, Curve, Figure, name_of, rounded, setting_of
from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.study import (
    AGAINST_ALPHA,
    BEST,
    BIAS_VARIANCE,
    HEAT_MAP,
    LOGARITHMIC,
    Series,
    Study,
)
from tdsim.model.notation.formula import brief
from tdsim.model.notation.lists import write_list
from tdsim.model.processes.environment import counted
from tdsim.ui.study.colours import text_colour
from tdsim.ui.study.crowding import is_crowded
from tdsim.ui.study.spans import span_of
from tdsim.ui.theme import theme


def captions_of(figure: Figure) -> tuple[str, ...]:
    study = figure.study
    runs = counted(figure.runs, "run")
    if figure.runs < study.runs:
        runs = f"{figure.runs:,} of {study.runs:,} runs"
    return f"{study.environment.title} · γ {brief(study.gamma)} · {runs}", runs


def methods_of(figure: Figure) -> str:
    """As rich text: each method in full, unless each chart is named after one."""
    if _titled_by_method(figure, figure.charts[0]):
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
    if figure.study.figure == AGAINST_ALPHA and not is_crowded(chart):
        lost = [curve for curve in chart.curves[::-1] if curve.label and curve.diverged_runs.any()]
        crosses = (_bold(f"× {curve.label}", text_colour(chart, curve)) for curve in lost)
        lines += [" &nbsp;".join(crosses)] * bool(lost)
    return ("<br>" if figure.charts[1:] else " &nbsp; &nbsp; ").join(lines)


def _bold(text: str, colour: str) -> str:
    unbroken = escape(text).replace(" ", "&nbsp;").replace("-", "-&#8288;")
    return f'<b style="color: {colour}">{unbroken}</b>'


def names_of(figure: Figure, chart: Chart, curve: Curve) -> list[str]:
    """For a curve's end, from long to short: 'TD(λ), λ 0.4, α 0.1' down to '0.4'."""
    if not curve.series:
        return ["True"]
    methods, settings = _method_names(figure.study, curve.series), _setting_names(chart, curve)
    if not settings:
        names = [] if _titled_by_method(figure, chart) else methods
    elif chart.curves[0].series != chart.curves[-1].series:
        names = [*(f"{method}, {curve.label}" for method in methods), *settings]
    else:
        names = settings
    if names and figure.by_episode and (lost := curve.diverged_runs.max()):
        names.insert(0, f"{curve.label or methods[0]}: {lost:,} diverged")
    if figure.charts[1:] and names == settings and len(names) > 2:
        del names[0]  # between charts there is little room
    return names


def _titled_by_method(figure: Figure, chart: Chart) -> bool:
    return bool(chart.title) and figure.study.figure != BIAS_VARIANCE


def _method_names(study: Study, number: int) -> list[str]:
    """Its title with whatever tells it from the same method in other series; then that alone."""
    series = study.series[number - 1]
    learner = series.learners[0]
    alike = [each.learners[0] for each in study.series if each.learner.title == learner.title]
    differing = [
        name
        for name in (*learner.parameters, *learner.extensions)
        if learner.get(name) is not None
        and len(_values_of(series, name)) == 1
        and any(other.get(name) != learner.get(name) for other in alike)
    ]
    telling = [name for name in differing if name not in GRID] or differing
    phrases = ", ".join(map(learner.phrase, telling))
    return [f"{learner.title}, {phrases}", phrases] if phrases else [learner.title]


def _setting_names(chart: Chart, curve: Curve) -> list[str]:
    """Its label, and shorter wordings that still tell it from the other curves of its method."""
    if not curve.labelled_by:
        return [curve.label] if curve.label else []
    learner, first = curve.learners[0], curve.labelled_by[0]
    others = (c.learners[0] for c in chart.curves if c.series == curve.series and c is not curve)
    is_enough = all(other.get(first) != learner.get(first) for other in others)
    needed = [first] if is_enough else curve.labelled_by
    values = ", ".join(name_of(learner.get(name)) for name in needed)
    return list(dict.fromkeys([curve.label, setting_of(learner, needed), values]))


def _values_of(series: Series, name: str) -> list[Any]:
    return list(dict.fromkeys(learner.get(name) for learner in series.learners))


def notes_of(figure: Figure) -> list[str]:
    """How to read the figure, most important first."""
    study, kind = figure.study, figure.study.figure
    curves = [curve for chart in figure.charts for curve in chart.curves]
    notes, crowded = [], list(map(is_crowded, figure.charts))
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
    elif kind not in (HEAT_MAP, *LOGARITHMIC) and figure.runs > 1 and not all(crowded):
        notes.append("Bands: ± 2 standard errors")
    if kind != HEAT_MAP and any(crowded):
        notes.append(
            "A curve without a name lies between its named neighbours in shade and setting"
        )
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
            if len(values := _values_of(series, name)) > 1:
                phrases.append(f"{getattr(parameter, 'symbol', name)} in {{{write_list(values)}}}")
            elif values != [None]:
                phrases.append(series.learners[0].phrase(name))
        said.append(", ".join(phrases))
    return said
