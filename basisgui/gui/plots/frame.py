"""The frame of a flat plot: where its data area lies, and how data maps to pixels in it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from basisgui.core.arrays import Array
from basisgui.gui.plots.layers import AxisLabels
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.scale import Scale

# The margins around the data area are fixed, so that plots above one another line up.
_LEFT = 61
# The part of that which a plot without labels on its y axis does not have.
Y_LABELS_WIDTH = 55
_TOP = 20
_RIGHT = 10
_BOTTOM: dict[AxisLabels, int] = {"title": 34, "ticks": 19, "nothing": 6}
# How many frames past the edge a wild value is drawn: enough to keep slopes, and still quick.
_OVERSHOOT = 4
# How far inside the edge a point that is off the scale is marked: room for a ring around it.
_EDGE_INSET = 8


@dataclass(frozen=True)
class Frame:
    area: QRectF
    x: Scale
    y: Scale

    def across(self, x: Array | float) -> Array:
        """Return the horizontal pixel coordinate of each x."""
        return self.area.left() + self.area.width() * _drawn_share(self.x, x)

    def down(self, y: Array | float) -> Array:
        """Return the vertical pixel coordinate of each y."""
        return self.area.bottom() - self.area.height() * _drawn_share(self.y, y)

    def inside_edge(self, pixels: Array) -> Array:
        """Return vertical pixel coordinates, with those beyond an edge brought just inside it."""
        top, bottom = self.area.top(), self.area.bottom()
        inset = min(_EDGE_INSET, self.area.height() / 4)
        return np.select([pixels < top, pixels > bottom], [top + inset, bottom - inset], pixels)

    def positions_at(self, point: QPointF) -> tuple[float, float]:
        """Return the positions on both axes at a pixel. On a log scale, that is the exponent."""
        x_share = (point.x() - self.area.left()) / self.area.width()
        y_share = (self.area.bottom() - point.y()) / self.area.height()
        return self.x.position_at(x_share), self.y.position_at(y_share)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        """Return the x and y at a pixel."""
        x, y = self.positions_at(point)
        return float(self.x.value(x)), float(self.y.value(y))


def margins_of(axis_labels: AxisLabels) -> tuple[int, int]:
    """Return the room that a plot's axes and title take, across and down."""
    return _LEFT + _RIGHT, _TOP + _BOTTOM[axis_labels]


def data_area(rect: QRectF, axis_labels: AxisLabels) -> QRectF:
    """Return what is left of `rect` inside the margins for axes and a title."""
    across, down = margins_of(axis_labels)
    width = max(rect.width() - across, 1)
    return QRectF(rect.left() + _LEFT, rect.top() + _TOP, width, max(rect.height() - down, 1))


def frame_of(plot: Plot, rect: QRectF) -> Frame:
    if not plot.has_y_labels:
        rect = rect.adjusted(-Y_LABELS_WIDTH, 0, 0, 0)
    area = data_area(rect, plot.axis_labels)
    if plot.aspect is not None:
        area.setHeight(max(min(area.height(), round(area.width() / plot.aspect)), 1))
    # A plot that would be too wide is centred.
    width = max(round(min(area.width(), (plot.aspect or plot.widest) * area.height())), 1)
    area.translate((area.width() - width) // 2, 0)
    area.setWidth(width)
    return Frame(area=area, x=plot.x, y=plot.y)


def _drawn_share(scale: Scale, values: Array | float) -> Array:
    return np.clip(scale.share(scale.position(values)), -_OVERSHOOT, 1 + _OVERSHOOT)
