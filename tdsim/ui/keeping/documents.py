"""Opening and saving scenes and studies, and the list of recent files."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tdsim.files.places import resource
from tdsim.model.scene import Scene
from tdsim.model.study import Study
from tdsim.ui.keeping.saving import Saver
from tdsim.ui.live.jobs import Worker
from tdsim.ui.shell.commands import Command
from tdsim.ui.shell.dialogs import ask_destination, ask_file, telling
from tdsim.ui.shell.preferences import preferences

if TYPE_CHECKING:
    from tdsim.files.saved.documents import Document

SUFFIX = ".tdsim"
_KINDS = "Scenes, studies, lessons and tables (*.tdsim *.csv *.tsv *.txt);;All files (*)"
_MOST_RECENT = 8


class Documents(QObject):
    opened = Signal(object)  # a scene, a study or a lesson

    def __init__(self, window: QWidget, saver: Saver, open_table: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._window, self._saver, self._open_table = window, saver, open_table
        self.worker = Worker(self._take, self)
        self._homes: dict[type, tuple[Path, object]] = {}  # by kind: its file, and environment

    def ask_open(self) -> None:
        ask_file(self._window, "Open", _KINDS, self.open)

    def open(self, path: Path, *, remember: bool = True) -> None:
        if path.suffix.lower() == SUFFIX:
            self.worker.submit(partial(_read, path, remember))
        else:
            self._open_table(path)

    def save(self, document: Scene | Study) -> None:
        """Back to its file. In another environment it is another piece of work, so this asks."""
        path, environment = self._homes.get(type(document), (None, None))
        if path and environment == document.environment.title:
            self._write(document, path)
        else:
            self.ask_save(document)

    def ask_save(self, document: Scene | Study) -> None:
        kind = type(document).__name__.lower()
        ask_destination(self._window, f"Save {kind}", kind + SUFFIX, partial(self._write, document))

    def recent(self) -> Iterator[Command]:
        for path in map(Path, _recent_files()):
            text = f"{path.name}   ({path.parent})".replace("&", "&&")
            yield Command(text, partial(self.open, path))

    def exercises(self) -> Iterator[Command]:
        """Those that come with tdsim. They are not remembered, so saving never overwrites one."""
        for path in sorted(resource("exercises").glob(f"*{SUFFIX}")):
            text = f"Sutton and Barto, {path.stem}"
            yield Command(text, partial(self.open, path, remember=False))

    def note(self, document: "Document", path: Path) -> None:
        """Remember where a document came from, or went."""
        if isinstance(document, Scene | Study):
            self._homes[type(document)] = (path, document.environment.title)
        latest = dict.fromkeys([str(path.absolute()), *_recent_files()])
        preferences().setValue("recent", "\n".join(list(latest)[:_MOST_RECENT]))

    def _write(self, document: Scene | Study, path: Path) -> None:
        def write() -> None:
            from tdsim.files.saved.documents import save_document  # slow to import

            save_document(document, path)

        self._saver.save(write, f"Saved {path.name}.", partial(self.note, document, path))

    def _take(self, outcome: "Future[tuple[Document, Path | None]]") -> None:
        with telling(self._window, "The file could not be opened"):
            document, path = outcome.result()
            self._homes.pop(type(document), None)
            if path:
                self.note(document, path)
            self.opened.emit(document)


def _read(path: Path, remember: bool) -> "tuple[Document, Path | None]":
    from tdsim.files.saved.documents import open_document

    return open_document(path), path if remember else None


def _recent_files() -> list[str]:
    return str(preferences().value("recent", "")).splitlines()
