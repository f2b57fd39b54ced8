"""Solves x = known + Wx, for a matrix W that is given by its entries."""

import math
from contextlib import suppress

import numpy as np

from tdsim.model.arrays import Floats, Ints, totals

_LARGE = 400  # unknowns; fewer take milliseconds as a full matrix, and SciPy is slow to import
_WIDEST_BAND = 128  # states either side of the diagonal
_MOST_ROUNDS = 100
_FEW_ENTRIES = 6  # in a row; with more, sparse elimination can be slower than full


def fixed_point(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    """Repeated entries add up. Leading axes of `known` and `weights` stack several systems."""
    size = known.shape[-1]
    large = known.ndim == 1 and size >= _LARGE
    if large and (x := _sparse_fixed_point(known, rows, columns, weights)) is not None:
        return x
    return _full_fixed_points(known[..., None], rows, columns, weights)[..., 0]


def fixed_points(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    """One for each column of `known`, all with the same W."""
    x = _banded_fixed_point(known, rows, columns, weights) if len(known) >= _LARGE else None
    return _full_fixed_points(known, rows, columns, weights) if x is None else x


def _full_fixed_points(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats:
    size = known.shape[-2]
    matrix = stacked_totals(rows * size + columns, -weights, size**2)
    matrix[..., :: size + 1] += 1
    solved = np.linalg.solve(matrix.reshape(*known.shape[:-1], size), known)
    return solved.astype(np.float64, copy=False)


def _banded_fixed_point(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats | None:
    """None unless all entries lie near the diagonal."""
    if (band := int(np.abs(rows - columns).max(initial=0))) > _WIDEST_BAND:
        return None
    import scipy.linalg

    size = len(known)
    cells = (band + rows - columns) * size + columns
    diagonals = totals(cells, -weights, (2 * band + 1) * size).reshape(-1, size)
    diagonals[band] += 1
    x: Floats = scipy.linalg.solve_banded((band, band), diagonals, known)
    return x


def _sparse_fixed_point(known: Floats, rows: Ints, columns: Ints, weights: Floats) -> Floats | None:
    """Elimination suits chains and grids, and iteration states that mix quickly; else None."""
    import scipy.linalg  # first, as the compiler does: two threads must enter SciPy by one door
    import scipy.sparse.linalg

    size, scale = len(known), abs(known).max()
    if (banded := _banded_fixed_point(known, rows, columns, weights)) is not None:
        return banded
    matrix = scipy.sparse.eye_array(size) - scipy.sparse.csr_array(
        (weights, (rows, columns)), (size, size)
    )
    guess = scale * np.cos(np.arange(size))  # from zero, sparse rewards would stall it
    x: Floats
    with np.errstate(all="ignore"):
        x, _ = scipy.sparse.linalg.bicgstab(matrix, known, guess, rtol=1e-15, maxiter=_MOST_ROUNDS)
        if abs(matrix @ x - known).max() <= min(1e-13 * abs(x).max(), 1e-9 * scale):
            return x
    if matrix.nnz <= _FEW_ENTRIES * size:
        with suppress(RuntimeError):  # singular, which the full matrix then reports
            x = scipy.sparse.linalg.splu(matrix.tocsc(), "MMD_AT_PLUS_A").solve(known)
            return x
    return None


def stacked_totals(groups: Ints, amounts: Floats, count: int) -> Floats:
    """`totals` along the last axis."""
    if not (stack := amounts.shape[:-1]):
        return totals(groups, amounts, count)
    firsts = count * np.arange(math.prod(stack))
    sums = totals((firsts[:, None] + groups).ravel(), amounts.ravel(), count * len(firsts))
    return sums.reshape(*stack, count)
