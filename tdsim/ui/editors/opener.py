"""Reads a file or a Gymnasium environment off the GUI thread, and says how that is going."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from tdsim.files.environments import load_environment, read_either
from tdsim.files.large import read_in_child
from tdsim.files.tables.columns import Kind, Placement, UnplacedColumns
from tdsim.files.tables.readings import Ambiguous, Choices
from tdsim.files.text import Progress
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment
from tdsim.model.stopping import check_stop
from tdsim.ui.editors.questions import (
    ColumnQuestions,
    GymQuestions,
    PolicyQuestions,
    ReadingQuestions,
)
from tdsim.ui.state.jobs import Worker
from tdsim.ui.widgets.basics import Button, label, show_text
from tdsim.ui.widgets.layout import card, clear, column, row

_Questions = ColumnQuestions | GymQuestions | PolicyQuestions | ReadingQuestions
_TICK_MILLISECONDS = 100  # a small file opens before the first, and this card never shows


class Opener(QFrame):
    opened = Signal(object)  # an environment
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self._take, self)
        self._share = 0.0  # of the file, that has been read
        self._path = Path()
        self._columns: tuple[Kind, Placement] | None = None  # what the user has said of the file
        self._choices: Choices = {}
        self._as_it_is = False  # a file is being read by its columns' own names
        self._offering = False  # a policy for what is already open
        self._title = label(role="title", wrap=True)
        self._problem = label(role="warning", wrap=True)
        self._questions = column(None)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._ticker = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticker.timeout.connect(self._show_progress)
        self._cancel = Button("Cancel", self.cancel, "link")
        top = row(None, (self._title, 1), self._cancel)
        card(self, top, self._bar, self._problem, self._questions)

    def open_file(self, path: Path) -> None:
        self._begin("Open a file")
        self._path, self._columns, self._choices = path, None, {}
        self._read_file()

    def choose_gym(self, seed: int) -> None:
        self._begin("Gymnasium")
        self._ask(GymQuestions(seed), self._load)

    def withdraw_offer(self) -> None:
        """The scene has moved to another environment than the one that was opened."""
        if self._offering:
            self.cancel()

    def cancel(self) -> None:
        self._stop()
        self._offering = False
        self.hide()

    def _begin(self, title: str) -> None:
        self.cancel()
        clear(self._questions)
        self._title.setText(title)
        self._complain("")

    def _stop(self) -> None:
        self._worker.abandon()
        self._ticker.stop()
        self._bar.hide()

    def _ask(self, questions: _Questions, take_answer: Callable[..., None]) -> None:
        questions.answered.connect(take_answer)
        clear(self._questions)
        self._questions.addWidget(questions)
        self.show()

    def _complain(self, problem: str) -> None:
        show_text(self._problem, problem)
        over = self._offering or (problem and not self._questions.count())
        self._cancel.setText("Close" if over else "Cancel")

    def _offer_policy(self) -> None:
        self._begin("Give it a policy?")
        self._offering = True
        self._ask(PolicyQuestions("the first listed", "Apply"), self._apply_policy)
        self._complain("")

    def _load(self, spec: str, settings: dict[str, object]) -> None:
        self._read(lambda _: load_environment(spec, settings), measured=False)

    def _apply_policy(self, settings: dict[str, object]) -> None:
        read = partial(load_environment, settings={**self._choices, **settings})
        path = self._path.absolute()
        self._read(lambda _: read_in_child(read, path), measured=False)

    def _read_with(self, kind: Kind, placed: Placement) -> None:
        self._columns = kind, placed
        self._read_file()

    def _read_as(self, choices: Choices) -> None:
        self._choices = {**self._choices, **choices}
        clear(self._questions)
        self._read_file()

    def _read_file(self) -> None:
        read = partial(read_either, chosen=self._columns, choices=self._choices)
        self._read(partial(read_in_child, read, self._path))
        self._as_it_is = self._columns is None

    def _read(self, read: Callable[[Progress], Environment], *, measured: bool = True) -> None:
        self._stop()
        self._complain("")
        self._as_it_is, self._share = False, 0.0
        self._worker.submit(lambda: read(self._note_progress))
        self._bar.setRange(0, 100 * measured)
        self._ticker.start()

    def _note_progress(self, share: float) -> None:
        """Runs on the worker thread."""
        check_stop()
        self._share = share

    def _show_progress(self) -> None:
        self._bar.setValue(round(100 * self._share))
        self._bar.show()
        self.show()

    def _take(self, outcome: Future[Environment]) -> None:
        self._stop()
        try:
            environment = outcome.result()
        except UnplacedColumns as doubt:
            self._ask(ColumnQuestions(doubt), self._read_with)
            self._complain(f"{doubt.problem}.")
        except Ambiguous as doubt:
            self._ask(ReadingQuestions(doubt.readings), self._read_as)
            question = "Which is meant?" if doubt.readings[1:] else "Otherwise:"
            self._complain(f"{doubt.problem}. {question}")
        except InputError as error:
            self._complain(f"{error}.")
            self.show()
            self.failed.emit(f"{error}.")
        else:
            self.cancel()
            self.opened.emit(environment)
            if self._as_it_is and environment.lacks_a_policy:
                self._offer_policy()
