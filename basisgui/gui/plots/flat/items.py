"""The pyqtgraph item that shows each kind of layer.

Items are given pixels, not data. Qt's transforms lose far-off and tiny ranges, and SVG rounds
coordinates to six digits, which on a date axis is a quarter of an hour.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from basisgui.core.arrays import Array
from basisgui.gui.plots.canvas import Canvas, pen
from basisgui.gui.plots.colours import colours_of
from basisgui.gui.plots.flat.annotations import draw_cells, draw_labels, draw_off_scale
from basisgui.gui.plots.flat.density import density_image
from basisgui.gui.plots.flat.markers import marker, outlined
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.layers import (
    Band,
    Beyond,
    Cells,
    Dots,
    ErrorBars,
    Image,
    Labels,
    Layer,
    Level,
    Line,
    OffScale,
)
from basisgui.gui.plots.pictures import Colours
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Theme

# More dots than this cannot be told apart, and are drawn as a density image.
MAX_DOTS = 2500
# A crowded marker's size, as a share of the distance between markers, and its least size. Pins
# must not hide the map under them, and a ring must leave room for the dot inside it.
_SHRINKING = {"pin": (0.15, 1.2), "halo": (0.3, 5)}
# An image in a vector file is enlarged to about this many pixels a side.
_VECTOR_IMAGE_SIDE = 400
_EVERYWHERE = QRectF(-1e5, -1e5, 2e5, 2e5)
_NO_PEN = QPen(Qt.PenStyle.NoPen)


class Setting(NamedTuple):
    """All that an item's look depends on, apart from its layer."""

    frame: Frame
    theme: Theme
    # The device's pixels in one of the drawing's, and whether that device is an SVG or PDF file.
    pixel_ratio: float
    vector: bool


class _Unbounded:
    """The view box clips every item, so none need spend time on measuring its data."""

    def boundingRect(self) -> QRectF:
        return _EVERYWHERE


class LineItem(_Unbounded, pg.PlotCurveItem):
    def present(self, line: Line, setting: Setting) -> None:
        colour = setting.theme.colour(line.ink, opacity=line.opacity)
        self.setData(
            x=setting.frame.across(line.x),
            y=setting.frame.down(line.y),
            pen=pen(colour, width=line.width, dash=line.dash),
            connect="finite",
            antialias=True,
        )


class BandItem(_Unbounded, pg.PlotCurveItem):
    """One closed curve, since pyqtgraph's FillBetweenItem joins its two edges point by point."""

    def present(self, band: Band, setting: Setting) -> None:
        # The outline runs out along the low edge, and back along the high one.
        known = ~(np.isnan(band.low) | np.isnan(band.high))
        x = np.concatenate([band.x[known], band.x[known][::-1]])
        y = np.concatenate([band.low[known], band.high[known][::-1]])
        self.setData(
            x=setting.frame.across(x),
            y=setting.frame.down(y),
            pen=_NO_PEN,
            brush=setting.theme.colour(band.ink, opacity=band.opacity),
            fillLevel="enclosed",
            antialias=True,
        )


class ErrorBarsItem(pg.ErrorBarItem):
    def present(self, bars: ErrorBars, setting: Setting) -> None:
        top = setting.frame.down(bars.y + bars.sigma)
        bottom = setting.frame.down(bars.y - bars.sigma)
        known = ~np.isnan(top)
        self.setData(
            x=setting.frame.across(bars.x[known]),
            y=(top + bottom)[known] / 2,
            height=(bottom - top)[known],
            pen=pen(setting.theme.colour(bars.ink, opacity=0.6)),
        )


class LevelItem(pg.InfiniteLine):
    def __init__(self) -> None:
        super().__init__(angle=0)

    def present(self, level: Level, setting: Setting) -> None:
        self.setPen(pen(setting.theme.colour(level.ink), dash=level.dash))
        self.setPos(float(setting.frame.down(level.y)))


class BeyondItem(pg.BarGraphItem):
    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=0, y1=0, pen=_NO_PEN)

    def present(self, inside: Beyond, setting: Setting) -> None:
        area = setting.frame.area
        ends = setting.frame.across(np.array([inside.low, inside.high]))
        low, high = np.clip(ends, area.left(), area.right())
        self.setOpts(
            x0=[area.left(), high],
            x1=[low, area.right()],
            y0=area.top(),
            y1=area.bottom(),
            brush=setting.theme.colour("muted", opacity=0.1),
        )


class ColoursItem(pg.ImageItem):
    """An image of ready-made colours."""

    _is_smooth = False

    def fill(self, rect: QRectF, rows: Colours, setting: Setting, smooth: bool = False) -> None:
        """Fill `rect` with an image whose rows run from the top left."""
        if setting.vector and not smooth:
            # Viewers blur an enlarged image, which would smear the cells.
            for axis in (0, 1):
                rows = rows.repeat(max(1, _VECTOR_IMAGE_SIDE // rows.shape[axis]), axis=axis)
        self._is_smooth = smooth
        self.setImage(np.ascontiguousarray(rows), autoLevels=False, axisOrder="row-major")
        self.setRect(rect)

    def paint(self, painter: QPainter, *options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._is_smooth)
        super().paint(painter, *options)


class HeatmapItem(ColoursItem):
    def present(self, image: Image, setting: Setting) -> None:
        """Show only the cells in view, so that deep zooms stay exact and quick."""
        frame = setting.frame
        x_count, y_count = image.colours.values.shape
        x_cells, x_edges = _cells_in_view(frame.x, edges=image.x, count=x_count)
        y_cells, y_edges = _cells_in_view(frame.y, edges=image.y, count=y_count)
        rows = colours_of(image.colours, setting.theme, (x_cells, y_cells)).swapaxes(0, 1)
        if not rows.size:
            self.clear()
            return
        if not frame.y.inverted:
            rows = rows[::-1]
        left, right = frame.across(x_edges)
        bottom, top = frame.down(y_edges)
        rect = QRectF(QPointF(left, top), QPointF(right, bottom)).normalized()
        self.fill(rect, rows, setting, smooth=image.smooth)


class DotsItem(_Unbounded, pg.ScatterPlotItem):
    """Markers, or a density image in their place where too many are in view."""

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._density: ColoursItem | None = None
        self._look: object = None

    def present(self, dots: Dots, setting: Setting) -> None:
        area = setting.frame.area
        x = setting.frame.across(dots.x)
        y = setting.frame.down(dots.y)
        # A dot on the very edge is in view, whatever the round-off.
        in_view = np.abs(x - area.center().x()) <= area.width() / 2 + 0.01
        in_view &= np.abs(y - area.center().y()) <= area.height() / 2 + 0.01
        x, y = x[in_view], y[in_view]

        if len(x) > MAX_DOTS and dots.colours is None:
            self._show_density(x, y, dots, setting)
            return
        if self._density is not None:
            self._density.clear()

        # Crowded dots shrink with the distance between them, down to a size that can be seen.
        distance = np.sqrt(area.width() * area.height() / max(len(x), 1))
        if dots.colours is not None:
            size = round(np.clip(0.75 * distance, 4, 9))
            edge = setting.theme.colour("muted", opacity=0.6)
            style = outlined(size, edge, line_width=0.6)._asdict()
            colours = colours_of(dots.colours, setting.theme, in_view)
            style["brush"] = [_brush(*rgba) for rgba in colours.tolist()]
        else:
            share, least = _SHRINKING.get(dots.shape, (0.25, 2.4))
            size = float(np.clip(share * distance, least, dots.size))
            style = marker(dots.shape, dots.ink, size, setting.theme)._asdict()

        # Markers are stamped from an atlas of small images, except in vector files.
        look = (dots.shape, dots.ink, size, setting.theme, setting.pixel_ratio)
        if look != self._look or dots.colours is not None:
            self.fragmentAtlas.setDevicePixelRatio(setting.pixel_ratio)
            self.fragmentAtlas.clear()
        self._look = look
        self.setData(x=x, y=y, useCache=not setting.vector, **style)

    def _show_density(self, x: Array, y: Array, dots: Dots, setting: Setting) -> None:
        self.clear()
        if self._density is None:
            self._density = ColoursItem()
            self._density.setParentItem(self)
        colour = setting.theme.colour(dots.ink)
        if dots.shape == "cross":
            colour = QColor(setting.theme.error)
        area = setting.frame.area
        self._density.fill(area, density_image(area, x, y, colour), setting)


class AnnotationItem(_Unbounded, pg.GraphicsObject):
    """Plain texts and small marks, of which there can be too many for an item each."""

    def present(self, layer: Labels | OffScale | Cells, setting: Setting) -> None:
        self._layer = layer
        self._setting = setting

    def paint(self, painter: QPainter, *_: Any) -> None:
        canvas = Canvas(painter, self._setting.theme)
        match self._layer:
            case Labels():
                draw_labels(canvas, self._setting.frame, self._layer)
            case OffScale():
                draw_off_scale(canvas, self._setting.frame, self._layer)
            case Cells():
                draw_cells(canvas, self._setting.frame, self._layer)


# Each has a method `present(layer, setting)`, and can be used again for another layer.
ITEMS: dict[type[Layer], type[pg.GraphicsItem]] = {
    Line: LineItem,
    Dots: DotsItem,
    ErrorBars: ErrorBarsItem,
    Band: BandItem,
    Level: LevelItem,
    Beyond: BeyondItem,
    Image: HeatmapItem,
    Labels: AnnotationItem,
    OffScale: AnnotationItem,
    Cells: AnnotationItem,
}


@lru_cache(maxsize=1024)
def _brush(*rgba: int) -> QBrush:
    """Return the same brush for the same colour, so that their markers share a stamp."""
    return QBrush(QColor(*rgba))


def _cells_in_view(scale: Scale, edges: tuple[float, float], count: int) -> tuple[slice, Array]:
    """Return the cells along an axis that are in view or next to it, and their outer edges."""
    low, high = scale.position(np.array(edges))
    step = (high - low) / count
    start = int(np.clip(np.floor((scale.low - low) / step) - 1, 0, count))
    stop = int(np.clip(np.ceil((scale.high - low) / step) + 1, 0, count))
    return slice(start, stop), scale.value(low + step * np.array([start, stop]))
