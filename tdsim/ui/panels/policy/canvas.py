"""A canvas that reports whole strokes, and takes Enter."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from tdsim.ui.plotting.canvas import Painter
from tdsim.ui.plotting.handled_canvas import HandledCanvas
from tdsim.ui.widgets.basics import claims_key
from tdsim.ui.widgets.keys import is_one_of

_ENTER = ("Return", "Enter")
_SPACING = 2  # pixels between a stroke's points, so that a quick hand skips no cell


class StrokeCanvas(HandledCanvas):
    pressed = Signal()
    stroked = Signal()
    entered = Signal()

    def __init__(self, view: Painter) -> None:
        super().__init__(view)
        self.stroke: list[QPointF] = []  # since the last press
        self.shifted = False  # at the last press
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.dragged.connect(self._extend)

    def event(self, event: QEvent) -> bool:
        return claims_key(event, _ENTER) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_one_of(event, _ENTER):
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.stroke = [event.position()]
            self.shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.pressed.emit()

    def _extend(self, by: QPointF) -> None:
        last, count = self.stroke[-1], int(by.manhattanLength() / _SPACING) + 1
        self.stroke += [last + by * (i + 1) / count for i in range(count)]
        self.stroked.emit()
