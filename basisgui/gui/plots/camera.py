"""The one camera of all surface plots, and its projection into a rectangle."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF

from basisgui.core.arrays import Array

# Room for ticks and labels: left, top, right, bottom.
_MARGINS = QMarginsF(42, 6, 24, 24)
_MIN_SIDE = 8
# The diagonal of the cube's floor, which is the widest that the cube ever looks.
_DIAGONAL = 2 * math.sqrt(2)
# The box's height, as a share of the side of its floor.
_MIN_BOX_HEIGHT = 0.6
_MAX_BOX_HEIGHT = 1.1
_MIN_ZOOM = 0.5
_MAX_ZOOM = 4


@dataclass(frozen=True)
class Camera:
    # Both angles are in degrees.
    azimuth: float = -56.0
    elevation: float = 28.0
    zoom: float = 1.0

    def turned(self, right: float, up: float) -> Self:
        """Return the camera moved by so many degrees. It never looks from below."""
        azimuth = (self.azimuth + right) % 360
        elevation = min(max(self.elevation + up, 0), 90)
        return replace(self, azimuth=azimuth, elevation=elevation)

    def zoomed(self, factor: float) -> Self:
        zoom = min(max(self.zoom * factor, _MIN_ZOOM), _MAX_ZOOM)
        return replace(self, zoom=zoom)


class Projection:
    """Maps the cube [−1, 1]³ to pixels. It is orthographic, so heights can be compared by eye."""

    def __init__(self, camera: Camera, rect: QRectF) -> None:
        area = rect.marginsRemoved(_MARGINS)
        width = max(area.width(), _MIN_SIDE)
        height = max(area.height(), _MIN_SIDE)
        azimuth = math.radians(camera.azimuth)
        elevation = math.radians(camera.elevation)

        # The box is as tall as the rectangle allows, and keeps that height while it is turned.
        default = math.radians(Camera.elevation)
        box_height = _DIAGONAL * (height / width - math.sin(default)) / (2 * math.cos(default))
        box_height = min(max(box_height, _MIN_BOX_HEIGHT), _MAX_BOX_HEIGHT)

        # At any azimuth, the whole box fits the rectangle.
        apparent_height = _DIAGONAL * math.sin(elevation) + 2 * box_height * math.cos(elevation)
        scale = camera.zoom * min(width / _DIAGONAL, height / apparent_height)

        # The direction on the floor in which the viewer stands.
        self.toward_viewer = np.array([math.cos(azimuth), math.sin(azimuth)])
        right = [-math.sin(azimuth), math.cos(azimuth), 0]
        down = [*(math.sin(elevation) * self.toward_viewer), -box_height * math.cos(elevation)]
        nearness = [*(math.cos(elevation) * self.toward_viewer), box_height * math.sin(elevation)]
        self.matrix = np.array([right, down, nearness]) * [[scale], [scale], [1]]
        self.origin = np.array([area.center().x(), area.center().y(), 0])

    def __call__(self, points: Array | list[float]) -> Array:
        """Return, along the last axis, each point's two pixel coordinates and its nearness."""
        return points @ self.matrix.T + self.origin
