"""Given episodes in the book's notation, with the present step marked."""

from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.simulation import Frame
from tdsim.model.notation.formula import brief
from tdsim.ui.panels.graph.painting import FOOTNOTE_HEIGHT, draw_footnote
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, draw_rounded, draw_text, width_of
from tdsim.ui.theme.theme import px

_LEADING = 1.5
_TYPE_SIZES = (theme.HEADLINE + 8, theme.HEADLINE, theme.TITLE + 2, theme.BODY)
_MOST_IN_COLUMNS, _MOST_STEPS = 12, 40
_CUT_OFF = "  (cut off)"


class Word(NamedTuple):
    text: str  # with any comma
    place: int | None  # 2t for S_t, and 2t − 1 for R_t
    state: int | None = None
    has_comma: bool = False


class EpisodeList:
    """All of the episodes if they fit, and otherwise those around the present one."""

    def __init__(self, frame: Frame, box: QRectF) -> None:
        self._frame, self._box = frame, box
        self._data = frame.scene.environment.given
        count = self._data.episodes
        self._present = frame.number % count
        self._size, self._columns = self._choose_shape()
        self._font = theme.font(self._size)
        self._height = px(self._size * _LEADING)
        fitting = max(1, int((box.height() - px(FOOTNOTE_HEIGHT)) // self._height))
        self._rows = min(fitting, -(-count // self._columns))
        shown = min(count, self._rows * self._columns)
        first = min(max(0, self._present - shown // 2), count - shown)
        self.shown = range(first, first + shown)
        self._indent = width_of(f"{count:,}", theme.font(theme.SMALL)) + px(22)

    def _choose_shape(self) -> tuple[float, int]:
        """The largest type at which every episode shows whole, in one column or in two."""
        count, box = self._data.episodes, self._box
        if count <= _MOST_IN_COLUMNS:
            lines = ["".join(word.text for word in self._words(k, 0)) for k in range(count)]
            for size in _TYPE_SIZES:
                width = width_of(max(lines, key=len), theme.font(size)) + px(50)
                for columns in (1, 2):
                    height = -(-count // columns) * px(size * _LEADING) + px(FOOTNOTE_HEIGHT)
                    if height <= box.height() and width * columns <= box.width():
                        return size, columns
        return theme.BODY if box.height() < px(400) else theme.TITLE + 2, 1

    def _words(self, episode: int, first: int) -> list[Word]:
        """From S_first on, for more steps than any line has room for."""
        environment, data = self._frame.scene.environment, self._data
        rows = data.rows_of(episode)[first : first + _MOST_STEPS]
        steps = zip(
            data.reward_of_row[rows].tolist(), data.state_of_row[rows].tolist(), strict=True
        )
        words = []
        for t, (reward, state) in enumerate(steps, start=first):
            if t > first:
                words.append(Word(brief(reward), 2 * t - 1))
            if state != environment.end:
                name = environment.states[state]
                words.append(Word(name if len(name) <= 24 else f"{name[:23]}…", 2 * t, state))
        words[:-1] = [word._replace(text=f"{word.text}, ", has_comma=True) for word in words[:-1]]
        return [Word("…, ", None)] * (first > 0) + words + [self._ending(episode, first)]

    def _ending(self, episode: int, first: int) -> Word:
        more = len(self._data.rows_of(episode)) > first + _MOST_STEPS
        return Word(" …" * more + _CUT_OFF * self._is_cut_off(episode), None)

    def _is_cut_off(self, episode: int) -> bool:
        last = self._data.state_of_row[self._data.rows_of(episode)[-1]]
        return bool(last != self._frame.scene.environment.end)

    def _row(self, episode: int) -> QRectF:
        column, row = divmod(episode - self.shown.start, self._rows)
        width = self._box.width() / self._columns
        top = (self._box.height() - px(FOOTNOTE_HEIGHT) - self._rows * self._height) / 2
        return QRectF(column * width, top + row * self._height, width - px(6), self._height)

    def line(self, episode: int) -> list[Word]:
        """As much as fits; of the present episode, a part that holds the present step."""
        step = self._frame.step if episode == self._present else 0
        room = self._row(episode).width() - self._indent
        for first in (0, step // 8 * 8, step // 4 * 4, step // 2 * 2, step):
            words = self._words(episode, max(0, first - 1))
            edges = list(accumulate(width_of(word.text, self._font) for word in words))
            if edges[-1] > room:
                ending = Word("…" + _CUT_OFF * self._is_cut_off(episode), None)
                spare = room - width_of(ending.text, self._font)
                words = [*words[: sum(edge <= spare for edge in edges)], ending]
            places = [word.place for word in words]
            if step == 0 or 2 * step in places or (self._frame.at_end and 2 * step - 1 in places):
                break
        return words

    def _boxes(self, episode: int) -> list[tuple[Word, QRectF]]:
        row, boxes = self._row(episode), []
        x = row.left() + self._indent
        for word in self.line(episode):
            boxes.append(
                (word, QRectF(x, row.top(), width_of(word.text, self._font), row.height()))
            )
            x = boxes[-1][1].right()
        return boxes

    def paint(self, painter: QPainter) -> None:
        colours, passes = theme.palette(), self._frame.number // self._data.episodes
        for episode in self.shown:
            row = self._row(episode)
            if episode == self._present:
                self._paint_present(painter, row)
            else:
                text = "".join(word.text for word in self.line(episode))
                start = QPointF(row.left() + self._indent, row.center().y())
                colour = colours.ink if episode < self._present else colours.muted
                draw_text(painter, start, text, self._font, colour, LEFT)
            at = QPointF(row.left() + self._indent - px(15), row.center().y())
            draw_text(
                painter, at, f"{episode + 1:,}", theme.font(theme.SMALL), colours.muted, RIGHT
            )
        key = "state, reward, state, reward…"
        notes = [f"pass {passes + 1:,} through the data"] * (passes > 0)
        if len(self.shown) < self._data.episodes:
            notes.append(f"{len(self.shown)} of {self._data.episodes:,} episodes")
        draw_footnote(painter, self._box, "    ".join([key, *notes]), "    ".join(notes) or key)

    def _paint_present(self, painter: QPainter, row: QRectF) -> None:
        colours, now = theme.palette(), 2 * self._frame.step
        boxes = self._boxes(self._present)
        latest = range(now - 2, now + 1)
        marked = [box for word, box in boxes if word.place in latest]
        draw_rounded(painter, row, px(5), colours.grid)
        if marked:
            mark = (marked[0] | marked[-1]).adjusted(-px(3), px(2), 0, -px(2))
            last = [word for word, _ in boxes if word.place in latest][-1]
            mark.setRight(mark.right() + px(-2 if last.has_comma else 4))
            draw_rounded(painter, mark, px(4), colours.ink)
        for word, box in boxes:
            past = word.place is not None and word.place < now
            colour = (
                colours.card if word.place in latest else colours.ink if past else colours.muted
            )
            draw_text(painter, box, word.text, self._font, colour, LEFT)

    def state_at(self, at: QPointF) -> int | None:
        under = (episode for episode in self.shown if self._row(episode).contains(at))
        words = (
            word for episode in under for word, box in self._boxes(episode) if box.contains(at)
        )
        return next((word.state for word in words), None)
