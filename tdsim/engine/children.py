"""Starts and stops every child process, in the same way on each platform."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple


class Child(NamedTuple):
    process: subprocess.Popen[bytes]
    requests: IO[bytes]  # its standard input
    replies: IO[bytes]  # its standard output

    def stop(self) -> None:
        """At once, with its process group. Safe to call again."""
        if sys.platform != "win32" and self.process.returncode is None:
            with suppress(OSError):  # macOS refuses if they have all ended
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()


@contextmanager
def python_child(
    *arguments: str, quiet: bool = True, variables: dict[str, str] | None = None
) -> Iterator[Child]:
    """Python, run with these arguments and environment variables until the block ends.

    `quiet` drops its standard error.
    """
    quiet = quiet or sys.stderr is None  # under pythonw there is none to share
    process = subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", *arguments],  # Windows' pipes would be cp1252
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        env=os.environ | (variables or {}),
        process_group=0,  # Ctrl+C reaches only the parent, which may still need a last save
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) if quiet else 0,
    )
    assert process.stdin and process.stdout
    child = Child(process, process.stdin, process.stdout)
    try:
        yield child
    finally:
        child.stop()
        child.replies.close()
        with suppress(OSError):  # a request may still be waiting to be sent
            child.requests.close()
