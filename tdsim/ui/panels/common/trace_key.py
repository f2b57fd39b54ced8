"""Says what the shading of states is, in the header of an environment's drawing."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, ColourScale, draw_text
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px

_BAR, _WIDTH, _HEIGHT = 26, 70, 21


class TraceKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Shading: the chosen learner's traces")
        self.setToolTip("A state's shade shows its eligibility trace, E(s)")
        follow_theme(self, lambda: self.setFixedSize(px(_WIDTH), px(_HEIGHT)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        bar = QRectF(px(4), self.height() / 2 - px(5), px(_BAR), px(10))
        with QPainter(self) as painter:
            ColourScale(colours.heat, 0, 1).draw_cells(painter, bar, np.linspace(0.2, 1, 5)[None])
            at = QPointF(bar.right() + px(4), bar.center().y())
            draw_text(painter, at, "trace", theme.font(theme.SMALL), colours.muted, LEFT)
