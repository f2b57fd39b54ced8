"""A prediction to choose."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPaintEvent

from tdsim.ui.lessons.markdown import LessonText
from tdsim.ui.lessons.prose import as_high_as_needed, laid_out
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_text, painter_for
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button

_KEY_ROOM, _PAD = 58, 6


class ChoiceButton(Button):
    folder: Path | None = None  # where its pictures are
    zoom = 1.0  # of its words

    def __init__(self, number: int, pressed: Callable[[], None]) -> None:
        super().__init__("", pressed, name=f"Choice {number}")
        self._number, self._words = number, ""
        self._mark, self._tone = "", ""
        as_high_as_needed(self)

    def show_choice(self, words: str, *, chosen: bool, right: bool | None) -> None:
        """`right` is None until the answer is out."""
        self._words = words
        if right:
            self._mark, self._tone, verdict = "✓", "success", ", right"
        elif chosen and right is False:
            self._mark, self._tone, verdict = "✗", "warning", ", wrong"
        else:
            self._mark, self._tone, verdict = f"key {self._number}", "accent" * chosen, ""
        self.setAccessibleDescription(words + ", your choice" * chosen + verdict)
        self.updateGeometry()
        self.update()

    def _laid_out(self, width: int) -> LessonText:
        room = max(width - px(_KEY_ROOM + _PAD), 50)
        return laid_out(self._words, self.folder, theme.font((theme.BODY + 1) * self.zoom), room)

    def heightForWidth(self, width: int) -> int:
        return round(self._laid_out(width).size().height()) + 2 * px(_PAD) + 1

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        tone = getattr(colours, self._tone) if self._tone else None
        hovered = self.underMouse() and self.isEnabled()
        fill = theme.faint(tone or colours.accent, 0.12) if tone or hovered else colours.card
        rim = colours.ink if self.hasFocus() else tone or colours.border
        with painter_for(self) as painter:
            painter.setPen(theme.pen(rim, theme.THIN))
            painter.setBrush(theme.brush(fill))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), px(6), px(6))
            # With a word, on a keycap: a bare digit would read as a numerical answer.
            cap = QRectF(px(_PAD), self.height() / 2 - px(10), px(_KEY_ROOM - 2 * _PAD), px(20))
            painter.setPen(theme.pen(tone or colours.axis))
            painter.setBrush(theme.brush(tone or colours.grid))
            painter.drawRoundedRect(cap, px(4), px(4))
            ink = colours.card if tone else colours.muted
            draw_text(painter, cap, self._mark, theme.font(theme.SMALL), ink)
            painter.translate(px(_KEY_ROOM), px(_PAD) - px(1))
            self._laid_out(self.width()).draw(painter, colours.ink)
