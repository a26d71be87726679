"""Shows a sheet of pictures as tiles, in columns that line up with the cards above."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from basisgui.gui.plots.drawing import MARGIN, cell_rect
from basisgui.gui.plots.pictures import Plot, PlotCell, PlotLayout, Surface
from basisgui.gui.plots.view import PlotView
from basisgui.gui.plots.view_state import ViewState

Place = tuple[int, int | str]
_BANNER, _LOWEST_ROW = 24, 105


class PlotGrid(QFrame):
    picked = Signal(object)
    # A cell's place, and where on the screen its menu was asked for.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, view_state: ViewState, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("paper")
        self.view_state = view_state
        self.plots = PlotLayout(())
        # The row and column of the one cell that fills the board.
        self.enlarged: Place | None = None
        self.views: dict[Place, PlotView] = {}
        self._column_width: int | None = None
        self._scroll = 0
        # Hides the columns that scroll under the margin.
        self._margin = QFrame(self)
        self._margin.setObjectName("paper")
        self._headings: Sequence[str] = ()
        self._banner = QLabel(self, textFormat=Qt.TextFormat.PlainText)
        self._banner.setObjectName("paper")
        self._banner.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def present(self, plots: PlotLayout, headings: Sequence[str] = ()) -> None:
        """`headings` name the columns, for an enlarged plot and for screen readers."""
        self.plots, self._headings = plots, headings
        if self.enlarged and not self.cell_at(self.enlarged):
            self.toggle_enlarged(None)
        self._arrange()

    def set_faded(self, faded: bool) -> None:
        for view in self.views.values():
            view.setEnabled(not faded)

    def align(self, column_width: int, scroll: int) -> None:
        self._column_width, self._scroll = column_width, scroll
        self._arrange()

    def cell_at(self, place: Place) -> PlotCell | None:
        return next((cell for cell in self.plots.cells if (cell.row, cell.column) == place), None)

    def toggle_enlarged(self, place: Place | None) -> None:
        cell = place and self.cell_at(place)
        is_plot = cell is not None and isinstance(cell.picture, Plot | Surface)
        self.enlarged = place if is_plot and place != self.enlarged else None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.enlarged:
            self.toggle_enlarged(None)
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        rect, rects = QRectF(self.rect()), {}
        self._banner.setVisible(self.enlarged is not None)
        if self.enlarged:
            self._banner.setGeometry(0, 0, self.width(), _BANNER)
            self._banner.setText(f"{self._heading(self.enlarged)}  (double-click to go back)")
            rect.setTop(_BANNER)
        plots = self.plots.only(self.enlarged) if self.enlarged else self.plots
        if self.enlarged or self._column_width is None:
            columns = {cell.column for cell in plots.cells} - {"all", "margin"}
            room = rect.width() - MARGIN * any(cell.column == "margin" for cell in plots.cells)
            width, scroll = room // max(len(columns), 1), 0
        else:
            width, scroll = self._column_width, self._scroll
        heights = plots.heights
        if rect.height() < _LOWEST_ROW * len(heights) and len(heights) > 1:
            # Short of room, surfaces give way to heatmaps, which can still be read.
            surfaces = {cell.row for cell in plots.cells if isinstance(cell.picture, Surface)}
            heights = tuple(0 if row in surfaces else h for row, h in enumerate(heights))
        for cell in plots.cells:
            is_margin = cell.column == "margin"
            place = self.enlarged if self.enlarged and not is_margin else (cell.row, cell.column)
            rects[place] = cell, cell_rect(cell, heights, rect, width, scroll).toRect()
        rects = {place: entry for place, entry in rects.items() if entry[1].height()}
        for place, view in self.views.items():
            if place not in rects:
                view.hide()
                view.forget()
        self._margin.setGeometry(self.width() - MARGIN, 0, MARGIN, self.height())
        self._margin.setVisible(self._column_width is not None and not self.enlarged)
        for place, (cell, geometry) in rects.items():
            view = self.views.get(place) or self._new_view(place)
            view.setGeometry(geometry)
            view.present(cell.picture)
            view.setAccessibleName(f"{type(cell.picture).__name__} {self._heading(place)}")
            view.show()

    def _new_view(self, place: Place) -> PlotView:
        view = self.views[place] = PlotView(self.view_state, self)
        if isinstance(place[1], int) and place[1] > 0:
            view.lower()
        view.picked.connect(self.picked)
        view.enlarge.connect(partial(self.toggle_enlarged, place))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._ask_for_menu, place))
        return view

    def _ask_for_menu(self, place: Place, point: QPoint) -> None:
        if (cell := self.cell_at(place)) and isinstance(cell.picture, Plot | Surface):
            self.menu_wanted.emit(place, self.views[place].mapToGlobal(point))

    def _heading(self, place: Place) -> str:
        column = place[1]
        return self._headings[column] if isinstance(column, int) and self._headings else ""
