"""Marks the functions that the engine compiles. Each runs unchanged in the interpreter."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    """Promise that `function` works on numbers, arrays and named tuples, and makes no array.

    It may return a slice of one only inside a tuple.
    """
    COMPILABLE.append(function)
    return function


@compilable
def any_lane(condition: bool) -> bool:
    """Whether it holds for any of the settings that a sweep learns at once.

    A bare `if` on their values does not compile, since it would be wrong for some of them.
    """
    return bool(condition)
