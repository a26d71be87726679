"""Draws the words around a flat plot: its title, its legend and its remark."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas, text_width
from basisgui.gui.plots.flat.markers import draw_marker, marker
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.layers import Dots, Line
from basisgui.gui.plots.pictures import Key, Legend, Plot

# The width of an entry's sample of line or marker, and the gap after its label.
_SWATCH = 20
_GAP = 12
_REMARK_LINE_HEIGHT = 13
# So many points of a layer are enough to tell where it lies.
_MAX_COUNTED = 500


def draw_title_and_legend(canvas: Canvas, rect: QRectF, frame: Frame, plot: Plot) -> None:
    """Draw both on one line above the data area. A legend too long for that goes inside it."""
    area = frame.area
    y = area.top() - 10
    leftmost = rect.left() + 4
    title = plot.title
    if plot.short_title and canvas.text_width(title) > rect.right() - leftmost:
        title = plot.short_title
    title_width = canvas.text_width(title) + _GAP
    # A title that is wider than the data area is centred over it.
    overhang = max(title_width - _GAP - area.width(), 0) / 2
    title_left = max(min(area.left() - overhang, rect.right() - title_width), leftmost)
    room = rect.right() - title_left
    # There it must clear the top label of the y axis.
    title_y = y - 2 if overhang else y
    canvas.text(title_left, title_y, title, align="left", ink="text", room=room)
    if title:
        leftmost = title_left + title_width

    width = width_of_keys(plot.keys)
    if area.right() + _GAP - width >= leftmost:
        _draw_line_of_keys(canvas, area.right() + _GAP - width, y, plot.keys)
    elif plot.keys:
        _draw_legend_box(canvas, frame, plot)


def draw_legend(canvas: Canvas, rect: QRectF, legend: Legend) -> None:
    _draw_line_of_keys(canvas, rect.left(), rect.center().y(), legend.keys)


def width_of_keys(keys: Sequence[Key]) -> float:
    """Return the width of the keys side by side."""
    return sum(_SWATCH + text_width(key.label) + _GAP for key in keys)


def draw_remark(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    """Draw a few lines inside a corner of the data area, clear of the samples if it can."""
    lines = plot.remark.splitlines()
    if not lines:
        return
    width = min(max(map(text_width, lines)) + 8, frame.area.width())
    size = QSizeF(width, _REMARK_LINE_HEIGHT * len(lines) + 1)
    # Curves do not count, or the remark would hop about as an order is changed.
    samples = [layer for layer in plot.layers if isinstance(layer, Dots)]
    box = _emptiest_corner(frame, size, samples)
    _draw_backdrop(canvas, box)
    for number, line in enumerate(lines):
        y = box.top() + _REMARK_LINE_HEIGHT * (number + 0.5)
        canvas.text(box.left() + 4, y, line, align="left", room=width - 6)


def draw_shared(canvas: Canvas, frame: Frame, text: str) -> None:
    """Draw the factor or offset that the labels of x share, in the corner above the last."""
    if not text:
        return
    box = QRectF(0, 0, min(text_width(text) + 4, frame.area.width()), _REMARK_LINE_HEIGHT)
    box.moveBottomRight(frame.area.bottomRight() - QPointF(1, 1))
    _draw_backdrop(canvas, box)
    canvas.text(box.center().x(), box.center().y(), text, room=box.width())


def _emptiest_corner(frame: Frame, size: QSizeF, layers: Sequence[Dots | Line]) -> QRectF:
    """Return the box of that size, in a corner of the data area, that covers the fewest points."""
    area = frame.area.adjusted(1, 1, -1, -1)
    lefts = (area.left(), area.right() - size.width())
    tops = (area.top(), area.bottom() - size.height())

    points = []
    for layer in layers:
        step = len(layer.x) // _MAX_COUNTED + 1
        points.append([frame.across(layer.x[::step]), frame.down(layer.y[::step])])
    x, y = np.hstack([np.empty((2, 0)), *points])

    def covered(box: QRectF) -> int:
        is_under = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
        return int(np.count_nonzero(is_under))

    return min((QRectF(QPointF(left, top), size) for top in tops for left in lefts), key=covered)


def _draw_line_of_keys(canvas: Canvas, x: float, y: float, keys: Sequence[Key]) -> None:
    for key in keys:
        _draw_entry(canvas, x, y, key)
        x += width_of_keys([key])


def _draw_legend_box(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    """Draw as many keys as fit, in a column inside a corner."""
    entries = plot.keys[: int((frame.area.height() - 6) / LINE_HEIGHT)]
    width = min(max(width_of_keys([key]) for key in plot.keys), frame.area.width())
    data = [layer for layer in plot.layers if isinstance(layer, Dots | Line)]
    box = _emptiest_corner(frame, QSizeF(width, LINE_HEIGHT * len(entries) + 4), data)
    _draw_backdrop(canvas, box)
    for line, entry in enumerate(entries):
        _draw_entry(
            canvas,
            box.left() + 5,
            box.top() + 2 + LINE_HEIGHT * (line + 0.5),
            entry,
            room=width - _SWATCH - 5,
        )


def _draw_backdrop(canvas: Canvas, box: QRectF) -> None:
    colour = QColor(canvas.theme.paper)
    colour.setAlphaF(0.85)
    canvas.painter.fillRect(box, colour)


def _draw_entry(canvas: Canvas, x: float, y: float, entry: Key, room: float | None = None) -> None:
    match entry.style:
        case "solid" | "dashed" | "dotted":
            colour = canvas.theme.colour(entry.ink, opacity=entry.opacity)
            canvas.use_pen(colour, width=1.8, dash=entry.style)
            canvas.segment(x, y, x + _SWATCH - 4, y)
        case "band":
            swatch = QRectF(x + 2, y - 4, _SWATCH - 6, 8)
            canvas.painter.fillRect(swatch, canvas.theme.colour(entry.ink, opacity=entry.opacity))
        case "bar":
            canvas.use_pen(canvas.theme.colour(entry.ink))
            canvas.segment(x + _SWATCH / 2, y - 5, x + _SWATCH / 2, y + 5)
        case shape:
            look = marker(shape, entry.ink, size=Dots.size, theme=canvas.theme)
            draw_marker(canvas, x + _SWATCH / 2, y, look)
    canvas.text(x + _SWATCH, y, entry.label, align="left", room=room)
