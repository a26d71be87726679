"""One picture on screen: keeps its rendering, and turns the mouse and keys into looking."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots import opengl, pointing
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.frame import Frame, frame_of
from basisgui.gui.plots.pictures import Mesh, Notice, Picture, Plot, Surface
from basisgui.gui.plots.surface import painted_quads
from basisgui.gui.plots.view_state import ViewState

# Points a side of a surface painted without OpenGL: while things change, and once they rest.
_COARSE, _FINE, _REST_MS = 28, 72, 250
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.2, Qt.Key.Key_Equal: 1.2, Qt.Key.Key_Minus: 1 / 1.2}


class PlotView(QWidget):
    # The ids of the plot's targets that were clicked or boxed.
    picked = Signal(object)
    activated = Signal()

    def __init__(self, view_state: ViewState, parent: QWidget) -> None:
        super().__init__(parent)
        self.picture: Picture = Notice("")
        self._view_state = view_state
        self._rendering = QPixmap()
        self._rendered: object = None
        self._press: QPointF | None = None
        self._last = QPointF()
        self._dragged = self._clicked = self._resting = False
        self._box: QRectF | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._refine)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        view_state.changed.connect(self._update_if_outdated)
        view_state.cursor_moved.connect(self._follow_cursor)

    def present(self, picture: Picture) -> None:
        self.picture = picture
        is_plot = isinstance(picture, Plot | Surface)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if is_plot else Qt.FocusPolicy.NoFocus)
        self._update_if_outdated()

    def clear(self) -> None:
        """Lets go of the picture, whose arrays may be large."""
        self.picture, self._rendered, self._rendering = Notice(""), None, QPixmap()

    @property
    def frame(self) -> Frame | None:
        if not isinstance(self.picture, Plot):
            return None
        return frame_of(self._view_state.look.zoomed(self.picture), QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._rendered != self._state():
            self._render()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._rendering)
            canvas = Canvas(painter, self._view_state.look.theme)
            if not self.isEnabled():
                painter.setOpacity(0.75)
                painter.fillRect(self.rect(), QColor(canvas.theme.paper))
            elif self._view_state.cursor:
                pointing.draw_cursor(canvas, QRectF(self.rect()), self.picture, self._view_state)
            if self._box is not None:
                canvas.use_pen(canvas.theme.accent, 1, "dashed")
                painter.drawRect(self._box)
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                canvas.use_pen(canvas.theme.accent)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._last = event.position(), event.position()
            self._dragged = self._clicked = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._press is None:
            rect = QRectF(self.rect())
            self._view_state.point_at(
                pointing.inputs_at(position, rect, self.picture, self._view_state)
            )
            return
        self._dragged |= (
            position - self._press
        ).manhattanLength() > QApplication.startDragDistance() / 2
        if not self._dragged:
            return
        boxing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or self._box is not None
        if boxing and isinstance(self.picture, Plot) and self.picture.targets:
            self._box = QRectF(self._press, position).normalized()
            self.update()
        else:
            self._drag(position - self._last)
        self._last = position

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is not None and (self._box is not None or not self._dragged):
            self._clicked = self._pick(self._box or event.position())
        self._press = self._box = None
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._clicked:
            # Picking toggles, so picking again takes back what the first click did.
            self._pick(event.position())
        self.activated.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self._zoom(1.2 ** (event.angleDelta().y() / 120), event.position())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self._drag(QPointF(*_ARROWS[key]) * (12 if self.frame is None else -20))
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key], (self.frame.area if self.frame else QRectF()).center())
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._view_state.point_at(())

    def _state(self) -> object:
        """All that the rendering depends on."""
        view_state, picture = self._view_state, self.picture
        seen = view_state.look.zoomed(picture) if isinstance(picture, Plot) else picture
        camera = isinstance(picture, Surface) and view_state.look.camera
        return seen, camera, view_state.look.theme, self.size(), self.devicePixelRatioF()

    def _render(self) -> None:
        ratio = self.devicePixelRatioF()
        self._rendering = QPixmap(self.size() * ratio)
        self._rendering.setDevicePixelRatio(ratio)
        self._rendering.fill(QColor(self._view_state.look.theme.paper))
        self._rendered = self._state()
        with QPainter(self._rendering) as painter:
            canvas = Canvas(painter, self._view_state.look.theme)
            draw(canvas, QRectF(self.rect()), self.picture, self._view_state.look, self._paint_mesh)
        self._resting = False

    def _paint_mesh(self, canvas: Canvas, mesh: Mesh, projection: Projection) -> None:
        if renderer := opengl.renderer():
            image = renderer.render(mesh, projection, QSizeF(self.size()), self.devicePixelRatioF())
            canvas.painter.drawImage(0, 0, image)
            return
        painted_quads(_FINE if self._resting else _COARSE)(canvas, mesh, projection)
        if not self._resting:
            self._rest.start(0 if opengl.is_loading() else _REST_MS)

    def _refine(self) -> None:
        opengl.start_loading()
        if opengl.is_loading():
            self._rest.start(_REST_MS // 5)
        else:
            self._rendered, self._resting = None, True
            self.update()

    def _update_if_outdated(self) -> None:
        if self._rendered != self._state():
            self.update()

    def _follow_cursor(self) -> None:
        picture = self.picture
        if isinstance(picture, Surface) or (isinstance(picture, Plot) and picture.inputs):
            self.update()

    def _drag(self, by: QPointF) -> None:
        if frame := self.frame:
            self._show_area(frame.area.translated(-by))
        elif isinstance(self.picture, Surface):
            self._view_state.look_from(
                self._view_state.look.camera.turned(-0.5 * by.x(), 0.5 * by.y())
            )

    def _zoom(self, factor: float, about: QPointF) -> None:
        if frame := self.frame:
            corner = about + (frame.area.topLeft() - about) / factor
            self._show_area(QRectF(corner, frame.area.size() / factor))
        elif isinstance(self.picture, Surface):
            self._view_state.look_from(self._view_state.look.camera.zoomed(factor))

    def _show_area(self, area: QRectF) -> None:
        assert self.frame and isinstance(self.picture, Plot)
        corners = np.array(
            [self.frame.data_at(area.topLeft()), self.frame.data_at(area.bottomRight())]
        )
        x, y = np.sort(corners, axis=0).T.tolist()
        self._view_state.zoom({self.picture.x: x, self.picture.y: y})

    def _pick(self, place: QPointF | QRectF) -> bool:
        if not (isinstance(self.picture, Plot) and self.picture.targets and self.frame):
            return False
        ids = pointing.targets_at(place, self.frame, self.picture.targets)
        if len(ids):
            self.picked.emit(ids)
        return bool(len(ids))
