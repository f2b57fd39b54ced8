"""The area inside a panel: it paints what its view says, and reads out what is hovered."""

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPaintEngine, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme.painting import Line, draw_readout, painter_for


class Painter(Protocol):
    @property
    def has_picture(self) -> bool: ...

    def paint(self, painter: QPainter, box: QRectF, /) -> None: ...

    def readout(self, at: QPointF, /) -> Sequence[Line]: ...

    def press(self, at: QPointF) -> None: ...


class Canvas(QWidget):
    def __init__(self, view: Painter) -> None:
        super().__init__()
        self.hovered: QPointF | None = None
        self._view = view
        self.setMouseTracking(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_for(self) as painter:
            paint_view(painter, QRectF(self.rect()), self._view, self.hovered)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._view.has_picture:
            self._view.press(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Qt would pass it on as a second press."""


def paint_view(painter: QPainter, box: QRectF, view: Painter, hovered: QPointF | None) -> None:
    if view.has_picture:
        painter.save()
        view.paint(painter, box)
        painter.restore()
        if hovered is not None and (lines := view.readout(hovered)):
            draw_readout(painter, box, hovered, lines)


def is_on_screen(painter: QPainter, widget: QWidget | None) -> bool:
    """Whether it paints the widget's own pixels, and not vectors or a magnified picture."""
    if widget is None or painter.paintEngine().type() != QPaintEngine.Type.Raster:
        return False
    magnification = painter.deviceTransform().m11() / painter.transform().m11()
    return abs(magnification - widget.devicePixelRatioF()) < 1e-3
