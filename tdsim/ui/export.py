"""Draws a widget into a picture file."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from tdsim.files.writing import write_atomically
from tdsim.ui.views.plot import Plot


def image_of(widget: QWidget, magnification: float = 1) -> QImage:
    """Drawn afresh at that size, so lines and type grow with it and stay sharp."""
    image = QImage(widget.size() * magnification, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(magnification)
    _render(widget, image)
    image.setDevicePixelRatio(1)
    return image


def save_picture(widget: QWidget, path: Path, magnification: float = 1) -> None:
    """As vector PDF or as PNG, by the path's suffix."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".pdf":
        _write_pdf(widget, buffer)
    else:
        image_of(widget, magnification).save(buffer, "PNG")  # type: ignore[call-overload]
    write_atomically(path, bytes(buffer.data().data()))


def _write_pdf(widget: QWidget, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setResolution(widget.logicalDpiX())
    inches = QSizeF(widget.size()) / widget.logicalDpiX()
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    _render(widget, writer)


def _render(widget: QWidget, device: QPaintDevice) -> None:
    for plot in widget.findChildren(Plot):
        plot.forget_pixels()
    with QPainter(device) as painter:
        widget.render(painter, QPoint())
