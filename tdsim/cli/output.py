"""Tables for people and JSON for programs."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from tdsim.engine.study.results import ActionValues
from tdsim.model.arrays import Floats
from tdsim.model.notation.direction import in_order_written

_ROUNDING = 1e-14


def print_table(rows: Iterable[Sequence[str]], *, numbers_from: int = 1) -> None:
    """Columns from `numbers_from` on are aligned to the right."""
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        padded = (
            text.rjust(width) if i >= numbers_from else text.ljust(width)
            for i, (text, width) in enumerate(zip(row, widths, strict=True))
        )
        print(in_order_written("  ".join(padded).rstrip()))


def print_json(content: object) -> None:
    print(json.dumps(_for_json(content), allow_nan=False))


def _for_json(content: object) -> object:
    """Arrays become lists, and numbers that are not finite become null."""
    if isinstance(content, np.ndarray):
        return np.where(np.isfinite(content), content, np.array(None)).tolist()
    if isinstance(content, Mapping):
        return {key: _for_json(value) for key, value in content.items()}
    if isinstance(content, list):
        return [*map(_for_json, content)]
    return None if isinstance(content, float) and not math.isfinite(content) else content


def cells(numbers: Floats, otherwise: str = "diverged") -> list[str]:
    """A column, in which what is only rounding error beside the largest number counts as 0."""
    noise = _ROUNDING * np.abs(numbers[np.isfinite(numbers)]).max(initial=0)
    return [cell(0 if abs(number) < noise else number, otherwise) for number in numbers.tolist()]


def cell(number: float, otherwise: str = "diverged") -> str:
    """With four decimals, or with an exponent where those would show one digit at most."""
    if not math.isfinite(number):
        return otherwise
    return f"{number:.3e}" if 0 < abs(number) < 1e-3 else f"{number:z.4f}"


def by_state(states: Sequence[str], values: Floats | None) -> dict[str, float] | None:
    return None if values is None else dict(zip(states, values, strict=True))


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


def action_columns(values: ActionValues, otherwise: str) -> list[list[str]]:
    """A column for each action, under its name."""
    texts = iter(cells(np.array([q for own in values.values() for q in own.values()]), otherwise))
    rows = [{action: next(texts) for action in own} for own in values.values()]
    actions = dict.fromkeys(action for row in rows for action in row)
    return [[action, *(row.get(action, "") for row in rows)] for action in actions]


def policy_column(heading: str, policy: Mapping[str, list[str]]) -> list[str]:
    return [heading, *(", ".join(actions) for actions in policy.values())]
