"""The one way to stop work early, in the interpreter or in compiled code.

Whoever starts work runs it under a `Stop`. Long loops call `check_stop`, which raises
CancelledError once that stop has been requested.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from tdsim.model.arrays import Flags
from tdsim.model.compilable import compilable

Result = TypeVar("Result")


class Stop:
    def __init__(self) -> None:
        self.flag: Flags = np.zeros(1, np.bool_)  # an array, so that compiled code sees it change

    def request(self) -> None:
        self.flag[0] = True

    def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Do the work in this thread, until it is done or this stop is requested."""
        check_flag(self.flag)
        token = _current.set(self)
        try:
            return work(*arguments)
        finally:
            _current.reset(token)


UNSTOPPABLE = Stop()  # for work that was not started under any; it is never requested
_current = ContextVar("stop", default=UNSTOPPABLE)


def current_stop() -> Stop:
    """The one that this thread's work runs under."""
    return _current.get()


def check_stop() -> None:
    check_flag(current_stop().flag)


@compilable
def check_flag(stop: Flags) -> None:
    """`check_stop` for compiled code, which has to be handed the flag."""
    if stop[0]:
        raise CancelledError
