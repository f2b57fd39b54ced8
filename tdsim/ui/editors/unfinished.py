"""Keeps drafts that have a mistake in them between launches, since no scene can hold one."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject

from tdsim.files.places import state_directory
from tdsim.files.writing import write_atomically
from tdsim.model.errors import InputError
from tdsim.ui.state.jobs import Worker

Draft = TypeVar("Draft")

_MOST_KEPT = 5


class Unfinished(Generic[Draft]):
    """One editor's. `pack` turns a draft into what JSON can hold."""

    def __init__(self, kind: str, pack: Callable[[Draft], object], parent: QObject) -> None:
        self._path, self._pack = state_directory() / f"unfinished-{kind}.json", pack
        self._kept: Sequence[Draft] = []
        self._worker = Worker(lambda outcome: outcome.result(), parent)

    def read(self, unpack: Callable[[Any], Draft]) -> Sequence[Draft]:
        """Oldest first. A file that is missing or damaged holds none."""
        with suppress(OSError, ValueError, TypeError, LookupError):
            self._kept = [unpack(each) for each in json.loads(self._path.read_bytes())]
        return self._kept

    def keep(self, drafts: Sequence[Draft]) -> None:
        """In place of those kept so far."""
        if (latest := drafts[-_MOST_KEPT:]) != self._kept:
            self._kept = latest
            self._worker.submit(partial(self._write, latest))

    def finish(self) -> None:
        self._worker.wait(None)

    def close(self) -> None:
        self.finish()
        self._worker.close()

    def _write(self, drafts: Sequence[Draft]) -> None:
        with suppress(OSError, InputError):  # a read-only home must not stop a lecture
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps([*map(self._pack, drafts)]).encode())
