"""A small cache for results that are large, and whose keys are not function arguments."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Recent(Generic[Item]):
    """Keeps the items that were used last."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: dict[Hashable, Item] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._items

    def __getitem__(self, key: Hashable) -> Item:
        item = self._items[key] = self._items.pop(key)
        return item

    def clear(self) -> None:
        self._items.clear()

    def get(self, key: Hashable, make: Callable[[], Item]) -> Item:
        if key not in self._items:
            self._items[key] = make()
            if len(self._items) > self._capacity:
                del self._items[next(iter(self._items))]
        return self[key]
