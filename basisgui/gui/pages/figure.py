"""Draws a scene, or one of its plots, as a titled figure on white: PNG, SVG or PDF."""

import math
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtWidgets import QApplication

from basisgui.core.errors import InputError
from basisgui.core.files import write_atomically
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.gui.pages.catalogue import scenes
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.drawing import MARGIN, cell_rect, draw
from basisgui.gui.plots.pictures import PlotLayout
from basisgui.gui.plots.scene import PlotScene
from basisgui.gui.plots.surface import painted_quads
from basisgui.gui.plots.view_state import PlotStyle
from basisgui.gui.theme import LIGHT, Ink

FORMATS = (".png", ".svg", ".pdf")
SMALLEST, LARGEST = 200, 10_000
_COLUMN, _ROW, _EDGE, _TITLE, _LINE = 290, 250, 10, 32, 16
_HEADING_LINES, _HEADING_CHARACTERS = 8, 44
# Points a side of a surface: in pixels, and in vector files, whose size grows with it.
_RASTER_MESH, _VECTOR_MESH = 72, 42


@dataclass(frozen=True)
class Figure:
    title: str
    plots: PlotLayout
    # The lines above each column, and the colour of the first.
    headings: list[tuple[list[str], Ink]]
    look: PlotStyle

    @classmethod
    def of(
        cls, scene: Scene, look: PlotStyle, place: tuple[int, int | str] | None = None
    ) -> "Figure":
        """Of the whole page, or of the one plot at `place`."""
        inks: list[Ink] = ["text", *(card.colour for card in scene.study.experiment.cards)]
        headings = list(zip(map(_heading, (scene.target, *scene.captions)), inks, strict=True))
        plots = scene.plots.only(place) if place else scene.plots
        if place:
            headings = [headings[place[1]]] if isinstance(place[1], int) else [([], "text")]
        return cls(scene.title, plots, headings, replace(look, theme=LIGHT))

    @property
    def natural_size(self) -> QSize:
        rows = len(self.plots.heights)
        width = max(_COLUMN * len(self.headings), 620) + self._margin + 2 * _EDGE
        return QSize(
            width, self._top + min(max(_ROW * rows, 420), 660 if rows < 4 else 165 * rows) + _EDGE
        )

    def image(self, size: QSize | None = None) -> QImage:
        """Text and lines grow with the size, as if the figure were enlarged."""
        natural = self.natural_size
        size = size or natural * 2
        if not all(SMALLEST <= side <= LARGEST for side in (size.width(), size.height())):
            raise InputError(f"Each side of a PNG should be {SMALLEST} to {LARGEST:,} pixels.")
        image = QImage(size, QImage.Format.Format_RGB32)
        scale = min(size.width() / natural.width(), 1.25 * size.height() / natural.height())
        image.setDevicePixelRatio(scale)
        self._paint(image, QSizeF(size) / scale, vector=False)
        image.setDevicePixelRatio(1)
        return image

    def drawn_for(self, path: Path, size: QSize | None = None) -> Callable[[], None]:
        """Draws the figure, which only the GUI thread may do, and returns the job of saving it."""
        kind = path.suffix.lower()
        if kind not in FORMATS:
            raise InputError(
                f"A figure's name should end in .png, .svg or .pdf, unlike “{path.name}”."
            )
        if kind == ".png":
            return partial(_save_image, self.image(size), path)
        buffer = _open_buffer()
        natural = self.natural_size
        device = _svg(buffer, natural) if kind == ".svg" else _pdf(buffer, natural)
        self._paint(device, QSizeF(natural), vector=True)
        return partial(write_atomically, path, [bytes(buffer.data().data())])

    def save(self, path: Path, size: QSize | None = None) -> None:
        self.drawn_for(path, size)()

    @property
    def _margin(self) -> int:
        return MARGIN if any(cell.column == "margin" for cell in self.plots.cells) else 0

    @property
    def _top(self) -> int:
        return _EDGE + _TITLE + _LINE * max(len(lines) for lines, _ in self.headings)

    def _paint(self, device: QPaintDevice, size: QSizeF, vector: bool) -> None:
        area = QRectF(0, 0, size.width(), size.height()).adjusted(_EDGE, self._top, -_EDGE, -_EDGE)
        column = (area.width() - self._margin) / len(self.headings)
        with QPainter(device) as painter:
            painter.fillRect(QRectF(0, 0, size.width() + 1, size.height() + 1), QColor("white"))
            canvas = Canvas(painter, LIGHT, vector)
            canvas.use_font(15, bold=True)
            canvas.text(size.width() / 2, _EDGE + 10, self.title, ink="text", room=area.width())
            for index, (lines, ink) in enumerate(self.headings):
                for number, line in enumerate(lines):
                    canvas.use_font(11 if number else 12, bold=number == 0)
                    x, y = (
                        area.left() + column * (index + 0.5) + 18,
                        _EDGE + _TITLE + _LINE * (number + 0.5),
                    )
                    canvas.text(x, y, line, ink="text" if number else ink, room=column - 10)
            canvas.use_font()
            paint_mesh = painted_quads(_VECTOR_MESH if vector else _RASTER_MESH)
            scene = PlotScene()
            for cell in self.plots.cells:
                rect = cell_rect(cell, self.plots.heights, area, column)
                draw(canvas, rect, cell.picture, self.look, scene=scene, paint_mesh=paint_mesh)


def save_page(study: Study, path: Path, size: QSize | None = None) -> None:
    """Computes and draws the study's page with no window, and on Linux with no display."""
    headless = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["basisgui", *headless])
    *_, scene = scenes(Evaluator(), study)
    if not scene.title:
        raise InputError(scene.target.warnings[0])
    Figure.of(scene, PlotStyle()).save(path, size)
    del application


def _heading(caption: Caption) -> list[str]:
    """The lines above a column, the first of which names its model."""
    scores = [f"{score.title} {score.text}".strip() for score in caption.scores]
    lines = [" · ".join(filter(None, [caption.terms, *scores[:1]])), *scores[1:]]
    if caption.best:
        lines[-1] += " · best"
    for text in (*caption.details, *caption.value.splitlines(), *caption.warnings):
        lines += textwrap.wrap(text, _HEADING_CHARACTERS)
    return [caption.heading, *lines][:_HEADING_LINES]


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _save_image(image: QImage, path: Path) -> None:
    buffer = _open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    write_atomically(path, [bytes(buffer.data().data())])


def _svg(buffer: QBuffer, size: QSize) -> QPaintDevice:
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


def _pdf(buffer: QBuffer, size: QSize) -> QPaintDevice:
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setCreator("basisgui")
    points = QSizeF(math.ceil(size.width() * 0.75), math.ceil(size.height() * 0.75))
    writer.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    return writer
