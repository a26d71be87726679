"""Draws the words around a flat plot: its title, its legend and its remark."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas
from basisgui.gui.plots.markers import draw_marker
from basisgui.gui.plots.pictures import Key, Plot

# The width of an entry's sample of line or marker, and the gap after its label.
_SWATCH = 20
_GAP = 12
_REMARK_LINE_HEIGHT = 13


def draw_title_and_legend(canvas: Canvas, rect: QRectF, area: QRectF, plot: Plot) -> None:
    """Draws both on one line above the data area. A legend too long for that goes inside it."""
    y = area.top() - 10
    leftmost = rect.left() + 4
    title_width = canvas.text_width(plot.title) + _GAP
    title_left = max(min(area.left(), rect.right() - title_width), leftmost)
    room = rect.right() - title_left
    canvas.text(title_left, y, plot.title, align="left", ink="text", room=room)
    if plot.title:
        leftmost = title_left + title_width

    widths = [_SWATCH + canvas.text_width(entry.label) + _GAP for entry in plot.keys]
    x = area.right() + _GAP - sum(widths)
    if x >= leftmost:
        for entry, width in zip(plot.keys, widths, strict=True):
            _draw_entry(canvas, x, y, entry)
            x += width
    elif plot.keys:
        _draw_legend_box(canvas, area, plot.keys, width=max(widths))


def draw_remark(canvas: Canvas, area: QRectF, remark: str) -> None:
    """Draws a few lines inside the top left corner of the data area."""
    for number, line in enumerate(remark.splitlines()):
        top = area.top() + _REMARK_LINE_HEIGHT * number
        width = min(canvas.text_width(line) + 8, area.width())
        box = QRectF(area.left(), top, width, _REMARK_LINE_HEIGHT + 1)
        _draw_backdrop(canvas, box)
        canvas.text(box.left() + 4, box.center().y(), line, align="left", room=area.width() - 6)


def _draw_legend_box(canvas: Canvas, area: QRectF, entries: tuple[Key, ...], width: float) -> None:
    """Draws as many entries as fit, in a column inside the top right corner."""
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
        case shape:
            draw_marker(canvas, x + _SWATCH / 2, y, shape=shape, ink=entry.ink)
    canvas.text(x + _SWATCH, y, entry.label, align="left")
