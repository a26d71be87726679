"""A painter with the plots' theme and font, and the few strokes that all plots share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from basisgui.core.arrays import Array
from basisgui.core.text import printable
from basisgui.gui.plots.layers import Dash
from basisgui.gui.plots.pictures import Colours
from basisgui.gui.theme import Ink, Theme

LINE_HEIGHT = 15.0
# For marks on a colour map, which is the same in every theme.
NEAR_BLACK = "#14171d"
WHITE = "#ffffff"

Alignment = Literal["left", "centre", "right"]
# The share of a text's width that lies to the left of its anchor.
_SHARE_ON_THE_LEFT = {"left": 0, "centre": 0.5, "right": 1}
# The lengths of a dash and of a gap, in widths of the pen.
_DASH_PATTERNS = {"dashed": [4.0, 2.5], "dotted": [1.0, 2.0]}


def pen(colour: QColor | str, width: float = 1.0, dash: Dash = "solid") -> QPen:
    """Return a pen that grows with the drawing, unlike pyqtgraph's, which SVG viewers misdraw."""
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dash != "solid":
        made.setDashPattern(_DASH_PATTERNS[dash])
    return made


def font(size: int = 11, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(size)
    made.setBold(bold)
    return made


def text_width(text: str) -> float:
    """Return the width of a text in the plots' usual font."""
    return QFontMetricsF(font()).horizontalAdvance(text)


class Canvas:
    """It draws what pyqtgraph has no item for: plain text, and the box around a surface."""

    def __init__(self, painter: QPainter, theme: Theme, vector: bool = False) -> None:
        self.painter = painter
        self.theme = theme
        # Whether the painter writes SVG or PDF.
        self.vector = vector
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.use_font()

    def use_font(self, size: int = 11, bold: bool = False) -> None:
        self.painter.setFont(font(size, bold))
        self._metrics = QFontMetricsF(self.painter.font())

    def use_pen(self, colour: QColor | str, width: float = 1.0, dash: Dash = "solid") -> None:
        """Set the pen, and take the brush away."""
        self.painter.setPen(pen(colour, width, dash))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def text_width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Alignment = "centre",
        ink: Ink | QColor = "muted",
        room: float | None = None,
    ) -> None:
        """Draw plain text, centred on the height y, and elided if it is wider than `room`."""
        if room is not None:
            text = self._metrics.elidedText(printable(text), Qt.TextElideMode.ElideMiddle, room)
        if not isinstance(ink, QColor):
            ink = self.theme.colour(ink)
        left = x - _SHARE_ON_THE_LEFT[align] * self.text_width(text)
        baseline = y + self._metrics.capHeight() / 2
        self.painter.setPen(ink)
        self.painter.drawText(QPointF(left, baseline), text)

    def vertical_text(self, x: float, y: float, text: str, room: float) -> None:
        """Draw text that reads upwards, centred on (x, y)."""
        with self.saved():
            self.painter.translate(x, y)
            # A single letter reads better unturned.
            if len(text) > 1:
                self.painter.rotate(-90)
            self.text(0, 0, text, room=room)

    def segment(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.painter.drawLine(QPointF(x1, y1), QPointF(x2, y2))

    def circle(self, x: float, y: float, radius: float) -> None:
        self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def dots(self, x: Array, y: Array, colour: QColor | str, size: float) -> None:
        self.painter.setPen(QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap))
        self.painter.drawPoints(polygon(x, y))

    def coloured_dots(self, x: Array, y: Array, colours: Colours, size: float) -> None:
        self.use_pen(self.theme.colour("muted", opacity=0.6), width=0.6)
        for dot_x, dot_y, rgba in zip(x.tolist(), y.tolist(), colours.tolist(), strict=True):
            self.painter.setBrush(QColor(*rgba))
            self.circle(dot_x, dot_y, radius=size / 2)

    @contextmanager
    def saved(self, clip: QRectF | None = None) -> Iterator[None]:
        """Restore the painter's state afterwards. Meanwhile it paints only inside `clip`."""
        self.painter.save()
        if clip is not None:
            operation = Qt.ClipOperation.ReplaceClip
            if self.painter.hasClipping():
                operation = Qt.ClipOperation.IntersectClip
            self.painter.setClipRect(clip, operation)
        try:
            yield
        finally:
            self.painter.restore()


def polygon(x: Array, y: Array) -> QPolygonF:
    """Return the points as a polygon, filled through its buffer and not one by one."""
    points = functions.create_qpolygonf(len(x))
    if len(x):
        functions.ndarray_from_qpolygonf(points)[:] = np.column_stack([x, y])
    return points
