"""The dialogs in which a lecturer makes a lecture of their own."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QWidget

from tdsim.files.mine import new_id
from tdsim.model.documents.lecture import Lecture, Slide, Words
from tdsim.model.errors import InputError, sentence
from tdsim.model.processes.environment import counted
from tdsim.ui.lessons.overview import plain_list
from tdsim.ui.state.mine import LECTURE, Mine
from tdsim.ui.state.undo import Undoable
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Button, Menu, label
from tdsim.ui.widgets.dialogs import Dialog
from tdsim.ui.widgets.layout import STRETCH, column, row


def keep(lecture: Lecture, mine: Mine) -> None:
    mine.keep(lecture, LECTURE, lecture.title, counted(len(lecture.slides), "slide"))


def lecture_of(entry_id: str, mine: Mine) -> Lecture:
    if not isinstance(document := mine.document(mine.key_of(entry_id)), Lecture):
        raise InputError("this entry does not hold a lecture")
    return document


class _WordsForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = QLineEdit(placeholderText="The slide’s one idea")
        self.text = QLineEdit(placeholderText="A sentence or two")
        self.title.setAccessibleName("Slide title")
        self.text.setAccessibleName("Slide text")
        self.complaint = label(role="warning", wrap=True)
        fields = label("Title", "note"), self.title, label("Text", "note"), self.text
        column(self, *fields, self.complaint, gap=4)

    def show_words(self, words: Words) -> None:
        self.title.setText(words.title)
        self.text.setText(words.text)
        self.text.setCursorPosition(0)
        self.complaint.clear()

    def applied_to(self, slide: Slide) -> Slide | None:
        """None, with the cause on show, if a file could not hold these words."""
        from tdsim.files.saved.lectures import checked_words  # too slow to import at launch

        typed = slide.words._replace(title=self.title.text(), text=self.text.text())
        try:
            words = checked_words(typed)
        except InputError as error:
            self.complaint.setText(sentence(error))
            return None
        self.complaint.clear()
        return slide if words == slide.words else replace(slide, words=words)


class AddSlideDialog(Dialog):
    said = Signal(str)

    def __init__(self, slide: Slide, mine: Mine, window: QWidget) -> None:
        super().__init__(window, "Add to my lecture", 600, 0)
        self._slide, self._mine, self._form = slide, mine, _WordsForm()
        mine.refresh()
        lectures = {each.id: each.name for each in mine.entries() if each.kind == LECTURE}
        self._menu = Menu("Lecture", {**lectures, None: "A new lecture"})
        add = Button("Add", self._add, "primary")
        add.setDefault(True)
        buttons = row(None, STRETCH, Button("Cancel", self.reject), add)
        where = row(None, label("At the end of", "note"), (self._menu, 1))
        heading = label("Add to my lecture", "heading")
        column(self, heading, self._form, where, buttons, margin=theme.PADDING)
        self._form.show_words(slide.words)
        self._form.title.selectAll()

    def _add(self) -> None:
        if not (slide := self._form.applied_to(self._slide)):
            return
        lecture = Lecture(self._mine.unused_name("My lecture"), "", (), mine_key=new_id())
        if entry_id := self._menu.choice:
            try:
                lecture = lecture_of(entry_id, self._mine)
            except InputError as error:
                self._form.complaint.setText(f"That lecture could not be opened: {error}.")
                return
        keep(replace(lecture, slides=(*lecture.slides, slide)), self._mine)
        self.said.emit(
            f"Added as slide {len(lecture.slides) + 1} of “{lecture.title}”, in Lessons."
        )
        self.accept()


class LectureEditor(Dialog):
    """Every change is kept in Mine at once. A lecture that came from a file is kept as a copy."""

    def __init__(
        self, lecture: Lecture, mine: Mine, window: QWidget, save: Callable[[Lecture], object]
    ) -> None:
        super().__init__(window, "Edit a lecture", 820, 640)
        self._mine, self._form, self._save = mine, _WordsForm(), save
        self._lecture = replace(lecture, origin=None, mine_key=lecture.mine_key or new_id())
        self._history = Undoable(lecture.slides, self)
        self._name = QLineEdit(lecture.title)
        self._name.setAccessibleName("Lecture title")
        self._list = plain_list("Slides")
        self._list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self._up = Button("Move up", lambda: self._move(self._row, self._row - 1))
        self._down = Button("Move down", lambda: self._move(self._row, self._row + 1))
        self._remove = Button("Remove", self._remove_slide)
        self._undo = Button("Undo", self._undo_change)
        beside = column(None, self._up, self._down, self._remove, self._undo, STRETCH)
        saving = Button("Save as a file…", self._save_as_file)
        buttons = row(None, saving, STRETCH, Button("Done", self.accept, "primary"))
        name = row(None, label("Lecture", "note"), (self._name, 1))
        slides = row(None, (self._list, 1), beside)
        column(self, name, (slides, 1), self._form, buttons, margin=theme.PADDING)

        self._fill(0)
        self._list.currentRowChanged.connect(self._show_slide)
        self._list.model().rowsMoved.connect(self._follow_drag, Qt.ConnectionType.QueuedConnection)
        self._form.title.textEdited.connect(self._reword)
        self._form.text.textEdited.connect(self._reword)
        self._name.editingFinished.connect(self._rename)
        self._history.changed.connect(self._keep)
        self.finished.connect(self._rename)

    @property
    def _row(self) -> int:
        return self._list.currentRow()

    @property
    def _slides(self) -> list[Slide]:
        return list(self._lecture.slides)

    def _keep(self) -> None:
        self._lecture = replace(self._lecture, slides=self._history.value)
        keep(self._lecture, self._mine)
        self._undo.setEnabled(self._history.can_undo())

    def _fill(self, present: int) -> None:
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems([_listed(i, slide) for i, slide in enumerate(self._slides)])
            self._list.setCurrentRow(min(present, self._list.count() - 1))
        self._show_slide()

    def _show_slide(self) -> None:
        self._form.show_words(self._slides[self._row].words)
        self._up.setEnabled(self._row > 0)
        self._down.setEnabled(self._row + 1 < len(self._slides))
        self._remove.setEnabled(len(self._slides) > 1)
        self._undo.setEnabled(self._history.can_undo())

    def _move(self, start: int, end: int) -> None:
        slides = self._slides
        slides.insert(end, slides.pop(start))
        self._history.edit(tuple(slides))
        self._fill(end)

    def _follow_drag(self, _: object, start: int, __: int, ___: object, before: int) -> None:
        self._move(start, before - (before > start))

    def _remove_slide(self) -> None:
        slides = self._slides
        del slides[self._row]
        self._history.edit(tuple(slides))
        self._fill(self._row)

    def _undo_change(self) -> None:
        undone = self._slides
        self._history.undo()
        pairs = enumerate(zip_longest(undone, self._slides))
        self._fill(next((i for i, (old, new) in pairs if old is not new), self._row))

    def _reword(self) -> None:
        slides, number = self._slides, self._row
        if slide := self._form.applied_to(slides[number]):
            slides[number] = slide
            self._history.edit(tuple(slides), ("words", number))
            self._list.item(number).setText(_listed(number, slide))

    def _rename(self) -> None:
        if (title := " ".join(self._name.text().split())) and title != self._lecture.title:
            self._lecture = replace(self._lecture, title=title)
            self._keep()
            if entry := self._mine.entry(self._lecture.mine_key):
                self._mine.rename(entry.id, title)

    def _save_as_file(self) -> None:
        self.accept()
        self._save(self._lecture)


def _listed(number: int, slide: Slide) -> str:
    return f"{number + 1}   {slide.words.title}"
