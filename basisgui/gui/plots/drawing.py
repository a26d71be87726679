"""Draws any picture, and lays a sheet's pictures out; shared by the screen and by figures."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QRectF

from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.flat import draw_colour_bar, draw_notice, draw_plot
from basisgui.gui.plots.pictures import ColourBar, Notice, Picture, Plot, PlotCell, Surface
from basisgui.gui.plots.surface import MeshPainter, draw_surface
from basisgui.gui.plots.view_state import PlotStyle

MARGIN, _FRAME = 64, 70


def draw(
    canvas: Canvas, rect: QRectF, picture: Picture, look: PlotStyle, paint_mesh: MeshPainter
) -> None:
    match picture:
        case Plot():
            draw_plot(canvas, rect, look.zoomed(picture))
        case Surface():
            draw_surface(canvas, rect, picture, look.camera, paint_mesh)
        case ColourBar():
            draw_colour_bar(canvas, rect, picture)
        case Notice():
            draw_notice(canvas, rect, picture)


def cell_rect(
    cell: PlotCell, heights: Sequence[float], rect: QRectF, column_width: float, scroll: float = 0
) -> QRectF:
    """`rect` includes the margin on the right. All columns but the first scroll."""
    # Each row first gets room for its axes, so that a minor row is never all frame.
    rows = sum(map(bool, heights))
    frame = min(_FRAME, rect.height() / rows)
    rest = (rect.height() - frame * rows) / sum(heights)
    tops = [round(top) for top in accumulate((h and frame + rest * h for h in heights), initial=0)]
    top, height = tops[cell.row], tops[cell.row + cell.rows] - tops[cell.row]
    match cell.column:
        case "all":
            left, width = 0.0, rect.width() - 12
        case "margin":
            left, width = rect.width() - MARGIN, MARGIN
        case column:
            left, width = column * column_width - scroll * bool(column), column_width
    return QRectF(rect.left() + left, rect.top() + top, width, height)
