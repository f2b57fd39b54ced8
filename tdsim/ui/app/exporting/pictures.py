"""Draws a widget into a picture."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from tdsim.files.writing import write_atomically
from tdsim.ui.plotting.figure import without_readouts

_SLIDE = (1920, 1080)


def slide_magnification(widget: QWidget) -> float:
    return max(1.0, min(_SLIDE[0] / widget.width(), _SLIDE[1] / widget.height()))


def image_of(widget: QWidget, magnification: float = 1) -> QImage:
    """Drawn afresh at that size, so lines and type grow with it and stay sharp."""
    image = QImage(widget.size() * magnification, QImage.Format.Format_RGB32)
    image.fill(widget.palette().window().color())
    image.setDevicePixelRatio(magnification)
    _render(widget, image)
    image.setDevicePixelRatio(1)
    return image


def picture_writer(widget: QWidget, path: Path, magnification: float = 1) -> Callable[[], None]:
    """Draws now, as vector PDF or as PNG by the suffix. The writing can be left to any thread."""
    if path.suffix.lower() == ".pdf":
        content = _pdf_of(widget)
        return lambda: write_atomically(path, content)
    image = image_of(widget, magnification)
    return lambda: write_atomically(path, _png_of(image))


def save_picture(widget: QWidget, path: Path) -> None:
    picture_writer(widget, path)()


def _png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _pdf_of(widget: QWidget) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(widget.logicalDpiX())
    inches, exactly = (
        QSizeF(widget.size()) / widget.logicalDpiX(),
        QPageSize.SizeMatchPolicy.ExactMatch,
    )
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    writer.setPageMargins(QMarginsF())
    _render(widget, writer)
    return bytes(buffer.data().data())


def _render(widget: QWidget, device: QPaintDevice) -> None:
    with without_readouts(widget), QPainter(device) as painter:
        widget.render(painter, QPoint())
