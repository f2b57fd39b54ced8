"""Keeps Explore's scene on disk, so that it comes back after a restart or a crash."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from tdsim.files.places import state_directory
from tdsim.model.errors import InputError
from tdsim.model.scene import Scene
from tdsim.ui.live.jobs import Worker
from tdsim.ui.live.store import Store

_MILLISECONDS = 1_500


def last_scene_path() -> Path:
    return state_directory() / "last.tdsim"


class Autosave(QObject):
    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._path = store, last_scene_path()
        self._kept = store.scene
        self._worker = Worker(lambda outcome: outcome.result(), self)
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._keep)
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        self._worker.wait(None)
        self._keep()
        self._worker.wait(None)
        self._worker.close()

    def _keep(self) -> None:
        if self._store.scene != self._kept and not self._worker.busy:
            self._kept = scene = self._store.scene
            self._worker.submit(lambda: self._write(scene))

    def _write(self, scene: Scene) -> None:
        from tdsim.files.saved.documents import save_document  # slow to import

        with suppress(OSError, InputError):  # a read-only home must not stop a lecture
            self._path.parent.mkdir(parents=True, exist_ok=True)
            save_document(scene, self._path)
