"""Opening and saving scenes and studies, and the list of recent files."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tdsim.files.document_io import SUFFIX, Document, is_document, stamp_of, write_document
from tdsim.files.places import resource
from tdsim.files.text import about
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.ui.app.saving.writer import Saver
from tdsim.ui.panels import check_panels
from tdsim.ui.state.jobs import Worker
from tdsim.ui.widgets.commands import Command
from tdsim.ui.widgets.dialogs import ask, ask_destination, ask_file, telling
from tdsim.ui.widgets.preferences import preferences

_KINDS = "tdsim files and tables (*.tdsim *.csv *.tsv *.txt);;All files (*)"
_MOST_RECENT = 8


class Documents(QObject):
    opened = Signal(object)  # a scene, a study, a lesson or a lecture
    named = Signal(object)  # the path that the work on show is being saved to

    def __init__(self, window: QWidget, saver: Saver, open_table: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._window, self._saver, self._open_table = window, saver, open_table
        self._stamps: dict[Path, object] = {}  # of each file, when it was last read or written here
        self.worker = Worker(self._take, self)

    def ask_open(self) -> None:
        ask_file(self._window, "Open", _KINDS, self.open)

    def open(self, path: Path, *, remember: bool = True) -> None:
        if is_document(path):
            self.worker.submit(lambda: (read_document(path), path if remember else None))
        else:
            self._open_table(path)

    def save(self, document: Scene | Study | Lecture) -> None:
        """Only work that grew out of a file goes back to it unasked, if the file is as it was."""
        if (path := document.origin) is None:
            self.ask_save(document)
        elif stamp_of(path) in (None, self._stamps.get(path.resolve())):
            self._write(document, path)
        else:
            answers = {
                "Save as…": partial(self.ask_save, document),
                "Replace": partial(self._write, document, path),
            }
            message = "Replacing it would lose what was changed there."
            ask(self._window, f"{path.name} has been changed outside this window", message, answers)

    def ask_save(self, document: Scene | Study | Lecture) -> None:
        def write(path: Path) -> None:
            self._write(document, path)
            self.named.emit(path)

        name = document.origin.name if document.origin else type(document).__name__.lower()
        suggestion = name if name.lower().endswith(SUFFIX) else name + SUFFIX
        ask_destination(self._window, "Save", suggestion, write)

    def recent(self) -> Iterator[Command]:
        for path in map(Path, _recent_files()):
            text = f"{path.name}   ({path.parent})".replace("&", "&&")
            yield Command(text, partial(self.open, path))

    def exercises(self) -> Iterator[Command]:
        """Those that come with tdsim. They are not remembered, so saving never overwrites one."""
        for path in sorted(resource("exercises").glob(f"*{SUFFIX}")):
            text = f"Sutton and Barto, {path.stem}"
            yield Command(text, partial(self.open, path, remember=False))

    def take(self, document: Document, path: Path | None) -> None:
        """Show a document that has been read, and remember where from."""
        if path:
            _note_recent(path)
            self._stamps[path.resolve()] = stamp_of(path)
            document = replace(document, origin=path.absolute())
        self.opened.emit(document)

    def _write(self, document: Scene | Study | Lecture, path: Path) -> None:
        def write() -> None:
            write_document(document, path)
            self._stamps[path.resolve()] = stamp_of(path)

        self._saver.save(write, f"Saved {path.name}.", partial(_note_recent, path))

    def _take(self, outcome: Future[tuple[Document, Path | None]]) -> None:
        with telling(self._window, "The file could not be opened"):
            self.take(*outcome.result())


def _note_recent(path: Path) -> None:
    latest = dict.fromkeys([str(path.absolute()), *_recent_files()])
    preferences().setValue("recent", "\n".join(list(latest)[:_MOST_RECENT]))


def read_document(path: Path) -> Document:
    from tdsim.files.large import read_in_child
    from tdsim.files.saved.documents import open_document  # slow to import

    document = read_in_child(open_document, path)
    with about(path):
        check_panels(document)
    return document


def _recent_files() -> list[str]:
    return str(preferences().value("recent", "")).splitlines()
