"""Descriptions of what to draw. A worker builds them; the screen and figures draw them alike.

Layers compare by identity and pictures by their layers, so an unchanged picture is not redrawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.gui.plots.layers import AxisLabels, ColourBar, Dash, Layer, Shape
from basisgui.gui.plots.scale import Scale as Scale
from basisgui.gui.theme import Ink

Colours = NDArray[np.uint8]  # (…, 4), RGBA
Direction = Literal["x", "y"]


@dataclass(frozen=True, eq=False)
class Targets:
    """What a click or a box can pick: the ids of points within `reach` pixels."""

    x: Array
    y: Array
    ids: Indices
    reach: float = 10.0
    # Whether the points can be dragged, and whether a plain click beside them adds one.
    movable: bool = False
    adds: bool = False
    # Whether a drag picks the points that it crosses, in place of moving the view.
    paints: bool = False
    # Which of them are marked at the edge while they lie beyond it.
    off_scale: Mask | None = None
    # Where only some points are drawn: gives the ids of all between two x and between two y.
    undrawn: Callable[[tuple[float, float], tuple[float, float]], Indices] | None = None


class Key(NamedTuple):
    """An entry of a legend."""

    label: str
    ink: Ink
    style: Dash | Shape | Literal["band", "bar"] = "solid"
    opacity: float = 1.0


@dataclass(frozen=True)
class Plot:
    """A flat plot. Its layers are drawn in order, so the last lies on top."""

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
    # Stands in for a title that is too long for the plot.
    short_title: str = ""
    # A few words inside one of its corners.
    remark: str = ""
    # The most that its width may be of its height.
    widest: float = math.inf
    # The exact ratio of its width to its height, for a map in true proportion.
    aspect: float | None = None
    # False for a panel whose neighbour carries the labels of the axis that they share.
    has_y_labels: bool = True
    # The input that a drag across it holds at another value, in place of moving the view.
    holds: int | None = None

    def axis(self, direction: Direction) -> Scale:
        return self.x if direction == "x" else self.y


@dataclass(frozen=True)
class Panels:
    """Small plots with one y axis, which wrap into rows and are each shown as a cell."""

    plots: tuple[Plot, ...]


class Bar(NamedTuple):
    label: str
    length: float
    # The rest of it is pale.
    solid_length: float
    text: str


@dataclass(frozen=True)
class Bars:
    """A ranking, with the longest bar first."""

    bars: tuple[Bar, ...]
    title: str
    ink: Ink
    note: str = ""


@dataclass(frozen=True, eq=False)
class Mesh:
    """A lit surface in the cube [−1, 1]³."""

    vertices: NDArray[np.float32]  # (nx, ny, 3); NaN at a hole
    colours: Colours  # (nx, ny, 4)
    has_lines: bool = False


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in the cube [−1, 1]³."""

    points: Array  # (n, 3)
    colours: Colours | None = None


@dataclass(frozen=True)
class Surface:
    """A plot in three dimensions, with the scales of x, y and the height."""

    scales: tuple[Scale, Scale, Scale]
    mesh: Mesh | None
    cloud: Cloud | None = None


@dataclass(frozen=True)
class Notice:
    """A sentence in place of a plot."""

    text: str


@dataclass(frozen=True)
class Legend:
    """The keys that all the plots of a page share, in one line."""

    keys: tuple[Key, ...]


Picture = Plot | Surface | ColourBar | Notice | Legend | Panels | Bars
