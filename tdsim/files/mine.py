"""The folder behind the Mine list, which every window shares.

An entry is `ID.tdsim`, an ordinary document, and `ID.json`, which holds what the list shows and any
draft with a mistake in it. An entry that has never been valid has no document.
"""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from tdsim.files.document_io import SUFFIX, write_document
from tdsim.files.places import state_directory
from tdsim.files.writing import write_atomically
from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study
from tdsim.model.errors import InputError


@dataclass(frozen=True)
class Entry:
    id: str
    kind: str = ""  # "study", "lecture", or the editor that makes it
    name: str = ""
    summary: str = ""
    renamed: bool = False  # the user chose the name, so it no longer follows the content
    revision: str = ""  # changes with each edit, but not with playback or a new name
    edited: float = 0.0  # seconds since the epoch
    draft: object = None  # as its editor packed it


def new_id() -> str:
    return os.urandom(8).hex()


def unused_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} {number}" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name


class MineFolder:
    """Callers must hold the folder's lock while they write, rename or delete."""

    def __init__(self) -> None:
        self.path = state_directory() / "mine"

    def document_path(self, entry_id: str) -> Path:
        return self.path / f"{entry_id}{SUFFIX}"

    def entries(self) -> list[Entry]:
        ids = set()
        with suppress(OSError):
            ids = {path.stem for path in self.path.iterdir() if path.suffix in (SUFFIX, ".json")}
        return [entry for each in sorted(ids) if (entry := self.entry(each))]

    def entry(self, entry_id: str) -> Entry | None:
        """A document whose details are missing or damaged is still listed."""
        try:
            details = json.loads(self._details_path(entry_id).read_bytes())
            kind, name, summary = (str(details[key]) for key in ("kind", "name", "summary"))
            renamed, revision = bool(details["renamed"]), str(details["revision"])
            edited, draft = float(details["edited"]), details["draft"]
            return Entry(entry_id, kind, name, summary, renamed, revision, edited, draft)
        except (OSError, ValueError, TypeError, LookupError):
            there = os.path.exists(self.document_path(entry_id))  # noqa: PTH110 (it never raises)
            return Entry(entry_id, name="Recovered") if there else None

    def write(
        self, entry: Entry, document: Scene | Study | Lecture | None, grew_from: str | None
    ) -> Entry | None:
        """The entry as it was written. `grew_from` is the revision last read or written.

        If another window has edited or deleted it since, an edit becomes an entry of its own, and
        any lesser change is not written.
        """
        stored = self.entry(entry.id)
        if stored and stored.revision == grew_from:
            if stored.renamed:
                entry = replace(entry, name=stored.name, renamed=True)
        elif entry.revision == grew_from:
            return None
        else:
            name = unused_name(entry.name, {each.name for each in self.entries()})
            entry = replace(entry, id=new_id() if stored else entry.id, name=name)
        if document:
            write_document(document, self.document_path(entry.id))
        self._write_details(entry)
        return entry

    def rename(self, entry_id: str, name: str) -> None:
        if stored := self.entry(entry_id):
            self._write_details(replace(stored, name=name, renamed=True))

    def delete(self, entry_id: str) -> None:
        for path in (self.document_path(entry_id), self._details_path(entry_id)):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"{path} could not be deleted: {error.strerror}") from error

    def _details_path(self, entry_id: str) -> Path:
        return self.path / f"{entry_id}.json"

    def _write_details(self, entry: Entry) -> None:
        write_atomically(self._details_path(entry.id), json.dumps(vars(entry)).encode())


def drafts_of_first_release() -> Iterator[tuple[Path, str, list[object]]]:
    """Each file in which tdsim 0.1 kept drafts with a mistake, its editor, and those drafts."""
    for kind in ("episodes", "process", "grid"):
        path = state_directory() / f"unfinished-{kind}.json"
        try:
            drafts = json.loads(path.read_bytes())
        except (OSError, ValueError):
            continue
        if isinstance(drafts, list):
            yield path, kind, drafts
