"""Draws a widget into a PNG, SVG or PDF file. A panel is drawn as a figure that stands alone."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from tdsim.files.writing import write_atomically
from tdsim.ui.plotting.figure import HasFigure, without_readouts
from tdsim.ui.theme import theme

_SLIDE = (1920, 1080)
# An SVG only names its faces, and its reader may not have ours.
_SIMILAR_FACES = {b"Inter": b"Arial, sans-serif", b"STIX Two Math": b"Times New Roman, serif"}


def slide_magnification(widget: QWidget) -> float:
    return max(1.0, min(_SLIDE[0] / widget.width(), _SLIDE[1] / widget.height()))


def image_of(widget: QWidget, magnification: float = 1) -> QImage:
    """Drawn afresh at that size, so lines and type grow with it and stay sharp."""
    image = QImage(widget.size() * magnification, QImage.Format.Format_RGB32)
    image.fill(theme.palette().card)
    image.setDevicePixelRatio(magnification)
    _render(widget, image)
    image.setDevicePixelRatio(1)
    return image


def picture_writer(widget: QWidget, path: Path, magnification: float = 1) -> Callable[[], None]:
    """Draws now, in the format that the suffix names. The writing can be left to any thread."""
    if vectors_of := {".pdf": _pdf_of, ".svg": _svg_of}.get(path.suffix.lower()):
        content = vectors_of(widget)
        return lambda: write_atomically(path, content)
    image = image_of(widget, magnification)
    return lambda: write_atomically(path, _png_of(image))


def save_picture(widget: QWidget, path: Path) -> None:
    picture_writer(widget, path)()


def save_pages(widget: QWidget, turns: Iterable[object], path: Path) -> None:
    """One PDF, with a page for the widget as it stands after each of `turns`."""
    write_atomically(path, _pdf_of(widget, turns))


def _png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _pdf_of(widget: QWidget, turns: Iterable[object] = (None,)) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(widget.logicalDpiX())
    inches = QSizeF(widget.size()) / widget.logicalDpiX()
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, _ in enumerate(turns):
            if number:
                writer.newPage()
            _paint(widget, painter)
    return bytes(buffer.data().data())


def _svg_of(widget: QWidget) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    generator.setOutputDevice(buffer)
    generator.setResolution(widget.logicalDpiX())
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setTitle(getattr(widget, "title", "tdsim"))
    generator.setDescription("Drawn by tdsim")
    # By way of a recording: drawn directly, a child widget's clipping lands in the wrong place.
    recording = QPicture()
    _render(widget, recording)
    with QPainter(generator) as painter:
        recording.play(painter)
    svg = bytes(buffer.data().data())
    for ours, common in _SIMILAR_FACES.items():
        svg = svg.replace(b'font-family="%b"' % ours, b'font-family="%b, %b"' % (ours, common))
    return svg


def _render(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        _paint(widget, painter)


def _paint(widget: QWidget, painter: QPainter) -> None:
    tidied = widget.as_figure() if isinstance(widget, HasFigure) else without_readouts(widget)
    with tidied:
        widget.render(painter, QPoint())
