"""LaTeX formulas as vector pictures."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from tdsim.model.errors import LimitError

_EM = 100
_LONGEST = 600
_MOST_CALLS = 600_000  # about half a second; six fractions, one inside another, need less
_HUGE_LENGTH = re.compile(r"(?:\d{4}|\d[eE]\+?\d)[\d.]*\s*(?:em|ex|pt|px|pc|cm|mm|in|mu)\b")
_NUMBER = re.compile(r"−\d[\d.]*(?:,\d{3})*|\d(?:,\d{3})+")  # as the engine fills them in
_ziamath_in_use = threading.Lock()


class Formula(NamedTuple):
    """Lengths are in ems."""

    svg: str
    width: float
    height: float
    top: float  # from the baseline, so negative

    def draw(self, painter: QPainter, baseline: QPointF, em: float, colour: str) -> None:
        box = QRectF(baseline.x(), baseline.y() + self.top * em, self.width * em, self.height * em)
        _renderer(self.svg, colour).render(painter, box)


@lru_cache(maxsize=1024)
def typeset(latex: str, inline: bool) -> Formula | None:
    """None if it is not LaTeX that can be set. Safe to call from any thread."""
    if len(latex) > _LONGEST:
        raise LimitError(f"the formula {latex:.30}… has more than {_LONGEST} characters; split it")
    if length := _HUGE_LENGTH.search(latex):  # a bracket would be built that high, piece by piece
        raise LimitError(f"the formula {latex:.30}… has a length, {length[0]}, that is too large")
    with _ziamath_in_use:
        import ziamath

        ziamath.config.svg2 = False  # or QtSvg draws nothing, and reports success
        try:
            with _limited_work():
                spaced = _NUMBER.sub(_grouped, latex)
                svg = ziamath.Latex(spaced, size=_EM, inline=inline, color="#010203").svgxml()
        except _TooMuchWork:
            raise LimitError(f"the formula {latex:.30}… is nested too deeply; split it") from None
        except Exception:  # its parser raises a different type for each kind of mistake
            return None
    _, top, width, height = (float(length) / _EM for length in svg.get("viewBox").split())
    if width <= 0:
        return None
    return Formula(ElementTree.tostring(svg, encoding="unicode"), width, height, top)


class _TooMuchWork(BaseException):
    """Not an Exception, so that nothing on the way catches it."""


@contextmanager
def _limited_work() -> Iterator[None]:
    """Counts this thread's calls. Each level of nesting, of any kind, doubles ziamath's work."""
    calls, debugger = count(), sys.gettrace()

    def note_call(*_: object) -> None:
        if next(calls) > _MOST_CALLS:
            raise _TooMuchWork

    sys.settrace(note_call)
    try:
        yield
    finally:
        sys.settrace(debugger)


def _grouped(number: re.Match[str]) -> str:
    """Or its sign would be spaced as a subtraction, and its comma as a list's."""
    return "{" + number[0].replace("−", "-").replace(",", "{,}") + "}"


@lru_cache(maxsize=256)
def _renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace("#010203", colour).encode()))
