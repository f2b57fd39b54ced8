"""Paints the formulas of `tdsim.model.notation.formula` as runs of plain text."""

import re
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from tdsim.model.notation.formula import NAME_CLOSES, NAME_OPENS
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import width_of

_PIECE = re.compile(f"{NAME_OPENS}(.*?){NAME_CLOSES}|([_^]){{(.*?)}}", re.DOTALL)
_TOKEN = re.compile(f"{NAME_OPENS}.*?{NAME_CLOSES}|[][()]| (?=[=≈+−]\\s)", re.DOTALL)
_LETTER = re.compile(r"(?<!\d)[A-Za-zα-ω]")  # the e of 1.2e7 is no variable
_DEEPEST_BREAK = 2  # brackets
_SCRIPT_SIZE = 0.72
_RISE = {"": 0.0, "^": 0.38, "_": -0.2}


def formula_width(formula: str, pixels: int) -> float:
    return _lay_out(formula, pixels)[1]


def draw_formula(
    painter: QPainter, baseline: QPointF, formula: str, pixels: int, colour: str
) -> None:
    painter.setPen(theme.pen(colour))
    for text, size, offset in _lay_out(formula, pixels)[0]:
        painter.setFont(theme.formula_font(size))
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
def _lay_out(formula: str, pixels: int) -> tuple[list[tuple[str, int, QPointF]], float]:
    """Each run of text with its size and place, and the whole width."""
    runs = []
    x = start = 0.0
    previous_level = ""
    for text, level in _runs(formula):
        size = round(pixels * _SCRIPT_SIZE) if level else pixels
        start = start if level and previous_level else x  # a subscript goes under a superscript
        runs.append((text, size, QPointF(start, -_RISE[level] * pixels)))
        x, previous_level = max(x, start + width_of(text, theme.formula_font(size))), level
    return runs, x


def _runs(formula: str) -> list[tuple[str, str]]:
    runs, done = [], 0
    for piece in _PIECE.finditer(formula):
        name, level, script = piece.groups()
        runs.append((_italic(formula[done : piece.start()]), ""))
        runs.append((_italic(script), level) if level else (name, ""))
        done = piece.end()
    return [run for run in (*runs, (_italic(formula[done:]), "")) if run[0]]


def _italic(text: str) -> str:
    return _LETTER.sub(lambda match: _italic_letter(match[0]), text).replace("𝑉(", "𝑉\u200a(")


def _italic_letter(letter: str) -> str:
    """Unicode's mathematical italic letter. Its h lies outside the block of the others."""
    if letter == "h":
        return "ℎ"
    first, italic_first = (
        ("α", "𝛼") if letter >= "α" else ("a", "𝑎") if letter >= "a" else ("A", "𝐴")
    )
    return chr(ord(italic_first) + ord(letter) - ord(first))
