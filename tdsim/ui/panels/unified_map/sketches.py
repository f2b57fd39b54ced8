"""The small backup diagrams at the corners of the unified map."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.model.learning.unified_map import Place
from tdsim.ui.plotting.charting import fill, stroke
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px


def draw_sketch(painter: QPainter, box: QRectF, corner: Place, colour: str) -> None:
    """One branch or all, for one step or to the end. Leaves that end the episode are square."""
    levels = 3 if corner.depth else 1
    branches = (2 if corner.depth else 3) if corner.width else 1
    rows = [
        [
            QPointF(
                box.left() + box.width() * (i + 0.5) / branches**level,
                box.top() + box.height() * level / levels,
            )
            for i in range(branches**level)
        ]
        for level in range(levels + 1)
    ]
    lines = [
        QLineF(rows[level - 1][i // branches], node)
        for level in range(1, levels + 1)
        for i, node in enumerate(rows[level])
    ]
    stroke(painter, lines, colour, theme.THIN)
    radius = min(px(5), box.width() / len(rows[-1]) * 0.4)
    if corner.depth:
        reach = QPointF(radius, radius)
        fill(painter, [QRectF(leaf - reach, leaf + reach) for leaf in rows.pop()], colour)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour))
    for node in (node for row in rows for node in row):
        painter.drawEllipse(node, radius, radius)
