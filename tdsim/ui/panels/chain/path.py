"""The episode as a zigzag beneath a walk's states, with time running down."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.ui.panels.chain.geometry import Geometry
from tdsim.ui.panels.common.experience import reward_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_arrow, draw_disc, draw_text
from tdsim.ui.theme.theme import px

_TALLEST_STEP, _LOWEST_STEP = 44, 18


def paint_path(
    painter: QPainter, geometry: Geometry, places: Sequence[int], rewards: Floats
) -> None:
    """Only the latest steps, if there is no room for them all."""
    area, colours = geometry.bars, theme.palette()
    first = max(0, len(places) - 1 - max(1, int(area.height() / px(_LOWEST_STEP))))
    pitch = min(px(_TALLEST_STEP), area.height() / max(1, len(places) - 1 - first))
    points = [
        QPointF(geometry.centre(place).x(), area.top() + row * pitch)
        for row, place in enumerate(places[first:])
    ]
    painter.setPen(theme.pen(colours.grid, theme.THIN))
    for x in (geometry.centre(place).x() for place in range(-1, geometry.count + 1)):
        painter.drawLine(QPointF(x, area.top() - px(12)), QPointF(x, area.bottom()))
    draw_disc(painter, points[0], px(5), colours.ink, colours.ink, theme.THIN)
    for start, end in pairwise(points):
        draw_arrow(painter, start, end, colours.ink, theme.MEDIUM)
    for step, (start, end) in enumerate(pairwise(points), start=first + 1):
        at, paid = (start + end) / 2, bool(rewards[step])
        fill, ink = (colours.reward, colours.card) if paid else (colours.card, colours.reward)
        draw_disc(painter, at, px(18 if paid else 11), fill, colours.reward, theme.THIN)
        font = theme.font(theme.TITLE if paid else theme.BODY, bold=True)
        draw_text(painter, at, reward_text(rewards[step]), font, ink)
