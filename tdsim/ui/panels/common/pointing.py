"""Pointing at a formula's term lights up what it stands for in every panel, and the reverse."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from tdsim.model.notation.terms import Term
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import draw_formula, term_boxes, term_colour

_TINT = 0.16


class _Pointer(QObject):
    changed = Signal()
    term: Term | None = None


_pointer = _Pointer()


class TermPlaces(QObject):
    """Where a surface last painted terms, or the things that they stand for."""

    def __init__(self, surface: QWidget) -> None:
        super().__init__(surface)
        self.places: list[tuple[Term, QRectF]] = []
        surface.installEventFilter(self)
        _pointer.changed.connect(surface.update)

    @property
    def lit(self) -> list[QRectF]:
        return [box for term, box in self.places if term is _pointer.term]

    def add(self, term: Term, box: QRectF) -> None:
        self.places.append((term, box))

    def draw_formula(
        self, painter: QPainter, baseline: QPointF, formula: str, pixels: int, learner: int
    ) -> None:
        draw_formula(painter, baseline, formula, pixels, theme.palette().ink, learner)
        self.places += term_boxes(baseline, formula, pixels)

    def paint_lit(self, painter: QPainter, learner: int) -> None:
        if _pointer.term is None:
            return
        tint = QColor(colour := term_colour(_pointer.term, learner))
        tint.setAlphaF(_TINT)
        painter.setPen(theme.pen(colour, theme.MEDIUM))
        painter.setBrush(tint)
        for box in self.lit:
            painter.drawRoundedRect(box.adjusted(-px(3), -px(1), px(3), px(1)), px(6), px(6))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.places.clear()
        elif isinstance(event, QMouseEvent):
            under = (term for term, box in reversed(self.places) if box.contains(event.position()))
            _point_at(next(under, None))
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            _point_at(None)
        return False


def _point_at(term: Term | None) -> None:
    if term is not _pointer.term:
        _pointer.term = term
        _pointer.changed.emit()
