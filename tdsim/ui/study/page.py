"""The Study tab: an experiment's controls beside its figure, which follows them."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.study.figures import figure_of
from tdsim.model.documents.presets import FIRST_PRESET, PRESETS
from tdsim.model.documents.study import Study
from tdsim.model.errors import sentence
from tdsim.model.processes.environment import Environment
from tdsim.ui.state.mine import Mine
from tdsim.ui.study.bars import FigureBar, StatusBar
from tdsim.ui.study.figure import FigureCard
from tdsim.ui.study.runner import Runner
from tdsim.ui.study.sidebar import StudySidebar
from tdsim.ui.study.store import StudyStore
from tdsim.ui.theme import theme
from tdsim.ui.widgets.exercise import ExerciseCard
from tdsim.ui.widgets.layout import column, row

_STALE_MILLISECONDS = 150  # a quicker result replaces the figure without a flicker


class StudyPage(QWidget):
    explore = Signal(object)  # a Scene: the setting of a point, on the study's first run
    said = Signal(str)  # something that the user should be told

    def __init__(self, mine: Mine) -> None:
        super().__init__()
        self.store = StudyStore(PRESETS[FIRST_PRESET].study, mine, self)
        self.runner = Runner(self)
        self._drawn: object = None
        self.figure = FigureCard()
        self._sidebar = StudySidebar(self.store)
        self._status = StatusBar(self.store, self.runner)
        self._exercise = ExerciseCard(lambda: self.show_study(replace(self.study, exercise=None)))
        stage = column(
            None, self._exercise, FigureBar(self.store), (self.figure, 1), self._status, gap=8
        )
        row(self, self._sidebar, (stage, 1), gap=theme.GAP, margin=theme.GAP)

        self._fade = QTimer(self, singleShot=True, interval=_STALE_MILLISECONDS)
        self._fade.timeout.connect(self.figure.fade)
        self.figure.opened.connect(self.explore)
        self.store.refused.connect(self.said)
        self.store.changed.connect(self._follow)
        self.runner.changed.connect(self._show_findings)

    @property
    def study(self) -> Study:
        return self.store.study

    def show_study(self, study: Study) -> None:
        """Replace the study, as a step that can be undone."""
        self.store.adopt(study)

    def offer_environment(self, environment: Environment) -> None:
        """Add Explore's environment to the menu, in place of the one offered before."""
        self._sidebar.setup.offer(environment)

    def set_presenting(self, on: bool) -> None:
        self._sidebar.set_presenting(on)

    def finish(self) -> None:
        """Wait until the figure is complete."""
        self._follow()
        self.runner.worker.wait(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        self._exercise.show_task(self.study.exercise)
        self.runner.follow(self.study)

    def _show_findings(self) -> None:
        runner = self.runner
        self._status.refresh()
        if findings := runner.findings:
            self._fade.stop()
            if self._drawn != (wanted := (self.study, findings.scores.overall.runs)):
                self._drawn = wanted
                self.figure.show_figure(figure_of(self.study, *findings))
            return
        self._drawn = None
        if runner.problem:
            self.figure.show_message(sentence(runner.problem))
        elif not runner.busy:
            self.figure.show_message("Cancelled before the first runs were done.")
        elif self.figure.shown is None:
            self.figure.show_message("The figure appears when the first runs are done.")
        elif not self._fade.isActive():
            self._fade.start()
