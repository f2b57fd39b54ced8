"""Bars that stand side by side above and below zero, with their numbers where those fit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import signed
from tdsim.ui.plotting.charting import Ruler, fill, label_width, write
from tdsim.ui.theme.theme import px

_LINE = 16


class Bars(NamedTuple):
    """One bar of each pair."""

    heights: Floats
    lefts: Floats
    width: float
    colour: str


def draw_paired_bars(painter: QPainter, series: Sequence[Bars], up: Ruler, pitch: float) -> None:
    """`pitch` is the room for a pair. Numbers too wide for one bar are stacked over both."""
    zero = up(0)
    for heights, lefts, width, colour in series:
        moved = np.flatnonzero(heights)
        tips = zip(lefts[moved].tolist(), up(heights[moved]).tolist(), strict=True)
        boxes = [QRectF(x, min(y, zero), width, max(2, abs(y - zero))) for x, y in tips]
        fill(painter, boxes, colour)
    decimals = min(5, max(2, 2 - math.floor(math.log10(up.high))))
    widest = label_width(signed(-up.high * 0.99, decimals))
    if widest <= series[0].width - 2:
        for heights, lefts, width, colour in series:
            for i in np.flatnonzero(heights):
                y = up(heights[i]) + px(-11 if heights[i] > 0 else 11)
                write(
                    painter, QPointF(lefts[i] + width / 2, y), signed(heights[i], decimals), colour
                )
    elif widest <= pitch - px(4):
        _stack_numbers(painter, series, up, decimals)


def _stack_numbers(painter: QPainter, series: Sequence[Bars], up: Ruler, decimals: int) -> None:
    """Beyond the longer bar, or where the axis ends too soon for that, across zero from it."""
    heights, tall = np.array([each.heights for each in series]), px(_LINE) * len(series) + px(3)
    for i in np.flatnonzero(heights.any(axis=0)):
        most, least = heights[:, i].max(initial=0), heights[:, i].min(initial=0)
        above, below = up(most) - tall, up(least) + px(3)
        upwards = above >= up.end if most > -least else below + tall > up.start
        x = (series[0].lefts[i] + series[-1].lefts[i] + series[-1].width) / 2
        for line, each in enumerate(series):
            y = (above if upwards else below) + px(_LINE) * (line + 0.5)
            write(painter, QPointF(x, y), signed(each.heights[i], decimals), each.colour)
