"""Spreads work that nobody is waiting for thinly over time."""

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from typing import TypeVar

Part = TypeVar("Part")

_REST = 4  # times as long as the work before it


class Leisure:
    """Two cores are often halves of one, so that even a thread of its own slows the window."""

    def __init__(self) -> None:
        self._over = threading.Event()
        self._resumed: float | None = None

    def pace(self, parts: Iterable[Part]) -> Iterator[Part]:
        """The parts, with a rest before each."""
        for part in parts:
            worked = 0 if self._resumed is None else time.perf_counter() - self._resumed
            if self._over.wait(_REST * worked):
                raise CancelledError
            self._resumed = time.perf_counter()
            yield part

    def cancel(self) -> None:
        """From any thread. The work stops before its next part."""
        self._over.set()
