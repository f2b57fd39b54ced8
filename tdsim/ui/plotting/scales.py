"""Round ranges and ticks. They are coarse on purpose, so that axes hold still."""

import math

import numpy as np

Ticks = list[tuple[float, str]]


def round_up(number: float, factors: tuple[float, ...] = (1, 2, 5)) -> float:
    """The smallest of the factors, times a power of ten, that is at least `number`."""
    decade = 10.0 ** math.floor(math.log10(number))
    return next(f * decade for f in (*factors, 10) if f * decade >= number * (1 - 1e-9))


def round_range(low: float, high: float) -> tuple[float, float]:
    if high - low <= 1e-9 * abs(high):
        half = max(0.5, abs(high) / 10)
        low, high = low - half, high + half
    gap = round_up((high - low) / 6)
    return math.floor(low / gap + 1e-9) * gap, math.ceil(high / gap - 1e-9) * gap


def linear_ticks(low: float, high: float, most: float, *, whole: bool = False) -> Ticks:
    """About `most` at the most, but two wherever the range has room for them."""
    gap = max(round_up((high - low) / max(most - 1, 1.5)), whole)
    decimals = max(0, -math.floor(math.log10(gap)))
    places = np.arange(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1) * gap
    if len(places) < 2 and most < 6:
        return linear_ticks(low, high, max(most, 2.5) + 0.5, whole=whole)
    in_thousands = gap >= 1000 and max(abs(low), abs(high)) >= 1e4
    return [(place, _label(place, decimals, in_thousands)) for place in places.tolist()]


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that runs from 10^low to 10^high."""
    factors = (1, 2, 5) if (high - low) * 3 < most else (1,)
    stride = math.ceil((high - low) / max(most - 1, 1))
    ticks = [
        (power + math.log10(factor), _label(factor * 10.0**power, max(0, -power), power >= 4))
        for power in range(math.floor(low), math.ceil(high) + 1, stride)
        for factor in factors
    ]
    return [tick for tick in ticks if low - 1e-9 <= tick[0] <= high + 1e-9]


def _label(number: float, decimals: int, in_thousands: bool) -> str:
    if abs(number) >= 1e9 or decimals > 5:
        text = f"{number:z.6g}"
    elif in_thousands and number:
        text = f"{number / 1e6:g}M" if abs(number) >= 1e6 else f"{number / 1e3:g}k"
    else:
        text = f"{number:z.{decimals}f}"
    return text.replace("-", "−")
