"""The shape that suits each kind of picture, and how much of a rectangle it can therefore use."""

import math
from typing import NamedTuple

from basisgui.gui.plots.arranging.panels import PanelsShape
from basisgui.gui.plots.frame import margins_of
from basisgui.gui.plots.pictures import Bars, Panels, Picture, Plot, Surface

# The least and the most that a width should be of a height.
_CURVE_ASPECTS = (1.15, 2.4)
_MAP_ASPECTS = (0.85, 1.8)
_SURFACE_ASPECTS = (0.9, 1.4)
# The room that a surface's labels take, across and down.
_SURFACE_MARGINS = (50, 30)


class Shape(NamedTuple):
    # The room that axes and titles take, across and down.
    margin_width: float
    margin_height: float
    least_aspect: float
    most_aspect: float

    def tallest(self, width: float) -> float:
        """Return the greatest height of the data that looks well at that whole width."""
        return max(width - self.margin_width, 1) / self.least_aspect

    def size(self, width: float, data_height: float) -> float:
        """Return the side of a square as large as the part of the data area that is of use."""
        height = max(min(data_height, self.tallest(width)), 0)
        return math.sqrt(height * min(max(width - self.margin_width, 0), height * self.most_aspect))


def shape_of(picture: Picture, magnified: float) -> Shape | PanelsShape:
    if isinstance(picture, Panels):
        return PanelsShape(number=len(picture.plots), magnified=magnified)
    margins, aspects = (0, 0), _CURVE_ASPECTS
    if isinstance(picture, Surface):
        margins, aspects = _SURFACE_MARGINS, _SURFACE_ASPECTS
    elif isinstance(picture, Bars):
        margins = margins_of("title")
    elif isinstance(picture, Plot):
        margins = margins_of(picture.axis_labels)
        if picture.aspect is not None:
            aspects = (picture.aspect, picture.aspect)
        elif picture.inputs == 2:
            aspects = _MAP_ASPECTS
    return Shape(magnified * margins[0], magnified * margins[1], *aspects)
