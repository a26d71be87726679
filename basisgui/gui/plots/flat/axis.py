"""pyqtgraph's axis, with the ticks of `ticks` in place of its own, which can all read alike."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from basisgui.gui.plots.canvas import font, pen, text_width
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.ticks import Ticks, ticks
from basisgui.gui.theme import Theme

Side = Literal["left", "right", "bottom"]

_TICK_LENGTH = 3
# The least gap between two labels that stand side by side.
_LABEL_GAP = 14
# The least distance between two labels that stand above one another.
LABEL_HEIGHT = 13
# More than any label needs, in pixels.
_ROOM = 80
# A colour bar has less room for its labels than a plot, in characters.
_LONGEST_LABEL: dict[Side, int] = {"left": 6, "bottom": 6, "right": 5}


class Axis(pg.AxisItem):
    def __init__(self, side: Side, box: pg.ViewBox) -> None:
        self._bounds = QRectF()
        super().__init__(side, linkView=box)
        self.ticks = Ticks(positions=[], labels=[])
        self._side = side
        self._settings: object = None
        # The lines and labels for those settings, once they have been worked out.
        self._strokes: tuple[Any, ...] | None = None
        self.autoSIPrefix = False
        self.style.update(
            tickFont=font(),
            tickAlpha=255,
            tickLength=_TICK_LENGTH,
            tickTextOffset=[3, 1],
            autoExpandTextSpace=False,
            autoReduceTextSpace=False,
        )
        if side == "bottom":
            self.setHeight(_ROOM)
        else:
            self.setWidth(_ROOM)
        # Grid lines lie under the data.
        self.setZValue(box.zValue() - 1)

    def present(
        self, frame: Frame, theme: Theme, rect: QRectF, has_grid: bool, has_labels: bool
    ) -> None:
        """Stand beside the frame. Its labels keep inside `rect`."""
        area = frame.area
        scale = frame.x if self._side == "bottom" else frame.y
        settings = (scale, area, theme, rect, has_grid, has_labels)
        if settings == self._settings:
            return
        self._settings = settings
        self._strokes = None

        if self._side == "bottom":
            self.ticks = _choose_ticks(scale, area.width(), self._side)
            pixels = frame.across(scale.value(np.array(self.ticks.positions)))
            self.setGeometry(area.left(), area.bottom(), area.width(), _ROOM)
        else:
            self.ticks = _choose_ticks(scale, area.height(), self._side)
            pixels = frame.down(scale.value(np.array(self.ticks.positions)))
            left = area.left() - _ROOM if self._side == "left" else area.right()
            self.setGeometry(left, area.top(), _ROOM, area.height())
        # Round-off must not push a tick at the very end off the axis.
        low, high = sorted(self.range)
        pixels = np.clip(pixels, low + 0.01, high - 0.01)
        self.setTicks([list(zip(pixels.tolist(), self.ticks.labels, strict=True))])

        self.prepareGeometryChange()
        self._bounds = self.mapRectFromScene(rect)
        self.style["showValues"] = has_labels
        self.setGrid(255 if has_grid else False)
        tick_colour = theme.grid if has_grid else theme.border
        if self.tickPen().color() != tick_colour:
            self.setTickPen(pen(tick_colour))
        if self.textPen().color() != theme.muted:
            self.setTextPen(pen(theme.muted))

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out any label that reaches beyond this."""
        return self._bounds.adjusted(-_ROOM, -_ROOM, _ROOM, _ROOM)

    def mapToDevice(self, point: QPointF) -> QPointF:
        """The scene is in pixels already, and has no widget that could be asked."""
        return point

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Paint directly, since the recording that pyqtgraph keeps is scaled wrongly in files."""
        if self._strokes is None:
            (_, start, end), tick_lines, labels = self.generateDrawSpecs(painter)
            for rect, _, _ in labels:
                rect.moveRight(min(rect.right(), self._bounds.right()))
                if self._side == "bottom":
                    rect.moveLeft(max(rect.left(), self._bounds.left()))
            # The axis needs no line of its own, since the box has a border.
            self._strokes = (pg.mkPen(None), start, end), tick_lines, labels
        self.drawPicture(painter, *self._strokes)


@lru_cache(maxsize=64)
def _choose_ticks(scale: Scale, length: float, side: Side) -> Ticks:
    # The least distance between ticks grows with the length of the axis.
    spacing = LABEL_HEIGHT + length / (24 if scale.kind in ("whole", "log") else 12)

    def room(label: str) -> float:
        if side == "bottom":
            return max(text_width(label) + _LABEL_GAP, spacing)
        return spacing

    return ticks(scale, pixels=length, room=room, longest=_LONGEST_LABEL[side])
