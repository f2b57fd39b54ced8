"""Names curves over episodes in a column beside their ends, where no curve can be hidden."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.study.charts import Curve, Figure
from tdsim.ui.plotting.end_labels import spread_out
from tdsim.ui.study.colours import colour_of
from tdsim.ui.study.framing import divergence_of, label_of
from tdsim.ui.study.labels import label_font
from tdsim.ui.study.line_panel import LinePanel
from tdsim.ui.study.panel import draw_veil
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_text, painter_for, width_of
from tdsim.ui.theme.theme import px

_ROW, _LOWEST_ROW = 20, 15
_SAMPLE, _GAP = 12, 5
_LEADER, _LEADER_FOR_EACH = 8, 1.6  # the more curves, the wider the fan that leads to their rows
_AROUND_CHART = 110  # of the card's height: the heading, the key and the note
_ABOVE_SEVERAL = 66  # more, for their titles and a longer key
_NARROWEST_CHART = 140  # with its axis


class EndLabel(NamedTuple):
    text: str
    colour: str
    end: float | None  # the height of its curve's end, unless that is off the chart
    y: float


class Column(NamedTuple):
    """What stands beside each of a figure's charts, which all have the same curves."""

    texts: list[str]
    leader: int  # the width of the thin lines from the curves
    sample: int  # of the thick stretch that each ends in
    margin: int  # after the texts

    @property
    def width(self) -> int:
        widest = max(width_of(text, label_font()) for text in self.texts)
        return self.leader + self.sample + px(_GAP) + int(widest) + self.margin


def column_for(figure: Figure, card: QSize) -> Column | None:
    """For curves over episodes, if each can have a row and the charts keep enough of the width."""
    curves, charts = figure.charts[0].curves, len(figure.charts)
    rows = (card.height() - px(_AROUND_CHART + _ABOVE_SEVERAL * (charts > 1))) // px(_LOWEST_ROW)
    if not figure.by_episode or not 1 < len(curves) <= rows:
        return None
    fan = _LEADER + _LEADER_FOR_EACH * len(curves)
    if charts == 1:
        texts = [label_of(figure, curve) + divergence_of(curve) for curve in curves]
        return Column(texts, px(fan), px(_SAMPLE), 2)
    # Between charts it is narrow, and leaves the rest to the key.
    column = Column(_brief_names(figure, curves), px(fan * 0.6), px(_SAMPLE / 3), px(_GAP * 2.4))
    return column if column.width + px(_NARROWEST_CHART) <= card.width() / charts else None


def _brief_names(figure: Figure, curves: Sequence[Curve]) -> list[str]:
    """Only the first setting, such as 'n 4' of 'n 4, α 0.4', if that tells the curves apart."""
    names = [label_of(figure, curve) for curve in curves]
    firsts = [name.partition(", ")[0] for name in names]
    distinct = {(curve.series, first) for curve, first in zip(curves, firsts, strict=True)}
    return firsts if len(distinct) == len(curves) else names


class EndLabels(QWidget):
    """Stands to the right of a chart, at the same height."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._panel: LinePanel | None = None
        self._column = Column([], 0, 0, 0)
        self.hide()

    def show_for(self, panel: LinePanel, column: Column) -> None:
        self._panel, self._column = panel, column
        self.setFixedWidth(column.width)
        self.setAccessibleName("Curves: " + "; ".join(column.texts))
        self.show()

    def labels(self) -> list[EndLabel]:
        assert self._panel
        chart, ends = self._panel.chart, self._panel.ends()
        row = min(px(_ROW), self.height() / len(ends))
        wanted = np.array([end or 0 for end in ends], float)
        # They reach below the axis, among its numbers, only if they need that room.
        height = max(self._panel.area.bottom() + row / 2, row * len(ends))
        places = spread_out(wanted, row, height).tolist()
        colours = (colour_of(chart, curve) for curve in chart.curves)
        return list(map(EndLabel, self._column.texts, colours, ends, places))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._panel or not self._panel.has_picture:
            return
        leader, length = self._column.leader, self._column.sample
        with painter_for(self) as painter:
            for text, colour, end, y in self.labels():
                sample, after = QPointF(leader, y), QPointF(leader + length, y)
                if end is not None:
                    painter.setPen(theme.pen(colour))
                    painter.drawLine(QPointF(0, end), sample)
                painter.setPen(theme.pen(colour, theme.THICK))
                painter.drawLine(sample, after)
                at = after + QPointF(px(_GAP), 0)
                draw_text(painter, at, text, label_font(), theme.palette().ink, LEFT)
            if self._panel.stale:
                draw_veil(painter, self.rect().toRectF())
