"""From pixels to data and back: the shared cursor, and what a click or a box picks."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from basisgui.core.arrays import Indices
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.frame import Frame, frame_of
from basisgui.gui.plots.mesh import in_cube
from basisgui.gui.plots.pictures import Picture, Plot, Surface, Targets
from basisgui.gui.plots.view_state import ViewState

_SURFACE_REACH = 8


def inputs_at(
    point: QPointF, rect: QRectF, picture: Picture, view_state: ViewState
) -> tuple[float, ...]:
    """The inputs under the mouse; empty if it is over none."""
    if isinstance(picture, Plot):
        frame = frame_of(view_state.look.zoomed(picture), rect)
        return frame.data_at(point)[: picture.inputs] if frame.area.contains(point) else ()
    if not (isinstance(picture, Surface) and picture.mesh):
        return ()
    vertices = picture.mesh.vertices.reshape(-1, 3)
    x, y, nearness = Projection(view_state.look.camera, rect)(vertices).T
    distance = np.nan_to_num(np.hypot(x - point.x(), y - point.y()), nan=np.inf)
    if distance.min() > max(_SURFACE_REACH, rect.width() / len(picture.mesh.vertices) / 2):
        return ()
    # Where the surface folds over itself, the part in front is meant.
    vertex = vertices[np.where(distance <= distance.min() + 2, nearness, -np.inf).argmax()]
    shares = (
        (1 + (-c if s.inverted else c)) / 2
        for c, s in zip(vertex.tolist(), picture.scales, strict=True)
    )
    return tuple(
        s.low + share * (s.high - s.low)
        for share, s in zip(shares, picture.scales[:2], strict=False)
    )


def draw_cursor(canvas: Canvas, rect: QRectF, picture: Picture, view_state: ViewState) -> None:
    cursor = view_state.cursor
    if isinstance(picture, Plot) and picture.inputs == len(cursor):
        frame = frame_of(view_state.look.zoomed(picture), rect)
        area = frame.area
        x, y = float(frame.across(cursor[0])), float(frame.down(cursor[-1]))
        with canvas.saved(clip=area):
            if len(cursor) == 1:
                canvas.use_pen(canvas.theme.colour("muted", 0.7))
                canvas.segment(x, area.top(), x, area.bottom())
            else:
                _marker(canvas, x, y)
    elif isinstance(picture, Surface) and picture.mesh and len(cursor) == 2:
        vertices = picture.mesh.vertices
        i = np.abs(vertices[:, 0, 0] - in_cube(picture.scales[0], cursor[0])).argmin()
        j = np.abs(vertices[0, :, 1] - in_cube(picture.scales[1], cursor[1])).argmin()
        if not np.isnan(vertices[i, j, 2]):
            _marker(canvas, *Projection(view_state.look.camera, rect)(vertices[i, j])[:2].tolist())


def targets_at(place: QPointF | QRectF, frame: Frame, targets: Targets) -> Indices:
    # Of what may be millions of points, only a strip is worth mapping to pixels.
    margin = QPointF(min(targets.reach, frame.area.width()), 0)
    ends = (place.topLeft(), place.topRight()) if isinstance(place, QRectF) else (place, place)
    low, high = frame.data_at(ends[0] - margin)[0], frame.data_at(ends[1] + margin)[0]
    near = np.flatnonzero((targets.x >= low) & (targets.x <= high))
    x, y, ids = frame.across(targets.x[near]), frame.down(targets.y[near]), targets.ids[near]
    if isinstance(place, QRectF):
        box = place.intersected(frame.area.adjusted(-1, -1, 1, 1))
        inside = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
        return ids[inside]
    distance = np.nan_to_num((x - place.x()) ** 2 + (y - place.y()) ** 2, nan=np.inf)
    if not (len(x) and frame.area.contains(place) and distance.min() <= targets.reach**2):
        return ids[:0]
    return ids[[distance.argmin()]]


def _marker(canvas: Canvas, x: float, y: float) -> None:
    """Dark around light, to show on any colour."""
    for colour, width in (("#14171d", 3.5), ("#ffffff", 1.5)):
        canvas.use_pen(colour, width)
        canvas.painter.drawEllipse(QPointF(x, y), 4, 4)
