"""One picture on screen. It keeps its rendering, so that the cursor redraws no data."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from basisgui.gui.plots import opengl, pointing
from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.frame import Frame, frame_of
from basisgui.gui.plots.pictures import Mesh, Notice, Picture, Plot, Surface
from basisgui.gui.plots.surfaces.surface import painted_quads
from basisgui.gui.plots.view_state import ViewState

# Without OpenGL, a surface has few points a side while it changes, and more once it has rested.
_COARSE_POINTS = 28
_FINE_POINTS = 72
_REFINE_MS = 250
_OPENGL_POLL_MS = 50


class PictureWidget(QWidget):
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
        """Let go of the picture, whose arrays may be large."""
        self.picture = Notice("")
        self._scene.release()
        self._cache = QPixmap()
        self._cache_key = None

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
            self.paint_overlay(canvas)
            by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if self.hasFocus() and by_keyboard:
                canvas.use_pen(style.theme.accent)
                painter.drawRoundedRect(rect.adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)

    def paint_overlay(self, canvas: Canvas) -> None:
        """Draw whatever a subclass shows over the picture."""

    def _current_key(self) -> object:
        """Return all that the rendering depends on."""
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
        """Render a surface again: with OpenGL once that has loaded, or else with finer quads."""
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
