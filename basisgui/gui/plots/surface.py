"""Draws a surface plot: the box, its ticks and labels, the mesh and any points."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from basisgui.core.arrays import Array
from basisgui.gui.plots.camera import Camera, Projection
from basisgui.gui.plots.canvas import Canvas, polygon
from basisgui.gui.plots.mesh import in_cube, quads
from basisgui.gui.plots.pictures import Cloud, Mesh, Surface
from basisgui.gui.plots.ticks import Ticks, ticks

MeshPainter = Callable[[Canvas, Mesh, Projection], None]
# An edge of the box: the point at its middle, and the axis that it runs along.
_Edge = tuple[Array, int]


def draw_surface(
    canvas: Canvas, rect: QRectF, surface: Surface, camera: Camera, paint_mesh: MeshPainter
) -> None:
    project = Projection(camera, rect)
    near_x, near_y = np.where(project.toward >= 0, 1.0, -1.0)
    corners = np.array([[near_x, -near_y, 0], [-near_x, near_y, 0]])
    leftmost = corners[project(corners)[:, 0].argmin()]
    edges = [(np.array([0, near_y, -1]), 0), (np.array([near_x, 0, -1]), 1), (leftmost, 2)]
    marks = [_ticks(canvas, surface, project, edge) for edge in edges]
    with canvas.saved(clip=rect):
        _walls(canvas, surface, project, marks, far=np.array([-near_x, -near_y, -1]))
        if surface.mesh:
            paint_mesh(canvas, surface.mesh, project)
        if surface.cloud:
            _cloud(canvas, surface.cloud, project)
        _labels(canvas, rect, surface, project, edges, marks)


def painted_quads(most: int) -> MeshPainter:
    """Paints from back to front without OpenGL, at up to `most` points a side."""

    def paint(canvas: Canvas, mesh: Mesh, project: Projection) -> None:
        corners, colours = quads(mesh, most)
        order = np.argsort(corners[:, :, :2].mean(axis=1) @ project.toward)
        points = polygon(*project(corners[order].reshape(-1, 3)).T[:2])
        painter = canvas.painter
        with canvas.saved():
            # Antialiased edges let the background through; in vector files an outline hides that.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            for i, rgba in enumerate(colours[order].tolist()):
                colour = QColor(*rgba)
                if canvas.vector:
                    canvas.use_pen(colour, 0.5)
                painter.setBrush(colour)
                painter.drawPolygon(points.mid(4 * i, 4))

    return paint


def _ticks(canvas: Canvas, surface: Surface, project: Projection, edge: _Edge) -> Ticks:
    run, rise = np.abs(2 * project.matrix[:2, edge[1]]) + 1e-9
    length = float(np.hypot(run, rise))

    def room(label: str) -> float:
        """Neighbours must clear each other either across or down."""
        clear = min((canvas.width(label) + 8) * length / run, 13 * length / rise)
        return max(clear, 14 + length / 9)

    return ticks(surface.scales[edge[1]], length, room, longest=5)


def _walls(
    canvas: Canvas, surface: Surface, project: Projection, marks: list[Ticks], far: Array
) -> None:
    """The floor and the two far walls, ruled at the ticks."""
    for normal in range(3):
        for axis in {0, 1, 2} - {normal}:
            places = in_cube(surface.scales[axis], np.array(marks[axis].positions)).tolist()
            for colour, lines in ((canvas.theme.grid, places), (canvas.theme.border, [-1, 1])):
                ends = np.tile([[-1.0], [1.0]], (len(lines), 1, 3))
                ends[..., normal], ends[..., axis] = far[normal], np.array(lines)[:, None]
                canvas.use_pen(colour)
                for (x1, y1, _), (x2, y2, _) in project(ends).tolist():
                    canvas.segment(x1, y1, x2, y2)


def _cloud(canvas: Canvas, cloud: Cloud, project: Projection) -> None:
    x, y, nearness = project(cloud.points).T
    if cloud.colours is None:
        size = 3.0 if len(x) < 300 else 2.0
        canvas.dots(x, y, canvas.theme.colour("text", 0.7), size)
    else:
        order = np.argsort(nearness)
        canvas.coloured_dots(x[order], y[order], cloud.colours[order], 6 if len(x) < 300 else 4)


def _labels(
    canvas: Canvas,
    rect: QRectF,
    surface: Surface,
    project: Projection,
    edges: list[_Edge],
    marks: list[Ticks],
) -> None:
    taken: list[QRectF] = []

    def place(text: str, anchor: Array, away: Array, distance: float) -> QRectF:
        """A box for the text, clear of `anchor` in the direction `away`."""
        box = QRectF(0, 0, canvas.width(text) + 5, 11)
        centre = anchor + away * (distance + np.array([box.width(), box.height()]) / 2)
        box.moveCenter(QPointF(*centre.tolist()))
        if rect.contains(*anchor.tolist()):
            box.moveLeft(min(max(box.left(), rect.left()), rect.right() - box.width()))
        return box

    def write(text: str, box: QRectF) -> None:
        if rect.contains(box) and not any(box.intersects(other) for other in taken):
            taken.append(box)
            canvas.text(box.center().x(), box.center().y(), text)

    for (middle, axis), mark in zip(edges, marks, strict=True):
        scale = surface.scales[axis]
        if np.hypot(*project.matrix[:2, axis]) < 12:
            continue
        away = project.matrix[:2, :2] @ middle[:2] if axis < 2 else np.array([-1.0, 0])
        away /= np.hypot(*away) or 1
        if axis < 2:
            away = (away + np.array([0, 0.15])) / np.hypot(away[0], away[1] + 0.15)
        points = np.tile(middle, (len(mark.positions), 1))
        points[:, axis] = in_cube(scale, np.array(mark.positions))
        for label, point in zip(mark.labels, project(points)[:, :2], strict=True):
            write(label, place(label, point, away, 4))
        title, widest = mark.title(scale), max(map(canvas.width, mark.labels), default=0)
        if axis == 2:
            top = project(middle + np.array([0, 0, 1]))
            x = max(top[0] - canvas.width(title), rect.left() + 2)
            canvas.text(x, max(top[1] - 14, rect.top() + 6), title, "left", room=rect.width() / 2)
            continue
        title = title if len(title) <= 18 else f"{title[:9]}…{title[-8:]}"
        box = place(title, project(middle)[:2], away, 8 + abs(away[0]) * widest + abs(away[1]) * 10)
        while any(box.intersects(other) for other in taken):
            box.translate(0, 3)
        box.moveBottom(min(box.bottom(), rect.bottom()))
        write(title, box)
