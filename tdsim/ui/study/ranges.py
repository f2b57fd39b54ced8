"""Groups a method's curves, when they are too many to name one by one, into ranges of settings."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tdsim.engine.study.charts import GRID, Curve, Figure, name_of, setting_of

_MOST_RANGES = 8


def ranges_of(figure: Figure, curves: Sequence[Curve]) -> Iterator[tuple[str, list[Curve]]]:
    """Runs of neighbours, each with a name such as 'λ 0.4, α 0 to 1'. No λ or n is split."""
    rows = [list(row) for _, row in groupby(curves, _lookahead)]
    if len(rows) == 1:
        rows = [[curve] for curve in curves]
    names = GRID[::-1] if figure.by_episode else ("lambda", "n")
    differing = [name for name in names if len(_values(curves, name)) > 1]
    count = min(len(rows), _MOST_RANGES)
    for first, last in pairwise(part * len(rows) // count for part in range(count + 1)):
        neighbours = [curve for row in rows[first:last] for curve in row]
        yield ", ".join(_range(neighbours, name) for name in differing), neighbours


def _lookahead(curve: Curve) -> str:
    return setting_of(curve.learners[0], ("lambda", "n"))


def _values(curves: Sequence[Curve], name: str) -> list[float | str]:
    """Rising, with 1/N last."""
    values = {curve.learners[0].get(name) for curve in curves}
    return sorted(values, key=lambda value: math.inf if isinstance(value, str) else value)


def _range(curves: Sequence[Curve], name: str) -> str:
    least, *others = _values(curves, name)
    opening = curves[0].learners[0].set(name, least).phrase(name)
    return f"{opening} to {name_of(others[-1])}" if others else opening
