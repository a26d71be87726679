"""Draws flat pictures: plots with their axes, colour bars and notices."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas
from basisgui.gui.plots.colours import LEVELS, lookup_table
from basisgui.gui.plots.frame import Frame, data_area, frame_of
from basisgui.gui.plots.layers import draw_colours, draw_layer
from basisgui.gui.plots.legend import draw_remark, draw_title_and_legend
from basisgui.gui.plots.pictures import ColourBar, Image, Notice, Plot, Scale
from basisgui.gui.plots.ticks import Ticks, ticks

_TICK_LENGTH = 4
# The least gap between two labels that stand side by side.
_LABEL_GAP = 14
# The least distance between two labels that stand above one another.
_LABEL_HEIGHT = 13
_BAR_WIDTH = 11


def draw_plot(canvas: Canvas, rect: QRectF, plot: Plot) -> None:
    frame = frame_of(plot, rect)
    area = frame.area
    x_spacing = _tick_spacing(plot.x, length=area.width())
    y_spacing = _tick_spacing(plot.y, length=area.height())
    x_ticks = ticks(
        plot.x,
        pixels=area.width(),
        room=lambda label: max(canvas.text_width(label) + _LABEL_GAP, x_spacing),
    )
    y_ticks = ticks(plot.y, pixels=area.height(), room=lambda _: y_spacing)
    xs = _pixel_centres(frame.across(_tick_values(x_ticks, plot.x)))
    ys = _pixel_centres(frame.down(_tick_values(y_ticks, plot.y)))

    # An image would cover the grid lines.
    if not any(isinstance(layer, Image) for layer in plot.layers):
        _draw_grid_lines(canvas, area, xs, ys)
    _draw_border(canvas, area, xs, ys)
    with canvas.saved(clip=area):
        for layer in plot.layers:
            draw_layer(canvas, frame, layer)

    if plot.axis_labels != "nothing":
        for x, label in zip(xs, x_ticks.labels, strict=True):
            rightmost = rect.right() - canvas.text_width(label) / 2
            canvas.text(min(x, rightmost), area.bottom() + 11, label)
    for y, label in zip(ys, y_ticks.labels, strict=True):
        canvas.text(area.left() - 6, y, label, align="right")

    if plot.axis_labels == "title":
        canvas.text(area.center().x(), area.bottom() + 25, x_ticks.title(plot.x), room=area.width())
    widest_label = max(map(canvas.text_width, y_ticks.labels), default=0)
    canvas.vertical_text(
        x=max(area.left() - 15 - widest_label, rect.left() + 6),
        y=area.center().y(),
        text=y_ticks.title(plot.y),
        room=area.height() + 2 * LINE_HEIGHT,
    )
    draw_title_and_legend(canvas, rect=rect, area=area, plot=plot)
    draw_remark(canvas, area, plot.remark)


def draw_colour_bar(canvas: Canvas, rect: QRectF, bar: ColourBar) -> None:
    # The bar is as tall as the data area of the plots beside it.
    beside = data_area(rect, bar.axis_labels)
    area = QRectF(rect.left() + 4, beside.top(), _BAR_WIDTH, beside.height())
    highest_first = lookup_table(bar.diverging)[:LEVELS][::-1]
    draw_colours(canvas, area, highest_first[:, None].repeat(2, axis=1), smooth=True)

    spacing = _tick_spacing(bar.scale, length=area.height())
    bar_ticks = ticks(bar.scale, pixels=area.height(), room=lambda _: spacing, longest=5)
    frame = Frame(area=area, x=bar.scale, y=bar.scale)
    ys = _pixel_centres(frame.down(_tick_values(bar_ticks, bar.scale)))
    for y, label in zip(ys, bar_ticks.labels, strict=True):
        canvas.text(area.right() + 4, y, label, align="left")

    # The title stands above the bar, and any shared factor and offset below it.
    canvas.text(area.left(), area.top() - 13, bar.scale.label, align="left", room=rect.width() - 8)
    for line, part in enumerate(bar_ticks.shared.split()):
        y = area.bottom() + 14 + _LABEL_HEIGHT * line
        canvas.text(area.left(), y, part, align="left", room=rect.width() - 5)


def draw_notice(canvas: Canvas, rect: QRectF, notice: Notice) -> None:
    canvas.use_font(size=12)
    canvas.use_pen(canvas.theme.muted)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    canvas.painter.drawText(rect.adjusted(16, 4, -16, -4), flags, notice.text)
    canvas.use_font()


def _tick_spacing(scale: Scale, length: float) -> float:
    """Returns the least distance between ticks, which grows with the length of the axis."""
    if scale.kind in ("whole", "log"):
        return _LABEL_HEIGHT + length / 24
    return _LABEL_HEIGHT + length / 12


def _tick_values(axis_ticks: Ticks, scale: Scale) -> np.ndarray:
    positions = np.array(axis_ticks.positions)
    if scale.kind != "log":
        return positions
    with np.errstate(over="ignore"):
        return 10.0**positions


def _pixel_centres(coordinates: np.ndarray) -> list[float]:
    """Returns the centre of each coordinate's pixel, where a line is crisp."""
    return (np.floor(coordinates) + 0.5).tolist()


def _draw_grid_lines(canvas: Canvas, area: QRectF, xs: list[float], ys: list[float]) -> None:
    canvas.use_pen(canvas.theme.grid)
    for x in xs:
        canvas.segment(x, area.top(), x, area.bottom())
    for y in ys:
        canvas.segment(area.left(), y, area.right(), y)


def _draw_border(canvas: Canvas, area: QRectF, xs: list[float], ys: list[float]) -> None:
    """Draws the outline of the data area, with a tick mark outside it at each x and y."""
    canvas.use_pen(canvas.theme.border)
    canvas.painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
    for x in xs:
        canvas.segment(x, area.bottom(), x, area.bottom() + _TICK_LENGTH)
    for y in ys:
        canvas.segment(area.left() - _TICK_LENGTH, y, area.left(), y)
