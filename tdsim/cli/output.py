"""Tables for people and JSON for programs."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from tdsim.model.arrays import Floats


def print_table(rows: Iterable[Sequence[str]], *, numbers_from: int = 1) -> None:
    """Columns from `numbers_from` on are aligned to the right."""
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = (
            cell.rjust(width) if i >= numbers_from else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


def print_json(content: object) -> None:
    print(json.dumps(content, allow_nan=False))


def cell(number: float, otherwise: str = "diverged") -> str:
    return f"{number:z.4f}" if math.isfinite(number) else otherwise


def number_or_null(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


def by_state(states: Sequence[str], values: Floats | None) -> dict[str, float | None] | None:
    return None if values is None else dict(zip(states, map(number_or_null, values), strict=True))


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object] | None]:
    """Takes the share that is done. There is no bar unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% {bar} {elapsed} so far, {remaining} to go"
    with tqdm(total=1_000, bar_format=layout, leave=False, file=sys.stderr) as bar:
        yield lambda share: bar.update(int(1_000 * share) - bar.n)
