"""How the plots are being looked at: the theme, camera, zooms and cursor that they share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from basisgui.gui.plots.camera import Camera
from basisgui.gui.plots.layers import Image
from basisgui.gui.plots.pictures import Direction, Legend, Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import LIGHT, Theme

# In a narrower range, as a share of its values, float64 has no digits left to tell pixels apart.
_MIN_RELATIVE_WIDTH = 1e-12
# Zooming out stops at this many times the axis's own range, long before anything overflows.
_MAX_ZOOM_OUT = 1e3
_MAX_EXPONENT = 300

# Axes that the user has set, by direction and label.
ChosenAxes = Mapping[tuple[Direction, str], Scale]


@dataclass(frozen=True)
class PlotStyle:
    """All that a drawing depends on, apart from its picture and its size."""

    theme: Theme = LIGHT
    camera: Camera = field(default_factory=Camera)
    # How many times larger than usual text, lines and markers are drawn.
    magnified: float = 1.0
    contours: bool = False
    mesh_lines: bool = False
    error_bars: bool = True
    # They outlast a change of the fits, and are saved with the study.
    axes: ChosenAxes = field(default_factory=dict)
    # For each axis that was zoomed or moved, the axis that is shown in its place.
    zooms: Mapping[Scale, Scale] = field(default_factory=dict)

    def unzoomed(self, plot: Plot, direction: Direction) -> Scale:
        """Return an axis as the user has set it, or else as the plot has it."""
        own = plot.axis(direction)
        chosen = self.axes.get((direction, own.label), own)
        if is_map(plot) and chosen.kind != own.kind:
            return own
        return chosen

    def zoomed(self, plot: Plot) -> Plot:
        """Return the plot with its axes as they are shown."""
        x, y = self.unzoomed(plot, "x"), self.unzoomed(plot, "y")
        aspect = plot.aspect
        if aspect is not None and x.kind == y.kind == "linear":
            # A map stays in true proportion under typed limits.
            aspect = min(max((x.high - x.low) / (y.high - y.low), 0.1), 10)
        return replace(plot, x=self.zooms.get(x, x), y=self.zooms.get(y, y), aspect=aspect)

    def shown_keys(self, legend: Legend) -> Legend:
        return Legend(tuple(key for key in legend.keys if self.error_bars or key.style != "bar"))


def is_map(plot: Plot) -> bool:
    """Return whether the plot is a map, whose axes keep their kind so that cells stay alike."""
    return plot.inputs == 2 or any(isinstance(layer, Image) for layer in plot.layers)


def can_be_drawn(low: float, high: float) -> bool:
    return high - low > _MIN_RELATIVE_WIDTH * max(abs(low), abs(high), 1e-200)


class ViewState(QObject):
    # The style has changed.
    changed = Signal()
    # The user has set an axis, or has taken all back.
    axes_chosen = Signal()
    cursor_moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.look = PlotStyle()
        # The inputs under the mouse; empty while it is over no plot.
        self.cursor: tuple[float, ...] = ()

    def zoom(self, plot: Plot, ranges: Mapping[Direction, list[float]]) -> None:
        """Show each axis from a low to a high position, unless that is too narrow or too wide."""
        zooms = dict(self.look.zooms)
        for direction, (low, high) in ranges.items():
            scale = self.look.unzoomed(plot, direction)
            is_finite = scale.kind != "log" or max(-low, high) < _MAX_EXPONENT
            is_near = high - low < _MAX_ZOOM_OUT * (scale.high - scale.low)
            if can_be_drawn(low, high) and is_near and is_finite:
                zooms[scale] = replace(scale, low=low, high=high)
        self.change(zooms=zooms)

    def set_axis(self, plot: Plot, direction: Direction, scale: Scale) -> None:
        """Show `scale` in place of one of the plot's axes, and of all that are labelled alike."""
        own = plot.axis(direction)
        axes = {**self.look.axes, (direction, own.label): scale}
        if scale == own:
            del axes[direction, own.label]
        zooms = {key: zoomed for key, zoomed in self.look.zooms.items() if key != scale}
        self.change(axes=axes, zooms=zooms)
        self.axes_chosen.emit()

    def change(self, **fields: Any) -> None:
        """Set some of the style's fields."""
        self.look = replace(self.look, **fields)
        self.changed.emit()

    def set_camera(self, camera: Camera) -> None:
        self.change(camera=camera)

    def use_theme(self, theme: Theme) -> None:
        self.change(theme=theme)

    def reset(self) -> None:
        """Take back all zooming, turning and setting of axes."""
        self.change(camera=Camera(), axes={}, zooms={})
        self.axes_chosen.emit()

    def point_at(self, position: tuple[float, ...]) -> None:
        if position != self.cursor:
            self.cursor = position
            self.cursor_moved.emit()
