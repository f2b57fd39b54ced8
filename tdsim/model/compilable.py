"""Marks the functions that the engine compiles. Each runs unchanged in the interpreter."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    """Promise that `function` uses only numbers, named tuples and arrays that it was given."""
    COMPILABLE.append(function)
    return function
