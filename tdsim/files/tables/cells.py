"""Turns a column of cells into an array."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tdsim.files.tables.numbers import number_or_nan, with_plain_signs
from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError

_YES = "true t yes y x wahr ja vrai oui verdadero vero waar"
_NO = "false f no n falsch nein faux non falso onwaar"
_TRUTHS = {"": False} | dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


class CellError(InputError):
    """A fault in one cell of a row, or one item of a typed line."""

    def __init__(self, column: int, cause: str) -> None:
        super().__init__(cause)
        self.column = column


@lru_cache(maxsize=1024)
def flag_in(cell: str) -> int:
    """1 for true, 0 for false, and −1 for anything else."""
    truth = _TRUTHS.get(cell.strip().casefold(), number_or_nan(cell))
    return int(truth) if truth in (0, 1) else -1


def codes_of(number_of: Callable[[str], int], cells: Sequence[str]) -> NDArray[np.int32]:
    """The number that `number_of` gives each cell."""
    return np.fromiter(map(number_of, cells), np.int32, len(cells))


def numbers_in(cells: Sequence[str]) -> Floats:
    """NaN for a cell that is not a number."""
    text = with_plain_signs("\0".join(cells)).replace("_", "?")  # to `float`, 1_0 is ten
    try:
        return np.fromiter(map(float, text.split("\0")), np.float64, len(cells)) + 0.0
    except ValueError:
        distinct = {cell: number_or_nan(cell) for cell in set(cells)}
        return np.fromiter(map(distinct.__getitem__, cells), np.float64, len(cells))
