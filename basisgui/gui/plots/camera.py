"""The one camera of all surface plots, and its projection into a rectangle."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF

from basisgui.core.arrays import Array

# Room for ticks and labels: left, top, right, bottom.
_MARGINS = (42, 6, 24, 24)
_DIAGONAL = 2 * math.sqrt(2)


@dataclass(frozen=True)
class Camera:
    azimuth: float = -56.0
    elevation: float = 28.0
    zoom: float = 1.0

    def turned(self, right: float, up: float) -> Self:
        elevation = min(max(self.elevation + up, 0), 90)
        return replace(self, azimuth=(self.azimuth + right) % 360, elevation=elevation)

    def zoomed(self, factor: float) -> Self:
        return replace(self, zoom=min(max(self.zoom * factor, 0.5), 4))


class Projection:
    """Orthographic, so that heights can be compared by eye."""

    def __init__(self, camera: Camera, rect: QRectF) -> None:
        left, top, right, bottom = _MARGINS
        area = rect.adjusted(left, top, -right, -bottom)
        width, height = max(area.width(), 8), max(area.height(), 8)
        a, e, usual = map(math.radians, (camera.azimuth, camera.elevation, Camera.elevation))
        # The box is as tall as the rectangle allows, and keeps that height while it is turned.
        spare = _DIAGONAL * (height / width - math.sin(usual)) / (2 * math.cos(usual))
        tall = min(max(spare, 0.6), 1.1)
        extent = _DIAGONAL * math.sin(e) + 2 * tall * math.cos(e)
        scale = camera.zoom * min(width / _DIAGONAL, height / extent)
        self.toward = np.array([math.cos(a), math.sin(a)])
        across = [-math.sin(a), math.cos(a), 0]
        down = [*(math.sin(e) * self.toward), -tall * math.cos(e)]
        nearness = [*(math.cos(e) * self.toward), tall * math.sin(e)]
        # Rows give pixels to the right, pixels down, and nearness to the viewer.
        self.matrix = np.array([across, down, nearness]) * [[scale], [scale], [1]]
        self.origin = np.array([area.center().x(), area.center().y(), 0])

    def __call__(self, points: Array | list[float]) -> Array:
        return points @ self.matrix.T + self.origin
