"""A study's figure as numbers: charts of curves, whose every point is a setting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.measures import TOTAL_STEPS
from tdsim.model.documents.study import (
    BIAS_VARIANCE,
    CURVES,
    LOGARITHMIC,
    SINGLE_RUNS,
    VALUES,
    WEIGHTS,
    Study,
)
from tdsim.model.learning.algorithm import CONTROL
from tdsim.model.learning.learner import Learner
from tdsim.model.notation.formula import brief

GRID = ("alpha", "lambda", "n", "epsilon")
ROWS = ("epsilon", "lambda", "n")  # what tells a grid's rows apart


@dataclass(frozen=True, eq=False)
class Curve:
    series: int  # from 1, like a learner's number; 0 for the truth
    label: str  # what tells it from the others of its series
    rank: float | None  # its place among those, from 0 to 1; None if it is alone
    x: Floats
    y: Floats
    standard_error: Floats
    learners: Sequence[Learner]
    diverged_runs: Ints
    labelled_by: Sequence[str] = ()  # the parameters whose values make up `label`


class Point(NamedTuple):
    curve: Curve
    place: int

    @property
    def x(self) -> float:
        return float(self.curve.x[self.place])

    @property
    def y(self) -> float:
        return float(self.curve.y[self.place])

    @property
    def learner(self) -> Learner:
        return self.curve.learners[self.place]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    across: str
    measure: str
    curves: Sequence[Curve]
    names: Sequence[str] = ()  # for x = 0, 1, …, where x is not to scale
    higher_is_better: bool = False

    @cached_property
    def best(self) -> Point | None:
        known = (curve for curve in self.curves if not np.isnan(curve.y).all())
        sign = -1 if self.higher_is_better else 1
        points = (Point(curve, int(np.nanargmin(sign * curve.y))) for curve in known)
        return min(points, key=lambda point: sign * point.y, default=None)


@dataclass(frozen=True, eq=False)
class Figure:
    study: Study
    runs: int  # so far
    title: str
    charts: Sequence[Chart]
    initial_error: float

    @property
    def by_episode(self) -> bool:
        return self.study.figure in (CURVES, BIAS_VARIANCE, WEIGHTS, *LOGARITHMIC)

    @property
    def by_state(self) -> bool:
        return self.study.figure == VALUES

    @property
    def by_setting(self) -> bool:
        """Whether each point is a setting of its own, so that one is the best."""
        return not (self.by_episode or self.by_state)

    @property
    def by_steps(self) -> bool:
        """Whether episodes are drawn upwards, against the steps that they took."""
        return self.by_episode and self.study.measure == TOTAL_STEPS

    def episode_of(self, point: Point) -> int | None:
        return int(point.x) if self.by_episode else None

    def method(self, series: int) -> str:
        return self.study.name_of(self.study.series[series - 1]) if series else "Truth"

    def family(self, curves: Sequence[Curve]) -> str:
        """The method of one series's curves, and the settings that all their points share."""
        learners = {curve.learners[0] for curve in curves}
        same = [name for name in GRID[::-1] if len({each.get(name) for each in learners}) == 1]
        shared = setting_of(learners.pop(), same) if not self.by_setting else ""
        return ", ".join(filter(None, (self.method(curves[0].series), shared)))

    def reading(self, chart: Chart, point: Point) -> list[str]:
        """A point's method, its setting and its number."""
        curve, place = point
        where = setting_of(point.learner)
        if self.by_episode:
            where = ", ".join(filter(None, (where, f"episode {int(point.x):,}")))
        if self.study.figure in (WEIGHTS, SINGLE_RUNS):
            where = f"{curve.label}, {where}"
        if self.by_state:
            state = f"state {self.study.environment.states[place]}"
            where = ", ".join(filter(None, (where * bool(curve.series), state)))
        if lost := curve.diverged_runs[place]:
            number = f"{lost:,} of {self.runs:,} runs diverged"
        elif np.isnan(point.y):
            number = "no answer"
        else:
            spread = 2 * curve.standard_error[place]
            number = f"{chart.measure} {rounded(point.y)}"
            if spread > 0:
                number += f" ± {rounded(spread, 2)}"
        return list(filter(None, (self.method(curve.series), where, number)))

    def describe(self) -> str:
        sentences = [f"{self.title}, over {self.runs:,} runs in {self.study.environment.title}."]
        for chart in self.charts:
            ends = (Point(curve, len(curve.x) - 1) for curve in chart.curves[:8])
            points = filter(None, [chart.best]) if self.by_setting else ends
            opening = "Best: " * self.by_setting
            sentences += [f"{opening}{', '.join(self.reading(chart, point))}." for point in points]
            if lost := sum(curve.diverged_runs.any() for curve in chart.curves):
                sentences.append(f"{lost} of its {len(chart.curves)} curves diverge.")
        return " ".join(sentences)

    def rows(self) -> Iterator[Sequence[object]]:
        """Every point, after a header. An unknown number is left empty."""
        when = ("episode",) * self.by_episode + ("state",) * self.by_state
        grid = GRID if self.study.task == CONTROL else GRID[:-1]
        yield "method", *grid, *when, "measure", "value", "standard error", "runs", "diverged runs"
        for chart in self.charts:
            for curve in chart.curves:
                for place, learner in enumerate(curve.learners):
                    numbers = (float(curve.y[place]), float(curve.standard_error[place]))
                    yield (
                        self.method(curve.series),
                        *(learner.get(name) if name in learner.parameters else "" for name in grid),
                        *(int(curve.x[place]),) * self.by_episode,
                        *self.study.environment.states[place : place + self.by_state],
                        curve.label
                        if self.study.figure in (WEIGHTS, SINGLE_RUNS)
                        else chart.measure,
                        *("" if np.isnan(number) else number for number in numbers),
                        self.runs,
                        int(curve.diverged_runs[place]),
                    )


def setting_of(learner: Learner, names: Sequence[str] = GRID[::-1]) -> str:
    """Such as 'λ 0.8, α 0.3'."""
    used = learner.parameters
    return ", ".join(learner.phrase(name) for name in names if name in used)


def rounded(number: float, digits: int = 3) -> str:
    """To so many digits, but a large number such as a count of steps is written out in full."""
    text = f"{number:,.0f}" if 10**digits - 1 <= abs(number) < 1e9 else f"{number:.{digits}g}"
    return "−" + text[1:] if number < 0 else text


def name_of(value: float | str) -> str:
    return value if isinstance(value, str) else brief(value)
