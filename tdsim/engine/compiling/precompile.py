"""Compiles in a child process, for the window: the compiler holds the GIL for seconds."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import import_module

from tdsim.engine.compiling.cache import DIRECTORY_VARIABLE, cache_directory
from tdsim.engine.compiling.compiler import Kernel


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


@contextmanager
def compiling_elsewhere() -> Iterator[ChildCompiler]:
    """Within this, no kernel is compiled in this process."""
    child = ChildCompiler()
    Kernel.compile_elsewhere = child.compile
    try:
        yield child
    finally:
        child.close()


def load_all() -> None:
    """Get every kernel ready before it is needed. Meant for a background thread."""
    with suppress(CancelledError):
        for kernel in list(Kernel.ALL.values()):
            kernel.load()
            time.sleep(0.02)  # lets a kernel that someone is waiting for go first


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
