"""Draws flat pictures: plots with their axes and legends, colour bars and notices."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas
from basisgui.gui.plots.colours import lookup_table
from basisgui.gui.plots.frame import Frame, data_area, frame_of
from basisgui.gui.plots.layers import draw_colours, draw_layer, draw_marks
from basisgui.gui.plots.pictures import ColourBar, Image, Key, Notice, Plot, Scale
from basisgui.gui.plots.ticks import Ticks, ticks

_SWATCH, _GAP = 20, 12


def draw_plot(canvas: Canvas, rect: QRectF, plot: Plot) -> None:
    frame = frame_of(plot, rect)
    area = frame.area
    along = ticks(
        plot.x,
        area.width(),
        lambda label: max(canvas.width(label) + 14, _room(area.width(), plot.x)),
    )
    up = ticks(plot.y, area.height(), lambda _: _room(area.height(), plot.y))
    xs, ys = _places(along, plot.x, frame), _places(up, plot.y, frame, vertical=True)
    if not any(isinstance(layer, Image) for layer in plot.layers):
        canvas.use_pen(canvas.theme.grid)
        for x in xs:
            canvas.segment(x, area.top(), x, area.bottom())
        for y in ys:
            canvas.segment(area.left(), y, area.right(), y)
    canvas.use_pen(canvas.theme.border)
    canvas.painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
    for x in xs:
        canvas.segment(x, area.bottom(), x, area.bottom() + 4)
    for y in ys:
        canvas.segment(area.left() - 4, y, area.left(), y)
    with canvas.saved(clip=area):
        for layer in plot.layers:
            draw_layer(canvas, frame, layer)
    for x, label in zip(xs, along.labels, strict=True):
        if plot.axis_labels != "nothing":
            canvas.text(min(x, rect.right() - canvas.width(label) / 2), area.bottom() + 11, label)
    for y, label in zip(ys, up.labels, strict=True):
        canvas.text(area.left() - 6, y, label, "right")
    if plot.axis_labels == "title":
        canvas.text(area.center().x(), area.bottom() + 25, along.title(plot.x), room=area.width())
    beside = area.left() - 15 - max(map(canvas.width, up.labels), default=0)
    room = area.height() + 2 * LINE_HEIGHT
    canvas.upright_text(max(beside, rect.left() + 6), area.center().y(), up.title(plot.y), room)
    _heading(canvas, rect, area, plot)
    for line, remark in enumerate(plot.remark.splitlines()):
        box = QRectF(
            area.left(), area.top() + 13 * line, min(canvas.width(remark) + 8, area.width()), 14
        )
        _backing(canvas, box)
        canvas.text(box.left() + 4, box.center().y(), remark, "left", room=area.width() - 6)


def draw_colour_bar(canvas: Canvas, rect: QRectF, bar: ColourBar) -> None:
    area = data_area(rect, bar.axis_labels)
    area = QRectF(rect.left() + 4, area.top(), 11, area.height())
    draw_colours(canvas, area, lookup_table(bar.diverging)[255::-1, None].repeat(2, 1), smooth=True)
    marks = ticks(bar.scale, area.height(), lambda _: _room(area.height(), bar.scale), longest=5)
    places = _places(marks, bar.scale, Frame(area, bar.scale, bar.scale), vertical=True)
    for y, label in zip(places, marks.labels, strict=True):
        canvas.text(area.right() + 4, y, label, "left")
    canvas.text(area.left(), area.top() - 13, bar.scale.label, "left", room=rect.width() - 8)
    for line, part in enumerate(marks.shared.split()):
        y = area.bottom() + 14 + 13 * line
        canvas.text(area.left(), y, part, "left", room=rect.width() - 5)


def draw_notice(canvas: Canvas, rect: QRectF, notice: Notice) -> None:
    canvas.use_font(12)
    canvas.use_pen(canvas.theme.muted)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    canvas.painter.drawText(rect.adjusted(16, 4, -16, -4), flags, notice.text)
    canvas.use_font()


def _room(length: float, scale: Scale) -> float:
    """Longer axes get ticks further apart."""
    return 13 + length / (24 if scale.kind in ("whole", "log") else 12)


def _places(marks: Ticks, scale: Scale, frame: Frame, vertical: bool = False) -> list[float]:
    """On the centres of pixels, where lines are crisp."""
    positions = np.array(marks.positions)
    with np.errstate(over="ignore"):
        values = 10.0**positions if scale.kind == "log" else positions
    return (np.floor((frame.down if vertical else frame.across)(values)) + 0.5).tolist()


def _heading(canvas: Canvas, rect: QRectF, area: QRectF, plot: Plot) -> None:
    """The title, and the legend beside it; one too long for that goes inside the plot."""
    y = area.top() - 10
    title_width = canvas.width(plot.title) + _GAP * bool(plot.title)
    widths = [_SWATCH + canvas.width(key.label) + _GAP for key in plot.keys]
    left = max(min(area.left(), rect.right() - title_width), rect.left() + 4)
    canvas.text(left, y, plot.title, "left", "text", room=rect.right() - left)
    x = area.right() + _GAP - sum(widths)
    if x >= (left + title_width if plot.title else rect.left() + 4):
        for key, width in zip(plot.keys, widths, strict=True):
            _key(canvas, x, y, key)
            x += width
    elif plot.keys:
        keys = plot.keys[: int((area.height() - 12) / LINE_HEIGHT)]
        box = QRectF(0, area.top() + 4, max(widths), LINE_HEIGHT * len(keys) + 4)
        box.moveRight(area.right() - 4)
        _backing(canvas, box)
        for line, key in enumerate(keys):
            _key(canvas, box.left() + 5, box.top() + 2 + LINE_HEIGHT * (line + 0.5), key)


def _backing(canvas: Canvas, box: QRectF) -> None:
    colour = QColor(canvas.theme.paper)
    colour.setAlphaF(0.85)
    canvas.painter.fillRect(box, colour)


def _key(canvas: Canvas, x: float, y: float, key: Key) -> None:
    match key.style:
        case "solid" | "dashed" | "dotted":
            canvas.use_pen(canvas.theme.colour(key.ink), 1.8, key.style)
            canvas.segment(x, y, x + _SWATCH - 4, y)
        case shape:
            draw_marks(canvas, np.array([x + 10.0]), np.array([y]), key.ink, shape, 5)
    canvas.text(x + _SWATCH, y, key.label, "left")
