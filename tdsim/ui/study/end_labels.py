"""Names learning curves in a column beside their ends, where no curve can be hidden."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.study.charts import Figure
from tdsim.model.study import CURVES
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import LEFT, draw_text, painter_for, width_of
from tdsim.ui.drawing.theme import px
from tdsim.ui.study.colours import colour_of
from tdsim.ui.study.framing import divergence_of, label_of
from tdsim.ui.study.labels import label_font, spread_out
from tdsim.ui.study.line_panel import LinePanel
from tdsim.ui.study.panel import draw_veil

_ROW, _LOWEST_ROW = 20, 15
_SAMPLE, _GAP = 12, 5
_LEADER, _LEADER_FOR_EACH = 8, 1.6  # the more curves, the wider the fan that leads to their rows
_AROUND_CHART = 110  # of the card's height: the heading, the key and the note


class EndLabel(NamedTuple):
    text: str
    colour: str
    end: float | None  # the height of its curve's end, unless that is off the chart
    y: float


def named_at_ends(figure: Figure, card_height: int) -> bool:
    """Learning curves are, if each can have a row. One method's only curve is left to the key."""
    curves, room = figure.charts[0].curves, card_height - px(_AROUND_CHART)
    fit = len(curves) * px(_LOWEST_ROW) <= room
    return figure.study.figure == CURVES and fit and any(curve.label for curve in curves)


class EndLabels(QWidget):
    """Stands to the right of a chart, at the same height."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._panel: LinePanel | None = None
        self._texts: list[str] = []
        self._leader = 0
        self.hide()

    def show_for(self, figure: Figure, panel: LinePanel) -> None:
        self._panel = panel
        curves = figure.charts[0].curves
        self._texts = [label_of(figure, curve) + divergence_of(curve) for curve in curves]
        widest = max(width_of(text, label_font()) for text in self._texts)
        self._leader = px(_LEADER + _LEADER_FOR_EACH * len(curves))
        self.setFixedWidth(self._leader + int(widest) + px(_SAMPLE + _GAP) + 2)
        self.setAccessibleName("Curves: " + "; ".join(self._texts))
        self.show()
        self.update()

    def labels(self) -> list[EndLabel]:
        assert self._panel
        chart, ends = self._panel.chart, self._panel.ends()
        row = min(px(_ROW), self.height() / len(ends))
        wanted = np.array([end or 0 for end in ends], float)
        places = spread_out(wanted, row, self.height()).tolist()
        colours = (colour_of(chart, curve) for curve in chart.curves)
        return list(map(EndLabel, self._texts, colours, ends, places))

    def paintEvent(self, event: QPaintEvent) -> None:
        assert self._panel
        with painter_for(self) as painter:
            for text, colour, end, y in self.labels():
                sample, after = QPointF(self._leader, y), QPointF(self._leader + px(_SAMPLE), y)
                if end is not None:
                    painter.setPen(theme.pen(colour))
                    painter.drawLine(QPointF(0, end), sample)
                painter.setPen(theme.pen(colour, theme.THICK))
                painter.drawLine(sample, after)
                at = after + QPointF(px(_GAP), 0)
                draw_text(painter, at, text, label_font(), theme.palette().ink, LEFT)
            if self._panel.stale:
                draw_veil(painter, self.rect().toRectF())
