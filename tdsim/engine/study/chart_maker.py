"""The charts of each kind of figure, from an experiment's scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tdsim.engine.study.charts import GRID, ROWS, Chart, Curve, name_of, setting_of
from tdsim.engine.study.experiment import Experiment, spread_milestones
from tdsim.engine.study.scores import Scores
from tdsim.engine.study.single_runs import SingleRuns
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.measures import MEASURES
from tdsim.model.documents.study import Series, Study
from tdsim.model.learning.learner import Learner

FEWEST_MILESTONES = 11
_POINTS_IN_A_FRAME = 6_000

_Points = tuple[Floats, Floats, Floats]  # x, y and the standard error


class ChartMaker:
    def __init__(self, study: Study, experiment: Experiment, scores: Scores) -> None:
        self._study, self._experiment, self._scores = study, experiment, scores
        self._errors = scores.overall.mean
        self._measure = MEASURES[study.measure]
        if study.weighted_error:
            self._measure = self._measure._replace(axis=f"{self._measure.axis}, weighted by visits")
        self._spreads = scores.overall.standard_error

    def against_alpha(self) -> Iterator[Chart]:
        """A setting without a constant α is a level line."""
        known = [alpha for each in self._study.learners if (alpha := _alpha(each)) is not None]
        span = np.array([0, max(known, default=0) or 1.0])
        for number, series, grid in self._grids():
            curves = []
            for row, rank in zip(grid, _ranks(len(grid)), strict=True):
                alphas = np.array([_alpha(self._learner(setting)) for setting in row], float)
                if (constant := ~np.isnan(alphas)).any():
                    x, at = alphas[constant], row[constant]
                    curves.append(self._curve(number, _row_parameters(series), rank, x, at))
                for setting in row[~constant]:
                    curves.append(self._curve(number, GRID[::-1], rank, span, np.full(2, setting)))
            yield self._chart(self._study.name_of(series), "step size α", curves)

    def heat_maps(self) -> Iterator[Chart]:
        for number, series, grid in self._grids():
            x = np.arange(grid.shape[1], dtype=float)
            curves = [self._curve(number, _row_parameters(series), None, x, row) for row in grid]
            names = [name_of(self._learner(setting).alpha) for setting in grid[0]]
            across, names = ("step size α", names) if series.alpha else ("", [""])
            yield self._chart(self._study.name_of(series), across, curves, names)

    def best(self) -> Iterator[Chart]:
        """A chart for λ and one for n. A method with neither is a level line in each."""
        kinds = {each.lookahead for each in self._study.series if each.lookahead}
        for kind in sorted(kinds, key=lambda kind: kind.name) if kinds else (None,):
            name, values = kind.name if kind else "", []
            if kind:
                having = (each for each in self._study.learners if name in each.parameters)
                values = sorted({learner.get(name) for learner in having})
            curves = []
            for number, series, grid in self._grids_by_epsilon():
                settings = self._best_in_rows(grid)
                by = ["epsilon"] * bool(series.epsilons)
                if series.lookahead is None:
                    x = np.arange(max(len(values), 2), dtype=float)
                    curves.append(self._curve(number, by, None, x, np.repeat(settings, len(x))))
                elif series.lookahead == kind:
                    places = np.searchsorted(values, [self._learner(s).get(name) for s in settings])
                    curves.append(self._curve(number, by, None, places.astype(float), settings))
            across = f"{kind.symbol}, not to scale" if kind else "these methods have no λ or n"
            yield self._chart("", across, curves, [name_of(value) for value in values] or ["", ""])

    def learning_curves(self) -> Iterator[Chart]:
        errors = self._scores.errors
        yield self._over_episodes("", self._measure.axis, errors.mean, errors.standard_error)

    def _bias_and_variance(self) -> tuple[Floats, Floats]:
        state, states = self._study.state, self._study.environment.states
        bias, variance = (
            self._experiment.over_states(part) if state is None else part[..., states.index(state)]
            for part in self._experiment.bias_and_variance(self._scores)
        )
        return bias, variance

    def squared_error(self) -> Iterator[Chart]:
        errors = np.add(*self._bias_and_variance())
        yield self._over_episodes("", "mean squared error", errors, np.full_like(errors, np.nan))

    def single_runs(self) -> Iterator[Chart]:
        """A chart for each setting, with one state's estimate in each run, and then its truth."""
        study, experiment = self._study, self._experiment
        assert isinstance(experiment, SingleRuns)
        state = study.scene(study.learners[0]).state_number
        runs = np.array(experiment.estimates[: self._scores.overall.runs])[..., state]
        x, truth = experiment.measures.milestones.astype(float), experiment.truth()
        for number, series, grid in self._grids():
            for setting in grid.ravel().tolist():
                learners = [self._learner(setting)] * len(x)
                curves = [
                    Curve(number, f"run {i + 1}", rank, x, y, x * np.nan, learners, np.isnan(y) * 1)
                    for i, (y, rank) in enumerate(
                        zip(runs[:, setting], _ranks(len(runs)), strict=True)
                    )
                ]
                if truth is not None:
                    curves.append(_truth_curve(x, truth[:, state], learners))
                title = f"{study.name_of(series)}, {setting_of(learners[0])}".removesuffix(", ")
                yield Chart(title, "episode", f"V({study.environment.states[state]})", curves)

    def bias_and_variance(self) -> Iterator[Chart]:
        bias, variance = self._bias_and_variance()
        unknown = np.full_like(bias, np.nan)
        yield self._over_episodes("Mean squared error", "squared error", bias + variance, unknown)
        yield self._over_episodes("= Bias²", "bias²", bias, unknown)
        yield self._over_episodes("+ Variance", "variance", variance, unknown)

    def values(self) -> Iterator[Chart]:
        values, curves = self._scores.values, []
        x = np.arange(1, self._study.environment.end + 1, dtype=np.float64)
        for number, _, grid in self._grids():
            for setting, rank in zip(drawn := self._drawn(grid), _ranks(len(drawn)), strict=True):
                by = GRID[::-1] if len(drawn) > 1 else ()
                points = x, values.mean[setting, -1], values.standard_error[setting, -1]
                curves.append(self._course(number, by, rank, setting, points))
        if (truth := self._experiment.truth()) is not None:
            curves.append(_truth_curve(x, truth[-1], curves[0].learners))
        yield Chart("", "state", "value", curves)

    def weights(self) -> Iterator[Chart]:
        """A chart for each method at its best setting, with a curve for each weight."""
        weights, x = self._scores.values, self._experiment.measures.milestones.astype(float)
        for number, series, grid in self._grids():
            [setting], curves = self._best_in_rows(grid.reshape(1, -1)), []
            for i, rank in enumerate(_ranks(weights.mean.shape[2])):
                points = x, weights.mean[setting, :, i], weights.standard_error[setting, :, i]
                curve = self._course(number, (), rank, setting, points)
                curves.append(replace(curve, label=f"w{i + 1}"))
            yield Chart(self._study.name_of(series), "episode", "weight", curves)

    def _over_episodes(self, title: str, measure: str, y: Floats, spreads: Floats) -> Chart:
        chosen = [(number, self._drawn(grid)) for number, _, grid in self._grids()]
        milestones = self._experiment.measures.milestones
        room = _POINTS_IN_A_FRAME // sum(len(settings) for _, settings in chosen)
        kept = spread_milestones(len(milestones) - 1, max(room, FEWEST_MILESTONES))
        curves = []
        for number, settings in chosen:
            learners = list(map(self._learner, settings))
            differing = [name for name in GRID[::-1] if len({e.get(name) for e in learners}) > 1]
            for setting, rank in zip(settings, _ranks(len(settings)), strict=True):
                points = milestones[kept].astype(float), y[setting, kept], spreads[setting, kept]
                curves.append(self._course(number, differing, rank, setting, points))
        return Chart(title, "episode", measure, curves, (), self._measure.higher_is_better)

    def _drawn(self, grid: Ints) -> Ints:
        if self._study.every_alpha or len(grid) == 1:
            return grid.ravel()
        return self._best_in_rows(grid)

    def _best_in_rows(self, grid: Ints) -> Ints:
        sign = -1 if self._measure.higher_is_better else 1
        columns = np.nan_to_num(sign * self._errors[grid], nan=np.inf).argmin(axis=1)
        best: Ints = grid[np.arange(len(grid)), columns]
        return best

    def _grids(self) -> Iterator[tuple[int, Series, Ints]]:
        """Each series's settings by their place in the scores, with rows and columns rising."""
        first = 0
        for number, series in enumerate(self._study.series, start=1):
            grid = first + np.arange(len(series.learners)).reshape(series.shape)
            within = _rising(series.lookaheads)
            rows = (_rising(series.epsilons)[:, None] * len(within) + within).ravel()
            yield number, series, grid[np.ix_(rows, _rising(series.alphas))]
            first += grid.size

    def _grids_by_epsilon(self) -> Iterator[tuple[int, Series, Ints]]:
        for number, series, grid in self._grids():
            for part in np.split(grid, len(series.epsilons) or 1):
                yield number, series, part

    def _chart(
        self, title: str, across: str, curves: list[Curve], names: Sequence[str] = ()
    ) -> Chart:
        return Chart(
            title, across, self._measure.axis, curves, names, self._measure.higher_is_better
        )

    def _learner(self, setting: int) -> Learner:
        return self._study.learners[setting]

    def _curve(
        self, number: int, labelled_by: Sequence[str], rank: float | None, x: Floats, at: Ints
    ) -> Curve:
        learners, lost = list(map(self._learner, at.tolist())), self._scores.diverged_runs[at]
        used = [name for name in labelled_by if name in learners[0].parameters]
        label, y, spreads = setting_of(learners[0], used), self._errors[at], self._spreads[at]
        return Curve(number, label, rank, x, y, spreads, learners, lost, used)

    def _course(
        self, number: int, by: Sequence[str], rank: float | None, setting: int, points: _Points
    ) -> Curve:
        """A curve whose points are all of one setting."""
        x, y, spreads = points
        curve = self._curve(number, by, rank, x, np.full(len(x), setting))
        lost = curve.diverged_runs * np.isnan(y)
        return replace(curve, y=y, standard_error=spreads, diverged_runs=lost)


def _truth_curve(x: Floats, y: Floats, learners: Sequence[Learner]) -> Curve:
    return Curve(0, "truth", None, x, y, x * np.nan, learners, np.zeros(len(x), np.int64))


def _row_parameters(series: Series) -> Sequence[str]:
    return ROWS if series.epsilons else ROWS[1:]


def _alpha(learner: Learner) -> float | None:
    alpha = learner.alpha
    return None if isinstance(alpha, str) or "alpha" not in learner.parameters else alpha


def _rising(values: Sequence[float | str]) -> Ints:
    return np.argsort([np.inf if isinstance(value, str) else value for value in values] or [0])


def _ranks(count: int) -> list[float | None]:
    return [place / (count - 1) for place in range(count)] if count > 1 else [None]
