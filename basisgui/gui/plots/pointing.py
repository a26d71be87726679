"""From pixels to data and back: the shared cursor, and what a click or a box picks."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from basisgui.core.arrays import Array, Indices
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import NEAR_BLACK, WHITE, Canvas
from basisgui.gui.plots.frame import Frame, frame_of
from basisgui.gui.plots.pictures import Picture, Plot, Surface, Targets
from basisgui.gui.plots.surfaces.mesh import in_cube
from basisgui.gui.plots.view_state import PlotStyle

# The mouse is over a surface if it is within so many pixels of a vertex.
_SURFACE_REACH = 8


def inputs_at(
    point: QPointF, rect: QRectF, picture: Picture, style: PlotStyle
) -> tuple[float, ...]:
    """Return the inputs under the mouse, or an empty tuple if it is over none."""
    if isinstance(picture, Plot):
        frame = frame_of(style.zoomed(picture), rect)
        if frame.area.contains(point):
            return frame.data_at(point)[: picture.inputs]
    if isinstance(picture, Surface):
        return _inputs_on_surface(point, rect, picture, Projection(style.camera, rect))
    return ()


def draw_cursor(
    canvas: Canvas, rect: QRectF, picture: Picture, style: PlotStyle, cursor: tuple[float, ...]
) -> None:
    """Mark the inputs `cursor` on a picture of that many inputs."""
    if isinstance(picture, Plot) and picture.inputs == len(cursor):
        frame = frame_of(style.zoomed(picture), rect)
        x = float(frame.across(cursor[0]))
        with canvas.saved(clip=frame.area):
            if len(cursor) == 1:
                canvas.use_pen(canvas.theme.colour("muted", opacity=0.7))
                canvas.segment(x, frame.area.top(), x, frame.area.bottom())
            else:
                _draw_ring(canvas, x, float(frame.down(cursor[1])))
    elif isinstance(picture, Surface) and picture.mesh is not None and len(cursor) == 2:
        vertices = picture.mesh.vertices
        row = np.abs(vertices[:, 0, 0] - in_cube(picture.scales[0], cursor[0])).argmin()
        column = np.abs(vertices[0, :, 1] - in_cube(picture.scales[1], cursor[1])).argmin()
        vertex = vertices[row, column]
        if not np.isnan(vertex[2]):
            x, y, _ = Projection(style.camera, rect)(vertex).tolist()
            _draw_ring(canvas, x, y)


def ids_in_box(box: QRectF, frame: Frame, targets: Targets) -> Indices:
    """Return the ids of the points that are both in the box and in view."""
    x, y, ids = _in_strip(frame, targets, left=box.left(), right=box.right())
    box = box.intersected(frame.area.adjusted(-1, -1, 1, 1))
    inside = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
    if targets.undrawn is None or box.isEmpty():
        return ids[inside]
    (x1, y1), (x2, y2) = frame.data_at(box.topLeft()), frame.data_at(box.bottomRight())
    undrawn = targets.undrawn((min(x1, x2), max(x1, x2)), (min(y1, y2), max(y1, y2)))
    return np.union1d(ids[inside], undrawn)


def ids_at_point(point: QPointF, frame: Frame, targets: Targets) -> Indices:
    """Return the id of the nearest point, or no id if none is within reach."""
    x, y, ids = _in_strip(frame, targets, left=point.x(), right=point.x())
    squares = np.nan_to_num((x - point.x()) ** 2 + (y - point.y()) ** 2, nan=np.inf)
    if len(ids) and frame.area.contains(point) and squares.min() <= targets.reach**2:
        return ids[[squares.argmin()]]
    return ids[:0]


def ids_along(stroke: QPolygonF, frame: Frame, targets: Targets) -> Indices:
    """Return the ids of the points that are nearest to any pixel of a stroke, in its order."""
    ids: dict[int, None] = {}
    for start, end in pairwise(stroke.toList()):
        pixels = math.ceil((end - start).manhattanLength())
        for share in np.linspace(0, 1, pixels + 1).tolist():
            point = start + share * (end - start)
            ids.update(dict.fromkeys(ids_at_point(point, frame, targets).tolist()))
    return np.array(list(ids), dtype=np.intp)


def _in_strip(
    frame: Frame, targets: Targets, left: float, right: float
) -> tuple[Array, Array, Indices]:
    """Return the pixels and ids of the points within reach of a vertical strip.

    There may be very many points, and only these are worth mapping to pixels.
    """
    reach = min(targets.reach, frame.area.width())
    low, _ = frame.data_at(QPointF(left - reach, 0))
    high, _ = frame.data_at(QPointF(right + reach, 0))
    near = np.flatnonzero((targets.x >= low) & (targets.x <= high))
    y = frame.down(targets.y[near])
    if targets.off_scale is not None:
        y = np.where(targets.off_scale[near], frame.inside_edge(y), y)
    return frame.across(targets.x[near]), y, targets.ids[near]


def _inputs_on_surface(
    point: QPointF, rect: QRectF, surface: Surface, project: Projection
) -> tuple[float, ...]:
    if surface.mesh is None:
        return ()
    vertices = surface.mesh.vertices.reshape(-1, 3)
    x, y, nearness = project(vertices).T
    distances = np.nan_to_num(np.hypot(x - point.x(), y - point.y()), nan=np.inf)
    half_cell = rect.width() / len(surface.mesh.vertices) / 2
    if distances.min() > max(_SURFACE_REACH, half_cell):
        return ()
    # Where the surface folds over itself, the part in front is meant.
    is_close = distances <= distances.min() + 2
    u, v, _ = vertices[np.where(is_close, nearness, -np.inf).argmax()].tolist()
    shares = zip(surface.scales[:2], ((1 + u) / 2, (1 + v) / 2), strict=True)
    return tuple(float(scale.value(scale.position_at(share))) for scale, share in shares)


def _draw_ring(canvas: Canvas, x: float, y: float) -> None:
    # Light inside dark shows on any colour.
    for colour, width in ((NEAR_BLACK, 3.5), (WHITE, 1.5)):
        canvas.use_pen(colour, width=width)
        canvas.circle(x, y, radius=4)
