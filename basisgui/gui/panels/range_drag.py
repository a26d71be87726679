"""Ctrl and a drag along an input's axis limit the fit to that range."""

import math

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QRubberBand

from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.view import PlotView
from basisgui.gui.store import Store

# In pixels. A shorter drag is a click that slipped.
_SHORTEST_DRAG = 12


class RangeDragger(QObject):
    def __init__(self, store: Store, grid: PlotGrid) -> None:
        super().__init__(grid)
        self._store = store
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, grid)
        # Where the drag that is under way began.
        self._start: float | None = None
        for watched in (grid, *grid.views.values()):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QChildEvent) and event.polished():
            event.child().installEventFilter(self)
        elif isinstance(event, QMouseEvent) and isinstance(watched, PlotView):
            self._follow(watched, event)
        return False

    def _follow(self, view: PlotView, event: QMouseEvent) -> None:
        if event.type() == QEvent.Type.MouseButtonPress:
            has_ctrl = event.modifiers() == Qt.KeyboardModifier.ControlModifier
            begins = has_ctrl and event.button() == Qt.MouseButton.LeftButton
            self._start = event.position().x() if begins else None
        if self._start is None:
            return
        name = self._input_of(view)
        frame = view.frame
        is_released = not event.buttons() & Qt.MouseButton.LeftButton
        left, right = sorted([self._start, event.position().x()])
        is_drag = right - left >= _SHORTEST_DRAG
        self._band.setVisible(bool(name) and is_drag and not is_released)
        if is_released:
            self._start = None
        if name is None or frame is None:
            return

        view.forget_press()
        band = QRectF(left, frame.area.top(), right - left, frame.area.height())
        self._band.setGeometry(band.intersected(frame.area).toRect().translated(view.pos()))
        self._band.raise_()
        if is_drag and event.type() == QEvent.Type.MouseButtonRelease:
            ends = _input_at(frame, left), _input_at(frame, right)
            self._store.edit(
                "limit the range",
                lambda study: study.but(fitting=study.fitting.limited(name, ends)),
            )

    def _input_of(self, view: PlotView) -> str | None:
        """Return the name of the table's input that runs across the view, if one does."""
        study = self._store.study
        plot = view.picture
        source = study.fitting.source
        if study.experiment is not study.fitting or source.kind != "table" or source.lacks_data:
            return None
        if isinstance(plot, Plot) and plot.x.label in source.observe().input_names:
            return plot.x.label
        return None


def _input_at(frame: Frame, pixel: float) -> float:
    """Return the input there, with no more digits than a pixel tells."""
    x, beside = (frame.data_at(QPointF(each, 0))[0] for each in (pixel, pixel + 1))
    return round(x, -math.floor(math.log10(abs(beside - x) or 1))) + 0.0
