"""The area inside a panel: it paints what its view says, and reads out what is hovered."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tdsim.ui.drawing.painting import Line, draw_readout, on_card, painter_for


class Painter(Protocol):
    @property
    def has_picture(self) -> bool: ...

    def paint(self, painter: QPainter, box: QRectF) -> None: ...

    def readout(self, at: QPointF) -> Sequence[Line]: ...

    def press(self, at: QPointF) -> None: ...


class Pointer(QObject):
    """Follows the mouse over a widget, on behalf of its view."""

    def __init__(self, widget: QWidget, view: Painter) -> None:
        super().__init__(widget)
        self.at: QPointF | None = None
        self._widget, self._view = widget, view
        widget.setMouseTracking(True)
        widget.installEventFilter(self)

    def paint(self, painter: QPainter) -> None:
        """The view's painting, and the readout on top."""
        if self._view.has_picture:
            box = QRectF(self._widget.rect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._view.paint(painter, box)
            if self.at is not None and (lines := self._view.readout(self.at)):
                draw_readout(painter, box, self.at, lines)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.MouseMove, QEvent.Type.Leave):
            self.at = event.position() if isinstance(event, QMouseEvent) else None
            self._widget.update()
        elif kind == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            is_left = event.button() == Qt.MouseButton.LeftButton
            if is_left and self._view.has_picture:
                self._view.press(event.position())
        return False


@contextmanager
def without_readouts(widget: QWidget) -> Iterator[None]:
    """For a picture: the pointer rests on the very panel that was right-clicked to save it."""
    places = {pointer: pointer.at for pointer in widget.findChildren(Pointer)}
    for pointer in places:
        pointer.at = None
    try:
        yield
    finally:
        for pointer, at in places.items():
            pointer.at = at


class Canvas(QWidget):
    def __init__(self, view: Painter) -> None:
        super().__init__()
        self.pointer = Pointer(self, view)
        on_card(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_for(self) as painter:
            self.pointer.paint(painter)
