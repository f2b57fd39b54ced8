"""A small cache for results that are large, and whose keys are not function arguments."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Recent(Generic[Item]):
    """Keeps the items that were used last."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: dict[Hashable, Item] = {}

    def clear(self) -> None:
        self._items.clear()

    def get(self, key: Hashable, make: Callable[[], Item]) -> Item:
        item = self._items.pop(key) if key in self._items else make()
        self._items[key] = item
        if len(self._items) > self._capacity:
            del self._items[next(iter(self._items))]
        return item
