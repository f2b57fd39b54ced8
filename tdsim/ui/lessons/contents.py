"""The list of lectures and lessons, with how far the student has come."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QScrollArea, QSizePolicy, QWidget

from tdsim.files.course import Listing, course
from tdsim.ui.lessons.progress import (
    finished_pages,
    lesson_to_continue,
    missed_pages,
    page_to_resume,
    pages_to_review,
)
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_disc, draw_text, elided, painter_for, width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, Caption, label
from tdsim.ui.widgets.layout import Item, clear, column, row

_COLUMNS, _LOWEST_CARD = 3, 102
_ADVICE = "On each page: predict what will happen, run it, then read why."
_WIDE_CARD = 365  # a summary then takes two lines


class LessonCard(Button):
    def __init__(self, listing: Listing, pressed: Callable[[], None]) -> None:
        super().__init__("", pressed, name=f"Lesson {listing.number}, {listing.title}")
        self._listing, self.topic = listing, listing.topic
        self._finished: set[int] = set()
        self._missed: set[int] = set()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        follow_theme(self, lambda: self.setMinimumHeight(px(_LOWEST_CARD)))

    def show_progress(self) -> None:
        listing = self._listing
        self._finished = finished_pages(listing.title) & set(range(listing.pages))
        done = f"{len(self._finished)} of {listing.pages} pages done"
        self._missed = missed_pages(listing.title) & set(range(listing.pages))
        if self._missed:
            done += f", {len(self._missed)} missed"
        self.setAccessibleDescription(f"{listing.summary} {done}.")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        listing, colours = self._listing, theme.palette()
        done = len(self._finished) == listing.pages and not self._missed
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
                if page in self._missed:
                    draw_text(painter, at, "✗", theme.font(bold=True), colours.warning)
                else:
                    fill = colour if page in self._finished else colours.card
                    draw_disc(painter, at, px(4.5), fill, colour, theme.THIN)


class ShelfItem(NamedTuple):
    """A lecture, or a lesson of the user's own."""

    title: str
    note: str
    open: Callable[[], object]
    actions: dict[str, Callable[[], object]]


class _ShelfCard(Button):
    def __init__(self, item: ShelfItem) -> None:
        super().__init__("", item.open, name=f"{item.title}, {item.note}")
        self._item = item
        self._links = [
            Button(text, run, "link", name=f"{text} {item.title}")
            for text, run in item.actions.items()
        ]
        row(self, None, *self._links, gap=0, margin=6)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        follow_theme(self, lambda: self.setFixedHeight(px(56)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, left = theme.palette(), px(theme.PADDING)
        room = min((link.x() for link in self._links), default=self.width()) - left
        lines = (
            (self._item.title, theme.font(theme.TITLE, bold=True), colours.ink, 18),
            (self._item.note, theme.font(theme.SMALL), colours.muted, 40),
        )
        with painter_for(self) as painter:
            for text, font, colour, y in lines:
                at = QPointF(left, px(y))
                draw_text(painter, at, elided(text, font, room), font, colour, LEFT)


class Contents(QScrollArea):
    def __init__(self, open_lesson: Callable[[Path], None], review: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._cards = [LessonCard(each, partial(open_lesson, each.path)) for each in course()]
        self._open_lesson, self._shelf = open_lesson, _grid()
        self._continue = Button("Continue", self._go_on, "primary")
        self._review = Button("Review", review, tip="The questions that you missed, asked afresh")
        top = _heading("Lessons", _ADVICE, "Predict, run, then read why.")
        top.addWidget(self._review)
        top.addWidget(self._continue)
        topics: list[Item] = []
        for topic in dict.fromkeys(each.topic for each in course()):
            _fill(grid := _grid(), [card for card in self._cards if card.topic == topic])
            topics += label(topic, "title"), (grid, grid.rowCount())
        body = QWidget()
        column(
            body,
            top,
            *topics,
            _heading(
                "Lectures, and your own", "To make one, use “Add to my lecture” in the Teach menu."
            ),
            self._shelf,
            margin=(24, 10),
        )
        self.setWidget(body)

    def show_shelf(self, items: Sequence[ShelfItem]) -> None:
        clear(self._shelf)
        _fill(self._shelf, [_ShelfCard(item) for item in items])

    def show_progress(self) -> None:
        for card in self._cards:
            card.show_progress()
        lesson, missed = lesson_to_continue(), len(pages_to_review())
        self._review.setText(f"Review {missed} missed")
        self._review.setAccessibleName(f"Review, {missed} missed")
        self._review.setVisible(missed > 0)
        self._continue.setVisible(lesson is not None)
        if lesson:
            place = f"{lesson.number}.{page_to_resume(lesson.title, lesson.pages) + 1}"
            self._continue.setText(f"Continue: {place} {lesson.title}")
            self._continue.setAccessibleName(f"Continue, {place} {lesson.title}")

    def _go_on(self) -> None:
        if lesson := lesson_to_continue():
            self._open_lesson(lesson.path)


def _heading(title: str, *advice: str) -> QBoxLayout:
    note = Caption(LEFT, theme.BODY)
    note.set_text(*advice)
    return row(None, label(title, "headline"), (note, 1), gap=16)


def _grid() -> QGridLayout:
    grid = QGridLayout()
    for number in range(_COLUMNS):
        grid.setColumnStretch(number, 1)
    follow_theme(grid, lambda: grid.setSpacing(px(theme.GAP)))
    return grid


def _fill(grid: QGridLayout, cards: Sequence[QWidget]) -> None:
    for i, card in enumerate(cards):
        grid.addWidget(card, i // _COLUMNS, i % _COLUMNS)
