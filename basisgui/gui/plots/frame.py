"""The frame of a flat plot: where its data area lies, and how data maps to pixels in it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from basisgui.core.arrays import Array
from basisgui.gui.plots.pictures import AxisLabels, Plot, Scale

# The margins around the data area are fixed, so that plots above one another line up.
_LEFT = 58
_TOP = 20
_RIGHT = 10
_BOTTOM: dict[AxisLabels, int] = {"title": 34, "ticks": 19, "nothing": 6}
# How many frames past the edge a wild value is drawn: enough to keep slopes, and still quick.
_OVERSHOOT = 4


@dataclass(frozen=True)
class Frame:
    area: QRectF
    x: Scale
    y: Scale

    def across(self, x: Array | float) -> Array:
        """Returns the horizontal pixel coordinate of each x."""
        return self.area.left() + self.area.width() * _share_of(self.x, x)

    def down(self, y: Array | float) -> Array:
        """Returns the vertical pixel coordinate of each y."""
        return self.area.bottom() - self.area.height() * _share_of(self.y, y)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        """Returns the x and y at a pixel. On a log scale, it gives the exponent."""
        x_share = (point.x() - self.area.left()) / self.area.width()
        y_share = (self.area.bottom() - point.y()) / self.area.height()
        return value_at(self.x, x_share), value_at(self.y, y_share)


def data_area(rect: QRectF, axis_labels: AxisLabels) -> QRectF:
    """Returns what is left of `rect` inside the margins for axes and a title."""
    width = rect.width() - _LEFT - _RIGHT
    height = rect.height() - _TOP - _BOTTOM[axis_labels]
    return QRectF(rect.left() + _LEFT, rect.top() + _TOP, max(width, 1), max(height, 1))


def frame_of(plot: Plot, rect: QRectF) -> Frame:
    area = data_area(rect, plot.axis_labels)
    # A plot that would be too wide is centred.
    excess = max(area.width() - plot.widest * area.height(), 0)
    inset = round(excess / 2)
    return Frame(area=area.adjusted(inset, 0, -inset, 0), x=plot.x, y=plot.y)


def value_at(scale: Scale, share: float) -> float:
    """Returns the value at a share of the way along an axis."""
    if scale.inverted:
        share = 1 - share
    return scale.low + share * (scale.high - scale.low)


def _share_of(scale: Scale, values: Array | float) -> Array:
    """Returns how far along an axis each value lies, from 0 to 1 for those in view."""
    with np.errstate(all="ignore"):
        share = (scale.position(np.asarray(values)) - scale.low) / (scale.high - scale.low)
        clipped: Array = np.clip(share, -_OVERSHOOT, 1 + _OVERSHOOT)
    if scale.inverted:
        return 1 - clipped
    return clipped
