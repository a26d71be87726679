"""Lets the mouse take hold of a plot's movable points, ahead of the view's own panning."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from basisgui.gui.plots import pointing
from basisgui.gui.plots.pictures import Plot, Targets
from basisgui.gui.plots.view import PlotView

_LEFT = Qt.MouseButton.LeftButton


class PointDragger(QObject):
    """Watches views for plots with movable targets. Each signal carries the view first."""

    # The id of the point that a drag has taken hold of.
    grabbed = Signal(object, int)
    # The pixel that it was dragged to.
    moved = Signal(object, QPointF)
    dropped = Signal(object)
    # A pixel that was clicked with Ctrl, or plainly where the plot adds points.
    clicked = Signal(object, QPointF)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # Where the left button went down, and the id of any point that it holds.
        self._press: QPointF | None = None
        self._held: int | None = None
        self._is_dragging = False

    def watch(self, view: PlotView) -> None:
        view.installEventFilter(self)

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and isinstance(view, PlotView)):
            return False
        match event.type():
            case QEvent.Type.MouseButtonPress if event.button() == _LEFT:
                self._start(view, event)
            case QEvent.Type.MouseButtonDblClick if event.button() == _LEFT:
                # Where its first click has added a point, it must not also enlarge the plot.
                targets = movable_targets(view)
                return targets is not None and (targets.adds or _has_ctrl(event))
            case QEvent.Type.MouseMove:
                return self._move(view, event)
            case QEvent.Type.MouseButtonRelease if event.button() == _LEFT:
                self._finish(view, event)
        return False

    def _start(self, view: PlotView, event: QMouseEvent) -> None:
        self._press = event.position()
        self._is_dragging = False
        self._held = None
        if event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self._held = id_under(view, event.position())

    def _move(self, view: PlotView, event: QMouseEvent) -> bool:
        """Return whether the move is part of dragging a point."""
        if self._press is not None and not event.buttons() & _LEFT:
            # The release went elsewhere, as it does when a view is hidden.
            self._is_dragging = True
            self._finish(view, event)
        if self._press is None:
            if id_under(view, event.position()) is None:
                view.unsetCursor()
            else:
                view.setCursor(Qt.CursorShape.OpenHandCursor)
            return False

        distance = (event.position() - self._press).manhattanLength()
        if not self._is_dragging and distance > QApplication.startDragDistance() / 2:
            self._is_dragging = True
            if self._held is not None:
                view.forget_press()
                self.grabbed.emit(view, self._held)
        if self._is_dragging and self._held is not None:
            self.moved.emit(view, event.position())
        return self._held is not None

    def _finish(self, view: PlotView, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        targets = movable_targets(view)
        if press is None:
            return
        if self._is_dragging:
            if self._held is not None:
                self.dropped.emit(view)
        elif targets is not None:
            is_free = id_under(view, press) is None
            if _has_ctrl(event) or (targets.adds and is_free):
                view.forget_press()
                self.clicked.emit(view, press)


def movable_targets(view: PlotView) -> Targets | None:
    plot = view.picture
    if isinstance(plot, Plot) and plot.targets is not None and plot.targets.movable:
        return plot.targets
    return None


def id_under(view: PlotView, pixel: QPointF) -> int | None:
    """Return the id of the movable point at a pixel, if there is one."""
    targets = movable_targets(view)
    if targets is None or view.frame is None:
        return None
    ids = pointing.ids_at_point(pixel, view.frame, targets)
    return int(ids[0]) if len(ids) else None


def _has_ctrl(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
