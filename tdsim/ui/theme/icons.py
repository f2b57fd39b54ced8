"""The few icons, as polygons: common fonts lack them."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

_Polygon = tuple[tuple[float, float], ...]


def _bar(left: float, right: float) -> _Polygon:
    return (left, 1), (right, 1), (right, 9), (left, 9)


def _triangle(base: float, tip: float) -> _Polygon:
    return (base, 1), (tip, 5), (base, 9)


# On a grid of 10 × 10.
_SHAPES: dict[str, tuple[_Polygon, ...]] = {
    "reset": (_bar(0, 1.3), _triangle(5.7, 1.3), _triangle(10, 5.6)),
    "back": (_triangle(6.3, 0.5), _bar(7.4, 9)),
    "play": (_triangle(1.5, 9),),
    "pause": (_bar(1.5, 4), _bar(6, 8.5)),
    "step": (_bar(1, 2.6), _triangle(3.7, 9.5)),
    "episode": (_triangle(0, 4.4), _triangle(4.3, 8.7), _bar(8.7, 10)),
    "left": (_triangle(8, 2),),
    "right": (_triangle(2, 8),),
    "enlarge": (((4, 0), (10, 0), (10, 6)), ((0, 4), (6, 10), (0, 10))),
    "shrink": (((5.3, 4.7), (5.3, 0), (10, 4.7)), ((4.7, 5.3), (4.7, 10), (0, 5.3))),
    "tick": (
        ((0, 5.6), (1.4, 4.2), (5, 7.8), (3.6, 9.2)),
        ((2.2, 7.8), (8.6, 1.4), (10, 2.8), (3.6, 9.2)),
    ),
    "close": (
        ((0.5, 1.7), (1.7, 0.5), (9.5, 8.3), (8.3, 9.5)),
        ((8.3, 0.5), (9.5, 1.7), (1.7, 9.5), (0.5, 8.3)),
    ),
    "down": (((1, 3), (9, 3), (5, 8)),),
}


def draw_icon(painter: QPainter, box: QRectF, name: str, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    unit = box.width() / 10
    for polygon in _SHAPES[name]:
        painter.drawConvexPolygon([box.topLeft() + QPointF(x, y) * unit for x, y in polygon])


@cache
def blank_icon() -> QIcon:
    """Reserves a button's room for `draw_icon`. Qt paints a real icon as pixels, even in a PDF."""
    pixmap = QPixmap(1, 1)
    pixmap.fill(Qt.GlobalColor.transparent)
    return QIcon(pixmap)
