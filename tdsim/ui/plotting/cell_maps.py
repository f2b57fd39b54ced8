"""Painting for maps that give each state a coloured cell."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from tdsim.engine.replay.history import Track
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Flags, Floats
from tdsim.model.errors import sentence
from tdsim.model.notation.formula import brief
from tdsim.ui.plotting.scales import Ticks, linear_ticks
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    CENTRE,
    LEFT,
    ColourScale,
    draw_marker,
    draw_text,
    ink_on,
    width_of,
)
from tdsim.ui.theme.theme import px

Pixels = NDArray[np.uint32]

TITLE_HEIGHT = 22
KEY_WIDTH = 58  # of an upright key, with its numbers


def pixel(colour: str) -> np.uint32:
    return np.uint32(QColor(colour).rgb())


def fills_for(values: Floats, scale: ColourScale) -> Pixels:
    """Blank where there is no number."""
    coloured = scale.pixels(values.clip(scale.low, scale.high))
    return np.where(np.isnan(values), pixel(theme.palette().card), coloured)


def is_deep(fills: Pixels) -> Flags:
    """Whether each is much darker or lighter than the card, judged by its green channel."""
    greens = (fills >> 8 & 0xFF).astype(np.int64)
    return np.asarray(abs(greens - QColor(theme.palette().card).green()) > 100)


def signed_scale(low: float, high: float) -> ColourScale:
    """Zero is neutral, and equal sizes are equally strong on both sides of it."""
    reach = max(abs(low), abs(high))
    return ColourScale(theme.palette().signed, -reach, reach)


def fitting_font(sample: str, width: float, height: float) -> QFont | None:
    """The largest in which numbers like `sample` fit a cell, if any."""
    for size in (theme.HEADLINE, theme.TITLE + 2, theme.BODY, theme.SMALL):
        font, air = theme.font(size), px(3 if size == theme.SMALL else size * 0.6)
        if width_of(sample, font) + air <= width and px(size) + air <= height:
            return font
    return None


def draw_numbers(
    painter: QPainter, font: QFont, numbers: Iterable[tuple[QPointF, str, int]]
) -> None:
    """Each is a centre, a text, and the fill that it must stand out from."""
    for centre, text, fill in numbers:
        draw_text(painter, centre, text, font, ink_on(fill))


def draw_title(painter: QPainter, box: QRectF, *wordings: str, learner: int | None = None) -> None:
    """The first wording that fits above `box`; a learner's is in its colour, after its marker."""
    font, indent = theme.font(theme.SMALL + 1, bold=True), px(17) * bool(learner)
    text = fitting_text(font, box.width() - indent, *wordings)
    middle = QPointF(box.center().x(), box.top() - px(TITLE_HEIGHT) / 2)
    start = middle - QPointF((width_of(text, font) + indent) / 2, 0)
    if learner:
        draw_marker(painter, start + QPointF(px(6), 0), learner, 11)
    colour = theme.learner_colour(learner) if learner else theme.palette().ink
    draw_text(painter, start + QPointF(indent, 0), text, font, colour, LEFT)


def draw_note(painter: QPainter, box: QRectF, *wordings: str) -> None:
    """An empty map, with the first of the reasons that fits in it."""
    colours, font = theme.palette(), theme.font(theme.SMALL)
    painter.fillRect(box, QColor(colours.page))
    inner, flags = box.adjusted(px(3), 0, -px(3), 0), CENTRE | Qt.TextFlag.TextWordWrap
    for text in wordings:
        if inner.contains(QFontMetricsF(font).boundingRect(inner, flags, text)):
            painter.setFont(font)
            painter.setPen(theme.pen(colours.muted))
            painter.drawText(inner, flags, text)
            return


def why_blank(track: Track) -> tuple[str, ...]:
    """Wordings for `draw_note`; none if the learner has values to show."""
    if track.why_no_values:
        return f"No answer: {track.why_no_values}.", "No answer"
    if track.diverged_at:
        return f"Diverged at episode {track.diverged_at:,}", "Diverged"
    return ()


def why_no_truth(frame: Frame) -> tuple[str, ...]:
    """Wordings for `draw_note`, where the truth is not shown."""
    if frame.truth is None:
        return sentence(frame.why_no_truth), "No true values", "None"
    return "Hidden for now", "Hidden"


def draw_outline(painter: QPainter, cell: QRectF, colour: str) -> None:
    """Drawn over a wider line in the card's colour, so that it shows on any fill."""
    small = min(cell.width(), cell.height()) < px(20)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    width = theme.THIN if small else theme.MEDIUM
    for each, extra in ((theme.palette().card, 1.8), (colour, 0)):
        painter.setPen(theme.pen(each, width + extra))
        painter.drawRect(cell.adjusted(-1, -1, 1, 1) if small else cell)
    painter.restore()


def draw_key(
    painter: QPainter, bar: QRectF, scale: ColourScale, span: tuple[float, float], ticks: Ticks
) -> None:
    """A colour bar for the values in `span`, numbered at its side, or beneath if it is level."""
    (low, high), upright = span, bar.height() > bar.width()
    ramp = np.linspace(low, high, 64)
    scale.draw_cells(painter, bar, ramp[::-1, None] if upright else ramp[None])
    painter.setPen(theme.pen(theme.palette().axis))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar)
    font, colours = theme.font(theme.SMALL), theme.palette()
    for place, text in ticks:
        share = (place - low) / (high - low)
        if upright:
            at = QPointF(bar.right() + px(5), bar.bottom() - bar.height() * share)
        else:  # the outermost stay under the bar
            width = width_of(text, font)
            x = min(max(0, bar.width() * share - width / 2), bar.width() - width)
            at = QPointF(bar.left() + x, bar.bottom() + px(10))
        draw_text(painter, at, text, font, colours.muted, LEFT)


def key_ticks(span: tuple[float, float], count: float, values: Floats) -> Ticks:
    """Short enough for an upright key. An end is marked if any of the values lie beyond it."""
    beyond = (values < span[0]).any(), (values > span[1]).any()
    signs = {end: sign for end, sign, past in zip(span, "≤≥", beyond, strict=True) if past}
    ticks = linear_ticks(*span, count)
    if 1e3 <= max(map(abs, span)) < 1e6:
        ticks = [(level, brief(level / 1e3) + "k" * bool(level)) for level, _ in ticks]
    return [(level, signs.get(level, "") + text) for level, text in ticks]


def draw_upright_key(
    painter: QPainter,
    beside: QRectF,
    name: str,
    scale: ColourScale,
    span: tuple[float, float],
    ticks: Ticks,
) -> None:
    """To the right of a map, in `KEY_WIDTH`."""
    bar = QRectF(beside.right() + px(10), beside.top() + px(27), px(12), beside.height() - px(34))
    at = QPointF(bar.left(), beside.top() + px(7))
    draw_text(painter, at, name, theme.font(theme.SMALL), theme.palette().muted, LEFT)
    draw_key(painter, bar, scale, span, ticks)
