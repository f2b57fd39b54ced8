"""A table of heights as a surface in three dimensions, seen from any side."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from tdsim.model.arrays import Flags, Floats
from tdsim.ui.plotting.cell_maps import fills_for
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, ColourScale, draw_text
from tdsim.ui.theme.theme import px

_LOWEST, _HIGHEST = 5.0, 85.0
_TALLNESS = 0.62  # of the box, whose floor is 1 × 1
_MOST_STRETCH = 1.7
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


class Camera(NamedTuple):
    """In degrees. Unturned, columns run to the right and rows away from the viewer."""

    turn: float = 32.0
    tilt: float = 26.0

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn) % 360, min(max(self.tilt + tilt, _LOWEST), _HIGHEST))


class Side(NamedTuple):
    """An axis of the floor: wordings of its name, and the labels of its two ends."""

    names: tuple[str, ...]
    first: str
    last: str


class SurfacePlot:
    """Heights from −1 to 1 over a square floor. It keeps its size while it is turned."""

    def __init__(self, box: QRectF, camera: Camera) -> None:
        self.box = box
        turn, tilt = math.radians(camera.turn), math.radians(camera.tilt)
        self._cos, self._sin = math.cos(turn), math.sin(turn)
        self._deep, self._tall = math.sin(tilt), math.cos(tilt) * _TALLNESS
        inner = box.adjusted(px(26), px(3), -px(16), -px(19))
        across = max(inner.width(), 1) / math.sqrt(2)
        down = max(inner.height(), 1) / (math.sqrt(2) * self._deep + self._tall)
        self._across, self._down = min(across, down * _MOST_STRETCH), min(down, across * 1.2)
        self._middle = inner.center()

    def _project(self, u: Floats, v: Floats, height: Floats) -> tuple[Floats, Floats, Floats]:
        """x and y in pixels, and distance from the viewer, for floor places from 0 to 1."""
        right = (u - 0.5) * self._cos + (v - 0.5) * self._sin
        away = (v - 0.5) * self._cos - (u - 0.5) * self._sin
        up = away * self._deep + np.fmin(np.fmax(height, -1), 1) / 2 * self._tall
        return self._middle.x() + right * self._across, self._middle.y() - up * self._down, away

    def _point(self, u: float, v: float, height: float) -> QPointF:
        x, y, _ = self._project(np.array(u), np.array(v), np.array(height))
        return QPointF(float(x), float(y))

    def _mesh(self, heights: Floats) -> tuple[Floats, Floats, Floats]:
        rows, columns = heights.shape
        u, v = np.arange(columns) / (columns - 1), np.arange(rows)[:, None] / (rows - 1)
        return self._project(u, v, heights)

    def place_of(self, heights: Floats, row: int, column: int) -> QPointF:
        rows, columns = heights.shape
        return self._point(column / (columns - 1), row / (rows - 1), heights[row, column])

    def nearest(self, heights: Floats, at: QPointF) -> int | None:
        """The flat index of the point under the pointer, if one is near."""
        x, y, _ = self._mesh(heights)
        distances = np.hypot(x - at.x(), y - at.y())
        near = distances.min() <= max(px(10), self._across / len(heights))
        return int(distances.argmin()) if near else None

    def paint_frame(self, painter: QPainter, columns: Side, rows: Side) -> None:
        """The floor, the two far walls and the axes' labels."""
        colours, font = theme.palette(), theme.font(theme.SMALL)
        floor, top = ([self._point(u, v, z) for u, v in _CORNERS] for z in (-1, 1))
        near = max(range(4), key=lambda i: floor[i].y())
        painter.setPen(theme.pen(colours.axis))
        painter.setBrush(theme.brush(colours.page))
        painter.drawConvexPolygon(floor)
        painter.setPen(theme.pen(colours.border))
        far = [(near + i) % 4 for i in (1, 2, 3)]
        painter.drawLines([QLineF(floor[i], top[i]) for i in far])
        painter.drawPolyline([top[i] for i in far])
        painter.drawPolyline([(floor[i] + top[i]) / 2 for i in far])

        left = min(range(4), key=lambda i: floor[i].x())
        post = QLineF(floor[left], top[left])
        for share, text in ((0, "−1"), (0.5, "0"), (1, "+1")):
            if post.length() >= px(36 if share == 0.5 else 18):
                at = post.pointAt(share) - QPointF(px(4), px(5) * (share == 0))
                draw_text(painter, at, text, font, colours.muted, RIGHT)
        u, v = _CORNERS[near]
        self._label(painter, QLineF(self._point(0, v, -1), self._point(1, v, -1)), columns)
        self._label(painter, QLineF(self._point(u, 0, -1), self._point(u, 1, -1)), rows)

    def _label(self, painter: QPainter, edge: QLineF, side: Side) -> None:
        """Written along the edge, just outside it."""
        font, bold = theme.font(theme.SMALL), theme.font(theme.SMALL, bold=True)
        colours, ends = theme.palette(), [side.first, side.last]
        if edge.dx() < 0:
            edge, ends = QLineF(edge.p2(), edge.p1()), ends[::-1]
        length, inset = edge.length(), px(9)
        if length < px(40):
            return
        painter.save()
        painter.translate(edge.p1())
        painter.rotate(-edge.angle())
        for x, text in zip((inset, length - inset), ends, strict=True):
            draw_text(painter, QPointF(x, px(10)), text, bold, colours.ink)
        name = fitting_text(font, length - px(44), *side.names, "")
        draw_text(painter, QPointF(length / 2, px(10)), name, font, colours.muted)
        painter.restore()

    def paint_surface(
        self, painter: QPainter, heights: Floats, scale: ColourScale, unknown: Flags
    ) -> None:
        """From the back to the front. A facet with an `unknown` corner is left blank."""
        colours, columns = theme.palette(), heights.shape[1]
        x, y, away = self._mesh(heights)
        points = list(map(QPointF, x.ravel().tolist(), y.ravel().tolist()))
        fills = fills_for(_by_facet(np.clip(heights, -1, 1)), scale)
        fills[_by_facet(unknown.astype(np.float64)) > 0] = QColor(colours.border).rgb()
        order = np.argsort(-_by_facet(away), axis=None)
        firsts = (order + order // (columns - 1)).tolist()
        painter.setPen(theme.pen(theme.blend(colours.muted, colours.axis, 0.35)))
        for i, fill in zip(firsts, fills.ravel()[order].tolist(), strict=True):
            painter.setBrush(theme.brush(fill))
            j = i + columns
            painter.drawPolygon([points[i], points[i + 1], points[j + 1], points[j]])


def _by_facet(corners: Floats) -> Floats:
    return (corners[:-1, :-1] + corners[1:, :-1] + corners[:-1, 1:] + corners[1:, 1:]) / 4
