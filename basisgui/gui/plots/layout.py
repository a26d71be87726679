"""The pictures of a page, each with its row and column."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, NewType

from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.pictures import Panels, Picture, Plot, Surface
from basisgui.gui.plots.scale import Scale as Scale
from basisgui.gui.theme import Ink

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
        """Return the cell at a place. One of a group of panels stands in for the whole group."""
        for cell in self.cells:
            if (cell.row, cell.column) == place:
                return cell
            if isinstance(cell.picture, Panels):
                for index, plot in enumerate(cell.picture.plots):
                    if (cell.row, panel_column(index)) == place:
                        return cell._replace(picture=plot)
        return None

    def only(self, place: Place) -> "PlotLayout":
        """Return the cell at a place by itself, with the legend and its colour bar, if any."""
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
        """Return the columns that have a block, of all or of the one cell that is shown alone."""
        if alone is not None and isinstance(alone[1], int):
            return (alone[1],)
        has_target = alone is None and any(cell.column == 0 for cell in self.cells)
        return tuple(range(0 if has_target else 1, cards + 1))
