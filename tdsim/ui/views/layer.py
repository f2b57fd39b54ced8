"""Part of a picture that is slow to paint and seldom changes, kept as pixels."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from tdsim.ui import theme


class Layer:
    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def paint(
        self, painter: QPainter, box: QRectF, key: object, draw: Callable[[QPainter], None]
    ) -> None:
        """`draw` stays inside `box`, and paints the same for as long as `key` is equal."""
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:  # a PDF wants vectors
            draw(painter)
            return
        area, ratio = box.toAlignedRect(), painter.deviceTransform().m11()
        if area.isEmpty():
            return
        if self._key != (whole_key := (area, ratio, theme.current(), key)):
            self._key = whole_key
            self._image = QImage(area.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(Qt.GlobalColor.transparent)
            with QPainter(self._image) as own:
                own.setRenderHints(painter.renderHints())
                own.translate(-area.topLeft())
                draw(own)
        painter.drawImage(area.topLeft(), self._image)
