"""The widget that shows a piece of lesson text."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tdsim.ui.lessons.markdown import LessonText
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme

laid_out = lru_cache(maxsize=64)(LessonText)  # Qt tries several widths before it settles on one


def as_high_as_needed(widget: QWidget) -> None:
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    widget.setSizePolicy(policy)
    follow_theme(widget, widget.updateGeometry)


class Prose(QWidget):
    folder: Path | None = None  # where its pictures are

    def __init__(self, name: str, size: float = theme.TITLE) -> None:
        super().__init__()
        self._size, self.zoom = size, 1.0
        self.text, self._tone = "", "ink"
        self.setAccessibleName(name)
        as_high_as_needed(self)

    def set_text(self, text: str, tone: str = "ink") -> None:
        """`tone` names a colour of the palette. Without a text, it takes no room."""
        self.text, self._tone = text, tone
        self.setAccessibleDescription(text.replace("**", ""))
        self.setVisible(bool(text))
        self.updateGeometry()
        self.update()

    def laid_out(self, width: int) -> LessonText:
        return laid_out(self.text, self.folder, theme.font(self._size * self.zoom), max(width, 50))

    def heightForWidth(self, width: int) -> int:
        return round(self.laid_out(width).size().height()) + 1

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.laid_out(self.width()).draw(painter, getattr(theme.palette(), self._tone))
