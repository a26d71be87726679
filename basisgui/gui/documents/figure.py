"""Draws a scene, or one of its plots, as a titled figure on white: PNG, SVG or PDF."""

import math
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
)
from PySide6.QtWidgets import QApplication

from basisgui.core.errors import InputError
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.gui.documents.devices import (
    open_buffer,
    pdf_device,
    save_buffer,
    save_image,
    svg_device,
)
from basisgui.gui.pages.catalogue import scenes
from basisgui.gui.pages.saved_axes import axes_of
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.arranging.arrangement import arrange
from basisgui.gui.plots.arranging.plan import MARGIN, Arrangement, Headers, rows_of
from basisgui.gui.plots.canvas import Canvas, text_width
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.flat.legend import draw_legend, width_of_keys
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.layout import Place, PlotLayout
from basisgui.gui.plots.pictures import Key, Legend
from basisgui.gui.plots.surfaces.surface import painted_quads
from basisgui.gui.plots.view_state import PlotStyle
from basisgui.gui.theme import LIGHT, Ink

FORMATS = (".png", ".svg", ".pdf")
SMALLEST, LARGEST = 200, 10_000
_EDGE = 10
_TITLE_HEIGHT = 26
_LINE_HEIGHT = 16
# The natural widths of a block of maps, of a block of curves, and the least of all blocks together.
_MAP_WIDTH = 290
_CURVE_WIDTH = 360
_LEAST_WIDTH = 700
_LEAST_MAP_WIDTH = 460
_NARROWEST_BLOCK = 200
# Blocks of curves wrap where there are more than this, and blocks of maps at one more.
_MOST_ACROSS = 4
_ROW_HEIGHT = 250
_LEAST_HEIGHT = 420
# Points a side of a surface: in pixels, and in vector files, whose size grows with it.
_RASTER_MESH, _VECTOR_MESH = 72, 42


class _Heading(NamedTuple):
    """What stands above a block: the model's name in its colour, and a few facts."""

    name: str
    ink: Ink
    facts: list[str]

    def lines(self, width: float) -> list[tuple[str, bool]]:
        """Return the lines at a width, each with whether it is part of the name."""
        characters = max(int(width / text_width("0")), 10)
        lines = [(line, True) for line in textwrap.wrap(self.name, int(0.8 * characters))]
        for fact in self.facts:
            lines += [(line, False) for line in textwrap.wrap(fact, characters)]
        return lines


@dataclass(frozen=True)
class Figure:
    title: str
    # What is said of the target, where it has no block of its own.
    subtitle: str
    plots: PlotLayout
    # By column, for each block.
    headings: dict[int, _Heading]
    look: PlotStyle

    @classmethod
    def of(cls, scene: Scene, look: PlotStyle, place: Place | None = None) -> "Figure":
        """Return the figure of the whole page, or of the one plot at `place`."""
        inks: list[Ink] = ["text", *(card.colour for card in scene.study.experiment.cards)]
        headings = list(map(_heading, (scene.target, *scene.captions), inks))
        plots = scene.plots.only(place) if place else scene.plots
        columns = plots.blocks(cards=len(scene.captions), alone=place)
        return cls(
            title=scene.title,
            subtitle="" if 0 in columns else " · ".join(headings[0].facts),
            plots=plots,
            headings={column: headings[column] for column in columns},
            look=replace(look, theme=LIGHT, magnified=1),
        )

    @cached_property
    def natural_size(self) -> QSize:
        has_bars = any(cell.column == "margin" for cell in self.plots.cells)
        own_rows = len(rows_of(self.plots, shared=False))
        shared_rows = len(rows_of(self.plots, shared=True))
        down = math.ceil(len(self.headings) / (_MOST_ACROSS + has_bars))
        across = math.ceil(len(self.headings) / down)
        width = across * (_CURVE_WIDTH if own_rows and not has_bars else _MAP_WIDTH)
        if has_bars:
            width = max(width, _LEAST_MAP_WIDTH) + MARGIN + 2 * _EDGE
        else:
            width = max(width, _LEAST_WIDTH) + 2 * _EDGE
        rows = max(down * min(own_rows, 3) + shared_rows, 1)
        height: float = max(_ROW_HEIGHT * rows, _LEAST_HEIGHT)
        height += down * self._heading_height(width / across)
        # What the pictures cannot use of that height is cut off.
        used = self._arranged(QSizeF(width, self._top + height)).size.height()
        return QSize(width, math.ceil(self._top + used + _EDGE))

    def image(self, size: QSize | None = None) -> QImage:
        """Return the figure in pixels. Text and lines grow with the size."""
        natural = self.natural_size
        size = size or natural * 2
        if not all(SMALLEST <= side <= LARGEST for side in (size.width(), size.height())):
            raise InputError(f"Each side of a PNG should be {SMALLEST} to {LARGEST:,} pixels.")
        image = QImage(size, QImage.Format.Format_RGB32)
        scale = min(size.width() / natural.width(), size.height() / natural.height())
        image.setDevicePixelRatio(scale)
        self._paint(image, QSizeF(size) / scale, vector=False)
        image.setDevicePixelRatio(1)
        return image

    def drawn_for(self, path: Path, size: QSize | None = None) -> Callable[[], None]:
        """Draw the figure, which only the GUI thread may do, and return the job of saving it."""
        kind = path.suffix.lower()
        if kind not in FORMATS:
            raise InputError(
                f"A figure's name should end in .png, .svg or .pdf, unlike “{path.name}”."
            )
        if kind == ".png":
            return partial(save_image, self.image(size), path)
        buffer = open_buffer()
        natural = self.natural_size
        if kind == ".svg":
            device = svg_device(buffer, natural)
        else:
            device = pdf_device(buffer, _page_size(natural), resolution=96)
        self._paint(device, QSizeF(natural), vector=True)
        return save_buffer(buffer, path)

    def save(self, path: Path, size: QSize | None = None) -> None:
        self.drawn_for(path, size)()

    @property
    def _top(self) -> int:
        has_second_line = bool(self.subtitle or self.plots.legend)
        return _EDGE + _TITLE_HEIGHT + _LINE_HEIGHT * has_second_line

    def _heading_height(self, width: float) -> float:
        return _LINE_HEIGHT * max(len(each.lines(width)) for each in self.headings.values()) + 8

    def _arranged(self, size: QSizeF) -> Arrangement:
        room = QRectF(QPointF(), size).adjusted(_EDGE, self._top, -_EDGE, -_EDGE)
        headers = Headers(
            columns=tuple(self.headings),
            resting_height=self._heading_height,
            least_width=_NARROWEST_BLOCK,
        )
        return arrange(self.plots, room, headers)

    def _paint(self, device: QPaintDevice, size: QSizeF, vector: bool) -> None:
        arrangement = self._arranged(size)
        with QPainter(device) as painter:
            painter.fillRect(QRectF(0, 0, size.width() + 1, size.height() + 1), QColor("white"))
            canvas = Canvas(painter, LIGHT, vector)
            self._paint_title(canvas, width=size.width())
            for column, rect in arrangement.headers.items():
                self._paint_heading(canvas, rect, self.headings[column])
            paint_mesh = painted_quads(_VECTOR_MESH if vector else _RASTER_MESH)
            scene = PlotScene()
            for cell, rect in arrangement.cells:
                draw(canvas, rect, cell.picture, self.look, scene=scene, paint_mesh=paint_mesh)

    def _paint_title(self, canvas: Canvas, width: float) -> None:
        """Draw the title, and under it the subtitle and the legend on one line."""
        canvas.use_font(15, bold=True)
        canvas.text(width / 2, _EDGE + 10, self.title, ink="text", room=width - 2 * _EDGE)
        canvas.use_font()
        legend = self.plots.legend
        keys: tuple[Key, ...] = ()
        if legend and isinstance(legend.picture, Legend):
            keys = self.look.shown_keys(legend.picture).keys
        room = min(text_width(self.subtitle) + 20, width - 2 * _EDGE - width_of_keys(keys))
        left = (width - room - width_of_keys(keys)) / 2
        line = QRectF(left + room, _EDGE + _TITLE_HEIGHT, 1, _LINE_HEIGHT)
        canvas.text(left, line.center().y(), self.subtitle, align="left", room=room)
        draw_legend(canvas, line, Legend(keys))

    def _paint_heading(self, canvas: Canvas, rect: QRectF, heading: _Heading) -> None:
        # The axis on the left puts the middle of the plots to the right of that of the block.
        x = rect.center().x() + 18
        for number, (line, is_name) in enumerate(heading.lines(rect.width())):
            canvas.use_font(12 if is_name else 11, bold=is_name)
            y = rect.top() + _LINE_HEIGHT * (number + 1)
            canvas.text(x, y, line, ink=heading.ink if is_name else "text", room=rect.width())
        canvas.use_font()


def save_page(study: Study, path: Path, size: QSize | None = None) -> None:
    """Compute and draw the study's page with no window, and on Linux with no display."""
    headless = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["basisgui", *headless])
    *_, scene = scenes(Evaluator(), study)
    if not scene.title:
        raise InputError(scene.report.results[0].message)
    Figure.of(scene, PlotStyle(axes=axes_of(study.view.axes))).save(path, size)
    del application


def _heading(caption: Caption, ink: Ink) -> _Heading:
    scores = [f"{score.title} {score.text}".strip() for score in caption.scores]
    facts = [" · ".join(filter(None, [caption.terms, *scores[:1]])), *scores[1:]]
    if caption.best:
        facts[-1] += " · best"
    facts += [*caption.details, *caption.value.splitlines(), *caption.warnings]
    return _Heading(name=caption.heading, ink=ink, facts=facts)


def _page_size(size: QSize) -> QPageSize:
    """Return a page that holds so many pixels."""
    points = QSizeF(math.ceil(size.width() * 0.75), math.ceil(size.height() * 0.75))
    return QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
