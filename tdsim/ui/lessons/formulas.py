"""LaTeX formulas as vector pictures."""

import re
import threading
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_EM = 100
_LONGEST = 600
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
    with _ziamath_in_use:
        import ziamath

        ziamath.config.svg2 = False  # or QtSvg draws nothing, and reports success
        try:
            svg = ziamath.Latex(
                _NUMBER.sub(_grouped, latex[:_LONGEST]), size=_EM, inline=inline, color="#010203"
            ).svgxml()
        except Exception:  # its parser raises a different type for each kind of mistake
            return None
    _, top, width, height = (float(length) / _EM for length in svg.get("viewBox").split())
    return Formula(ElementTree.tostring(svg, encoding="unicode"), width, height, top)


def _grouped(number: re.Match[str]) -> str:
    """Or its sign would be spaced as a subtraction, and its comma as a list's."""
    return "{" + number[0].replace("−", "-").replace(",", "{,}") + "}"


@lru_cache(maxsize=256)
def _renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace("#010203", colour).encode()))
