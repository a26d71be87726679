"""Draws each kind of layer inside a frame."""

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from basisgui.core.arrays import Array
from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas, polygon
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.pictures import (
    Band,
    Beyond,
    Cells,
    Colours,
    Dots,
    Image,
    Layer,
    Level,
    Line,
    Shape,
)
from basisgui.gui.theme import Ink

MAX_DOTS = 2500


def draw_layer(canvas: Canvas, frame: Frame, layer: Layer) -> None:
    area, theme = frame.area, canvas.theme
    match layer:
        case Line():
            canvas.use_pen(theme.colour(layer.ink, layer.opacity), layer.width, layer.dash)
            _line(canvas, frame.across(layer.x), frame.down(layer.y))
        case Dots():
            _dots(canvas, frame, layer)
        case Band():
            known = np.isfinite(layer.low) & np.isfinite(layer.high)
            x, low, high = layer.x[known], layer.low[known], layer.high[known]
            canvas.painter.setPen(Qt.PenStyle.NoPen)
            canvas.painter.setBrush(theme.colour(layer.ink, layer.opacity))
            outline = frame.across(np.r_[x, x[::-1]]), frame.down(np.r_[low, high[::-1]])
            canvas.painter.drawPolygon(polygon(*outline))
        case Level():
            canvas.use_pen(theme.colour(layer.ink), 1, layer.dash)
            y = float(frame.down(layer.y))
            canvas.segment(area.left(), y, area.right(), y)
        case Beyond():
            low, high = frame.across(np.array([layer.low, layer.high])).tolist()
            for left, right in ((area.left(), low), (high, area.right())):
                shade = QRectF(left, area.top(), max(right - left, 0), area.height())
                canvas.painter.fillRect(shade, theme.colour("muted", 0.1))
        case Image():
            _image(canvas, frame, layer)
        case Cells():
            _cells(canvas, frame, layer)


def draw_marks(canvas: Canvas, x: Array, y: Array, ink: Ink, shape: Shape, size: float) -> None:
    colour = canvas.theme.colour(ink)
    if shape in ("dot", "ring"):
        canvas.dots(x, y, colour, size + (shape == "ring"))
    if shape == "ring":
        canvas.dots(x, y, canvas.theme.paper, size - 1.2)
    if shape == "pin":
        # Light inside dark, to show on any colour of a map.
        canvas.dots(x, y, "#14171d", size + 0.6)
        canvas.dots(x, y, "#ffffff", size - 1.2)
    if shape in ("cross", "halo"):
        canvas.use_pen(canvas.theme.error if shape == "cross" else colour, 1.5)
        r = size / 2 + 1
        for left, top in zip(x.tolist(), y.tolist(), strict=True):
            if shape == "halo":
                canvas.painter.drawEllipse(QPointF(left, top), r, r)
            else:
                canvas.segment(left - r, top - r, left + r, top + r)
                canvas.segment(left - r, top + r, left + r, top - r)


def draw_colours(canvas: Canvas, rect: QRectF, rows: Colours, smooth: bool = False) -> None:
    """`rows` runs from the top left."""
    if canvas.vector and not smooth:
        # Viewers blur an enlarged image, which would smear the cells.
        repeats = [max(1, 400 // size) for size in rows.shape[:2]]
        rows = rows.repeat(repeats[0], axis=0).repeat(repeats[1], axis=1)
    rows = np.ascontiguousarray(rows)
    image = QImage(rows.data, rows.shape[1], len(rows), QImage.Format.Format_RGBA8888)
    with canvas.saved():
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        canvas.painter.drawImage(rect, image.convertToFormat(QImage.Format.Format_ARGB32))


def _line(canvas: Canvas, x: Array, y: Array) -> None:
    canvas.painter.drawPath(functions.arrayToQPath(x, y, connect="finite"))


def _dots(canvas: Canvas, frame: Frame, dots: Dots) -> None:
    x, y, area = frame.across(dots.x), frame.down(dots.y), frame.area
    seen = (np.abs(x - area.center().x()) <= area.width() / 2 + 0.01) & (
        np.abs(y - area.center().y()) <= area.height() / 2 + 0.01
    )
    x, y = x[seen], y[seen]
    # Crowded dots shrink, down to a size that can still be seen.
    crowding = 0.25 * np.sqrt(area.width() * area.height() / max(len(x), 1))
    if dots.colours is not None:
        canvas.coloured_dots(x, y, dots.colours[seen], float(np.clip(3 * crowding, 4, 9)))
    elif len(x) <= MAX_DOTS:
        size = dots.size if dots.shape == "halo" else float(np.clip(crowding, 2.4, dots.size))
        draw_marks(canvas, x, y, dots.ink, dots.shape, size)
    else:
        _density(canvas, area, x, y, dots)


def _density(canvas: Canvas, area: QRectF, x: Array, y: Array, dots: Dots) -> None:
    """A lone point stays visible, and the opacity grows with the logarithm of the count."""
    width, height = int(area.width() / 2) + 1, int(area.height() / 2) + 1
    column = ((x - area.left()) * ((width - 0.1) / area.width())).astype(np.intp)
    row = ((y - area.top()) * ((height - 0.1) / area.height())).astype(np.intp)
    counts = np.bincount(row * width + column, minlength=width * height).reshape(height, width)
    colour = QColor(canvas.theme.error) if dots.shape == "cross" else canvas.theme.colour(dots.ink)
    rows = np.empty((height, width, 4), np.uint8)
    rows[..., :3] = colour.red(), colour.green(), colour.blue()
    rows[..., 3] = (counts > 0) * (40 + 150 * np.log1p(counts) / np.log1p(counts.max()))
    draw_colours(canvas, area, rows)


def _image(canvas: Canvas, frame: Frame, image: Image) -> None:
    """Only the cells in view are drawn, so that deep zooms stay exact and quick."""
    colours, edges = image.colours, []
    for axis, (scale, (low, high)) in enumerate(((frame.x, image.x), (frame.y, image.y))):
        count = colours.shape[axis]
        step = (high - low) / count
        first = int(np.clip(np.floor((scale.low - low) / step) - 1, 0, count))
        end = int(np.clip(np.ceil((scale.high - low) / step) + 1, 0, count))
        colours = colours[(slice(None),) * axis + (slice(first, end),)]
        edges.append(low + step * np.array([first, end]))
    if colours.size:
        (left, right), (bottom, top) = frame.across(edges[0]), frame.down(edges[1])
        rows = colours.swapaxes(0, 1)[:: 1 if frame.y.inverted else -1]
        rect = QRectF(QPointF(left, top), QPointF(right, bottom)).normalized()
        draw_colours(canvas, rect, rows, image.smooth)


def _cells(canvas: Canvas, frame: Frame, cells: Cells) -> None:
    xs, ys = frame.across(cells.x).tolist(), frame.down(cells.y).tolist()
    width = frame.area.width() / (frame.x.high - frame.x.low)
    height = frame.area.height() / (frame.y.high - frame.y.low)
    edge = float(np.clip(min(width, height) / 10, 1, 3))
    for index, colour in cells.frames.items():
        box = QRectF(xs[index] - width / 2, ys[index] - height / 2, width, height)
        # A white lining shows the frame on any colour.
        for pen, inset, thickness in (("#ffffff", edge, 1.2), (colour, edge / 2, edge)):
            canvas.use_pen(pen, thickness)
            canvas.painter.drawRect(box.adjusted(inset, inset, -inset, -inset))
    arrows = cells.arrows if min(width, height) >= 6 else None
    if arrows is None and cells.arrows is not None:
        middle = frame.area.center()
        canvas.text(
            middle.x(), middle.y(), "Zoom for arrows", ink=QColor("white"), room=frame.area.width()
        )
    texts = _cell_texts(canvas, cells.values, width - 2 * edge - 1)
    if height < LINE_HEIGHT * (1 if arrows is None else 2):
        texts = []
    if not texts and arrows is None:
        return
    light = (cells.backgrounds[:, :3] @ [0.3, 0.59, 0.11] > 135).tolist()
    offset = 7 if texts and arrows is not None else 0
    for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if frame.area.contains(x, y):
            ink = QColor("#14171d" if light[index] else "#ffffff")
            if texts:
                canvas.text(x, y - offset, texts[index], ink=ink)
            if arrows is not None:
                reach = 5.0 if texts else min(0.35 * min(width, height), 9)
                dx, dy = (reach * arrows[index]).tolist()
                _arrow(canvas, x, y + offset, dx, dy, ink)


def _cell_texts(canvas: Canvas, values: Array, room: float) -> list[str]:
    """With as many decimals as fit; none at all if that would say nothing."""
    largest = float(np.abs(values).max())
    sign = "−" if (values < 0).any() else ""
    for decimals in (3, 2, 1, 0):
        if (
            largest >= 10.0 ** (1 - decimals)
            and canvas.width(f"{sign}{largest:.{decimals}f}") <= room
        ):
            return [
                f"{round(v, decimals) + 0:.{decimals}f}".replace("-", "−") for v in values.tolist()
            ]
    return []


def _arrow(canvas: Canvas, x: float, y: float, dx: float, dy: float, ink: QColor) -> None:
    canvas.use_pen(ink, 1.3)
    if not (dx or dy):
        canvas.painter.drawEllipse(QPointF(x, y), 2.2, 2.2)
        return
    canvas.segment(x - dx, y - dy, x + dx, y + dy)
    for side in (0.6, -0.6):
        canvas.segment(x + dx, y + dy, x + 0.3 * dx - side * dy, y + 0.3 * dy + side * dx)
