"""Runs a study's experiment off the GUI thread, and reports its scores as they fill in."""

from collections.abc import Hashable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from PySide6.QtCore import QObject, QTimer, Signal

from tdsim.engine.study.experiment import Experiment
from tdsim.engine.study.figures import experiment_for, experiment_key
from tdsim.engine.study.scores import Scores
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError, NoAnswerError
from tdsim.ui.state.jobs import Worker

_MILLISECONDS_BETWEEN_REPORTS = 150
_REMEMBERED = 8  # finished experiments, for undo and for going back to a preset


class Findings(NamedTuple):
    experiment: Experiment
    scores: Scores


class _Job:
    """What a worker and the GUI thread share. Only the latest report is kept, so none queue up."""

    report: tuple[float, Findings | None] = (0.0, None)


class Runner(QObject):
    """Its attributes describe the study that was last given to `follow`."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.findings: Findings | None = None
        self.share = 0.0
        self.problem = ""
        self.slow_to_start = False
        self._key: Hashable = None
        self._job = _Job()
        self.worker = Worker(self._take_outcome, self)
        self._finished: LRUCache[Hashable, Findings] = LRUCache(_REMEMBERED)  # the worker's alone
        self._report_timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_BETWEEN_REPORTS)
        self._report_timer.timeout.connect(self._take_report)

    @property
    def busy(self) -> bool:
        return self.worker.busy

    @property
    def cancelled(self) -> bool:
        return not self.busy and not self.problem and self.share < 1

    def follow(self, study: Study) -> None:
        """Start on the study, unless it only draws the present scores in another way."""
        if experiment_key(study) == self._key:
            self.changed.emit()
        else:
            self.start(study)

    def start(self, study: Study) -> None:
        self._key, self._job = experiment_key(study), _Job()
        self.findings, self.share, self.problem = None, 0.0, ""
        self.slow_to_start = False
        self.worker.submit(partial(self._work, study, self._job))
        self._report_timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep the findings so far."""
        self.worker.abandon()
        self.changed.emit()

    def _work(self, study: Study, job: _Job) -> Findings:
        if (key := experiment_key(study)) in self._finished:
            return self._finished[key]
        experiment = experiment_for(study)
        if experiment.why_no_error:
            raise NoAnswerError(f"a study measures error, but {experiment.why_no_error}")
        findings = None
        for share, scores in experiment.stream():
            findings = Findings(experiment, scores) if scores else None
            job.report = share, findings
        assert findings
        self._finished[key] = findings
        return findings

    def _take_report(self) -> None:
        if self.busy:
            self.share, self.findings = self._job.report
            self.slow_to_start = self.share == 0
            self.changed.emit()
            self._report_timer.start()

    def _take_outcome(self, outcome: Future[Findings]) -> None:
        try:
            self.findings, self.share = outcome.result(), 1.0
        except InputError as error:
            self.findings, self.problem = None, str(error)
        except CancelledError:
            pass  # the window is closing, and has stopped the compiler
        self.changed.emit()
