"""The list of lessons, with how far the student has come."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from tdsim.files.course import Listing, course
from tdsim.ui.lessons.progress import finished_pages
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_disc, draw_text, elided, painter_for, width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.layout import column

_COLUMNS = 3
_WIDE_CARD = 365  # a summary then takes two lines


class LessonCard(Button):
    def __init__(self, listing: Listing, pressed: Callable[[], None]) -> None:
        super().__init__("", pressed, name=f"Lesson {listing.number}, {listing.title}")
        self._listing = listing
        self._finished: set[int] = set()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_progress(self) -> None:
        listing = self._listing
        self._finished = finished_pages(listing.title) & set(range(listing.pages))
        done = f"{len(self._finished)} of {listing.pages} pages done"
        self.setAccessibleDescription(f"{listing.summary} {done}.")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        listing, colours = self._listing, theme.palette()
        done = len(self._finished) == listing.pages
        colour = colours.success if done else colours.accent
        left, lines = px(62), 2 if self.width() >= px(_WIDE_CARD) else 3
        top = max(px(4), (self.height() - px(74 + 11 * lines)) / 2)
        body = QRectF(self.rect()).adjusted(left, top, -px(10), -top)
        with painter_for(self) as painter:
            badge, bold = QPointF(px(31), self.height() / 2), theme.font(theme.TITLE, bold=True)
            draw_disc(painter, badge, px(19), colour, colour, theme.HAIRLINE)
            draw_text(painter, badge, "✓" if done else str(listing.number), bold, colours.card)
            if width_of(listing.title, bold) > body.width():
                bold = theme.font(theme.BODY, bold=True)
            title = elided(listing.title, bold, body.width())
            draw_text(painter, body.topLeft() + QPointF(0, px(11)), title, bold, colours.ink, LEFT)
            painter.setFont(theme.font(theme.BODY - 1))
            painter.setPen(theme.pen(colours.muted))
            painter.drawText(
                body.adjusted(0, px(26), 0, -px(10)), Qt.TextFlag.TextWordWrap, listing.summary
            )
            for page in range(listing.pages):
                at = body.bottomLeft() + QPointF(px(5 + 16 * page), -px(4))
                fill = colour if page in self._finished else colours.card
                draw_disc(painter, at, px(4.5), fill, colour, theme.THIN)


class Contents(QWidget):
    def __init__(self, open_lesson: Callable[[Path], None]) -> None:
        super().__init__()
        self._cards = [LessonCard(each, partial(open_lesson, each.path)) for each in course()]
        grid = QGridLayout()
        for i, card in enumerate(self._cards):
            grid.addWidget(card, i // _COLUMNS, i % _COLUMNS)
        follow_theme(grid, lambda: grid.setSpacing(px(theme.GAP)))
        advice = "On each page: predict what will happen, run it, then read why."
        column(
            self, label("Lessons", "headline"), label(advice, wrap=True), (grid, 1), margin=(24, 16)
        )

    def show_progress(self) -> None:
        for card in self._cards:
            card.show_progress()
