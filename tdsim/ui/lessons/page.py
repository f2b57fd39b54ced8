"""The Lessons tab: the list of lessons, or the one being read."""

from concurrent.futures import Future
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from tdsim.files.course import course
from tdsim.files.saved.documents import open_lesson
from tdsim.model.documents.lesson import Lesson
from tdsim.ui.lessons.contents import Contents
from tdsim.ui.lessons.progress import page_to_resume
from tdsim.ui.lessons.reader import Reader
from tdsim.ui.state.jobs import Worker
from tdsim.ui.widgets.dialogs import telling
from tdsim.ui.widgets.preferences import preferences

_LONGEST_WAIT_MILLISECONDS = 150  # for a lesson's first page, with the list still on show


class LessonsPage(QStackedWidget):
    explore = Signal(object)  # a scene
    said = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._contents = Contents(self.open_listed)
        self._reader: Reader | None = None
        self._reading = self._presenting = False
        self._shown_before = self._for_a_picture = False
        self._loading = Worker(self._take_lesson, self)
        self._switch = QTimer(self, singleShot=True)
        self._switch.timeout.connect(self._show_current)
        self.addWidget(self._contents)
        self._contents.show_progress()

    @property
    def reader(self) -> Reader | None:
        """If a lesson is open."""
        return self._reader if self._reading else None

    def read(
        self, lesson: Lesson, page: int | None = None, *, for_a_picture: bool = False
    ) -> Reader:
        """At `page`; by default where the student left off, or for a class at the start."""
        reader = self.make_reader()
        if page is None:
            page = 0 if self._presenting else page_to_resume(lesson.title, len(lesson.pages))
        reader.presenting = self._presenting
        reader.pictures.start_averaging()
        self._loading.abandon()
        self._reading, self._for_a_picture = True, for_a_picture
        self._switch.start(_LONGEST_WAIT_MILLISECONDS)
        reader.open(lesson, page, for_a_picture=for_a_picture)
        if for_a_picture:
            self._show_current()
        return reader

    def make_reader(self) -> Reader:
        if self._reader is None:
            self._reader = Reader()
            self._reader.explore.connect(self.explore)
            self._reader.said.connect(self.said)
            self._reader.left.connect(self._leave)
            self._reader.arrived.connect(lambda: self._switch.start(1))  # in a turn of its own
            self._reader.arrived.connect(self._note_place)
            self.addWidget(self._reader)
        return self._reader

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        if self._reader:
            self._reader.presenting = on

    def finish(self) -> None:
        self._loading.wait(None)
        if self.reader:
            self._show_current()
            self.reader.finish()

    def shut_down(self) -> None:
        self._switch.stop()
        self._loading.close()
        if self._reader:
            self._reader.shut_down()

    def open_listed(self, path: Path, page: int | None = None) -> None:
        self._loading.submit(lambda: (replace(open_lesson(path), origin=path), page))

    def showEvent(self, event: QShowEvent) -> None:
        """The first time, go back to the page that was open when tdsim was last used."""
        first, self._shown_before = not self._shown_before, True
        page, _, file = str(preferences().value("last/lesson", "")).partition(" ")
        if first and page.isdecimal() and not (self._reading or self._loading.busy):
            path = {each.name: each.path for each in course()}.get(file, Path(file))
            if path.is_file():
                self.open_listed(path, int(page))

    def _note_place(self) -> None:
        """The course's lessons go by name, since an upgrade may move their files."""
        if self._for_a_picture:
            return
        place = ""
        if (reader := self.reader) and (path := reader.lesson.origin):
            names = {each.path: each.name for each in course()}
            place = f"{reader.page} {names.get(path, path)}"
        preferences().setValue("last/lesson", place)

    def _take_lesson(self, outcome: Future[tuple[Lesson, int | None]]) -> None:
        with telling(self.window(), "The lesson could not be opened"):
            lesson, page = outcome.result()
            self.read(lesson, page and min(page, len(lesson.pages) - 1))

    def _show_current(self) -> None:
        self.setCurrentWidget(self.reader or self._contents)

    def _leave(self, finished: bool) -> None:
        """A clicker goes straight on to the course's next lesson."""
        assert self._reader
        following = {a.title: b for a, b in pairwise(course())}.get(self._reader.lesson.title)
        if finished and self._presenting and following:
            self.open_listed(following.path)
        else:
            self._reading = False
            self._note_place()
            self._contents.show_progress()
            self._show_current()
