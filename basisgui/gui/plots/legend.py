"""Draws the words around a flat plot: its title, its legend and its remark."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas, text_width
from basisgui.gui.plots.markers import draw_marker
from basisgui.gui.plots.pictures import Key, Legend, Plot

# The width of an entry's sample of line or marker, and the gap after its label.
_SWATCH = 20
_GAP = 12
_REMARK_LINE_HEIGHT = 13


def draw_title_and_legend(canvas: Canvas, rect: QRectF, area: QRectF, plot: Plot) -> None:
    """Draws both on one line above the data area. A legend too long for that goes inside it."""
    y = area.top() - 10
    leftmost = rect.left() + 4
    title_width = canvas.text_width(plot.title) + _GAP
    # A title that is wider than the data area is centred over it.
    overhang = max(title_width - _GAP - area.width(), 0) / 2
    title_left = max(min(area.left() - overhang, rect.right() - title_width), leftmost)
    room = rect.right() - title_left
    canvas.text(title_left, y, plot.title, align="left", ink="text", room=room)
    if plot.title:
        leftmost = title_left + title_width

    width = width_of_keys(plot.keys)
    if area.right() + _GAP - width >= leftmost:
        _draw_line_of_keys(canvas, area.right() + _GAP - width, y, plot.keys)
    elif plot.keys:
        _draw_legend_box(canvas, area, plot.keys)


def draw_legend(canvas: Canvas, rect: QRectF, legend: Legend) -> None:
    _draw_line_of_keys(canvas, rect.left(), rect.center().y(), legend.keys)


def width_of_keys(keys: Sequence[Key]) -> float:
    """Returns the width of the keys side by side."""
    return sum(_SWATCH + text_width(key.label) + _GAP for key in keys)


def draw_remark(canvas: Canvas, area: QRectF, remark: str) -> None:
    """Draws a few lines inside the top left corner of the data area."""
    for number, line in enumerate(remark.splitlines()):
        top = area.top() + _REMARK_LINE_HEIGHT * number
        width = min(canvas.text_width(line) + 8, area.width())
        box = QRectF(area.left(), top, width, _REMARK_LINE_HEIGHT + 1)
        _draw_backdrop(canvas, box)
        canvas.text(box.left() + 4, box.center().y(), line, align="left", room=area.width() - 6)


def _draw_line_of_keys(canvas: Canvas, x: float, y: float, keys: Sequence[Key]) -> None:
    for key in keys:
        _draw_entry(canvas, x, y, key)
        x += width_of_keys([key])


def _draw_legend_box(canvas: Canvas, area: QRectF, entries: Sequence[Key]) -> None:
    """Draws as many entries as fit, in a column inside the top right corner."""
    width = max(width_of_keys([entry]) for entry in entries)
    entries = entries[: int((area.height() - 12) / LINE_HEIGHT)]
    box = QRectF(0, area.top() + 4, width, LINE_HEIGHT * len(entries) + 4)
    box.moveRight(area.right() - 4)
    _draw_backdrop(canvas, box)
    for line, entry in enumerate(entries):
        _draw_entry(canvas, box.left() + 5, box.top() + 2 + LINE_HEIGHT * (line + 0.5), entry)


def _draw_backdrop(canvas: Canvas, box: QRectF) -> None:
    colour = QColor(canvas.theme.paper)
    colour.setAlphaF(0.85)
    canvas.painter.fillRect(box, colour)


def _draw_entry(canvas: Canvas, x: float, y: float, entry: Key) -> None:
    match entry.style:
        case "solid" | "dashed" | "dotted":
            canvas.use_pen(canvas.theme.colour(entry.ink), width=1.8, dash=entry.style)
            canvas.segment(x, y, x + _SWATCH - 4, y)
        case "band":
            swatch = QRectF(x + 2, y - 4, _SWATCH - 6, 8)
            canvas.painter.fillRect(swatch, canvas.theme.colour(entry.ink, opacity=entry.opacity))
        case "bar":
            canvas.use_pen(canvas.theme.colour(entry.ink))
            canvas.segment(x + _SWATCH / 2, y - 5, x + _SWATCH / 2, y + 5)
        case shape:
            draw_marker(canvas, x + _SWATCH / 2, y, shape=shape, ink=entry.ink)
    canvas.text(x + _SWATCH, y, entry.label, align="left")
