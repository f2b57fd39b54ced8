"""A pen and a spotlight, on a clear sheet over the whole window."""

from enum import Enum, auto

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import painter_for
from tdsim.ui.widgets.commands import Command

_SPOT_RADIUS = 0.17  # of the window's height


class Tool(Enum):
    PEN = auto()
    SPOTLIGHT = auto()


class PointerTools(QWidget):
    """Only the pen takes the mouse. Ink stays until it is erased, or what it marks goes away."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.tool: Tool | None = None
        self._strokes: list[QPainterPath] = []
        self._spot = QPointF()
        self.setAccessibleName("Pen and spotlight")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.hide()

    def commands(self) -> list[Command]:
        def switch(text: str, tool: Tool, key: str) -> Command:
            return Command(
                text, lambda: self.toggle(tool), (key,), checked=lambda: self.tool is tool
            )

        return [
            switch("&Draw with the pen", Tool.PEN, "D"),
            Command(
                "Erase the pen's &marks", self.erase, ("Shift+D",), lambda: bool(self._strokes)
            ),
            switch("Spotli&ght", Tool.SPOTLIGHT, "F"),
        ]

    def toggle(self, tool: Tool) -> None:
        self.tool = None if self.tool is tool else tool
        self._spot = QPointF(self.mapFromGlobal(QCursor.pos()))
        self._refresh()

    def erase(self) -> None:
        self._strokes.clear()
        self._refresh()

    def _refresh(self) -> None:
        in_use = bool(self.tool or self._strokes)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self.tool != Tool.PEN)
        self.setGeometry(self.window().rect())
        self.setVisible(in_use)
        self.raise_()
        self.update()
        # The native window sees every move and key first, whichever widget they are meant for.
        if native := self.window().windowHandle():
            (native.installEventFilter if in_use else native.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.tool is Tool.SPOTLIGHT:
            self._spot = event.position()
            self.update()
        elif isinstance(event, QResizeEvent):  # the panels move from under the ink
            self.erase()
            self.resize(event.size())
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.tool = None
                self.erase()
            event.accept()  # or its shortcut would end presenting as well
            return True
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._strokes.append(QPainterPath(event.position()))
        self._extend(event.position() + QPointF(0.1, 0))  # a click alone leaves a dot

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._strokes and event.buttons():
            self._extend(event.position())

    def _extend(self, to: QPointF) -> None:
        stroke, reach = self._strokes[-1], theme.px(theme.INK * 2)
        piece = QRectF(stroke.currentPosition(), to).normalized()
        stroke.lineTo(to)
        self.update(piece.adjusted(-reach, -reach, reach, reach).toAlignedRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_for(self) as painter:
            for stroke in self._strokes:
                painter.strokePath(stroke, theme.pen(theme.palette().pen, theme.INK))
            if self.tool is Tool.SPOTLIGHT:
                self._paint_shade(painter)

    def _paint_shade(self, painter: QPainter) -> None:
        shade, radius = QPainterPath(), self.height() * _SPOT_RADIUS
        shade.addRect(self.rect())
        shade.addEllipse(self._spot, radius, radius)
        painter.fillPath(shade, QColor(theme.SHADE))
