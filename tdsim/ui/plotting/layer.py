"""Part of a picture that is slow to paint and seldom changes, kept as pixels."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter

from tdsim.ui.theme import theme


def pixel_ratio(painter: QPainter) -> float | None:
    """The device's pixels in one of the painter's. None for a PDF, which wants vectors."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() if is_raster else None


class Layer:
    """An opaque one covers its box with the card's colour, and is quicker to paint."""

    def __init__(self, *, opaque: bool = False) -> None:
        self._opaque = opaque
        self._key: object = None
        self._image = QImage()
        self._kept = False  # whether the image is of `_key`

    def paint(
        self, painter: QPainter, box: QRectF, key: object, draw: Callable[[QPainter], None]
    ) -> None:
        """`draw` stays inside `box`, and paints the same for as long as `key` is equal."""
        if not (ratio := pixel_ratio(painter)):
            _draw_directly(painter, draw)
            return
        area = box.toAlignedRect()
        if area.isEmpty():
            return
        if self._key != (whole_key := (area, ratio, theme.current(), key)):
            self._key, self._kept = whole_key, False
            if not self._opaque:  # in fast play it changes every frame: keep it once it has not
                _draw_directly(painter, draw)
                return
        if not self._kept:
            if self._image.size() != area.size() * ratio:  # fresh memory is slow to touch
                kinds = QImage.Format
                kind = kinds.Format_RGB32 if self._opaque else kinds.Format_ARGB32_Premultiplied
                self._image = QImage(area.size() * ratio, kind)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(QColor(theme.palette().card if self._opaque else "transparent"))
            with QPainter(self._image) as own:
                own.setRenderHints(painter.renderHints())
                own.translate(-area.topLeft())
                draw(own)
            self._kept = True
        painter.drawImage(area.topLeft(), self._image)


def _draw_directly(painter: QPainter, draw: Callable[[QPainter], None]) -> None:
    painter.save()
    draw(painter)
    painter.restore()
