"""Wraps a group of small plots into the rows that leave each of them largest."""

import math
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF

from basisgui.gui.plots.frame import Y_LABELS_WIDTH, margins_of
from basisgui.gui.plots.layout import PlotCell, panel_column
from basisgui.gui.plots.pictures import Panels

# The least and the most that a panel's width should be of its height.
_LEAST_ASPECT = 0.7
_MOST_ASPECT = 2.0
# Narrower or lower than this, in pixels, a panel has no room for its title or its ticks.
_LEAST_WIDTH = 80
_LEAST_HEIGHT = 40
# A panel is read along with its neighbours, and so counts as this much larger than it is.
_ALLOWANCE = 1.4


class PanelsShape(NamedTuple):
    """It answers as the `Shape` of a single picture does."""

    number: int
    magnified: float

    @property
    def margin_height(self) -> float:
        return self.magnified * margins_of("ticks")[1]

    def tallest(self, width: float) -> float:
        """Return the height of the data, and of the gaps in it, if panels are as few as narrow."""
        rows = 1
        while rows < self.number and self._width(width, rows) < 1.5 * _LEAST_WIDTH * self.magnified:
            rows += 1
        return rows * (self._width(width, rows) + self.margin_height) - self.margin_height

    def size(self, width: float, data_height: float) -> float:
        return self._size(width, data_height, self.rows(width, data_height))

    def rows(self, width: float, data_height: float) -> int:
        return max(range(1, self.number + 1), key=lambda r: self._size(width, data_height, r))

    def _width(self, width: float, rows: int) -> float:
        """Return the width of one panel's data."""
        labels = self.magnified * Y_LABELS_WIDTH
        gap = self.magnified * margins_of("ticks")[0] - labels
        return max((width - labels) / math.ceil(self.number / rows) - gap, 0)

    def _size(self, width: float, data_height: float, rows: int) -> float:
        w = self._width(width, rows)
        h = max((data_height + self.margin_height) / rows - self.margin_height, 0)
        useful = min(w, _MOST_ASPECT * h) * min(h, w / _LEAST_ASPECT)
        cramped = min(w / _LEAST_WIDTH, h / _LEAST_HEIGHT, self.magnified) / self.magnified
        return _ALLOWANCE * math.sqrt(useful) * cramped**2


def spread(cell: PlotCell, rect: QRectF, magnified: float) -> list[tuple[PlotCell, QRectF]]:
    """Return a cell and a rectangle for each panel of a group; any other cell stays as it is."""
    if not isinstance(cell.picture, Panels):
        return [(cell, rect)]
    plots = cell.picture.plots
    shape = PanelsShape(number=len(plots), magnified=magnified)
    across = math.ceil(len(plots) / shape.rows(rect.width(), rect.height() - shape.margin_height))
    labels = round(magnified * Y_LABELS_WIDTH)
    width = (rect.width() - labels) // across
    height = rect.height() // math.ceil(len(plots) / across)

    placed = []
    for index, plot in enumerate(plots):
        row, column = divmod(index, across)
        box = QRectF(
            rect.left() + labels + column * width, rect.top() + row * height, width, height
        )
        # Only the first of a row carries the labels of the axis that they share.
        if column == 0:
            box.setLeft(rect.left())
        picture = replace(plot, has_y_labels=column == 0)
        placed.append((PlotCell(picture, row=cell.row, column=panel_column(index)), box))
    return placed
