"""Qt's paint devices for files. They write to memory, so that a worker can save what is drawn."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPaintDevice,
    QPdfWriter,
)

from basisgui.core.files import write_atomically


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def save_buffer(buffer: QBuffer, path: Path) -> Callable[[], None]:
    """Return the job of saving what the buffer now holds."""
    return partial(write_atomically, path, [bytes(buffer.data().data())])


def save_image(image: QImage, path: Path) -> None:
    buffer = open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    save_buffer(buffer, path)()


def svg_device(buffer: QBuffer, size: QSize) -> QPaintDevice:
    from PySide6.QtSvg import QSvgGenerator

    # Only SVG 1.1, not the default Tiny profile, can clip a curve to its plot.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setResolution(96)
    generator.setTitle("basisgui figure")
    generator.setDescription("")
    return generator


def pdf_device(buffer: QBuffer, page: QPageSize, resolution: int) -> QPdfWriter:
    """Return a writer of pages without margins, at so many dots to the inch."""
    writer = QPdfWriter(buffer)
    writer.setResolution(resolution)
    writer.setCreator("basisgui")
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    return writer
