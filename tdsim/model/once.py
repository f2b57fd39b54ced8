"""Caches for slow work that several threads ask for at the same moment."""

from collections.abc import Callable
from functools import cache, lru_cache, partial, wraps
from threading import Lock
from typing import Any, TypeVar, cast

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


def once(work: Callable[[], Result]) -> Callable[[], Result]:
    """The first thread to ask does the work, and the others wait for its result."""
    lock, done = Lock(), cache(work)

    def result() -> Result:
        with lock:
            return done()

    return result


def once_for_each(most: int) -> Callable[[Function], Function]:
    """`once` for each of a function's `most` latest positional arguments."""

    def decorate(function: Function) -> Function:
        work_for = lru_cache(most)(lambda *arguments: once(partial(function, *arguments)))
        return cast(Function, wraps(function)(lambda *arguments: work_for(*arguments)()))

    return decorate
