"""The bars above and below the figure: what to draw, and how far the work has come."""

from dataclasses import replace

from PySide6.QtWidgets import QProgressBar, QWidget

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
from tdsim.model.features.basis import has_features
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.processes.environment import counted
from tdsim.ui.study.runner import Runner
from tdsim.ui.study.store import StudyStore
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, Caption, CheckBox, Menu
from tdsim.ui.widgets.choice_bar import ChoiceBar
from tdsim.ui.widgets.layout import row

_FIGURES = {
    AGAINST_ALPHA: "Against α",
    HEAT_MAP: "Heat map",
    BEST: "Best λ or n",
    CURVES: "Learning curves",
    BIAS_VARIANCE: "Bias and variance",
    VALUES: "Values",
    WEIGHTS: "Weights",
    SQUARED_ERROR: "Squared error",
    SINGLE_RUNS: "Runs",
}


class FigureBar(ChoiceBar):
    def __init__(self, store: StudyStore) -> None:
        super().__init__("Kind of figure", _FIGURES)
        self._store = store
        self.chosen.connect(lambda kind: store.change(lambda study: replace(study, figure=kind)))
        store.changed.connect(self._show_study)
        self._show_study()

    def _show_study(self) -> None:
        study = self._store.study
        predicts = study.task == PREDICTION
        fitted = predicts and any(has_features(study.environment, s.learner) for s in study.series)
        offered = {BIAS_VARIANCE: predicts, VALUES: fitted, WEIGHTS: fitted}
        offered |= dict.fromkeys(LOGARITHMIC, predicts and study.environment.is_off_policy)
        offered[study.figure] = True
        self.offer([kind for kind in _FIGURES if offered.get(kind, True)], study.figure)


class StatusBar(QWidget):
    """Also holds the options that only some figures have."""

    def __init__(self, store: StudyStore, runner: Runner) -> None:
        super().__init__()
        self._store, self._runner = store, runner
        self._state = Menu("State for bias and variance")
        self._state.setMinimumContentsLength(10)
        self._state.chosen.connect(lambda state: store.change(lambda s: replace(s, state=state)))
        self._every = CheckBox("Every α", "Every α")
        self._every.setToolTip("Draw every setting, not only each λ or n at its best α")
        self._every.clicked.connect(lambda on: store.change(lambda s: replace(s, every_alpha=on)))
        self._status, self._gauge = Caption(), QProgressBar(textVisible=False)
        self._gauge.setAccessibleName("Progress")
        follow_theme(self, lambda: self._gauge.setFixedWidth(px(126)))
        self._button = Button("Cancel", self._press)
        follow_theme(self, lambda: self._button.setMinimumWidth(px(110)))
        row(self, self._state, self._every, (self._status, 1), self._gauge, self._button, gap=10)

    def refresh(self) -> None:
        study, runner = self._store.study, self._runner
        self._show_options(study)
        runs = runner.findings.scores.overall.runs if runner.findings else 0
        size = f"{counted(len(study.learners), 'setting')} × {counted(study.runs, 'run')}"
        if runner.cancelled:
            self._status.set_text(f"Cancelled after {runs:,} of {counted(study.runs, 'run')}")
        elif runner.busy and runner.slow_to_start:
            self._status.set_text("Starting (a method is compiled on its first use)", "Starting")
        else:
            self._status.set_text(f"{size} × {counted(study.episodes, 'episode')}", size)
        self._gauge.setValue(round(100 * runner.share))
        self._button.setText("Run again" if runner.cancelled else "Cancel")
        self._button.setAccessibleName(self._button.text())
        self._button.setEnabled(runner.busy or runner.cancelled)

    def _show_options(self, study: Study) -> None:
        self._state.setVisible(of_a_state := study.figure in (BIAS_VARIANCE, *LOGARITHMIC))
        if of_a_state:
            states = {state: f"State {state}" for state in study.environment.states}
            usual = "The start" if study.figure == SINGLE_RUNS else "All states"
            self._state.show_options({None: usual, **states}, study.state)
        has_grid = any(min(series.shape) > 1 for series in study.series)
        self._every.setVisible(has_grid and study.figure in (CURVES, BIAS_VARIANCE, SQUARED_ERROR))
        self._every.setChecked(study.every_alpha)

    def _press(self) -> None:
        if self._runner.busy:
            self._runner.cancel()
        else:
            self._runner.start(self._store.study)
