"""Draws any picture, and places the cells of a layout. The screen and figures share both."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.flat import draw_colour_bar, draw_notice, draw_plot
from basisgui.gui.plots.pictures import ColourBar, Notice, Picture, Plot, PlotCell, Surface
from basisgui.gui.plots.scene import PlotScene
from basisgui.gui.plots.surface import MeshPainter, draw_surface
from basisgui.gui.plots.view_state import PlotStyle

# The width of the margin on the right, which holds the colour bars.
MARGIN = 64
# What is left of that margin beside a plot that spans all columns.
_NARROW_MARGIN = 12
# The height that a plot's title and axis take.
_AXES_HEIGHT = 70


def draw(
    canvas: Canvas,
    rect: QRectF,
    picture: Picture,
    style: PlotStyle,
    scene: PlotScene,
    paint_mesh: MeshPainter,
) -> None:
    match picture:
        case Plot():
            draw_plot(canvas, rect, style.zoomed(picture), scene)
        case Surface():
            draw_surface(canvas, rect, picture, camera=style.camera, paint_mesh=paint_mesh)
        case ColourBar():
            draw_colour_bar(canvas, rect, picture, scene)
        case Notice():
            draw_notice(canvas, rect, picture)


def cell_rect(
    cell: PlotCell, heights: Sequence[float], rect: QRectF, column_width: float, scroll: float = 0
) -> QRectF:
    """Returns the cell's part of `rect`, which includes the margin. The first column stays put."""
    edges = _row_edges(heights, total=rect.height())
    top = edges[cell.row]
    bottom = edges[cell.row + cell.rows]
    match cell.column:
        case "all":
            left, width = 0.0, rect.width() - _NARROW_MARGIN
        case "margin":
            left, width = rect.width() - MARGIN, MARGIN
        case 0:
            left, width = 0.0, column_width
        case column:
            left, width = column * column_width - scroll, column_width
    return QRectF(rect.left() + left, rect.top() + top, width, bottom - top)


def _row_edges(shares: Sequence[float], total: float) -> list[int]:
    """Returns the top of each row, then the bottom of the last. A share of 0 hides a row."""
    # Each row first gets room for its axes, so that a minor row is never all frame.
    rows = sum(share > 0 for share in shares)
    axes_height = min(_AXES_HEIGHT, total / rows)
    height_per_share = (total - axes_height * rows) / sum(shares)
    edges = [0.0]
    for share in shares:
        height = axes_height + height_per_share * share if share else 0
        edges.append(edges[-1] + height)
    return [round(edge) for edge in edges]
