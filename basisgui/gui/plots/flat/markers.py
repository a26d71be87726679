"""The look of each shape of marker, in the terms of pyqtgraph's scatter plots."""

from functools import lru_cache
from typing import NamedTuple

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen, QTransform

from basisgui.gui.plots.canvas import NEAR_BLACK, WHITE, Canvas, pen
from basisgui.gui.plots.layers import Shape
from basisgui.gui.theme import Ink, Theme

# A symbol fills this share of its size, which leaves room for an outline in pyqtgraph's atlas.
_FILL = 0.7
# A smaller marker than this, in pixels, is all outline.
_LEAST_OUTLINED = 2.5


def _disc() -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), _FILL / 2, _FILL / 2)
    return path


def _cross() -> QPainterPath:
    path = QPainterPath()
    for side in (-1, 1):
        path.moveTo(-1, -side)
        path.lineTo(1, side)
    return QTransform.fromScale(_FILL / 2, _FILL / 2).map(path)


def _arrow() -> QPainterPath:
    """Return an arrowhead that points up."""
    path = QPainterPath()
    path.addPolygon([QPointF(0, -_FILL / 2), QPointF(-_FILL / 2, 0.25), QPointF(_FILL / 2, 0.25)])
    return path


_ARROW = _arrow()
_DISC = _disc()
_CROSS = _cross()


class Marker(NamedTuple):
    symbol: QPainterPath
    size: float
    pen: QPen
    brush: QBrush


# pyqtgraph knows a marker's stamp by the identity of its pen and brush.
@lru_cache(maxsize=256)
def marker(shape: Shape, ink: Ink, size: float, theme: Theme) -> Marker:
    """Return the marker of a point that is about `size` pixels wide."""
    colour = theme.colour(ink)
    match shape:
        case "dot":
            return Marker(_DISC, size / _FILL, QPen(Qt.PenStyle.NoPen), QBrush(colour))
        case "arrow":
            return Marker(_ARROW, (size + 2) / _FILL, QPen(Qt.PenStyle.NoPen), QBrush(colour))
        case "ring":
            return outlined(size, colour, line_width=1.1, fill=theme.paper)
        case "pin" if size < _LEAST_OUTLINED:
            return marker("dot", ink, size, theme)._replace(brush=QBrush(QColor(NEAR_BLACK)))
        case "pin":
            # Light inside dark shows on any colour of a map.
            return outlined(size - 0.3, NEAR_BLACK, line_width=0.9, fill=WHITE)
        case "halo":
            return outlined(size + 2, colour, line_width=1.5)
        case "cross":
            return outlined(size + 2, theme.error, line_width=1.5)._replace(symbol=_CROSS)


def outlined(width: float, colour: QColor | str, line_width: float, fill: str = "") -> Marker:
    """Return a circle. Its pen is measured in sizes of the symbol, as that is drawn to scale."""
    size = width / _FILL
    brush = QBrush(QColor(fill)) if fill else QBrush()
    return Marker(symbol=_DISC, size=size, pen=pen(colour, line_width / size), brush=brush)


def draw_marker(canvas: Canvas, x: float, y: float, look: Marker, flipped: bool = False) -> None:
    """Draw one marker, which is upside down if it is `flipped`."""
    with canvas.saved():
        canvas.painter.translate(x, y)
        if flipped:
            canvas.painter.scale(1, -1)
        drawSymbol(canvas.painter, *look)
