"""Descriptions of what to draw. A worker builds them; the screen and figures draw them alike.

Layers compare by identity and pictures by their layers, so an unchanged picture is not redrawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, NewType

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.gui.plots.scale import Scale as Scale
from basisgui.gui.theme import Ink

Colours = NDArray[np.uint8]  # (…, 4), RGBA
Dash = Literal["solid", "dashed", "dotted"]
# What stands under a plot: the tick labels and the axis's title, only the labels, or nothing.
AxisLabels = Literal["title", "ticks", "nothing"]
Direction = Literal["x", "y"]
Shape = Literal["dot", "ring", "cross", "halo", "pin"]


@dataclass(frozen=True, eq=False)
class Shades:
    """Values that are shown by their colours on a bar, which depend on the theme."""

    values: Array
    bar: "ColourBar"
    # Which of them are drawn faintly.
    faint: Mask | None = None


@dataclass(frozen=True, eq=False)
class Line:
    """A curve, which is broken wherever y is NaN."""

    x: Array
    y: Array
    ink: Ink
    width: float = 2.0
    dash: Dash = "solid"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    """Markers, which are drawn as a density image when there are too many to tell apart."""

    x: Array
    y: Array
    ink: Ink = "text"
    shape: Shape = "dot"
    size: float = 5.0
    colours: Shades | None = None


@dataclass(frozen=True, eq=False)
class ErrorBars:
    """An upright line through each point, which reaches `sigma` above and below it."""

    x: Array
    y: Array
    sigma: Array
    ink: Ink = "muted"


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves."""

    x: Array
    low: Array
    high: Array
    ink: Ink
    opacity: float


@dataclass(frozen=True)
class Level:
    """A horizontal line across the whole plot."""

    y: float
    ink: Ink = "muted"
    dash: Dash = "solid"


@dataclass(frozen=True)
class Beyond:
    """Shades what lies outside a range of x."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Labels:
    """A text above each point. One that would overlap an earlier one is left out."""

    x: Array
    y: Array
    texts: tuple[str, ...]
    ink: Ink = "text"


@dataclass(frozen=True, eq=False)
class Image:
    """colours.values[i, j] is the i-th cell along x and the j-th along y, between these edges.

    The cells are equally wide as drawn, so on a log axis their edges are in a constant ratio.
    """

    colours: Shades
    x: tuple[float, float]
    y: tuple[float, float]
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Cells:
    """Marks in unit cells centred on (x, y): a number, an arrow and a border, where they fit."""

    x: Array
    y: Array
    values: Array
    backgrounds: Shades
    # The colour of the border of each cell that has one, by its position in the arrays.
    frames: dict[int, str]
    arrows: Array | None = None  # (cells, 2), in x and y


Layer = Line | Dots | ErrorBars | Band | Level | Beyond | Labels | Image | Cells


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
class ColourBar:
    scale: Scale
    diverging: bool = False
    axis_labels: AxisLabels = "title"


@dataclass(frozen=True)
class Notice:
    """A sentence in place of a plot."""

    text: str


@dataclass(frozen=True)
class Legend:
    """The keys that all the plots of a page share, in one line."""

    keys: tuple[Key, ...]


Picture = Plot | Surface | ColourBar | Notice | Legend | Panels | Bars
# The column of one of a group of panels.
PanelColumn = NewType("PanelColumn", str)
# A cell's row and column.
Place = tuple[int, int | str]


class PlotCell(NamedTuple):
    """A picture and its place in a layout."""

    picture: Picture
    row: int
    # Under the target (0) or a card; across all of them; in the margin to their right; or above
    # them. Without a cell in column 0, the target has no block.
    column: int | Literal["all", "margin", "legend"] | PanelColumn
    # How many rows it spans.
    rows: int = 1


def panel_column(index: int) -> PanelColumn:
    return PanelColumn(f"panel {index}")


class ReadoutItem(NamedTuple):
    """One value at the cursor, as the status bar shows it."""

    label: str
    text: str
    ink: Ink = "text"


@dataclass(frozen=True)
class PlotLayout:
    """The pictures of a page, in rows and columns."""

    cells: tuple[PlotCell, ...]
    # The rows' shares of the height.
    heights: tuple[float, ...] = (1.0,)
    # What to read out at a position of the cursor.
    probe: Callable[[tuple[float, ...]], list[ReadoutItem]] | None = None

    def cell_at(self, place: Place) -> PlotCell | None:
        """Returns the cell at a place. One of a group of panels stands in for the whole group."""
        for cell in self.cells:
            if (cell.row, cell.column) == place:
                return cell
            if isinstance(cell.picture, Panels):
                for index, plot in enumerate(cell.picture.plots):
                    if (cell.row, panel_column(index)) == place:
                        return cell._replace(picture=plot)
        return None

    def only(self, place: Place) -> "PlotLayout":
        """Returns the cell at a place by itself, with the legend and its colour bar, if any."""
        cell = self.cell_at(place)
        assert cell is not None
        picture = cell.picture
        if isinstance(picture, Plot):
            picture = replace(picture, axis_labels="title")
        cells = [cell._replace(picture=picture)]
        cells += [other._replace(row=cell.row) for other in self.cells if other.column == "legend"]

        bars = [other.picture for other in self.cells if isinstance(other.picture, ColourBar)]
        is_heatmap = isinstance(picture, Plot) and picture.inputs == 2
        if bars and (is_heatmap or isinstance(picture, Surface)):
            # Where there are two bars, the first is for values and the second for cards' heatmaps.
            bar = bars[-1] if is_heatmap and cell.column != 0 else bars[0]
            cells.append(PlotCell(replace(bar, axis_labels="title"), cell.row, column="margin"))
        return replace(self, cells=tuple(cells))

    @property
    def legend(self) -> PlotCell | None:
        return next((cell for cell in self.cells if cell.column == "legend"), None)

    def blocks(self, cards: int, alone: Place | None = None) -> tuple[int, ...]:
        """Returns the columns that have a block, of all or of the one cell that is shown alone."""
        if alone is not None and isinstance(alone[1], int):
            return (alone[1],)
        has_target = alone is None and any(cell.column == 0 for cell in self.cells)
        return tuple(range(0 if has_target else 1, cards + 1))
