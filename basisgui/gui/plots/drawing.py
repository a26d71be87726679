"""Draws any picture, on the screen and in figures alike."""

from PySide6.QtCore import QRectF

from basisgui.gui.plots.bars import draw_bars
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.flat.legend import draw_legend
from basisgui.gui.plots.flat.plot import draw_colour_bar, draw_notice, draw_plot
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.pictures import Bars, Legend, Notice, Picture, Plot, Surface
from basisgui.gui.plots.surfaces.surface import MeshPainter, draw_surface
from basisgui.gui.plots.view_state import PlotStyle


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
            draw_plot(canvas, rect, picture, style, scene)
        case Surface():
            draw_surface(canvas, rect, picture, style=style, paint_mesh=paint_mesh)
        case ColourBar():
            draw_colour_bar(canvas, rect, picture, scene)
        case Bars():
            draw_bars(canvas, rect, picture)
        case Notice():
            draw_notice(canvas, rect, picture)
        case Legend():
            draw_legend(canvas, rect, style.shown_keys(picture))
