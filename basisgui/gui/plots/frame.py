"""The frame of a flat plot: where its data area lies, and how data maps to pixels in it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from basisgui.core.arrays import Array
from basisgui.gui.plots.pictures import AxisLabels, Plot, Scale

# Fixed, so that plots above one another line up.
_LEFT, _TOP, _RIGHT = 58, 20, 10
_BOTTOM: dict[AxisLabels, int] = {"title": 34, "ticks": 19, "nothing": 6}
# How far past the edge a wild value is drawn: far enough to keep slopes, near enough to be quick.
_OVERSHOOT = 4


@dataclass(frozen=True)
class Frame:
    area: QRectF
    x: Scale
    y: Scale

    def across(self, x: Array | float) -> Array:
        return self.area.left() + self.area.width() * _share(self.x, x)

    def down(self, y: Array | float) -> Array:
        return self.area.bottom() - self.area.height() * _share(self.y, y)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        across = (point.x() - self.area.left()) / self.area.width()
        up = (self.area.bottom() - point.y()) / self.area.height()
        return _value(self.x, across), _value(self.y, up)


def data_area(rect: QRectF, axis_labels: AxisLabels) -> QRectF:
    width, height = rect.width() - _LEFT - _RIGHT, rect.height() - _TOP - _BOTTOM[axis_labels]
    return QRectF(rect.left() + _LEFT, rect.top() + _TOP, max(width, 1), max(height, 1))


def frame_of(plot: Plot, rect: QRectF) -> Frame:
    area = data_area(rect, plot.axis_labels)
    spare = round(max(area.width() - plot.widest * area.height(), 0) / 2)
    return Frame(area.adjusted(spare, 0, -spare, 0), plot.x, plot.y)


def _share(scale: Scale, values: Array | float) -> Array:
    with np.errstate(all="ignore"):
        values = np.log10(values) if scale.kind == "log" else values
        share = np.clip(
            (values - scale.low) / (scale.high - scale.low), -_OVERSHOOT, _OVERSHOOT + 1
        )
    return 1 - share if scale.inverted else share


def _value(scale: Scale, share: float) -> float:
    return scale.low + (1 - share if scale.inverted else share) * (scale.high - scale.low)
