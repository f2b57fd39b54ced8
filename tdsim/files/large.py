"""Reads and writes large files in a child process, for the window.

A thread would freeze the window: decoding or joining a whole text holds the GIL throughout.
"""

import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import is_dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from tdsim.engine.children import python_child
from tdsim.files.text import Progress
from tdsim.model.errors import InputError
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.process import Process

Result = TypeVar("Result")

# Up to this size a thread causes no stall, and saves the 0.2 s that a child takes to start.
_MOST_BYTES, _MOST_ROWS = 1_000_000, 50_000


class _NoReply(InputError):
    """The child could not start, or died."""


def read_in_child(
    read: Callable[..., Result], path: Path, progress: Progress | None = None
) -> Result:
    """`read(path)`, with `progress` as a keyword if there is one."""
    work = partial(read, path)
    if _size_of(path) > _MOST_BYTES:
        return _in_a_child(work, progress)
    return work(progress=progress) if progress else work()


def write_in_child(write: Callable[[], None], *environments: Environment) -> None:
    """`write()`, which saves these environments and little else."""
    if any(map(_is_long_to_write, environments)):
        with suppress(_NoReply):  # a stall is better than lost work
            return _in_a_child(write, None)
    return write()


def _is_long_to_write(environment: Environment) -> bool:
    if environment.typed:  # it is saved as it stands
        return len(environment.typed) > _MOST_BYTES
    rows = environment.process.outcomes if environment.process else environment.given.rows
    return len(environment.decisions.chance if environment.decisions else rows) > _MOST_ROWS


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # the reader will say what is wrong
        return 0


def _in_a_child(work: Callable[..., Result], progress: Progress | None) -> Result:
    try:
        with python_child("-m", __name__) as child:
            _send((work, bool(progress)), child.requests)
            while isinstance(reply := pickle.load(child.replies), float) and progress:
                progress(reply)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise _NoReply("reading this large file was cut short; is memory full?") from error
    if isinstance(reply, Exception):
        raise reply
    result: Result = reply
    return result


class _Snapshots(pickle.Pickler):
    def reducer_override(self, each: Any) -> Any:
        """Another thread may add a cached property to an object while that is being sent."""
        if isinstance(each, Process | DecisionProcess) or is_dataclass(type(each)):
            return copy(each).__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return NotImplemented


def _send(message: object, pipe: IO[bytes]) -> None:
    """Arrays and bytes go straight through the pipe, with the GIL released on both sides."""
    _Snapshots(pipe, pickle.HIGHEST_PROTOCOL).dump(message)
    pipe.flush()


def _serve() -> None:
    work, watched = pickle.load(sys.stdin.buffer)
    send = partial(_send, pipe=sys.stdout.buffer)
    try:
        reply = work(progress=send) if watched else work()
    except Exception as error:
        error.add_note(traceback.format_exc())
        reply = error
    with suppress(BrokenPipeError):
        send(reply)


if __name__ == "__main__":
    _serve()
