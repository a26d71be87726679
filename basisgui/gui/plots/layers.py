"""Descriptions of the layers of a flat plot: lines, dots, bands, images and their marks."""

from dataclasses import dataclass
from typing import Literal

from basisgui.core.arrays import Array, Mask
from basisgui.gui.plots.scale import Scale as Scale
from basisgui.gui.theme import Ink

Dash = Literal["solid", "dashed", "dotted"]
Shape = Literal["dot", "ring", "cross", "halo", "pin", "arrow"]
# What stands under a plot: the tick labels and the axis's title, only the labels, or nothing.
AxisLabels = Literal["title", "ticks", "nothing"]


@dataclass(frozen=True)
class ColourBar:
    scale: Scale
    diverging: bool = False
    axis_labels: AxisLabels = "title"


@dataclass(frozen=True, eq=False)
class Shades:
    """Values that are shown by their colours on a bar, which depend on the theme."""

    values: Array
    bar: ColourBar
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
class OffScale:
    """Marks, just inside the top or bottom edge, of those points that lie beyond it."""

    x: Array
    y: Array
    ink: Ink
    shape: Shape
    size: float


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


Layer = Line | Dots | OffScale | ErrorBars | Band | Level | Beyond | Labels | Image | Cells
