"""Draws a surface plot: the box, the mesh and any points."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from basisgui.core.arrays import Mask
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import Canvas, polygon
from basisgui.gui.plots.pictures import Cloud, Mesh, Surface
from basisgui.gui.plots.surfaces.box import box_around
from basisgui.gui.plots.surfaces.mesh import LINE_SHADE, quads
from basisgui.gui.plots.view_state import PlotStyle

MeshPainter = Callable[[Canvas, Mesh, Projection], None]

# A cloud of this many points or more gets smaller dots.
_CROWDED = 300


def draw_surface(
    canvas: Canvas, rect: QRectF, surface: Surface, style: PlotStyle, paint_mesh: MeshPainter
) -> None:
    camera = style.camera
    project = Projection(camera, QRectF(QPointF(), rect.size()))
    box = box_around(surface.scales, camera, rect.width(), rect.height())
    with canvas.saved(clip=rect):
        canvas.painter.translate(rect.topLeft())
        box.draw_walls(canvas)
        if surface.mesh is not None:
            paint_mesh(canvas, replace(surface.mesh, has_lines=style.mesh_lines), project)
        if surface.cloud is not None:
            _draw_cloud(canvas, surface.cloud, project)
        box.draw_labels(canvas)


def painted_quads(most: int) -> MeshPainter:
    """Return a function that paints a mesh without OpenGL, at up to `most` points a side."""

    def paint(canvas: Canvas, mesh: Mesh, project: Projection) -> None:
        # The painter's algorithm: the quads that are farthest from the viewer come first.
        corners, colours, has_line = quads(mesh, most)
        order = np.argsort(corners[:, :, :2].mean(axis=1) @ project.toward_viewer)
        x, y, _ = project(corners[order].reshape(-1, 3)).T
        points = polygon(x, y)

        painter = canvas.painter
        with canvas.saved():
            # Antialiased edges let the background through; in vector files an outline hides that.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            for quad, rgba in enumerate(colours[order].tolist()):
                colour = QColor(*rgba)
                if canvas.vector:
                    canvas.use_pen(colour, width=0.5)
                painter.setBrush(colour)
                outline = points.mid(4 * quad, 4)
                painter.drawPolygon(outline)
                if mesh.has_lines:
                    _draw_sides(canvas, outline, has_line[order[quad]], colour)

    return paint


def _draw_sides(canvas: Canvas, outline: list[QPointF], which: Mask, colour: QColor) -> None:
    """Draw mesh lines along some of a quad's sides."""
    for side in np.flatnonzero(which).tolist():
        with canvas.saved():
            canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas.use_pen(colour.darker(round(100 / LINE_SHADE)), width=0.8)
            canvas.painter.drawLine(outline[side], outline[(side + 1) % 4])


def _draw_cloud(canvas: Canvas, cloud: Cloud, project: Projection) -> None:
    x, y, nearness = project(cloud.points).T
    size = 2 if len(x) >= _CROWDED else 3
    if cloud.colours is None:
        canvas.dots(x, y, colour=canvas.theme.colour("text", opacity=0.7), size=size)
    else:
        order = np.argsort(nearness)
        canvas.coloured_dots(x[order], y[order], colours=cloud.colours[order], size=2 * size)
