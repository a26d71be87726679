"""Descriptions of what to draw. A worker builds them; the screen and figures draw them alike.

Layers compare by identity and pictures by their layers, so an unchanged picture is not redrawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array, Indices
from basisgui.gui.theme import Ink

Colours = NDArray[np.uint8]  # (…, 4), RGBA
Dash = Literal["solid", "dashed", "dotted"]
AxisLabels = Literal["title", "ticks", "nothing"]
Shape = Literal["dot", "ring", "cross", "halo", "pin"]


@dataclass(frozen=True)
class Scale:
    """An axis. Plots with equal scales zoom together; a log scale's ends are exponents."""

    label: str
    low: float
    high: float
    kind: Literal["linear", "log", "date", "whole"] = "linear"
    inverted: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    """Broken wherever y is NaN."""

    x: Array
    y: Array
    ink: Ink
    width: float = 2.0
    dash: Dash = "solid"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    """Drawn as a density image when there are too many to tell apart."""

    x: Array
    y: Array
    ink: Ink = "text"
    shape: Shape = "dot"
    size: float = 5.0
    colours: Colours | None = None


@dataclass(frozen=True, eq=False)
class Band:
    x: Array
    low: Array
    high: Array
    ink: Ink
    opacity: float


@dataclass(frozen=True)
class Level:
    y: float
    ink: Ink = "muted"
    dash: Dash = "solid"


@dataclass(frozen=True)
class Beyond:
    """Shades what lies outside a range of x."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Image:
    """colours[i, j] is the i-th cell along x and the j-th along y, between these edges."""

    colours: Colours
    x: tuple[float, float]
    y: tuple[float, float]
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Cells:
    """Marks in unit cells centred on (x, y): a number, an arrow and a frame, where they fit."""

    x: Array
    y: Array
    values: Array
    backgrounds: Colours
    frames: dict[int, str]
    arrows: Array | None = None  # (cells, 2), in x and y


Layer = Line | Dots | Band | Level | Beyond | Image | Cells


@dataclass(frozen=True, eq=False)
class Targets:
    """What a click or a box can pick: the ids of points within `reach` pixels."""

    x: Array
    y: Array
    ids: Indices
    reach: float = 10.0


class Key(NamedTuple):
    """An entry of a legend."""

    label: str
    ink: Ink
    style: Dash | Shape = "solid"


@dataclass(frozen=True)
class Plot:
    x: Scale
    y: Scale
    layers: tuple[Layer, ...]
    title: str = ""
    keys: tuple[Key, ...] = ()
    targets: Targets | None = None
    # How many of its axes are inputs, which the shared cursor follows: 0, 1 or 2.
    inputs: int = 0
    # What stands under it; a plot above another with the same x needs less.
    axis_labels: AxisLabels = "title"
    # A few words inside its top left corner.
    remark: str = ""
    # The most that its width may be of its height.
    widest: float = math.inf


@dataclass(frozen=True, eq=False)
class Mesh:
    """A lit surface in the cube [−1, 1]³."""

    vertices: NDArray[np.float32]  # (nx, ny, 3); NaN at a hole
    colours: Colours  # (nx, ny, 4)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in the cube [−1, 1]³."""

    points: Array  # (n, 3)
    colours: Colours | None = None


@dataclass(frozen=True)
class Surface:
    scales: tuple[Scale, Scale, Scale]
    mesh: Mesh | None
    cloud: Cloud | None = None


@dataclass(frozen=True)
class ColourBar:
    scale: Scale
    diverging: bool = False
    axis_labels: AxisLabels = "title"


@dataclass(frozen=True)
class Notice:
    text: str


Picture = Plot | Surface | ColourBar | Notice


class PlotCell(NamedTuple):
    picture: Picture
    row: int
    # Under the target (0) or a card; across all of them; or in the margin to their right.
    column: int | Literal["all", "margin"]
    rows: int = 1


class ReadoutItem(NamedTuple):
    label: str
    text: str
    ink: Ink = "text"


@dataclass(frozen=True)
class PlotLayout:
    cells: tuple[PlotCell, ...]
    # The rows' shares of the height.
    heights: tuple[float, ...] = (1.0,)
    # What to read out at a position of the cursor.
    probe: Callable[[tuple[float, ...]], list[ReadoutItem]] | None = None

    def only(self, place: tuple[int, int | str]) -> "PlotLayout":
        """The cell at a row and column by itself, with its colour bar if it has one."""
        (cell,) = (cell for cell in self.cells if (cell.row, cell.column) == place)
        bars = [bar for bar in self.cells if bar.column == "margin"]
        is_coloured = isinstance(cell.picture, Surface) or getattr(cell.picture, "inputs", 0) == 2
        # Where there are two bars, the first is for values and the second for the cards' errors.
        shows_errors = cell.column != 0 and isinstance(cell.picture, Plot)
        bars = (bars[-1:] if shows_errors else bars[:1]) if is_coloured else []
        margin = (PlotCell(bar.picture, 0, "margin") for bar in bars)
        picture = cell.picture
        picture = replace(picture, axis_labels="title") if isinstance(picture, Plot) else picture
        return PlotLayout((PlotCell(picture, 0, 0), *margin), probe=self.probe)
