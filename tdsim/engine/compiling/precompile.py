"""Compiles in a child process, for the window: the compiler holds the GIL for seconds."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from tdsim.engine.children import Child, python_child
from tdsim.engine.compiling.cache import DIRECTORY_VARIABLE, cache_directory
from tdsim.engine.compiling.compiler import Kernel

# A scene asks for its kernels one after another, so a short pause does not mean that it has all.
_QUIET_SECONDS, _POLL_SECONDS = 0.5, 0.05


class ChildCompiler:
    """Hands kernels' names to a child that fills the cache. The child starts on first need."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._running = ExitStack()
        self._closed = threading.Event()
        self._compiling = False

    @property
    def holds_up_work(self) -> bool:
        """Whether something that the user asked for is waiting for the compiler."""
        return self._compiling and bool(Kernel.awaited)

    def start_if_cache_is_empty(self) -> None:
        """The child then imports Numba while this process does."""
        if not any(cache_directory().glob("*.compiled")):
            self._start()

    def compile(self, kernel: Kernel) -> None:
        """Wait until the kernel is cached. If the child has died, the caller compiles it."""
        self._start()
        if child := self._child:
            self._compiling = True
            with suppress(OSError, ValueError):  # it has died, or has been closed meanwhile
                urgency = "now" if Kernel.awaited else "later"
                child.requests.write(f"{kernel.home} {kernel.name} {urgency}\n".encode())
                child.requests.flush()
                child.replies.readline()
            self._compiling = False
        if self._closed.is_set():
            raise CancelledError

    def load_the_rest(self) -> None:
        """Get every kernel ready, giving way to any that is asked for. For a background thread."""
        last_asked = time.monotonic()
        with suppress(CancelledError):
            usual = (kernel for kernel in Kernel.ALL.values() if not kernel.on_demand)
            for kernel in sorted(usual, key=lambda kernel: kernel.can_wait):
                while Kernel.awaited or time.monotonic() - last_asked < _QUIET_SECONDS:
                    if Kernel.awaited:
                        last_asked = time.monotonic()
                    if self._closed.wait(_POLL_SECONDS):
                        return
                kernel.load_here()

    def close(self) -> None:
        self._closed.set()
        self._running.close()

    def _start(self) -> None:
        if self._child is None and not self._closed.is_set():
            cache = {DIRECTORY_VARIABLE: str(cache_directory())}
            self._child = self._running.enter_context(python_child("-m", __name__, variables=cache))


@contextmanager
def compiling_elsewhere() -> Iterator[ChildCompiler]:
    """Within this, no kernel is compiled in this process."""
    child = ChildCompiler()
    Kernel.compile_elsewhere = child.compile
    try:
        yield child
    finally:
        child.close()


def _serve() -> None:
    import_module("numba")  # while waiting for the first request
    for line in sys.stdin:
        home, name, urgency = line.split()
        if urgency == "later" and sys.platform != "win32":  # the first scene has all that it needs
            os.setpriority(os.PRIO_PROCESS, 0, max(10, os.nice(0)))
        import_module(home)
        Kernel.ALL[name].load()
        print(flush=True)


if __name__ == "__main__":
    _serve()
