"""A picture that the mouse and the keys can move, zoom, turn and pick points of."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots import pointing
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.picture_widget import PictureWidget
from basisgui.gui.plots.pictures import Direction, Plot, Surface
from basisgui.gui.plots.view_state import ViewState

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


class PlotView(PictureWidget):
    # The ids of the plot's points that were clicked or boxed.
    picked = Signal(object)
    # The view was double-clicked, or Enter was pressed in it.
    activated = Signal()

    def __init__(self, view_state: ViewState, parent: QWidget) -> None:
        super().__init__(view_state, parent)
        # None while the button is up.
        self._press_position: QPointF | None = None
        self._drag_position = QPointF()
        self._is_dragging = False
        self._click_picked = False
        self._rubber_band: QRectF | None = None
        self._stroke = QPolygonF()

        self.setMouseTracking(True)

    def forget_press(self) -> None:
        """Let something else have the click or drag that is under way."""
        self._press_position = None

    def paint_overlay(self, canvas: Canvas) -> None:
        """Draw the box or the stroke that is being dragged."""
        if self._rubber_band is not None:
            canvas.use_pen(canvas.theme.accent, dash="dashed")
            canvas.painter.drawRect(self._rubber_band)
        canvas.use_pen(canvas.theme.colour("warning", opacity=0.7), width=_STROKE_PIXELS)
        canvas.painter.drawPolyline(self._stroke)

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
        """Make the data now under `area` fill the frame. On an axis, the mouse moves only that."""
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
        """Emit `picked` for the points at a click, in a box or on a stroke, if there are any."""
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
