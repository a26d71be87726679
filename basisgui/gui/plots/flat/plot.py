"""Draws flat pictures: plots and colour bars with the words around them, and notices."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from basisgui.gui.plots.canvas import LINE_HEIGHT, Canvas
from basisgui.gui.plots.colours import LEVELS
from basisgui.gui.plots.flat.axis import LABEL_HEIGHT, Side
from basisgui.gui.plots.flat.contours import contour_lines
from basisgui.gui.plots.flat.legend import draw_remark, draw_shared, draw_title_and_legend
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.frame import Frame, data_area, frame_of
from basisgui.gui.plots.layers import Band, Cells, ColourBar, ErrorBars, Image, Layer, Shades
from basisgui.gui.plots.pictures import Notice, Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.ticks import Ticks
from basisgui.gui.plots.view_state import PlotStyle

_BAR_WIDTH = 11
_ACROSS_THE_BAR = Scale("", 0, 1)


def draw_plot(canvas: Canvas, rect: QRectF, plot: Plot, style: PlotStyle, scene: PlotScene) -> None:
    shown = style.zoomed(plot)
    frame = frame_of(shown, rect)
    area = frame.area
    sides: dict[Side, bool] = {"left": plot.has_y_labels, "bottom": plot.axis_labels != "nothing"}
    layers = _layers(plot, shown, style)
    ticks = scene.draw(canvas, rect, frame, layers, sides)

    # pyqtgraph's titles read HTML, and are never shortened to fit.
    if plot.axis_labels == "title":
        title = ticks["bottom"].title(plot.x)
        canvas.text(area.center().x(), area.bottom() + 25, title, room=area.width())
    elif plot.axis_labels == "ticks":
        # With no title to carry it, a factor or offset that the ticks share stands above them.
        draw_shared(canvas, frame, ticks["bottom"].shared)
    if plot.has_y_labels:
        _draw_y_title(canvas, rect, frame, ticks["left"])
    draw_title_and_legend(canvas, rect, frame, plot)
    draw_remark(canvas, frame, plot)


def draw_colour_bar(canvas: Canvas, rect: QRectF, bar: ColourBar, scene: PlotScene) -> None:
    # The bar is as tall as the data area of the plots beside it.
    beside = data_area(rect, bar.axis_labels)
    area = QRectF(rect.left() + 4, beside.top(), _BAR_WIDTH, beside.height())
    frame = Frame(area=area, x=_ACROSS_THE_BAR, y=bar.scale)
    ticks = scene.draw(canvas, rect, frame, [_gradient(bar)], {"right": True})

    # The title stands above the bar, and any shared factor and offset below it.
    canvas.text(area.left(), area.top() - 13, bar.scale.label, align="left", room=rect.width() - 8)
    for line, part in enumerate(ticks["right"].shared.split()):
        y = area.bottom() + 14 + LABEL_HEIGHT * line
        canvas.text(area.left(), y, part, align="left", room=rect.width() - 5)


def draw_notice(canvas: Canvas, rect: QRectF, notice: Notice) -> None:
    canvas.use_font(size=12)
    canvas.use_pen(canvas.theme.muted)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    canvas.painter.drawText(rect.adjusted(16, 4, -16, -4), flags, notice.text)
    canvas.use_font()


def _draw_y_title(canvas: Canvas, rect: QRectF, frame: Frame, ticks: Ticks) -> None:
    area = frame.area
    title = ticks.title(frame.y)
    room = area.height() + 2 * LINE_HEIGHT
    corner = area.left() - rect.left() - 4
    if canvas.text_width(title) > room and 0 < canvas.text_width(ticks.shared) <= corner:
        # The factor must stay whole, so beside a low plot it moves above the labels.
        canvas.text(area.left() - 4, area.top() - 12, ticks.shared, align="right")
        title, room = frame.y.label, area.height() + 10
    widest_label = max(map(canvas.text_width, ticks.labels), default=0)
    x = max(area.left() - 15 - widest_label, rect.left() + 6)
    canvas.vertical_text(x=x, y=area.center().y(), text=title, room=room)


def _gradient(bar: ColourBar) -> Image:
    values = bar.scale.value(np.linspace(bar.scale.low, bar.scale.high, LEVELS))
    shades = Shades(np.array([values, values]), bar)
    return Image(shades, x=(0, 1), y=(values[0], values[-1]), smooth=True)


def _layers(plot: Plot, shown: Plot, style: PlotStyle) -> list[Layer]:
    """Return the plot's layers, with the lines that are switched on and without the others."""
    layers: list[Layer] = []
    if shown.y.zero is not None:
        x = np.array(shown.x.ends)
        top = np.full(2, shown.y.value(shown.y.zero.top))
        layers.append(Band(x, low=-top, high=top, ink="muted", opacity=0.12))
    has_cells = any(isinstance(layer, Cells) for layer in plot.layers)
    for layer in plot.layers:
        if style.error_bars or not isinstance(layer, ErrorBars):
            layers.append(layer)
        if style.contours and isinstance(layer, Image) and not has_cells:
            layers.append(contour_lines(layer, plot.x, plot.y))
    return layers
