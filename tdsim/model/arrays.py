"""Names for the array types that the layers pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Records = NDArray[np.void]

# Unsigned, so that compiled code need not check for an index that counts from the end.
Index = np.uint32
Indices = NDArray[np.uint32]


def totals(groups: Indices | Ints, amounts: Floats, count: int = 0) -> Floats:
    """The sum of `amounts` in each group, for at least `count` groups."""
    return np.bincount(groups, amounts, count).astype(np.float64, copy=False)


def kinds_of(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """Each row's kind, numbered as they first appear, and each kind's first row."""
    order = np.lexsort(columns)
    begins = np.arange(len(order)) == 0
    for column in columns:
        begins[1:] |= np.diff(column[order]) != 0
    firsts, kinds = order[begins], np.empty(len(order), np.int64)
    kinds[order] = np.argsort(np.argsort(firsts))[begins.cumsum() - 1]
    return kinds, np.sort(firsts)
