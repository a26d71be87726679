"""A pyqtgraph scene that draws one flat picture at a time, for the screen and figures alike."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsScene

from basisgui.gui.plots.canvas import Canvas, pen
from basisgui.gui.plots.flat.axis import Axis, Side
from basisgui.gui.plots.flat.items import ITEMS, Setting
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.layers import Image, Layer
from basisgui.gui.plots.ticks import Ticks


class PlotScene(QGraphicsScene):
    """Items are costly to make, so they are kept, and each is updated only if its layer changed."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._axes: dict[Side, Axis] = {}
        self._pool: dict[type[Layer], list[pg.GraphicsItem]] = defaultdict(list)
        # What each item that is in use shows.
        self._shown: dict[pg.GraphicsItem, tuple[Layer, Setting]] = {}

    def draw(
        self,
        canvas: Canvas,
        rect: QRectF,
        frame: Frame,
        layers: Sequence[Layer],
        sides: dict[Side, bool],
    ) -> dict[Side, Ticks]:
        """Draw the layers with an axis on each of `sides`, which also says if it has labels.

        Returns the ticks of those axes.
        """
        self._place_box(frame.area)
        self._box.setBorder(pen(canvas.theme.border))
        setting = Setting(
            frame=frame,
            theme=canvas.theme,
            pixel_ratio=canvas.painter.device().devicePixelRatioF(),
            vector=canvas.vector,
        )
        self._show_layers(layers, setting)

        # An image would cover the grid lines.
        has_grid = not any(isinstance(layer, Image) for layer in layers)
        for side, has_labels in sides.items():
            self._axis(side).present(
                frame, canvas.theme, rect, has_grid=has_grid, has_labels=has_labels
            )
        for side, axis in self._axes.items():
            # pyqtgraph takes away the width of a hidden axis, and does not give it back.
            axis.setOpacity(float(side in sides))

        with canvas.saved():
            # Straight lines are crisp without it, and curves switch it on for themselves.
            canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.render(canvas.painter, rect, rect)
        return {side: self._axes[side].ticks for side in sides}

    def release(self) -> None:
        """Let go of the layers, whose arrays may be large."""
        for item in self._shown:
            item.hide()
        self._shown = {}

    @cached_property
    def _box(self) -> pg.ViewBox:
        box = pg.ViewBox(invertY=True, enableMouse=False, enableMenu=False)
        self.addItem(box)
        return box

    def _place_box(self, area: QRectF) -> None:
        """Make the box cover the area, with the scene's pixels as its own coordinates."""
        if self._box.geometry() != area:
            self._box.setGeometry(area)
            self._box.setRange(area, padding=0)
            self._box.updateMatrix()

    def _axis(self, side: Side) -> Axis:
        if side not in self._axes:
            axis = self._axes[side] = Axis(side, self._box)
            axis.linkedViewChanged(self._box)
            self.addItem(axis)
        return self._axes[side]

    def _show_layers(self, layers: Sequence[Layer], setting: Setting) -> None:
        shown: dict[pg.GraphicsItem, tuple[Layer, Setting]] = {}
        for depth, layer in enumerate(layers):
            free = (item for item in self._pool[type(layer)] if item not in shown)
            item = next(free, None) or self._add_item(type(layer))
            shown[item] = (layer, setting)
            if self._shown.get(item) != shown[item]:
                item.present(layer, setting)
            item.setZValue(depth)
            item.show()
        for item in self._shown.keys() - shown.keys():
            item.hide()
        self._shown = shown

    def _add_item(self, kind: type[Layer]) -> pg.GraphicsItem:
        item = ITEMS[kind]()
        self._box.addItem(item, ignoreBounds=True)
        self._pool[kind].append(item)
        return item
