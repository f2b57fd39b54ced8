"""Keeps Explore's scene on disk, so that it comes back after a restart or a crash."""

from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from tdsim.files.places import state_directory
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.ui.app.saving.documents import read_document, write_document
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.store import Store
from tdsim.ui.widgets.dialogs import telling

_MILLISECONDS = 1_500


def last_scene_path() -> Path:
    return state_directory() / "last.tdsim"


class Autosave(QObject):
    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._store, self._path = store, last_scene_path()
        self._kept, self._written = store.scene, True
        self._worker = Worker(self._take, self)
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._keep)
        self._timer.start()

    def restore(self, *, wait: bool = False) -> None:
        """Bring the last scene back; or if the user has begun on another, within reach of Undo."""
        if self._path.exists():
            self._worker.submit(lambda: read_document(self._path))
            self._worker.wait(None if wait else 0)

    def _take(self, outcome: Future[object]) -> None:
        with telling(self._window, "The last scene could not be brought back"):
            if isinstance(last := outcome.result(), Scene):
                if self._store.scene == self._kept:
                    self._kept = last
                    self._store.reset(last)
                else:
                    self._store.put_behind(last)

    def close(self) -> None:
        self._timer.stop()
        self._worker.wait(None)
        self._keep(retry=True)
        self._worker.wait(None)
        self._worker.close()

    def _keep(self, *, retry: bool = False) -> None:
        due = self._store.scene != self._kept or (retry and not self._written)
        if due and not self._worker.busy:
            self._kept = scene = self._store.scene
            self._written = False
            self._worker.submit(lambda: self._write(scene))

    def _write(self, scene: Scene) -> None:
        with suppress(OSError, InputError):  # a read-only home must not stop a lecture
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_document(scene, self._path)
            self._written = True
