"""Where compiled code is kept, and the fingerprint that makes stale code impossible."""

import ast
import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

DIRECTORY_VARIABLE = "TDSIM_CACHE_DIR"


@cache
def cache_directory() -> Path:
    """The user's cache folder; if that is read-only, one that lasts as long as the process."""
    directory = Path(os.environ.get(DIRECTORY_VARIABLE) or platformdirs.user_cache_dir("tdsim"))
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`: on Windows it tries two billion names in a folder that refuses them all.
        probe = directory / f"probe-{os.getpid()}"
        probe.write_bytes(b"")
        probe.unlink(missing_ok=True)
    except OSError:
        directory = Path(tempfile.mkdtemp(prefix="tdsim-"))
        atexit.register(shutil.rmtree, directory, ignore_errors=True)
    return directory


def has_sound_copy(name: str) -> bool:
    """Whether the cache holds this kernel just as it was written. Anything else is removed.

    Numba does not check its files, and a damaged one can abort the process.
    """
    with suppress(OSError):
        if _receipt(name).read_bytes() == _checksum(name):
            return True
    for file in _files_of(name):
        with suppress(OSError):  # another process may be at the same task
            file.unlink()
    return False


def vouch_for(name: str) -> None:
    """Note that the kernel's files are sound, now that it has been compiled or loaded."""
    with suppress(OSError):  # at worst it is compiled again
        checksum, receipt = _checksum(name), _receipt(name)
        if not receipt.exists() or receipt.read_bytes() != checksum:
            receipt.write_bytes(checksum)


def _receipt(name: str) -> Path:
    return cache_directory() / f"{name}.compiled"


def _files_of(name: str) -> list[Path]:
    """Numba's index and code."""
    return sorted(cache_directory().glob(f"*/*.{name}-*.nb[ic]"))


def _checksum(name: str) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in _files_of(name))).digest()


def fingerprint(modules: Iterable[str], *circumstances: str) -> str:
    """A digest of these modules and all of ours that they import, directly or not.

    Numba's own check sees only the file of the outermost function, not its helpers'.
    """
    found: set[str] = set()
    waiting = set(modules)
    while waiting:
        found |= waiting
        waiting = {name for module in waiting for name in _imports(module)} - found
    sources = [_source(module) for module in sorted(found)]
    return hashlib.sha256("\0".join([*sources, *circumstances]).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    return Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8")


@cache
def _imports(module: str) -> set[str]:
    names: set[str] = set()
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return {name for name in names if name.startswith("tdsim.") and name in sys.modules}
