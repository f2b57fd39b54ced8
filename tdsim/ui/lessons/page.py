"""The Lessons tab: the list of lessons, or the one being read."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from tdsim.files.course import course
from tdsim.files.saved.documents import open_lesson
from tdsim.model.lesson import Lesson
from tdsim.ui.drawing.style import dress
from tdsim.ui.lessons.contents import Contents
from tdsim.ui.lessons.progress import page_to_resume
from tdsim.ui.lessons.reader import Reader


class LessonsPage(QStackedWidget):
    explore = Signal(object)  # a scene
    said = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._contents = Contents(self.open_listed)
        self._reader: Reader | None = None
        self._presenting = False
        self.addWidget(self._contents)
        dress(self._contents).show_progress()

    @property
    def reader(self) -> Reader | None:
        """If a lesson is on show."""
        return self._reader if self.currentWidget() is self._reader else None

    def read(
        self, lesson: Lesson, page: int | None = None, *, for_a_picture: bool = False
    ) -> Reader:
        """At `page`; by default where the student left off, or for a class at the start."""
        reader = self.make_reader()
        if page is None:
            page = 0 if self._presenting else page_to_resume(lesson.title, len(lesson.pages))
        reader.presenting = self._presenting
        reader.feed.start_averaging()
        reader.open(lesson, page, for_a_picture=for_a_picture)
        self.setCurrentWidget(reader)
        return reader

    def make_reader(self) -> Reader:
        if self._reader is None:
            self._reader = Reader(open_lesson(course()[0].path))
            self._reader.explore.connect(self.explore)
            self._reader.said.connect(self.said)
            self._reader.left.connect(self._leave)
            self.addWidget(self._reader)
        return self._reader

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        if self._reader:
            self._reader.presenting = on

    def finish(self) -> None:
        if self.reader:
            self.reader.finish()

    def shut_down(self) -> None:
        if self._reader:
            self._reader.shut_down()

    def open_listed(self, path: Path) -> None:
        self.read(open_lesson(path))

    def _leave(self, finished: bool) -> None:
        """A clicker goes straight on to the course's next lesson."""
        assert self._reader
        following = {a.title: b for a, b in pairwise(course())}.get(self._reader.lesson.title)
        if finished and self._presenting and following:
            self.open_listed(following.path)
        else:
            self._contents.show_progress()
            self.setCurrentWidget(self._contents)
