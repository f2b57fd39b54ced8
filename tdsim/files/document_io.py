"""Recognises and writes `.tdsim` documents. Quick to import, unlike the format's own code."""

import re
from functools import partial
from pathlib import Path

from tdsim.model.documents.lecture import Lecture
from tdsim.model.documents.lesson import Lesson
from tdsim.model.documents.scene import Scene
from tdsim.model.documents.study import Study

Document = Scene | Study | Lesson | Lecture
SUFFIX = ".tdsim"


def is_document(path: Path) -> bool:
    """By its suffix, or else by its first line: it may have been saved as `Exercise 6.4`."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return bool(re.match(rb"format = \d+\s", file.read(32)))
    except OSError:  # the reader will say what is wrong
        return False


def write_document(document: Scene | Study | Lecture, path: Path) -> None:
    """In a child process if it is large."""
    from tdsim.files.large import write_in_child
    from tdsim.files.saved.documents import save_document

    parts = [s.scene for s in document.slides] if isinstance(document, Lecture) else [document]
    write_in_child(partial(save_document, document, path), *(part.environment for part in parts))


def stamp_of(path: Path) -> tuple[int, int] | None:
    """Changes when the file does. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
