"""Keeps an error in one of Qt's calls into Python from killing the program.

Python 3.11 makes the object for an error such as `1 / 0` only once a handler asks for it. PySide
takes that object for granted when an override fails, and crashes. Later Pythons always make it.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


@cache
def guard_overrides() -> None:
    """Guard the overrides in all of tdsim's Qt classes, including those imported later."""
    if sys.version_info < (3, 12):
        for kind in _descendants(QObject):
            _guard_class(kind)
        QObject.__init_subclass__ = classmethod(_guard_new_class)  # type: ignore[assignment]


def _descendants(kind: type) -> set[type]:
    children: list[type] = kind.__subclasses__()
    return set(children).union(*map(_descendants, children))


def _guard_new_class(kind: type[QObject]) -> None:
    super(QObject, kind).__init_subclass__()
    _guard_class(kind)


def _guard_class(kind: type) -> None:
    if not kind.__module__.startswith("tdsim."):
        return
    of_qt = next(base for base in kind.__mro__ if base.__module__.startswith("PySide6."))
    for name, method in list(vars(kind).items()):
        if isinstance(method, FunctionType) and name[0] != "_" and hasattr(of_qt, name):
            setattr(kind, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception:
            raise  # catching it has made Python create the exception object

    return guarded
