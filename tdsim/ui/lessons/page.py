"""The Lessons tab: the list, or the lesson or the lecture that is open."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from tdsim.files.course import course, lectures
from tdsim.files.document_io import Document
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.errors import InputError
from tdsim.ui.lessons.contents import Contents, ShelfItem
from tdsim.ui.lessons.lectures.editing import LectureEditor, lecture_of
from tdsim.ui.lessons.lectures.show import SlideShow
from tdsim.ui.lessons.own_files import OwnFile, SaveWatcher, forget, own_files, remember
from tdsim.ui.lessons.progress import page_to_resume, pages_to_review
from tdsim.ui.lessons.reader import Reader
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.mine import LECTURE, Mine
from tdsim.ui.widgets.dialogs import telling
from tdsim.ui.widgets.preferences import preferences


class LessonsPage(QStackedWidget):
    explore = Signal(object)  # a scene or a study
    save_asked = Signal(object)  # a lecture
    said = Signal(str)
    turned = Signal()  # to another page or slide

    def __init__(self, mine: Mine, read_document: Callable[[Path], Document]) -> None:
        super().__init__()
        self._mine, self._read_document = mine, read_document
        self._contents = Contents(self.open_listed, self.review)
        self._reader: Reader | None = None
        self._slides: SlideShow | None = None
        self._open: Reader | SlideShow | None = None
        self._presenting = False
        self._shown_before = self._for_a_picture = False
        self._loading = Worker(self._take_file, self)
        self._reloading = Worker(self._take_saved, self)
        self._watcher = SaveWatcher(self)
        self._watcher.saved.connect(self._reload)
        self.addWidget(self._contents)
        self._contents.show_progress()
        self._refresh_shelf()
        mine.changed.connect(self._refresh_shelf_if_visible)

    @property
    def reader(self) -> Reader | None:
        """If a lesson is open."""
        return self._open if isinstance(self._open, Reader) else None

    @property
    def slides(self) -> SlideShow | None:
        """If a lecture is open."""
        return self._open if isinstance(self._open, SlideShow) else None

    def read(
        self, lesson: Lesson, page: int | None = None, *, for_a_picture: bool = False
    ) -> Reader:
        """At `page`; by default where the student left off, or for a class at the start."""
        reader = self._made_reader()
        if page is None:
            page = 0 if self._presenting else page_to_resume(lesson.title, len(lesson.pages))
        reader.presenting = self._presenting
        reader.pictures.start_averaging()
        self._begin(reader, lesson, for_a_picture)
        reader.open(lesson, page, for_a_picture=for_a_picture)
        self._show_current()
        return reader

    def give(
        self,
        lecture: Lecture,
        number: int = 0,
        *,
        revealed: bool = False,
        for_a_picture: bool = False,
    ) -> SlideShow:
        if self._slides is None:
            self._slides = SlideShow()
            self._slides.explore.connect(self.explore)
            self._slides.said.connect(self.said)
            self._slides.left.connect(self.show_list)
            self._slides.turned.connect(self.turned)
            self.addWidget(self._slides)
        fresh = self._open is not self._slides
        self._begin(self._slides, lecture, for_a_picture)
        self._slides.open(lecture, number, revealed=revealed)
        self._show_current()
        self._note_place()
        if fresh and not (for_a_picture or self._presenting):
            self.said.emit("Page Down goes on, G lists the slides, F5 presents and Esc leaves.")
        return self._slides

    def show_list(self) -> None:
        self._open = None
        self._watcher.watch(None)
        self._reloading.abandon()
        self._note_place()
        self._contents.show_progress()
        self._refresh_shelf()
        self._show_current()

    def _made_reader(self) -> Reader:
        if self._reader is None:
            self._reader = Reader()
            self._reader.explore.connect(self.explore)
            self._reader.said.connect(self.said)
            self._reader.left.connect(self._leave)
            self._reader.arrived.connect(self._note_place)
            self._reader.arrived.connect(self.turned)
            self.addWidget(self._reader)
        return self._reader

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        if self._reader:
            self._reader.presenting = on

    def finish(self) -> None:
        self._loading.wait(None)
        self._reloading.wait(None)
        if self._open:
            self._open.finish()

    def open_listed(self, path: Path, page: int | None = None) -> None:
        self._loading.submit(lambda: partial(self._show_file, self._read_document(path), page))

    def review(self) -> None:
        """The questions that were missed, as one lesson."""
        missed = pages_to_review()

        def gather() -> Callable[[], None]:
            from tdsim.files.saved.documents import open_lesson  # too slow to import at launch

            read = {path: open_lesson(path) for path in {each.path for each, _ in missed}}
            pages = tuple(read[each.path].pages[page] for each, page in missed)
            places = tuple((each.title, page) for each, page in missed)
            return partial(self._show_file, Lesson("Review", "", pages, reviews=places), 0)

        if missed:
            self._loading.submit(gather)

    def showEvent(self, event: QShowEvent) -> None:
        """The first time, go back to the page that was open when tdsim was last used."""
        self._refresh_shelf_if_visible()
        first, self._shown_before = not self._shown_before, True
        page, _, file = str(preferences().value("last/lesson", "")).partition(" ")
        if first and page.isdecimal() and not (self._open or self._loading.busy):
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

    def _begin(
        self, bench: Reader | SlideShow, document: Lesson | Lecture, for_a_picture: bool
    ) -> None:
        self._loading.abandon()
        self._reloading.abandon()
        self._open, self._for_a_picture = bench, for_a_picture
        self._watcher.watch(document.origin)
        if document.origin and not for_a_picture:
            remember(OwnFile(document.origin, document.title, isinstance(document, Lecture)))

    def _take_file(self, outcome: Future[Callable[[], None]]) -> None:
        with telling(self.window(), "The file could not be opened"):
            outcome.result()()

    def _show_file(self, document: Document, page: int | None, *, revealed: bool = False) -> None:
        if isinstance(document, Lecture):
            self.give(document, min(page or 0, len(document.slides) - 1), revealed=revealed)
        elif isinstance(document, Lesson):
            self.read(document, page and min(page, len(document.pages) - 1))
        else:
            raise InputError("it no longer holds a lesson or a lecture")

    def _reload(self, path: Path) -> None:
        self._reloading.submit(partial(self._read_document, path))

    def _take_saved(self, outcome: Future[Document]) -> None:
        """A mistake in the file leaves the last good version on show."""
        try:
            if slides := self.slides:
                self._show_file(outcome.result(), slides.number, revealed=not slides.locked)
            elif reader := self.reader:
                self._show_file(outcome.result(), reader.page)
        except InputError as error:
            self.said.emit(f"Not reloaded: {error}.")

    def _refresh_shelf_if_visible(self) -> None:
        if self._contents.isVisible():
            self._refresh_shelf()

    def _refresh_shelf(self) -> None:
        self._contents.show_shelf(list(self._shelf_items()))

    def _shelf_items(self) -> Iterator[ShelfItem]:
        for each in lectures():
            note, copy = f"Lecture, {each.pages} slides", partial(self._edit_copy, each.path)
            yield ShelfItem(each.title, note, partial(self.open_listed, each.path), {"Adapt": copy})
        for entry in self._mine.entries():
            if entry.kind == LECTURE:
                note, edit = f"My lecture, {entry.summary}", partial(self._edit, entry.id)
                yield ShelfItem(
                    entry.name, note, partial(self._mine.open, entry.id), {"Edit": edit}
                )
        for path, title, is_lecture in own_files():
            actions: dict[str, Callable[[], object]] = {}
            if is_lecture:
                actions["Adapt"] = partial(self._edit_copy, path)
            actions["Forget"] = partial(self._forget, path)
            note = f"{'Lecture' if is_lecture else 'Lesson'}, {path.name}"
            yield ShelfItem(title, note, partial(self.open_listed, path), actions)

    def _forget(self, path: Path) -> None:
        forget(path)
        self._refresh_shelf()

    def _edit(self, entry_id: str) -> None:
        with telling(self.window(), "The lecture could not be opened"):
            self._open_editor(lecture_of(entry_id, self._mine))

    def _edit_copy(self, path: Path) -> None:
        self._loading.submit(lambda: partial(self._open_editor, self._read_document(path)))

    def _open_editor(self, document: Document) -> None:
        if not isinstance(document, Lecture):
            raise InputError("it no longer holds a lecture")
        LectureEditor(document, self._mine, self.window(), self.save_asked.emit).open()

    def _show_current(self) -> None:
        self.setCurrentWidget(self._open or self._contents)

    def _leave(self, finished: bool) -> None:
        """A clicker goes straight on to the course's next lesson."""
        assert self._reader
        origin = self._reader.lesson.origin
        following = next((b for a, b in pairwise(course()) if a.path == origin), None)
        if finished and self._presenting and following:
            self.open_listed(following.path)
        else:
            self.show_list()
