"""Writes a file whole, or not at all."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from tdsim.model.errors import InputError

_HELD = (5, 32, 33)  # Windows' errors for replacing a file that is open: denied, shared, locked


def write_atomically(path: Path, content: bytes) -> None:
    """If this fails, it says so, and whatever was at `path` is still there."""
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{os.urandom(8).hex()}.tdsim-draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():  # replacing a file would get round its permissions, and reset them
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only")
            with suppress(OSError):  # some drives keep no permissions
                shutil.copymode(target, draft)
        _replace(target, draft)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"{path} could not be written: {error.strerror}") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} could not be made: {error.strerror}") from error


def _replace(target: Path, draft: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        if getattr(error, "winerror", None) in _HELD and target.is_file():
            cause = "another program has it open; close it there, or choose another name"
            raise PermissionError(error.errno, cause) from error
        raise
