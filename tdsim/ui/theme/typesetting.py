"""Paints the formulas of `tdsim.model.notation.formula` as runs of plain text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from tdsim.model.notation.formula import NAME_CLOSES, NAME_OPENS
from tdsim.model.notation.terms import TERM_CLOSES, TERM_MARKS, Term
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of

_PIECE = re.compile(f"{NAME_OPENS}(.*?){NAME_CLOSES}|([_^]){{(.*?)}}", re.DOTALL)
_TOKEN = re.compile(f"{NAME_OPENS}.*?{NAME_CLOSES}|[][()]| (?=[=≈+−]\\s)", re.DOTALL)
_MARK = re.compile(f"([{TERM_MARKS}])")
_LETTERS = re.compile(r"(?<!\d)([A-Za-zα-ω]+)")  # the e of 1.2e7 is no variable
_DEEPEST_BREAK = 2  # brackets
_SCRIPT_SIZE = 0.72
_RISE = {"": 0.0, "^": 0.38, "_": -0.2}


class _Run(NamedTuple):
    text: str
    font: QFont
    offset: QPointF
    term: Term | None


def term_colour(term: Term, learner: int) -> str:
    """Estimates are a learner's own."""
    colours = theme.palette()
    shared = {Term.ERROR: colours.error, Term.REWARD: colours.reward, Term.TRACE: colours.trace}
    return shared.get(term) or theme.learner_colour(learner)


def formula_width(formula: str, pixels: int) -> float:
    return _lay_out(formula, pixels)[1]


def draw_formula(
    painter: QPainter, baseline: QPointF, formula: str, pixels: int, colour: str, learner: int = 1
) -> None:
    """`colour` is for what is not a term."""
    for text, font, offset, term in _lay_out(formula, pixels)[0]:
        painter.setPen(theme.pen(term_colour(term, learner) if term else colour))
        painter.setFont(font)
        painter.drawText(baseline + offset, text)


def term_boxes(baseline: QPointF, formula: str, pixels: int) -> list[tuple[Term, QRectF]]:
    boxes: list[tuple[Term, QRectF]] = []
    previous = None
    for text, font, offset, term in _lay_out(formula, pixels)[0]:
        if term:
            width = width_of(text, font)
            box = QRectF(offset.x(), -0.85 * pixels, width, 1.15 * pixels).translated(baseline)
            boxes.append((term, box | boxes.pop()[1] if term is previous else box))
        previous = term
    return boxes


def wrap(formula: str, pixels: int, width: float) -> list[str]:
    """Broken before an =, + or −; inside brackets only where they would not fit otherwise."""
    lines: list[str] = []
    for term in _terms(formula, pixels, width, 0):
        if lines and formula_width(f"{lines[-1]} {term}", pixels) <= width:
            lines[-1] += f" {term}"
        else:
            lines.append(term)
    return lines


def _terms(formula: str, pixels: int, width: float, deepest: int) -> list[str]:
    if deepest > _DEEPEST_BREAK or formula_width(formula, pixels) <= width:
        return [formula]
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(formula):
        depth += (token[0] in "([") - (token[0] in ")]")
        if token[0] == " " and depth <= deepest:
            parts.append(formula[start : token.start()])
            start = token.end()
    parts.append(formula[start:])
    return [term for part in parts for term in _terms(part, pixels, width, deepest + 1)]


@lru_cache(maxsize=256)
def _lay_out(formula: str, pixels: int) -> tuple[list[_Run], float]:
    """Each run of text with its font and place, and the whole width."""
    runs = []
    x = width = start = 0.0
    previous_level = ""
    for words, level, term in _marked_pieces(formula):
        size = round(pixels * _SCRIPT_SIZE) if level else pixels
        x = start = start if level and previous_level else width  # a subscript under a superscript
        for place, text in enumerate(words):
            if text:
                font = theme.formula_font(size, italic=place % 2 == 1)
                runs.append(_Run(text, font, QPointF(x, -_RISE[level] * pixels), term))
                x += width_of(text, font)
        width, previous_level = max(width, x), level
    return runs, width


theme.changed.connect(_lay_out.cache_clear)  # the theme sets how small a script may be


def _marked_pieces(formula: str) -> Iterator[tuple[list[str], str, Term | None]]:
    parts = [TERM_CLOSES, *_MARK.split(formula)]
    for mark, part in zip(parts[::2], parts[1::2], strict=True):
        for words, level in _pieces(part):
            yield words, level, None if mark == TERM_CLOSES else Term(mark)


def _pieces(formula: str) -> list[tuple[list[str], str]]:
    """Each stretch of plain text, subscript or superscript, split into upright and italic parts."""
    pieces, done = [], 0
    for piece in _PIECE.finditer(formula):
        name, level, script = piece.groups()
        pieces.append((_split(formula[done : piece.start()]), ""))
        pieces.append((_split(script), level) if level else ([name], ""))
        done = piece.end()
    return [each for each in (*pieces, (_split(formula[done:]), "")) if any(each[0])]


def _split(text: str) -> list[str]:
    return _LETTERS.split(text.replace("V(", "V\u200a("))
