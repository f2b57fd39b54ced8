"""A canvas that can be worked with the arrow keys, and dragged."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from tdsim.ui.plotting.canvas import Canvas, Painter
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import claims_key

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class HandledCanvas(Canvas):
    """Takes the focus only from the keyboard, so that after a click the arrows still step."""

    nudged = Signal(int, int)  # rightwards and downwards
    dragged = Signal(QPointF)  # by so many pixels
    clicked = Signal(QPointF)  # pressed and let go without a drag

    def __init__(self, view: Painter) -> None:
        super().__init__(view)
        self._held: QPointF | None = None
        self.dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def event(self, event: QEvent) -> bool:
        return claims_key(event, tuple(_ARROWS)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := next((to for key, to in _ARROWS.items() if key == event.key()), None):
            self.nudged.emit(*direction)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._held is not None:
            moved = event.position() - self._held
            if self.dragging or moved.manhattanLength() >= QApplication.startDragDistance():
                self._held, self.dragging = event.position(), True
                self.dragged.emit(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if self._held is not None and not self.dragging:
                self.clicked.emit(self._held)
            self._held, self.dragging = None, False

    def hideEvent(self, event: QHideEvent) -> None:
        self._held, self.dragging = None, False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setPen(theme.pen(theme.palette().ink))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
