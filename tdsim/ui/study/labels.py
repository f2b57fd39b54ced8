"""Puts labels on their curves, where they hide no other curve, no end and no other label."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont

from tdsim.model.arrays import Floats
from tdsim.ui.theme import theme

_SPACING = 5  # pixels between the points that stand for a curve
_CANDIDATES = 30


def label_font() -> QFont:
    return theme.font(theme.SMALL)


def label_boxes(
    paths: Sequence[Floats],
    sizes: Sequence[QSizeF | None],
    area: QRectF,
    keep_clear: Sequence[QPointF],
) -> list[QRectF | None]:
    """A box for each path of [point, xy] pixels, as near its end as there is room; or none."""
    dense = [_inside(_filled_in(path, area), area) for path in paths]
    marks = np.array([(at.x(), at.y()) for at in keep_clear]).reshape(-1, 2)
    ends = _inside(np.array([path[-1] for path in paths]), area.adjusted(-1, -1, 1, 1))
    boxes: list[QRectF | None] = []
    for i, size in enumerate(sizes):
        if size is None:
            boxes.append(None)
            continue
        half = np.array([size.width(), size.height()]) / 2
        centres = _inside(dense[i], area.adjusted(half[0], half[1], -half[0], -half[1]))[::-1]
        centres = centres[:: len(centres) // _CANDIDATES + 1]
        others = np.concatenate([np.empty((0, 2)), *dense[:i], *dense[i + 1 :]])
        hides = _covers(centres, half + 2, others) | _covers(centres, half + half[1], marks)
        hides |= _covers(centres, half + np.array([2.5, 1]) * half[1], ends)
        free = (QRectF(QPointF(*corner), size) for corner in (centres[~hides] - half).tolist())
        placed = [box.adjusted(-3, -3, 3, 3) for box in boxes if box]
        boxes.append(next((box for box in free if not any(map(box.intersects, placed))), None))
    return boxes


def _covers(centres: Floats, half: Floats, points: Floats) -> np.ndarray:
    across, down = (abs(centres[:, None, k] - points[:, k]) < half[k] for k in range(2))
    return np.asarray((across & down).any(axis=1))


def _filled_in(path: Floats, area: QRectF) -> Floats:
    """Evenly spaced points along the part of the path that may be on show."""
    path = path[np.isfinite(path).all(axis=1)]
    if len(path) < 2:
        return path[:0]  # a label would hide a lone point
    path = np.maximum(path, area.top() - 20 * area.height())  # where the plot bends it too
    along = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    places = np.arange(0, along[-1], _SPACING)
    return np.column_stack([np.interp(places, along, side) for side in path.T])


def _inside(points: Floats, area: QRectF) -> Floats:
    x, y = points.T
    within = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
    return points[np.flatnonzero(within)]
