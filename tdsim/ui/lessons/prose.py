"""Lesson text: paragraphs, `- ` bullets, `**bold**`, `$inline$` and `$$displayed$$` formulas.

It is laid out here and not by a rich-text engine, so nothing else in it can act as markup.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tdsim.ui.lessons.formulas import Formula, typeset
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import elided, width_of
from tdsim.ui.theme.style import follow_theme

TEXT_SIZE = theme.TITLE

# As in Pandoc, "$5 and $10" is no formula: one hugs its dollars, and no digit follows it.
_TOKEN = re.compile(
    r"\$\$(?P<displayed>.+?)\$\$|\$(?P<inline>[^\s$](?:[^$]*?[^\s$])?)\$(?!\d)"
    r"|(?P<bold>\*\*)|(?P<space>[ \t\n]+)|(?P<word>[^ \t\n$*]+|.)",
    re.DOTALL,
)
_BLOCK_BREAK = re.compile(r"\n\s*\n|\n(?=- )")
_FORMULA_EM, _LEADING, _BLOCK_GAP, _INDENT = 1.17, 1.36, 0.55, 1.1  # in ems of the text


class _Piece(NamedTuple):
    content: str | Formula
    bold: bool = False
    displayed: bool = False


class _Placed(NamedTuple):
    piece: _Piece
    baseline: QPointF
    em: float


def formulas_in(text: str) -> Iterator[tuple[str, bool]]:
    """Each formula's LaTeX, and whether it is inline."""
    for block in _BLOCK_BREAK.split(text):
        for token in _TOKEN.finditer(block):
            if token.lastgroup in ("inline", "displayed"):
                yield token[token.lastgroup], token.lastgroup == "inline"


def typeset_ahead(text: str) -> None:
    """Do the slow part now, on whichever thread this is."""
    for formula in formulas_in(text):
        typeset(*formula)


def _words(block: str) -> Iterator[list[_Piece]]:
    """Runs of pieces that no line may break within."""
    word: list[_Piece] = []
    bold = False
    for token in _TOKEN.finditer(block):
        kind = token.lastgroup
        formula = (
            typeset(token[kind], kind == "inline") if kind in ("inline", "displayed") else None
        )
        if kind == "space" or (formula and kind == "displayed"):
            yield from [word] if word else []
            yield from [[_Piece(formula, displayed=True)]] if formula else []
            word = []
        elif kind == "bold":
            bold = not bold
        else:
            word.append(_Piece(formula or token[0], bold))
    yield from [word] if word else []


class Paragraphs:
    """A text, laid out for one width."""

    def __init__(self, text: str, width: int, size: float) -> None:
        self._size, self._em, self._width = size, theme.px(size), width
        self._placed: list[_Placed] = []
        self.height = 0.0
        for block in _BLOCK_BREAK.split(text) if text else ():
            self.height += _BLOCK_GAP * self._em * bool(self._placed)
            self._add_block(block)

    def draw(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (content, bold, _), baseline, em in self._placed:
            if isinstance(content, Formula):
                content.draw(painter, corner + baseline, em, colour)
            else:
                painter.setFont(theme.font(self._size, bold=bold))
                painter.setPen(theme.pen(colour))
                painter.drawText(corner + baseline, content)

    def _add_block(self, block: str) -> None:
        is_bullet = block.startswith("- ")
        x = indent = _INDENT * self._em * is_bullet
        line = [(_Piece("•"), 0.0)] if is_bullet else []
        for word in _words(block[2 * is_bullet :]):
            word = [self._fitted(piece, self._width - indent) for piece in word]
            if x > indent and (
                word[0].displayed or x + sum(map(self._width_of, word)) > self._width
            ):
                self._add_line(line)
                x, line = indent, []
            for piece in word:
                centred = (self._width - self._width_of(piece)) / 2
                line.append((piece, centred if piece.displayed else x))
                x += self._width if piece.displayed else self._width_of(piece)
            x += self._width_of(_Piece(" "))
        self._add_line(line)

    def _add_line(self, line: list[tuple[_Piece, float]]) -> None:
        above, below = self._em * (_LEADING - 0.33), self._em * 0.33
        for piece, _ in line:
            if isinstance(formula := piece.content, Formula):
                em, air = self._em_of(formula), self._em * (0.3 if piece.displayed else 0.05)
                above = max(above, air - formula.top * em)
                below = max(below, air + (formula.top + formula.height) * em)
        y = round(self.height + above)
        for piece, x in line:
            em = self._em_of(piece.content) if isinstance(piece.content, Formula) else self._em
            self._placed.append(_Placed(piece, QPointF(x, y), em))
        self.height = y + below

    def _em_of(self, formula: Formula) -> float:
        return min(self._em * _FORMULA_EM, self._width / formula.width)

    def _width_of(self, piece: _Piece) -> float:
        if isinstance(piece.content, Formula):
            return piece.content.width * self._em_of(piece.content)
        return _word_width(piece.content, self._size, piece.bold, theme.current().scale)

    def _fitted(self, piece: _Piece, room: float) -> _Piece:
        if isinstance(piece.content, Formula) or self._width_of(piece) <= room:
            return piece
        return piece._replace(content=elided(piece.content, theme.font(self._size), room))


@lru_cache(maxsize=4096)
def _word_width(word: str, size: float, bold: bool, scale: float) -> float:
    """Qt tries a text at several widths before it settles on one."""
    return width_of(word, theme.font(size, bold=bold))


@lru_cache(maxsize=64)
def _paragraphs(text: str, width: int, size: float, scale: float) -> Paragraphs:
    return Paragraphs(text, width, size)


def paragraphs(text: str, width: int, size: float = TEXT_SIZE) -> Paragraphs:
    return _paragraphs(text, max(width, 50), size, theme.current().scale)


def as_high_as_needed(widget: QWidget) -> None:
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    widget.setSizePolicy(policy)
    follow_theme(widget, widget.updateGeometry)


class Prose(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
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

    def heightForWidth(self, width: int) -> int:
        return round(paragraphs(self.text, width).height) + 1

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colour = getattr(theme.palette(), self._tone)
            paragraphs(self.text, self.width()).draw(painter, QPointF(), colour)
