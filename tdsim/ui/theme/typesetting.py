"""Paints the formulas of `tdsim.model.notation.formula` as runs of plain text."""

import re
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QPainter

from tdsim.model.notation.formula import NAME_CLOSES, NAME_OPENS
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of

_PIECE = re.compile(f"{NAME_OPENS}(.*?){NAME_CLOSES}|([_^]){{(.*?)}}", re.DOTALL)
_TOKEN = re.compile(f"{NAME_OPENS}.*?{NAME_CLOSES}|[][()]| (?=[=≈+−]\\s)", re.DOTALL)
_LETTERS = re.compile(r"(?<!\d)([A-Za-zα-ω]+)")  # the e of 1.2e7 is no variable
_DEEPEST_BREAK = 2  # brackets
_SCRIPT_SIZE = 0.72
_RISE = {"": 0.0, "^": 0.38, "_": -0.2}


def formula_width(formula: str, pixels: int) -> float:
    return _lay_out(formula, pixels)[1]


def draw_formula(
    painter: QPainter, baseline: QPointF, formula: str, pixels: int, colour: str
) -> None:
    painter.setPen(theme.pen(colour))
    for text, font, offset in _lay_out(formula, pixels)[0]:
        painter.setFont(font)
        painter.drawText(baseline + offset, text)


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
def _lay_out(formula: str, pixels: int) -> tuple[list[tuple[str, QFont, QPointF]], float]:
    """Each run of text with its font and place, and the whole width."""
    runs = []
    x = width = start = 0.0
    previous_level = ""
    for words, level in _pieces(formula):
        size = round(pixels * _SCRIPT_SIZE) if level else pixels
        x = start = start if level and previous_level else width  # a subscript under a superscript
        for place, text in enumerate(words):
            if text:
                font = theme.formula_font(size, italic=place % 2 == 1)
                runs.append((text, font, QPointF(x, -_RISE[level] * pixels)))
                x += width_of(text, font)
        width, previous_level = max(width, x), level
    return runs, width


def _pieces(formula: str) -> list[tuple[list[str], str]]:
    """Each stretch at one level, as text that is upright and italic in turn."""
    pieces, done = [], 0
    for piece in _PIECE.finditer(formula):
        name, level, script = piece.groups()
        pieces.append((_split(formula[done : piece.start()]), ""))
        pieces.append((_split(script), level) if level else ([name], ""))
        done = piece.end()
    return [each for each in (*pieces, (_split(formula[done:]), "")) if any(each[0])]


def _split(text: str) -> list[str]:
    return _LETTERS.split(text.replace("V(", "V\u200a("))
