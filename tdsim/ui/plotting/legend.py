"""A legend of the learners, for layouts in which no panel names them."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_marker, draw_text, elided, painter_for, width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px

_SAMPLE, _ROW = 26, 21


class Legend(QWidget):
    """Each learner's line, marker and name."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[int, str] = {}
        self._places: list[QPointF] = []
        follow_theme(self, self._flow)

    def set_names(self, names: dict[int, str]) -> None:
        if names != self.names:
            self.names = names
            self.setAccessibleName("Legend: " + ", ".join(names.values()))
            self._flow()

    def _flow(self) -> None:
        self._places, x, rows = [], 0.0, 1
        for name in self.names.values():
            width = px(_SAMPLE + 6) + width_of(name, theme.font(theme.SMALL + 1))
            if x and x + width > self.width():
                x, rows = 0, rows + 1
            self._places.append(QPointF(x, px(_ROW) * (rows - 0.5)))
            x += width + px(14)
        self.setFixedHeight(px(_ROW) * rows)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, font = theme.palette().ink, theme.font(theme.SMALL + 1)
        with painter_for(self) as painter:
            for (number, name), start in zip(self.names.items(), self._places, strict=True):
                end = start + QPointF(px(_SAMPLE), 0)
                painter.setPen(theme.pen(theme.learner_colour(number), theme.MEDIUM))
                painter.drawLine(start + QPointF(2, 0), end)
                draw_marker(painter, (start + end) / 2, number, 11)
                text = elided(name, font, self.width() - end.x() - px(6))
                draw_text(painter, end + QPointF(px(6), 0), text, font, ink, LEFT)
