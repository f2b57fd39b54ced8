"""Small labels and plain shapes, painted on a canvas or over a plot."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.model.notation.direction import in_order_written
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, LEFT, draw_rounded, draw_text, elided, width_of
from tdsim.ui.theme.theme import px


def fill(painter: QPainter, boxes: Sequence[QRectF], colour: str) -> None:
    """Without antialiasing, so that the edges are sharp."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour))
    painter.drawRects(boxes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def stroke(
    painter: QPainter, lines: Sequence[QLineF], colour: str, width: float, *, dashed: bool = False
) -> None:
    painter.setPen(theme.pen(colour, width, dashed=dashed))
    painter.drawLines(lines)


def write(
    painter: QPainter,
    at: QPointF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = CENTRE,
    *,
    room: float | None = None,
    bold: bool = False,
) -> None:
    """A small label, shortened to `room` if that is given."""
    font = theme.font(theme.SMALL, bold=bold)
    draw_text(painter, at, text if room is None else elided(text, font, room), font, colour, align)


def write_tag(painter: QPainter, at: QPointF, text: str, colour: str) -> None:
    """A label with an opaque background, which hides any line behind it."""
    width = label_width(text) + px(4)
    box = QRectF(at.x() - width / 2, at.y() - px(7), width, px(14))
    fill(painter, [box], theme.palette().card)
    write(painter, at, text, colour)


def write_upwards(
    painter: QPainter, centre: QPointF, text: str, room: float | None = None, *, bold: bool = False
) -> None:
    colour = theme.palette().ink if bold else theme.palette().muted
    painter.save()
    painter.translate(centre)
    painter.rotate(-90)
    write(painter, QPointF(), text, colour, room=room, bold=bold)
    painter.restore()


def write_note(painter: QPainter, box: QRectF, text: str) -> None:
    """A sentence or two, wrapped, and smaller if it would take more than two lines."""
    roomy = label_width(text) < 1.4 * box.width()
    painter.setFont(theme.font(theme.BODY if roomy else theme.SMALL))
    painter.setPen(theme.pen(theme.palette().ink))
    painter.drawText(box, LEFT | Qt.TextFlag.TextWordWrap, in_order_written(text))


def label_width(text: str, *, bold: bool = False) -> float:
    return width_of(text, theme.font(theme.SMALL, bold=bold))


def first_fitting(room: float, *wordings: str, bold: bool = False) -> str:
    """For a small label, which is left out if no wording fits."""
    return fitting_text(theme.font(theme.SMALL, bold=bold), room, *wordings, "")


def draw_pill(
    painter: QPainter, box: QRectF, text: str, inside: str, rim: str, ink: str, *, square: bool
) -> None:
    """A state's name in a rounded box; the end's is square."""
    radius = px(2) if square else box.height() / 2
    draw_rounded(painter, box, radius, inside, theme.pen(rim, theme.THIN))
    if text:
        write(painter, box.center(), text, ink, room=box.width() - px(6), bold=True)
