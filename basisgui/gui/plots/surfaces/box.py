"""The box around a surface plot: its ruled walls, and the ticks and titles along three edges."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from basisgui.core.arrays import Array
from basisgui.gui.plots.camera import Camera, Projection
from basisgui.gui.plots.canvas import Canvas, text_width
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import in_cube
from basisgui.gui.plots.ticks import Ticks, ticks

_X, _Y, _Z = range(3)
# An axis that is seen end on has no labels. This is the least half length that does, in pixels.
_MIN_HALF_LENGTH = 12
_LABEL_HEIGHT = 11
_LONGEST_TITLE = 18


@lru_cache(maxsize=4)
def box_around(scales: tuple[Scale, ...], camera: Camera, width: float, height: float) -> "Box":
    """Return the box in a rectangle at the origin. The surfaces of a page all have the same."""
    rect = QRectF(0, 0, width, height)
    return Box(rect=rect, scales=scales, project=Projection(camera, rect))


class Box:
    def __init__(self, rect: QRectF, scales: Sequence[Scale], project: Projection) -> None:
        self._rect = rect
        self._scales = scales
        self._project = project

        near_x, near_y = np.where(project.toward_viewer >= 0, 1.0, -1.0)
        self._far_corner = np.array([-near_x, -near_y, -1])
        # The labelled edges are the floor's two near ones, and the upright one on the left.
        uprights = np.array([[near_x, -near_y, 0], [-near_x, near_y, 0]])
        leftmost = uprights[project(uprights)[:, 0].argmin()]
        self._edge_middles = [np.array([0, near_y, -1]), np.array([near_x, 0, -1]), leftmost]
        self._ticks = [self._choose_ticks(axis) for axis in (_X, _Y, _Z)]

        # The floor and the two far walls are ruled at the ticks.
        self._rulings: list[QLineF] = []
        self._edges: list[QLineF] = []
        for normal, axis in permutations((_X, _Y, _Z), 2):
            self._rulings += self._lines(normal, axis, at=self._tick_coordinates(axis))
            self._edges += self._lines(normal, axis, at=np.array([-1, 1]))

        self._labels: list[tuple[str, QRectF]] = []
        for axis in (_X, _Y, _Z):
            if np.hypot(*project.matrix[:2, axis]) >= _MIN_HALF_LENGTH:
                self._label_axis(axis)

    def draw_walls(self, canvas: Canvas) -> None:
        for lines, colour in (
            (self._rulings, canvas.theme.grid),
            (self._edges, canvas.theme.border),
        ):
            canvas.use_pen(colour)
            canvas.painter.drawLines(lines)

    def draw_labels(self, canvas: Canvas) -> None:
        for text, rect in self._labels:
            canvas.text(rect.center().x(), rect.center().y(), text, room=rect.width())

    def _label_axis(self, axis: int) -> None:
        """Place the tick labels and the title, leaving out those that would collide."""
        outward = self._outward(axis)
        labels = self._ticks[axis].labels
        points = np.tile(self._edge_middles[axis], (len(labels), 1))
        points[:, axis] = self._tick_coordinates(axis)
        for label, anchor in zip(labels, self._project(points)[:, :2], strict=True):
            self._place(label, self._label_rect(label, anchor, outward, distance=4))
        if axis == _Z:
            self._place_height_title()
        else:
            self._place_floor_title(axis, outward)

    def _choose_ticks(self, axis: int) -> Ticks:
        # The edge's extent on screen, across and down; neither is ever quite 0.
        run, rise = np.abs(2 * self._project.matrix[:2, axis]) + 1e-9
        length = float(np.hypot(run, rise))

        def room(label: str) -> float:
            """Return the distance along the edge at which two labels clear each other."""
            side_by_side = (text_width(label) + 8) * length / run
            one_above_the_other = (_LABEL_HEIGHT + 2) * length / rise
            return max(min(side_by_side, one_above_the_other), 14 + length / 9)

        return ticks(self._scales[axis], pixels=length, room=room, longest=5)

    def _tick_coordinates(self, axis: int) -> Array:
        scale = self._scales[axis]
        return in_cube(scale, scale.value(np.array(self._ticks[axis].positions)))

    def _lines(self, normal: int, axis: int, at: Array) -> list[QLineF]:
        """Return lines across the far wall with that `normal`, `at` each coordinate of `axis`."""
        ends = np.tile([[-1.0], [1.0]], (len(at), 1, 3))
        ends[..., normal] = self._far_corner[normal]
        ends[..., axis] = at[:, None]
        return [QLineF(*line) for line in self._project(ends)[..., :2].reshape(-1, 4).tolist()]

    def _outward(self, axis: int) -> Array:
        """Return the unit vector on screen that leads from an edge to its labels."""
        if axis == _Z:
            return np.array([-1.0, 0])
        outward = self._project.matrix[:2, :2] @ self._edge_middles[axis][:2]
        outward /= np.hypot(*outward) or 1
        # It leans down, so that the labels clear the floor when that is seen edge on.
        outward[1] += 0.15
        return outward / np.hypot(*outward)

    def _place_height_title(self) -> None:
        title = self._ticks[_Z].title(self._scales[_Z])
        top_x, top_y, _ = self._project(self._edge_middles[_Z] + [0, 0, 1])
        width = min(text_width(title) + 1, self._rect.width() / 2)
        rect = QRectF(max(top_x - width, 2), max(top_y - 19, 1), width, _LABEL_HEIGHT)
        self._labels.append((title, rect))

    def _place_floor_title(self, axis: int, outward: Array) -> None:
        title = self._ticks[axis].title(self._scales[axis])
        if len(title) > _LONGEST_TITLE:
            title = f"{title[:9]}…{title[-8:]}"
        # The title stands beyond the tick labels, and moves down until it is clear of them.
        widest = max(map(text_width, self._ticks[axis].labels), default=0)
        distance = 8 + abs(outward[0]) * widest + abs(outward[1]) * 10
        anchor = self._project(self._edge_middles[axis])[:2]
        rect = self._label_rect(title, anchor, outward, distance=distance)
        while self._collides(rect):
            rect.translate(0, 3)
        rect.moveBottom(min(rect.bottom(), self._rect.bottom()))
        self._place(title, rect)

    def _label_rect(self, text: str, anchor: Array, outward: Array, distance: float) -> QRectF:
        """Return the rectangle of a text that stands `distance` outward of the anchor."""
        rect = QRectF(0, 0, text_width(text) + 5, _LABEL_HEIGHT)
        half_size = np.array([rect.width(), rect.height()]) / 2
        centre = anchor + outward * (distance + half_size)
        rect.moveCenter(QPointF(*centre.tolist()))
        # The label of a point in view is kept in view too.
        bounds = self._rect
        if bounds.contains(*anchor.tolist()):
            rect.moveLeft(min(max(rect.left(), bounds.left()), bounds.right() - rect.width()))
        return rect

    def _collides(self, rect: QRectF) -> bool:
        return any(rect.intersects(other) for _, other in self._labels)

    def _place(self, text: str, rect: QRectF) -> None:
        if self._rect.contains(rect) and not self._collides(rect):
            self._labels.append((text, rect))
