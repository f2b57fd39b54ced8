"""Compiles in a child process, for the window: the compiler holds the GIL for seconds."""

import os
import subprocess
import sys
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib import import_module

from tdsim.engine.cache import DIRECTORY_VARIABLE, cache_directory
from tdsim.engine.compiler import Kernel


class ChildCompiler:
    """Hands kernels' names to a child that fills the cache. The child starts on first need."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False

    def compile(self, kernel: Kernel) -> None:
        """Wait until the kernel is cached. If the child has died, the caller compiles it."""
        if self._child is None and not self._closed:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={**os.environ, DIRECTORY_VARIABLE: str(cache_directory())},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        if (child := self._child) and child.stdin and child.stdout:
            with suppress(OSError):
                child.stdin.write(f"{kernel.home} {kernel.name}\n".encode())
                child.stdout.readline()
        if self._closed:
            raise CancelledError

    def close(self) -> None:
        self._closed = True
        if self._child:
            self._child.kill()
            self._child.wait()


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    for line in sys.stdin:
        home, name = line.split()
        import_module(home)
        Kernel.ALL[name].load()
        print(flush=True)


if __name__ == "__main__":
    _serve()
