"""Names curves in a row above the chart, where they diverge or leave it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.ui.plotting.end_labels import spread_out
from tdsim.ui.study.labels import label_font
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_text, width_of
from tdsim.ui.theme.theme import px

HEADROOM = 30  # that the row and its leaders take
_ROW, _APART, _CLEAR_OF_CROSS = 18, 16, 5


class TopLabel(NamedTuple):
    text: str
    colour: str
    meets: float  # the x at which its curve meets the top edge
    x: float = 0


def in_a_row(labels: Sequence[TopLabel], width: float) -> list[TopLabel]:
    """If they do not fit, 'λ 0.9' is cut to '0.9' after the first. Failing that, there are none."""
    if not labels:
        return []
    labels = sorted(labels, key=lambda label: label.meets)
    first, *rest = (label.text for label in labels)
    values = [text.removeprefix(first.rpartition(" ")[0] + " ") for text in rest]
    for texts in ([first, *rest], [first, *values]):
        widths = np.array([width_of(text, label_font()) + px(_APART) for text in texts])
        if widths.sum() <= width:
            xs = spread_out(np.array([label.meets for label in labels]), widths, width).tolist()
            placed = zip(labels, texts, xs, strict=True)
            return [label._replace(text=text, x=x) for label, text, x in placed]
    return []


def draw_top_labels(painter: QPainter, labels: Sequence[TopLabel], area: QRectF) -> None:
    for text, colour, meets, x in labels:
        painter.setPen(theme.pen(colour, theme.THIN))
        painter.drawLine(QPointF(x, px(_ROW)), QPointF(meets, area.top() - px(_CLEAR_OF_CROSS)))
        draw_text(painter, QPointF(x, px(_ROW) / 2), text, label_font(), theme.palette().ink)
