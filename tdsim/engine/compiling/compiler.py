"""Runs a plain function in the interpreter or compiled, whichever gives the answer sooner."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from types import FunctionType
from typing import Any, ClassVar

import numpy as np

from tdsim.engine.compiling.cache import cache_directory, fingerprint, has_sound_copy, vouch_for
from tdsim.engine.parallel import result_of
from tdsim.model.compilable import COMPILABLE

# Reference counting in an inner loop costs 5 to 40 times the arithmetic, and whether Numba manages
# to prune it turns on trifles. Compiled code here never allocates, so `_nrt` switches it off.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_loading = threading.Lock()
_known_to_numba: set[Callable[..., Any]] = set()


class Kernel:
    """A compilable function. `example` makes arguments of the types that it will be given.

    `needs` names a module that extends Numba with any of those types.
    """

    ALL: ClassVar[dict[str, "Kernel"]] = {}

    # Up to this many steps, interpreting is quicker than importing Numba and loading the code.
    interpreter_limit: ClassVar[float] = 30_000

    # Set by a program that cannot afford to compile in its own process, to fill the cache for it.
    compile_elsewhere: ClassVar[Callable[["Kernel"], None] | None] = None
    awaited: ClassVar[set[Future[Any]]] = set()  # its loads that some work has asked for

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        example: Callable[[], tuple[Any, ...]],
        needs: str = __name__,
        can_wait: bool = False,
        on_demand: bool = False,
    ) -> None:
        self.name = name
        self.can_wait = can_wait  # the first screen has no use for it, so it is precompiled last
        self.on_demand = on_demand  # it is one of many variants, so it is not precompiled
        self._function = function
        self._example = example
        self._needs = needs
        self._compiled: Callable[..., Any] | None = None
        self._interpreted = 0.0
        Kernel.ALL[name] = self

    def __call__(self, *arguments: Any, steps: float) -> Any:
        """Run it; `steps` is roughly how much work this call and those that follow will be."""
        if self.expect(max(steps, self._interpreted / 10)):
            return self.load()(*arguments)
        self._interpreted += steps  # so that many small calls also come to be compiled
        return self.interpret(*arguments)

    def expect(self, steps: float) -> bool:
        """Load the compiled code if so much work is worth it. Returns whether it will be used."""
        if Kernel.interpreter_limit == np.inf:
            return False
        if steps > Kernel.interpreter_limit:
            self.load()
        return self.loaded

    def interpret(self, *arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # divergence is a result, not a fault
            return self._function(*arguments)

    @property
    def home(self) -> str:
        """The module whose import makes this kernel."""
        return self._example.__module__

    @property
    def loaded(self) -> bool:
        return self._compiled is not None

    def load(self) -> Callable[..., Any]:
        if self._compiled:
            return self._compiled
        if Kernel.compile_elsewhere:  # the compiling goes on even if the work that asked is stopped
            thread = ThreadPoolExecutor(1)
            loading = thread.submit(self.load_here)
            Kernel.awaited.add(loading)
            loading.add_done_callback(Kernel.awaited.discard)
            thread.shutdown(wait=False)
            return result_of(loading)
        return self.load_here()

    def load_here(self) -> Callable[..., Any]:
        """On this thread, which cannot be stopped meanwhile."""
        with _loading:
            self._compiled = self._compiled or self._compile()
        return self._compiled

    def _compile(self) -> Callable[..., Any]:
        import llvmlite.binding
        import numba
        import scipy.linalg  # noqa: F401 (Numba would enter at a submodule, and race with the solver)
        from numba.extending import register_jitable

        import_module(self._needs)
        for helper in set(COMPILABLE) - _known_to_numba:
            register_jitable(forceinline=True, **_OPTIONS)(helper)
            _known_to_numba.add(helper)

        machine = (numba.__version__, sys.version, llvmlite.binding.get_host_cpu_name(), __file__)
        # A name of its own gives each kernel its own cache index, which two copies cannot corrupt.
        name = f"{self.name}.{fingerprint(self._modules(), *machine)}".replace("-", "_")
        if not has_sound_copy(name) and Kernel.compile_elsewhere:
            Kernel.compile_elsewhere(self)

        numba.config.CACHE_DIR = str(cache_directory())
        signature = tuple(numba.typeof(argument) for argument in self._example())
        compile_now = numba.njit([signature], cache=True, nogil=True, **_OPTIONS)
        compiled: Callable[..., Any] = compile_now(_renamed(self._function, name))
        vouch_for(name)
        return compiled

    def _modules(self) -> set[str]:
        enclosed = [cell.cell_contents for cell in self._function.__closure__ or ()]
        functions = (self._function, *enclosed)
        return {__name__, self._needs, *(function.__module__ for function in functions)}


@contextmanager
def interpreter_limit(steps: float) -> Iterator[None]:
    """Change the limit for a while: −1 compiles everything, and infinity nothing."""
    usual, Kernel.interpreter_limit = Kernel.interpreter_limit, steps
    try:
        yield
    finally:
        Kernel.interpreter_limit = usual


def _renamed(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    copy.__qualname__ = name
    return copy
