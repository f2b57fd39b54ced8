"""Brings the window back as it was left, after a restart or a crash: its tab, scene and study."""

import os
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from tdsim.files.document_io import write_document
from tdsim.files.mine import MineFolder, drafts_of_first_release, new_id
from tdsim.files.places import state_directory
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError
from tdsim.ui.app.header import Tab
from tdsim.ui.app.saving.documents import read_document
from tdsim.ui.controls.editor_kinds import kind_of
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.mine import Work
from tdsim.ui.widgets.dialogs import telling
from tdsim.ui.widgets.preferences import preferences

if TYPE_CHECKING:
    from tdsim.ui.app.window import Window

_MILLISECONDS = 1_000


def last_scene_path() -> Path:
    return state_directory() / "last.tdsim"


class Autosave(QObject):
    """Of two windows, the later to change is remembered. What either made is safe in Mine."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._tab = window, window.tab
        self._first_scene = window.explore.store.scene
        self._scene = _LastDocument(window, "scene", last_scene_path())
        self._study = _LastDocument(window, "study", state_directory() / "last-study.tdsim")
        self._scene.kept = self._first_scene
        self._restoring = Worker(self._take_scene, self), Worker(self._take_study, self)
        self._draft_id = str(preferences().value("last/draft-entry", ""))
        self._begun = False
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._keep)

    def restore(self, *, wait: bool = False, tab: bool = True) -> None:
        """If the user has begun on another scene, the last is put within reach of Undo."""
        if self._begun:
            return
        self._begun = True
        self._take_over_drafts()
        scene, study = self._restoring
        scene.submit(self._scene.read)
        last_tab = str(preferences().value("last/tab", ""))
        if tab and last_tab in tuple(Tab) and last_tab != self._window.tab == self._tab:
            self._window.show_tab(Tab(last_tab))
            if last_tab == Tab.STUDY:
                self._study.kept = self._window.study.study
                study.submit(self._study.read)
        for worker in self._restoring:
            worker.wait(None if wait else 0)
        self._timer.start()

    def close(self) -> None:
        self.restore(tab=False)  # a file that was never read must not be written over
        self._timer.stop()
        for worker in self._restoring:
            worker.wait(None)
            worker.close()
        for last in (self._scene, self._study):
            last.finish()
        self._keep()
        for last in (self._scene, self._study):
            last.close()

    def _keep(self) -> None:
        window = self._window
        if window.tab != self._tab:
            self._tab = window.tab
            preferences().setValue("last/tab", window.tab.value)
        if not any(worker.busy for worker in self._restoring):
            self._scene.keep(window.explore.store.scene)
            self._note_draft()
            if window.tab == Tab.STUDY:
                self._study.keep(window.study.study)

    def _note_draft(self) -> None:
        entry = self._window.mine.entry(self._window.explore.sidebar.editing)
        draft_id = entry.id if entry and entry.draft is not None else ""
        if draft_id != self._draft_id:
            self._draft_id = draft_id
            preferences().setValue("last/draft-entry", draft_id)

    def _reopen_draft(self) -> None:
        """One that has never been valid is an entry apart from the scene's."""
        mine, explore = self._window.mine, self._window.explore
        entry = MineFolder().entry(self._draft_id) if self._draft_id else None
        if entry and entry.draft is not None:
            key = explore.store.scene.mine_key
            if not ((shown := mine.entry(key)) and shown.id == entry.id):
                key = mine.take(mine.read(entry.id))
            explore.sidebar.edit(entry.kind, key)

    def _take_scene(self, outcome: Future[Work | Scene | Study | None]) -> None:
        store, mine = self._window.explore.store, self._window.mine
        with telling(self._window, "The last scene could not be brought back"):
            if not isinstance(last := self._scene.take(outcome.result()), Scene):
                if store.scene == self._first_scene:
                    self._reopen_draft()
                return
            if self._scene.from_first_release and not (made := last.environment).name:
                last = replace(last, mine_key=new_id())
                mine.keep(last, kind_of(made), made.title, made.description)
                mine.flush()
            self._scene.note_entry(last)
            if store.scene == self._first_scene:
                self._scene.kept = last
                store.reset(last)
                self._reopen_draft()
            else:
                store.put_behind(last)

    def _take_study(self, outcome: Future[Work | Scene | Study | None]) -> None:
        with telling(self._window, "The last study could not be brought back"):
            last, page = self._study.take(outcome.result()), self._window.study
            if last and not isinstance(last, Scene) and page.study == self._study.kept:
                self._study.kept = last
                page.show_study(last)

    def _take_over_drafts(self) -> None:
        mine = self._window.mine
        for path, kind, drafts in drafts_of_first_release():
            for draft in drafts:
                mine.keep_draft(new_id(), kind, f"My {kind}", draft)
            if mine.flush():
                with suppress(OSError):
                    path.unlink()


class _LastDocument:
    """What a tab last showed: an entry of Mine, by its id, or else a file of its own."""

    def __init__(self, window: "Window", name: str, path: Path) -> None:
        self.kept: Scene | Study | None = None
        self._mine, self._path, self._setting = window.mine, path, f"last/{name}-entry"
        self.from_first_release = not preferences().contains(self._setting)
        self._entry_id = str(preferences().value(self._setting, ""))
        self._writable = self._written = True
        self._writer = Worker(lambda outcome: outcome.result(), window)

    def read(self) -> Work | Scene | Study | None:
        """Runs on a worker thread. A file that cannot be read is moved out of harm's way."""
        if self._entry_id:
            return self._mine.read(self._entry_id) if MineFolder().entry(self._entry_id) else None
        if not os.path.isfile(self._path):  # noqa: PTH113 (it never raises)
            return None
        try:
            document = read_document(self._path)
        except Exception as error:
            aside = self._path.with_stem(f"unreadable-{time.strftime('%Y%m%d')}-{new_id()[:6]}")
            try:
                self._path.rename(aside)
            except OSError:
                self._writable, aside = False, self._path
            raise InputError(f"{error}\n\nThe file is kept as {aside}") from error
        return None if isinstance(document, Lesson | Lecture) else document

    def take(self, read: Work | Scene | Study | None) -> Scene | Study | None:
        document = self._mine.document(self._mine.take(read)) if isinstance(read, Work) else read
        return None if isinstance(document, Lecture) else document

    def keep(self, document: Scene | Study) -> None:
        entry = self._mine.entry(document.mine_key)
        entry_id = entry.id if entry else ""
        moved = document.mine_key and entry_id != self._entry_id
        if (document != self.kept or moved) and not self._writer.busy:
            self.kept = document
            self.note_entry(document)
            if not entry and self._writable:
                self._written = False
                self._writer.submit(lambda: self._write(document))

    def note_entry(self, document: Scene | Study) -> None:
        entry = self._mine.entry(document.mine_key)
        self._entry_id = entry.id if entry else ""
        preferences().setValue(self._setting, self._entry_id)

    def finish(self) -> None:
        """Wait for the write under way. If the last one failed, the next `keep` tries again."""
        self._writer.wait(None)
        if not self._written:
            self.kept = None

    def close(self) -> None:
        self._writer.wait(None)
        self._writer.close()

    def _write(self, document: Scene | Study) -> None:
        with suppress(OSError, InputError):  # a read-only home must not stop a lecture
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_document(document, self._path)
            self._written = True
