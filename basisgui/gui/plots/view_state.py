"""How a sheet is being looked at: the theme, camera, zooms and cursor that its plots share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from basisgui.gui.plots.camera import Camera
from basisgui.gui.plots.pictures import Plot, Scale
from basisgui.gui.theme import LIGHT, Theme

# Beyond these zooms float64 has no digits left to tell pixels apart, or overflows.
_FINEST, _WIDEST = 1e-12, 1e3


@dataclass(frozen=True)
class PlotStyle:
    theme: Theme = LIGHT
    camera: Camera = field(default_factory=Camera)
    zooms: Mapping[Scale, Scale] = field(default_factory=dict)

    def zoomed(self, plot: Plot) -> Plot:
        return replace(plot, x=self.zooms.get(plot.x, plot.x), y=self.zooms.get(plot.y, plot.y))


class ViewState(QObject):
    changed = Signal()
    cursor_moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.look = PlotStyle()
        self.cursor: tuple[float, ...] = ()

    def zoom(self, ranges: Mapping[Scale, list[float]]) -> None:
        zooms = dict(self.look.zooms)
        for scale, (low, high) in ranges.items():
            widest = _WIDEST * (scale.high - scale.low)
            if _FINEST * max(abs(low), abs(high), 1e-200) < high - low < widest:
                zooms[scale] = replace(scale, low=low, high=high)
        self._adopt(replace(self.look, zooms=zooms))

    def look_from(self, camera: Camera) -> None:
        self._adopt(replace(self.look, camera=camera))

    def use_theme(self, theme: Theme) -> None:
        self._adopt(replace(self.look, theme=theme))

    def reset(self) -> None:
        self._adopt(PlotStyle(self.look.theme))

    def point_at(self, position: tuple[float, ...]) -> None:
        if position != self.cursor:
            self.cursor = position
            self.cursor_moved.emit()

    def _adopt(self, look: PlotStyle) -> None:
        self.look = look
        self.changed.emit()
