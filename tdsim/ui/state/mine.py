"""The Mine list: what the user has made, kept as they go until they delete it.

A document that belongs to an entry carries a key in `mine_key`, so that Undo brings the key
back with it. Keys are this window's own: one may move to a new entry, when two windows edit one.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from tdsim.files.document_io import Document
from tdsim.files.mine import Entry, MineFolder, new_id, unused_name
from tdsim.files.writing import make_folder
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError
from tdsim.ui.state.jobs import Worker

Kept = Scene | Study | Lecture

STUDY, LECTURE = "study", "lecture"  # the kinds of entry that no editor makes

_WRITE_MILLISECONDS, _LOCK_MILLISECONDS = 500, 5_000


@dataclass(frozen=True)
class Work:
    """An entry as this window has it."""

    entry: Entry
    document: Kept | None = None
    grew_from: str | None = None  # the revision that was last read or written

    @property
    def unwritten(self) -> bool:
        return self.entry.revision != self.grew_from


class Mine(QObject):
    changed = Signal()  # which entries there are, or what they are called
    opened = Signal(str)  # a key
    renamed = Signal(str)  # a key
    not_opened = Signal(str)  # why
    not_written = Signal(str)  # why; said once, until writing works again
    list_asked = Signal()

    def __init__(self, read_document: Callable[[Path], Document], parent: QObject) -> None:
        super().__init__(parent)
        self._read_document = read_document
        self.problem = ""  # why the last write failed
        self._folder = MineFolder()
        self._stored: dict[str, Entry] = {}  # by id
        self._works: dict[str, Work] = {}  # by key
        self._due: set[str] = set()
        self._writer = Worker(self._take_written, self)
        self.reader = Worker(self._take_read, self)
        self._timer = QTimer(self, singleShot=True, interval=_WRITE_MILLISECONDS)
        self._timer.timeout.connect(self._write_due)
        self.refresh()

    def entries(self) -> list[Entry]:
        """The latest first, with those that could not be written yet."""
        unwritten = {work.entry.id: work.entry for work in self._works.values() if work.unwritten}
        return sorted((self._stored | unwritten).values(), key=lambda entry: -entry.edited)

    def entry(self, key: str) -> Entry | None:
        """None if there is none, or it has been deleted."""
        work = self._works.get(key)
        return work.entry if work and (work.unwritten or work.entry.id in self._stored) else None

    def document(self, key: str) -> Kept | None:
        return self._works[key].document

    def unused_name(self, name: str) -> str:
        return unused_name(name, {entry.name for entry in self.entries()})

    def refresh(self) -> None:
        """Take in what other windows have done."""
        self._stored = {entry.id: entry for entry in self._folder.entries()}
        self.changed.emit()

    def keep(self, document: Kept, kind: str, name: str, summary: str) -> None:
        """The latest state of a document that has a key. `name` holds until the user gives one."""
        key = document.mine_key
        work = self._works.get(key) or Work(Entry(new_id()))
        if work.document != document:
            self._put(key, replace(work, document=document))
            if work.document is None or _made_part(work.document) != _made_part(document):
                self._revise(key, name, replace(work.entry, kind=kind, summary=summary))

    def keep_draft(self, key: str, kind: str, name: str, draft: object) -> None:
        """What an editor holds that no scene does; None once the scene has caught up."""
        entry = self._works.setdefault(key, Work(Entry(new_id()))).entry
        if draft != entry.draft:
            self._revise(key, name, replace(entry, kind=kind, draft=draft))

    def open(self, entry_id: str) -> None:
        """Answered by `opened` or `not_opened`."""
        self.reader.abandon()
        if key := self._key_if_current(entry_id):
            self.opened.emit(key)
        else:
            self.reader.submit(lambda: self.read(entry_id))

    def key_of(self, entry_id: str) -> str:
        """For an entry that is to be changed without being shown. If need be, it is read now."""
        return self._key_if_current(entry_id) or self.take(self.read(entry_id))

    def read(self, entry_id: str) -> Work:
        """From the folder. May run on a worker thread."""
        entry, path = self._folder.entry(entry_id), self._folder.document_path(entry_id)
        if entry is None:
            raise InputError("it has been deleted in another window")
        document = self._read_document(path) if entry.draft is None or path.exists() else None
        if isinstance(document, Lesson):
            raise InputError(f"{path} is a lesson; open it from the File menu")
        return Work(entry, document, entry.revision)

    def take(self, work: Work) -> str:
        """The key for an entry that has been read."""
        key = new_id()
        document = work.document and replace(work.document, mine_key=key)
        self._works[key] = replace(work, document=_titled(document, work.entry.name))
        self.refresh()
        return key

    def rename(self, entry_id: str, name: str) -> None:
        self.flush()
        if entry_id in self._stored:
            with self._locked():
                self._folder.rename(entry_id, name)
        for key, work in self._works.items():
            if work.entry.id == entry_id:
                entry = replace(work.entry, name=name, renamed=True)
                self._works[key] = Work(entry, _titled(work.document, name), work.grew_from)
                self.renamed.emit(key)
        self.refresh()

    def delete(self, entry_id: str) -> None:
        """If it is on show it stays there, and editing it makes an entry again."""
        self.flush()
        if entry_id in self._stored:
            with self._locked():
                self._folder.delete(entry_id)
        for key, work in self._works.items():
            if work.entry.id == entry_id:
                self._works[key] = replace(work, grew_from=work.entry.revision)
                self._due.discard(key)
        self.refresh()

    def flush(self) -> bool:
        """Write what is due now. Whether every edit is safely in the folder."""
        self._writer.wait(None)
        self._write_due()
        self._writer.wait(None)
        return not any(work.unwritten for work in self._works.values())

    def close(self) -> None:
        self.reader.close()
        self.flush()
        self._timer.stop()
        self._writer.close()

    def _key_if_current(self, entry_id: str) -> str | None:
        self.flush()
        stored = self._folder.entry(entry_id)
        for key, work in self._works.items():
            current = work.unwritten or (stored and stored.revision == work.grew_from)
            if work.entry.id == entry_id and current:
                return key
        return None

    def _put(self, key: str, work: Work) -> None:
        self._works[key] = work
        self._due.add(key)
        if not self._timer.isActive():
            self._timer.start()

    def _revise(self, key: str, name: str, entry: Entry) -> None:
        numbered = entry.name.removeprefix(f"{name} ").isdecimal()
        if not (entry.renamed or entry.name == name or numbered):
            entry = replace(entry, name=self.unused_name(name))
        entry = replace(entry, revision=new_id(), edited=time.time())
        self._put(key, replace(self._works[key], entry=entry))
        self.changed.emit()

    def _write_due(self) -> None:
        if self._writer.busy:
            self._timer.start()
        elif self._due:
            works, self._due = {key: self._works[key] for key in self._due}, set()
            self._writer.submit(lambda: {key: self._write(work) for key, work in works.items()})

    def _write(self, work: Work) -> Entry | InputError | None:
        try:
            with self._locked():
                return self._folder.write(work.entry, work.document, work.grew_from)
        except InputError as error:
            return error

    def _take_written(self, outcome: Future[dict[str, Entry | InputError | None]]) -> None:
        problem = ""
        for key, written in outcome.result().items():
            work = self._works[key]
            if isinstance(written, InputError):
                problem = str(written)
                self._due.add(key)  # tried again with the next change, and on closing
            elif written:
                entry = work.entry
                if written.renamed or written.id != entry.id or work.grew_from is None:
                    entry = replace(
                        entry, id=written.id, name=written.name, renamed=written.renamed
                    )
                self._works[key] = Work(entry, work.document, written.revision)
                self._stored[written.id] = written
        if problem and not self.problem:
            self.not_written.emit(problem)
        self.problem = problem
        self.changed.emit()

    def _take_read(self, outcome: Future[Work]) -> None:
        try:
            work = outcome.result()
        except InputError as error:
            self.refresh()
            self.not_opened.emit(str(error))
        else:
            self.opened.emit(self.take(work))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keeps other windows out of the folder. Qt clears a lock that a killed one has left."""
        folder = self._folder.path
        make_folder(folder)
        lock = QLockFile(str(folder / "lock"))
        if not lock.tryLock(_LOCK_MILLISECONDS):
            busy = lock.error() == QLockFile.LockError.LockFailedError
            raise InputError(f"{folder} {'is in use' if busy else 'cannot be written'}")
        try:
            yield
        finally:
            lock.unlock()


def _made_part(document: Kept) -> object:
    """What counts as an edit when it changes, unlike the moment or the figure on show."""
    if isinstance(document, Scene):
        return document.environment
    if isinstance(document, Lecture):
        return document.title, document.slides
    return document.experiment


def _titled(document: Kept | None, name: str) -> Kept | None:
    if isinstance(document, Scene) and document.environment.title != name:
        return replace(document, environment=replace(document.environment, title=name))
    if isinstance(document, Lecture):
        return replace(document, title=name)
    return document
