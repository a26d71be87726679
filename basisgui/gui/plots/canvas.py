"""A painter with the plots' theme and type, and the few strokes that all plots share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from basisgui.core.arrays import Array
from basisgui.core.text import printable
from basisgui.gui.plots.pictures import Colours, Dash
from basisgui.gui.theme import Ink, Theme

LINE_HEIGHT = 15.0
Anchor = Literal["left", "centre", "right"]
_DASHES = {"solid": [], "dashed": [4.0, 2.5], "dotted": [1.0, 2.0]}


class Canvas:
    """Everything is drawn in pixels, not under a transform, so that SVG and PDF keep precision."""

    def __init__(self, painter: QPainter, theme: Theme, vector: bool = False) -> None:
        self.painter, self.theme, self.vector = painter, theme, vector
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.use_font()

    def use_font(self, size: int = 11, bold: bool = False) -> None:
        font = QFont()
        font.setPixelSize(size)
        font.setBold(bold)
        self.painter.setFont(font)
        self._metrics = QFontMetricsF(font)

    def width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: Anchor = "centre",
        ink: Ink | QColor = "muted",
        room: float | None = None,
    ) -> None:
        """Plain text, centred on the height y, and shortened if it is wider than `room`."""
        if room is not None:
            text = self._metrics.elidedText(printable(text), Qt.TextElideMode.ElideMiddle, room)
        shift = {"left": 0, "centre": 0.5, "right": 1}[anchor] * self.width(text)
        self.painter.setPen(ink if isinstance(ink, QColor) else self.theme.colour(ink))
        self.painter.drawText(QPointF(x - shift, y + self._metrics.capHeight() / 2), text)

    def upright_text(self, x: float, y: float, text: str, room: float) -> None:
        with self.saved():
            self.painter.translate(x, y)
            # A single letter reads better unturned.
            self.painter.rotate(-90 if len(text) > 1 else 0)
            self.text(0, 0, text, room=room)

    def use_pen(self, colour: QColor | str, width: float = 1.0, dash: Dash = "solid") -> None:
        pen = QPen(QColor(colour), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if _DASHES[dash]:
            pen.setDashPattern(_DASHES[dash])
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def segment(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.painter.drawLine(QPointF(x1, y1), QPointF(x2, y2))

    def dots(self, x: Array, y: Array, colour: QColor | str, size: float) -> None:
        self.painter.setPen(QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap))
        self.painter.drawPoints(polygon(x, y))

    def coloured_dots(self, x: Array, y: Array, colours: Colours, size: float) -> None:
        self.use_pen(self.theme.colour("muted", 0.6), 0.6)
        for left, top, colour in zip(x.tolist(), y.tolist(), colours.tolist(), strict=True):
            self.painter.setBrush(QColor(*colour))
            self.painter.drawEllipse(QPointF(left, top), size / 2, size / 2)

    @contextmanager
    def saved(self, clip: QRectF | None = None) -> Iterator[None]:
        self.painter.save()
        if clip is not None:
            self.painter.setClipRect(
                clip,
                Qt.ClipOperation.IntersectClip
                if self.painter.hasClipping()
                else Qt.ClipOperation.ReplaceClip,
            )
        try:
            yield
        finally:
            self.painter.restore()


def polygon(x: Array, y: Array) -> QPolygonF:
    points = functions.create_qpolygonf(len(x))
    if len(x):
        functions.ndarray_from_qpolygonf(points)[:] = np.column_stack([x, y])
    return points
