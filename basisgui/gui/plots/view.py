"""One picture on screen: it caches the rendering, and handles the mouse and the keys."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots import opengl, pointing
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.frame import Frame, frame_of
from basisgui.gui.plots.pictures import Direction, Mesh, Notice, Picture, Plot, Surface
from basisgui.gui.plots.surfaces.surface import painted_quads
from basisgui.gui.plots.view_state import ViewState

# Without OpenGL, a surface has few points a side while it changes, and more once it has rested.
_COARSE_POINTS = 28
_FINE_POINTS = 72
_REFINE_MS = 250
_OPENGL_POLL_MS = 50

_STROKE_PIXELS = 7
_DEGREES_PER_PIXEL = 0.5
# The zoom of one key press or one notch of the wheel, which Qt reports as 120 units.
_ZOOM_STEP = 1.2
_WHEEL_NOTCH = 120
_ZOOM_KEYS = {
    Qt.Key.Key_Plus: _ZOOM_STEP,
    Qt.Key.Key_Equal: _ZOOM_STEP,
    Qt.Key.Key_Minus: 1 / _ZOOM_STEP,
}
_ARROW_KEYS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
# An arrow key acts as a drag of so many pixels. It moves a flat plot's view, and so not its data.
_TURN_PIXELS = 12
_PAN_PIXELS = -20


class PlotView(QWidget):
    # The ids of the plot's points that were clicked or boxed.
    picked = Signal(object)
    # The view was double-clicked, or Enter was pressed in it.
    activated = Signal()

    def __init__(self, view_state: ViewState, parent: QWidget) -> None:
        super().__init__(parent)
        self.picture: Picture = Notice("")
        self._view_state = view_state

        self._scene = PlotScene(self)
        self._cache = QPixmap()
        self._cache_key: object = None
        self._is_refining = False
        self._refine_timer = QTimer(self, singleShot=True)
        self._refine_timer.timeout.connect(self._refine)

        # None while the button is up.
        self._press_position: QPointF | None = None
        self._drag_position = QPointF()
        self._is_dragging = False
        self._click_picked = False
        self._rubber_band: QRectF | None = None
        self._stroke = QPolygonF()

        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        view_state.changed.connect(self._update_if_outdated)
        view_state.cursor_moved.connect(self._follow_cursor)

    def present(self, picture: Picture) -> None:
        self.picture = picture
        if isinstance(picture, Plot | Surface):
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._update_if_outdated()

    def clear(self) -> None:
        """Lets go of the picture, whose arrays may be large."""
        self.picture = Notice("")
        self._scene.release()
        self._cache = QPixmap()
        self._cache_key = None

    def forget_press(self) -> None:
        """Lets something else have the click or drag that is under way."""
        self._press_position = None

    @property
    def frame(self) -> Frame | None:
        """The frame of a flat plot as it is zoomed; None for any other picture."""
        if not isinstance(self.picture, Plot):
            return None
        style = self._view_state.look
        frame = frame_of(style.zoomed(self.picture), self._drawn_rect)
        return replace(
            frame, area=QTransform.fromScale(style.magnified, style.magnified).mapRect(frame.area)
        )

    @property
    def _drawn_rect(self) -> QRectF:
        """The rectangle in which the picture is drawn, before it is magnified."""
        return QRectF(QPointF(), QSizeF(self.size()) / self._view_state.look.magnified)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._cache_key != self._current_key():
            self._render()
        style = self._view_state.look
        cursor = self._view_state.cursor
        rect = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._cache)
            canvas = Canvas(painter, style.theme)
            if not self.isEnabled():
                painter.setOpacity(0.75)
                painter.fillRect(rect, QColor(style.theme.paper))
            elif cursor:
                with canvas.saved():
                    painter.scale(style.magnified, style.magnified)
                    pointing.draw_cursor(canvas, self._drawn_rect, self.picture, style, cursor)
            if self._rubber_band is not None:
                canvas.use_pen(style.theme.accent, dash="dashed")
                painter.drawRect(self._rubber_band)
            canvas.use_pen(style.theme.colour("warning", opacity=0.7), width=_STROKE_PIXELS)
            painter.drawPolyline(self._stroke)
            by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if self.hasFocus() and by_keyboard:
                canvas.use_pen(style.theme.accent)
                painter.drawRoundedRect(rect.adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press_position = event.position()
            self._drag_position = event.position()
            self._is_dragging = False
            self._click_picked = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._press_position is None:
            style = self._view_state.look
            inputs = pointing.inputs_at(
                position / style.magnified, self._drawn_rect, self.picture, style
            )
            self._view_state.point_at(inputs)
            return

        distance = (position - self._press_position).manhattanLength()
        if distance > QApplication.startDragDistance() / 2:
            self._is_dragging = True
        if not self._is_dragging:
            return

        has_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        targets = self.picture.targets if isinstance(self.picture, Plot) else None
        if targets and (has_shift or self._rubber_band is not None):
            self._rubber_band = QRectF(self._press_position, position).normalized()
            self.update()
        elif targets and targets.paints:
            self._stroke.append([self._drag_position, position])
            self.update()
        else:
            self._drag(by=position - self._drag_position, held_at=self._press_position)
        self._drag_position = position

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._rubber_band is not None:
            self._click_picked = self._pick(self._rubber_band)
        elif not self._stroke.isEmpty():
            self._pick(self._stroke)
        elif self._press_position is not None and not self._is_dragging:
            self._click_picked = self._pick(event.position())
        self._press_position = None
        self._rubber_band = None
        self._stroke.clear()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._click_picked:
            # Picking toggles, so picking again takes back what the first click did.
            self._pick(event.position())
        self.activated.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / _WHEEL_NOTCH:
            self._zoom(factor=_ZOOM_STEP**notches, about=event.position())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        frame = self.frame
        centre = QPointF() if frame is None else frame.area.center()
        if key in _ARROW_KEYS:
            pixels = _TURN_PIXELS if frame is None else _PAN_PIXELS
            self._drag(by=_ARROW_KEYS[key] * pixels, held_at=centre)
        elif key in _ZOOM_KEYS:
            self._zoom(factor=_ZOOM_KEYS[key], about=centre)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._view_state.point_at(())

    def _current_key(self) -> object:
        """Returns all that the rendering depends on."""
        style = self._view_state.look
        shown: object = (self.picture, style.error_bars)
        if isinstance(self.picture, Plot):
            shown = (style.zoomed(self.picture), style.contours, style.error_bars)
        elif isinstance(self.picture, Surface):
            shown = (self.picture, style.camera, style.mesh_lines)
        return shown, style.theme, style.magnified, self.size(), self.devicePixelRatioF()

    def _render(self) -> None:
        style = self._view_state.look
        ratio = self.devicePixelRatioF()
        self._cache = QPixmap(self.size() * ratio)
        self._cache.fill(QColor(style.theme.paper))
        self._cache_key = self._current_key()
        # A magnified picture is drawn as if for a finer screen.
        self._cache.setDevicePixelRatio(ratio * style.magnified)
        with QPainter(self._cache) as painter:
            canvas = Canvas(painter, style.theme)
            draw(canvas, self._drawn_rect, self.picture, style, self._scene, self._paint_mesh)
        self._cache.setDevicePixelRatio(ratio)
        self._is_refining = False

    def _paint_mesh(self, canvas: Canvas, mesh: Mesh, projection: Projection) -> None:
        if renderer := opengl.renderer():
            ratio = canvas.painter.device().devicePixelRatioF()
            image = renderer.render(mesh, projection, size=self._drawn_rect.size(), ratio=ratio)
            canvas.painter.drawImage(0, 0, image)
        elif self._is_refining:
            painted_quads(most=_FINE_POINTS)(canvas, mesh, projection)
        else:
            painted_quads(most=_COARSE_POINTS)(canvas, mesh, projection)
            # OpenGL starts to load only now, when there is something on screen.
            self._refine_timer.start(0 if opengl.is_loading() else _REFINE_MS)

    def _refine(self) -> None:
        """Renders a surface again: with OpenGL once that has loaded, or else with finer quads."""
        opengl.start_loading()
        if opengl.is_loading():
            self._refine_timer.start(_OPENGL_POLL_MS)
        else:
            self._cache_key = None
            self._is_refining = True
            self.update()

    def _update_if_outdated(self) -> None:
        if self._cache_key != self._current_key():
            self.update()

    def _follow_cursor(self) -> None:
        picture = self.picture
        if isinstance(picture, Surface) or (isinstance(picture, Plot) and picture.inputs):
            self.update()

    def _drag(self, by: QPointF, held_at: QPointF) -> None:
        if frame := self.frame:
            self._show_area(frame, frame.area.translated(-by), mouse=held_at)
        elif isinstance(self.picture, Surface):
            turn = by * _DEGREES_PER_PIXEL
            camera = self._view_state.look.camera.turned(right=-turn.x(), up=turn.y())
            self._view_state.set_camera(camera)

    def _zoom(self, factor: float, about: QPointF) -> None:
        if frame := self.frame:
            top_left = about + (frame.area.topLeft() - about) / factor
            self._show_area(frame, QRectF(top_left, frame.area.size() / factor), mouse=about)
        elif isinstance(self.picture, Surface):
            self._view_state.set_camera(self._view_state.look.camera.zoomed(factor))

    def _show_area(self, frame: Frame, area: QRectF, mouse: QPointF) -> None:
        """Makes the data now under `area` fill the frame. On an axis, the mouse moves only that."""
        assert isinstance(self.picture, Plot)
        x1, y1 = frame.positions_at(area.topLeft())
        x2, y2 = frame.positions_at(area.bottomRight())
        ranges: dict[Direction, list[float]] = {"x": sorted([x1, x2]), "y": sorted([y1, y2])}
        if mouse.y() > frame.area.bottom():
            del ranges["y"]
        elif mouse.x() < frame.area.left():
            del ranges["x"]
        self._view_state.zoom(self.picture, ranges)

    def _pick(self, where: QPointF | QRectF | QPolygonF) -> bool:
        """Emits `picked` for the points at a click, in a box or on a stroke, if there are any."""
        frame = self.frame
        if frame is None or not isinstance(self.picture, Plot) or self.picture.targets is None:
            return False
        if isinstance(where, QRectF):
            ids = pointing.ids_in_box(where, frame, self.picture.targets)
        elif isinstance(where, QPolygonF):
            ids = pointing.ids_along(where, frame, self.picture.targets)
        else:
            ids = pointing.ids_at_point(where, frame, self.picture.targets)
        if len(ids):
            self.picked.emit(ids)
        return len(ids) > 0
