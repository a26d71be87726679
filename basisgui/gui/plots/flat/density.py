"""The image that stands in for more dots than can be told apart."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from basisgui.core.arrays import Array
from basisgui.gui.plots.pictures import Colours

# The side of a bin, in pixels.
_BIN_SIZE = 2


def density_image(area: QRectF, x: Array, y: Array, colour: QColor) -> Colours:
    """Return the rows of an image that covers the area, of the points at these pixels."""
    # Count the points in each bin. Those on the far edges fall into the last one.
    width = int(area.width() / _BIN_SIZE) + 1
    height = int(area.height() / _BIN_SIZE) + 1
    column = ((x - area.left()) * ((width - 0.1) / area.width())).astype(np.intp)
    row = ((y - area.top()) * ((height - 0.1) / area.height())).astype(np.intp)
    counts = np.bincount(row * width + column, minlength=width * height).reshape(height, width)

    # A lone point stays visible, and the opacity grows with the logarithm of the count.
    rows = np.empty((height, width, 4), np.uint8)
    rows[..., :3] = colour.red(), colour.green(), colour.blue()
    rows[..., 3] = (counts > 0) * (40 + 150 * np.log1p(counts) / np.log1p(counts.max()))
    return rows
