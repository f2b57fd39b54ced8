"""Compiles in a child process, for the window: the compiler holds the GIL for seconds."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from tdsim.engine.children import Child, python_child
from tdsim.engine.compiling.cache import DIRECTORY_VARIABLE, cache_directory
from tdsim.engine.compiling.compiler import Kernel


class ChildCompiler:
    """Hands kernels' names to a child that fills the cache. The child starts on first need."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._running = ExitStack()
        self._closed = False

    def compile(self, kernel: Kernel) -> None:
        """Wait until the kernel is cached. If the child has died, the caller compiles it."""
        if self._child is None and not self._closed:
            cache = {DIRECTORY_VARIABLE: str(cache_directory())}
            self._child = self._running.enter_context(python_child("-m", __name__, variables=cache))
        if child := self._child:
            with suppress(OSError, ValueError):  # it has died, or has been closed meanwhile
                child.requests.write(f"{kernel.home} {kernel.name}\n".encode())
                child.requests.flush()
                child.replies.readline()
        if self._closed:
            raise CancelledError

    def close(self) -> None:
        self._closed = True
        self._running.close()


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
        for kernel in sorted(Kernel.ALL.values(), key=lambda kernel: kernel.can_wait):
            kernel.load()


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
