"""How the plots are being looked at: the theme, camera, zooms and cursor that they share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from basisgui.gui.plots.camera import Camera
from basisgui.gui.plots.pictures import Plot, Scale
from basisgui.gui.theme import LIGHT, Theme

# In a narrower range, as a share of its values, float64 has no digits left to tell pixels apart.
_MIN_RELATIVE_WIDTH = 1e-12
# Zooming out stops at this many times the axis's own range, long before anything overflows.
_MAX_ZOOM_OUT = 1e3


@dataclass(frozen=True)
class PlotStyle:
    """All that a drawing depends on, apart from its picture and its size."""

    theme: Theme = LIGHT
    camera: Camera = field(default_factory=Camera)
    # How many times larger than usual text, lines and markers are drawn.
    magnified: float = 1.0
    # For each axis that was zoomed or moved, the axis that is shown in its place.
    zooms: Mapping[Scale, Scale] = field(default_factory=dict)

    def zoomed(self, plot: Plot) -> Plot:
        """Returns the plot with its axes as they are zoomed."""
        return replace(plot, x=self.zooms.get(plot.x, plot.x), y=self.zooms.get(plot.y, plot.y))


class ViewState(QObject):
    # The style has changed.
    changed = Signal()
    cursor_moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.look = PlotStyle()
        # The inputs under the mouse; empty while it is over no plot.
        self.cursor: tuple[float, ...] = ()

    def zoom(self, ranges: Mapping[Scale, list[float]]) -> None:
        """Shows each axis from a low to a high value, unless that is too narrow or too wide."""
        zooms = dict(self.look.zooms)
        for scale, (low, high) in ranges.items():
            narrowest = _MIN_RELATIVE_WIDTH * max(abs(low), abs(high), 1e-200)
            widest = _MAX_ZOOM_OUT * (scale.high - scale.low)
            if narrowest < high - low < widest:
                zooms[scale] = replace(scale, low=low, high=high)
        self._set_style(replace(self.look, zooms=zooms))

    def set_camera(self, camera: Camera) -> None:
        self._set_style(replace(self.look, camera=camera))

    def use_theme(self, theme: Theme) -> None:
        self._set_style(replace(self.look, theme=theme))

    def reset(self) -> None:
        """Takes back all zooming and turning."""
        self._set_style(PlotStyle(theme=self.look.theme))

    def point_at(self, position: tuple[float, ...]) -> None:
        if position != self.cursor:
            self.cursor = position
            self.cursor_moved.emit()

    def _set_style(self, style: PlotStyle) -> None:
        self.look = style
        self.changed.emit()
