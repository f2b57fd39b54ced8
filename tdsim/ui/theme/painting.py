"""Small things that many views paint."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from tdsim.model.arrays import Floats, Ints
from tdsim.model.notation.direction import in_order_written
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_ANCHORS = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}  # how far along a text its anchor lies

_MARKER_CORNERS = {
    2: ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    3: ((0, -1.2), (1.15, 0.85), (-1.15, 0.85)),
    4: ((0, -1.25), (1.1, 0), (0, 1.25), (-1.1, 0)),
}


class Line(NamedTuple):
    """A line of a legend or a readout, in a learner's colour if it has one."""

    text: str
    learner: int | None = None


def painter_for(widget: QWidget) -> QPainter:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def box_around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


@lru_cache(maxsize=2_000)
def width_of(text: str, font: QFont) -> float:
    return _metrics(font).horizontalAdvance(text)


@cache
def _metrics(font: QFont) -> QFontMetricsF:
    return QFontMetricsF(font)


def elided(
    text: str, font: QFont, width: float, where: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> str:
    return _metrics(font).elidedText(text, where, width + 1)


def draw_text(
    painter: QPainter,
    where: QRectF | QPointF,
    text: str,
    font: QFont,
    colour: str,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """One line of plain text, aligned in a rectangle or on a point."""
    share = _ANCHORS[align]
    if isinstance(where, QRectF):
        where = QPointF(where.left() + share * where.width(), where.center().y())
    text, metrics = text.replace("\n", " "), _metrics(font)
    to_baseline = QPointF(-share * width_of(text, font), metrics.ascent() - metrics.height() / 2)
    painter.setFont(font)
    painter.setPen(theme.pen(colour))
    painter.drawText(where + to_baseline, in_order_written(text))


def draw_message(painter: QPainter, box: QRectF, text: str, colour: str | None = None) -> None:
    """A wrapped sentence or two, such as why a panel is empty."""
    flags = CENTRE | Qt.TextFlag.TextWordWrap
    inset = box.adjusted(px(theme.PADDING), 0, -px(theme.PADDING), 0)
    painter.setFont(theme.font())
    if painter.boundingRect(inset, flags, text).height() > box.height():
        painter.setFont(theme.font(theme.SMALL))
        inset = box
    painter.setPen(theme.pen(colour or theme.palette().muted))
    painter.drawText(inset, flags, in_order_written(text))


def cover_with_message(painter: QPainter, box: QRectF, text: str) -> None:
    """In place of whatever is there, such as a plot's axes."""
    painter.fillRect(box, theme.palette().card)
    draw_message(painter, box, text)


def draw_marker(
    painter: QPainter, at: QPointF, learner: int, size: float = theme.MARKER, colour: str = ""
) -> None:
    """The shape that stands for a learner everywhere, so that colour is never the only cue."""
    radius = px(size) / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour or theme.learner_colour(learner)))
    if learner in _MARKER_CORNERS:
        corners = [at + QPointF(x, y) * radius for x, y in _MARKER_CORNERS[learner]]
        painter.drawConvexPolygon(corners)
    else:
        painter.drawEllipse(at, radius, radius)


def draw_disc(
    painter: QPainter, at: QPointF, radius: float, fill: str, rim: str, rim_width: float
) -> None:
    painter.setPen(theme.pen(rim, rim_width))
    painter.setBrush(theme.brush(fill))
    painter.drawEllipse(at, radius, radius)


def draw_rounded(
    painter: QPainter, box: QRectF, radius: float, fill: str, rim: QPen | None = None
) -> None:
    painter.setPen(rim or Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(fill))
    painter.drawRoundedRect(box, radius, radius)


def draw_arrow(
    painter: QPainter, start: QPointF, end: QPointF, colour: str, width: float, bend: float = 0
) -> None:
    """An arrow that bulges `bend` pixels to the left of its direction."""
    along = end - start
    across = QPointF(along.y(), -along.x()) / (math.hypot(along.x(), along.y()) or 1)
    path = QPainterPath(start)
    if bend:
        path.quadTo((start + end) / 2 + across * 2 * bend, end)
    else:
        path.lineTo(end)
    draw_arrow_along(painter, path, colour, width)


def draw_arrow_along(
    painter: QPainter, path: QPainterPath, colour: str, width: float, share: float = 1
) -> None:
    """An arrow over the first `share` of a path."""
    path.setCachingEnabled(True)  # or it is measured anew for every point
    pen, length = theme.pen(colour, width), path.length() * share
    head = min(px(5) + 2.2 * pen.widthF(), length * 0.7)
    if head <= 0:
        return
    neck, tip = (min(1, path.percentAtLength(each)) for each in (length - head, length))
    pieces = 1 if path.elementCount() == 2 else 10 + int(length / 30)
    shaft = [path.pointAtPercent(neck * i / pieces) for i in range(pieces + 1)]
    end = path.pointAtPercent(tip)
    back = shaft[-1] - end
    side = QPointF(back.y(), -back.x()) * 0.5
    painter.setPen(pen)
    painter.drawPolyline(shaft)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour))
    painter.drawConvexPolygon([end, end + back + side, end + back - side])


def draw_readout(painter: QPainter, within: QRectF, at: QPointF, lines: Sequence[Line]) -> None:
    """What the pointer is over, in a box beside it that stays inside `within`."""
    colours, font = theme.palette(), theme.font(theme.SMALL + 1)
    pad, row, indent = px(8), px(21), px(19)
    width = max(width_of(line.text, font) + indent * bool(line.learner) for line in lines)
    box = QRectF(0, 0, width + 2 * pad, row * len(lines) + pad)
    x = at.x() + px(16)
    if x + box.width() > within.right():
        x = at.x() - px(16) - box.width()
    y = min(at.y() + px(8), within.bottom() - box.height() - 1)
    box.moveTo(max(x, within.left() + 1), max(y, within.top() + 1))
    draw_rounded(painter, box, px(5), colours.card, theme.pen(colours.axis))
    for i, line in enumerate(lines):
        start = QPointF(box.left() + pad, box.top() + pad / 2 + row * (i + 0.5))
        if line.learner:
            draw_marker(painter, start + QPointF(px(6), 0), line.learner, 11)
            start += QPointF(indent, 0)
        draw_text(painter, start, line.text, font, colours.ink, LEFT)


def draw_pixels(painter: QPainter, box: QRectF, pixels: NDArray[np.uint32]) -> None:
    """`pixels[row, column]` as sharp cells, with row 0 at the top."""
    rows, columns = pixels.shape
    data = np.ascontiguousarray(pixels).data
    image = QImage(data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
    # A PDF would otherwise hold a JPEG, in which each cell tints its neighbours.
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    painter.drawImage(box, image.copy())


class ColourScale(NamedTuple):
    """Maps numbers from `low` to `high` onto a ramp of the theme's."""

    ramp: tuple[str, ...]
    low: float
    high: float

    def pixels(self, values: Floats) -> NDArray[np.uint32]:
        shares = np.fmax((values - self.low) / (self.high - self.low), 0)  # NaN becomes 0
        places: Ints = (np.minimum(shares, 1) * 255).astype(np.int64)
        return _lookup(self.ramp)[places]

    def colour(self, value: float) -> str:
        share = min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))
        return f"#{_lookup(self.ramp)[int(share * 255)] & 0xFFFFFF:06x}"

    def draw_cells(self, painter: QPainter, box: QRectF, values: Floats) -> None:
        """`values[row, column]`, with row 0 at the top."""
        draw_pixels(painter, box, self.pixels(values))


@cache
def ink_on(background: str | int) -> str:
    """Dark or white, whichever has more contrast."""
    colour = QColor(background)
    red, green, blue = (each**2.2 for each in (colour.redF(), colour.greenF(), colour.blueF()))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return theme.LIGHT.ink if luminance > 0.215 else theme.LIGHT.card


@cache
def _lookup(ramp: tuple[str, ...]) -> NDArray[np.uint32]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp])
    places = np.linspace(0, len(ramp) - 1, 256)
    red, green, blue = (np.interp(places, range(len(ramp)), c).round() for c in stops.T)
    return np.array(0xFF000000 + red * 0x10000 + green * 0x100 + blue, np.uint32)
