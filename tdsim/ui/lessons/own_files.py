"""The user's own lesson and lecture files: which have been opened, and when one is saved."""

import json
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from tdsim.files.document_io import stamp_of
from tdsim.files.places import resource
from tdsim.ui.widgets.preferences import preferences

_KEY = "own-lessons"
_SETTLING_MILLISECONDS = 150  # an editor may save in several moves


class OwnFile(NamedTuple):
    path: Path
    title: str
    is_lecture: bool


def own_files() -> list[OwnFile]:
    """The latest first, and only those that are still there."""
    return [each for each in _remembered() if each.path.is_file()]


def remember(file: OwnFile) -> None:
    if not file.path.is_relative_to(resource()):
        _store([file, *(each for each in _remembered() if each.path != file.path)])


def forget(path: Path) -> None:
    _store([each for each in _remembered() if each.path != path])


def _remembered() -> list[OwnFile]:
    try:
        rows = json.loads(str(preferences().value(_KEY, "[]")))
        return [OwnFile(Path(path), str(title), bool(lecture)) for path, title, lecture in rows]
    except (ValueError, TypeError):
        return []


def _store(files: list[OwnFile]) -> None:
    preferences().setValue(_KEY, json.dumps(files, default=str))


class SaveWatcher(QObject):
    saved = Signal(Path)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path: Path | None = None
        self._stamp: object = None
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._look)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(lambda: self._settling.start())

    def watch(self, path: Path | None) -> None:
        """Its folder too, since many editors save by replacing the file."""
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._path, self._stamp = path, path and stamp_of(path)
        if path:
            self._watcher.addPaths([str(path), str(path.parent)])

    def _look(self) -> None:
        if (path := self._path) and stamp_of(path) not in (None, self._stamp):
            self.watch(path)
            self.saved.emit(path)
