"""Draws each kind of layer inside a frame."""

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from basisgui.core.arrays import Array
from basisgui.gui.plots.canvas import LINE_HEIGHT, NEAR_BLACK, WHITE, Canvas, polygon
from basisgui.gui.plots.cells import draw_cells
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.pictures import (
    Band,
    Beyond,
    Cells,
    Colours,
    Dots,
    Image,
    Labels,
    Layer,
    Level,
    Line,
    Scale,
    Shape,
)
from basisgui.gui.theme import Ink

# More dots than this cannot be told apart, and are drawn as a density image.
MAX_DOTS = 2500
_MIN_DOT_SIZE = 2.4
# The side of a density image's bins, in pixels.
_BIN_SIZE = 2
# An image in a vector file is enlarged to about this many pixels a side.
_VECTOR_IMAGE_SIDE = 400


def draw_layer(canvas: Canvas, frame: Frame, layer: Layer) -> None:
    match layer:
        case Line():
            _draw_line(canvas, frame, layer)
        case Dots():
            _draw_dots(canvas, frame, layer)
        case Band():
            _draw_band(canvas, frame, layer)
        case Level():
            y = float(frame.down(layer.y))
            canvas.use_pen(canvas.theme.colour(layer.ink), dash=layer.dash)
            canvas.segment(frame.area.left(), y, frame.area.right(), y)
        case Beyond():
            _shade_outside(canvas, frame, layer)
        case Labels():
            _draw_labels(canvas, frame, layer)
        case Image():
            _draw_image(canvas, frame, layer)
        case Cells():
            draw_cells(canvas, frame, layer)


def draw_markers(canvas: Canvas, x: Array, y: Array, ink: Ink, shape: Shape, size: float) -> None:
    """Draws a marker at each pair of pixel coordinates."""
    colour = canvas.theme.colour(ink)
    radius = size / 2 + 1
    match shape:
        case "dot":
            canvas.dots(x, y, colour=colour, size=size)
        case "ring":
            canvas.dots(x, y, colour=colour, size=size + 1)
            canvas.dots(x, y, colour=canvas.theme.paper, size=size - 1.2)
        case "pin":
            # Light inside dark shows on any colour of a map.
            canvas.dots(x, y, colour=NEAR_BLACK, size=size + 0.6)
            canvas.dots(x, y, colour=WHITE, size=size - 1.2)
        case "halo":
            canvas.use_pen(colour, width=1.5)
            for px, py in zip(x.tolist(), y.tolist(), strict=True):
                canvas.circle(px, py, radius=radius)
        case "cross":
            canvas.use_pen(canvas.theme.error, width=1.5)
            for px, py in zip(x.tolist(), y.tolist(), strict=True):
                canvas.segment(px - radius, py - radius, px + radius, py + radius)
                canvas.segment(px - radius, py + radius, px + radius, py - radius)


def draw_colours(canvas: Canvas, rect: QRectF, rows: Colours, smooth: bool = False) -> None:
    """Fills `rect` with an image whose rows run from the top left."""
    if canvas.vector and not smooth:
        # Viewers blur an enlarged image, which would smear the cells.
        for axis in (0, 1):
            rows = rows.repeat(max(1, _VECTOR_IMAGE_SIDE // rows.shape[axis]), axis=axis)
    rows = np.ascontiguousarray(rows)
    height, width, _ = rows.shape
    image = QImage(rows.data, width, height, QImage.Format.Format_RGBA8888)
    with canvas.saved():
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        canvas.painter.drawImage(rect, image.convertToFormat(QImage.Format.Format_ARGB32))


def _draw_line(canvas: Canvas, frame: Frame, line: Line) -> None:
    colour = canvas.theme.colour(line.ink, opacity=line.opacity)
    canvas.use_pen(colour, width=line.width, dash=line.dash)
    path = functions.arrayToQPath(frame.across(line.x), frame.down(line.y), connect="finite")
    canvas.painter.drawPath(path)


def _draw_band(canvas: Canvas, frame: Frame, band: Band) -> None:
    # The outline runs out along the low edge, and back along the high one.
    finite = np.isfinite(band.low) & np.isfinite(band.high)
    x = np.concatenate([band.x[finite], band.x[finite][::-1]])
    y = np.concatenate([band.low[finite], band.high[finite][::-1]])
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    canvas.painter.setBrush(canvas.theme.colour(band.ink, opacity=band.opacity))
    canvas.painter.drawPolygon(polygon(frame.across(x), frame.down(y)))


def _shade_outside(canvas: Canvas, frame: Frame, inside: Beyond) -> None:
    area = frame.area
    low, high = frame.across(np.array([inside.low, inside.high])).tolist()
    for left, right in ((area.left(), low), (high, area.right())):
        shade = QRectF(left, area.top(), max(right - left, 0), area.height())
        canvas.painter.fillRect(shade, canvas.theme.colour("muted", opacity=0.1))


def _draw_labels(canvas: Canvas, frame: Frame, labels: Labels) -> None:
    area = frame.area
    xs = frame.across(labels.x).tolist()
    ys = frame.down(labels.y).tolist()
    taken: list[QRectF] = []
    for x, y, text in zip(xs, ys, labels.texts, strict=True):
        if not area.contains(x, y):
            continue
        box = QRectF(0, 0, canvas.text_width(text) + 6, LINE_HEIGHT)
        left = x - box.width() / 2
        box.moveLeft(max(min(left, area.right() - box.width()), area.left()))
        box.moveTop(max(y - 3 - box.height(), area.top()))
        if not any(box.intersects(other) for other in taken):
            taken.append(box)
            canvas.text(box.center().x(), box.center().y(), text, ink=labels.ink)


def _draw_dots(canvas: Canvas, frame: Frame, dots: Dots) -> None:
    area = frame.area
    x = frame.across(dots.x)
    y = frame.down(dots.y)
    # A dot on the very edge is in view, whatever the round-off.
    in_view = np.abs(x - area.center().x()) <= area.width() / 2 + 0.01
    in_view &= np.abs(y - area.center().y()) <= area.height() / 2 + 0.01
    x, y = x[in_view], y[in_view]

    # Crowded dots shrink with the distance between them, down to a size that can still be seen.
    distance = np.sqrt(area.width() * area.height() / max(len(x), 1))
    if dots.colours is not None:
        size = float(np.clip(0.75 * distance, 4, 9))
        canvas.coloured_dots(x, y, colours=dots.colours[in_view], size=size)
    elif len(x) > MAX_DOTS:
        _draw_density(canvas, area, x, y, dots)
    else:
        size = dots.size
        if dots.shape != "halo":
            size = float(np.clip(0.25 * distance, _MIN_DOT_SIZE, dots.size))
        draw_markers(canvas, x, y, ink=dots.ink, shape=dots.shape, size=size)


def _draw_density(canvas: Canvas, area: QRectF, x: Array, y: Array, dots: Dots) -> None:
    # Count the points in each bin. Those on the far edges fall into the last one.
    width = int(area.width() / _BIN_SIZE) + 1
    height = int(area.height() / _BIN_SIZE) + 1
    column = ((x - area.left()) * ((width - 0.1) / area.width())).astype(np.intp)
    row = ((y - area.top()) * ((height - 0.1) / area.height())).astype(np.intp)
    counts = np.bincount(row * width + column, minlength=width * height).reshape(height, width)

    # A lone point stays visible, and the opacity grows with the logarithm of the count.
    colour = canvas.theme.colour(dots.ink)
    if dots.shape == "cross":
        colour = QColor(canvas.theme.error)
    rows = np.empty((height, width, 4), np.uint8)
    rows[..., :3] = colour.red(), colour.green(), colour.blue()
    rows[..., 3] = (counts > 0) * (40 + 150 * np.log1p(counts) / np.log1p(counts.max()))
    draw_colours(canvas, area, rows)


def _draw_image(canvas: Canvas, frame: Frame, image: Image) -> None:
    """Draws only the cells in view, so that deep zooms stay exact and quick."""
    x_cells, x_edges = _cells_in_view(frame.x, edges=image.x, count=image.colours.shape[0])
    y_cells, y_edges = _cells_in_view(frame.y, edges=image.y, count=image.colours.shape[1])
    rows = image.colours[x_cells, y_cells].swapaxes(0, 1)
    if not rows.size:
        return
    if not frame.y.inverted:
        rows = rows[::-1]
    left, right = frame.across(x_edges)
    bottom, top = frame.down(y_edges)
    rect = QRectF(QPointF(left, top), QPointF(right, bottom)).normalized()
    draw_colours(canvas, rect, rows, smooth=image.smooth)


def _cells_in_view(scale: Scale, edges: tuple[float, float], count: int) -> tuple[slice, Array]:
    """Returns the cells along an axis that are in view or next to it, and their outer edges."""
    low, high = scale.position(np.array(edges))
    step = (high - low) / count
    start = int(np.clip(np.floor((scale.low - low) / step) - 1, 0, count))
    stop = int(np.clip(np.ceil((scale.high - low) / step) + 1, 0, count))
    return slice(start, stop), scale.value(low + step * np.array([start, stop]))
