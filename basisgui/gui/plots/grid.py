"""Shows a layout's pictures as views, in columns that line up with the cards above."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from basisgui.gui.plots.drawing import MARGIN, cell_rect
from basisgui.gui.plots.pictures import Plot, PlotCell, PlotLayout, Surface
from basisgui.gui.plots.view import PlotView
from basisgui.gui.plots.view_state import ViewState

# A cell's row and column.
Place = tuple[int, int | str]

_TITLE_HEIGHT = 24
# In a lower row than this, a surface cannot be read.
_MIN_ROW_HEIGHT = 105


class PlotGrid(QFrame):
    # The ids of the points that were clicked or boxed in one of the views.
    picked = Signal(object)
    # A cell's place, and where on the screen its menu was asked for.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, view_state: ViewState, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("paper")
        self.view_state = view_state
        self.plots = PlotLayout(cells=())
        # The place of the one cell that fills the grid, if any does.
        self.enlarged: Place | None = None
        # A view that is not needed is hidden, and used again later.
        self.views: dict[Place, PlotView] = {}
        self._headings: Sequence[str] = ()
        # None until the cards set it; the columns then share the width equally.
        self._column_width: int | None = None
        self._scroll = 0
        # It clips the columns that scroll. Views must never overlap, since Qt may repaint
        # opaque siblings out of their stacking order.
        self._viewport = QWidget(self)
        self._title = QLabel(self, textFormat=Qt.TextFormat.PlainText)
        self._title.setObjectName("paper")
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def present(self, plots: PlotLayout, headings: Sequence[str] = ()) -> None:
        """Shows the plots. `headings` name the columns, when enlarged and for screen readers."""
        self.plots = plots
        self._headings = headings
        if self.enlarged is not None and self.cell_at(self.enlarged) is None:
            self.enlarged = None
        self._arrange()

    def set_faded(self, faded: bool) -> None:
        for view in self.views.values():
            view.setEnabled(not faded)

    def align(self, column_width: int, scroll: int) -> None:
        """Follows the cards' width, and how far they are scrolled, both in pixels."""
        self._column_width = column_width
        self._scroll = scroll
        self._arrange()

    def cell_at(self, place: Place) -> PlotCell | None:
        for cell in self.plots.cells:
            if (cell.row, cell.column) == place:
                return cell
        return None

    def toggle_enlarged(self, place: Place | None) -> None:
        """Enlarges the plot at `place`. Shows them all if it was enlarged, or if there is none."""
        if place is not None and place != self.enlarged and self._has_plot_at(place):
            self.enlarged = place
        else:
            self.enlarged = None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.enlarged is not None:
            self.toggle_enlarged(None)
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        rect = self.rect()
        plots = self.plots
        self._title.setVisible(self.enlarged is not None)
        if self.enlarged is not None:
            self._title.setGeometry(0, 0, self.width(), _TITLE_HEIGHT)
            self._title.setText(f"{self._heading(self.enlarged)}  (double-click to go back)")
            rect.setTop(_TITLE_HEIGHT)
            plots = plots.only(self.enlarged)

        # The viewport lies between the first column, which stays put, and the margin.
        if self.enlarged is None and self._column_width is not None:
            column_width = self._column_width
            scroll = self._scroll
            viewport = rect.adjusted(column_width, 0, -MARGIN, 0)
        else:
            column_width = _equal_column_width(plots, rect.width())
            scroll = 0
            viewport = rect
        self._viewport.setGeometry(viewport)

        heights = _row_heights(plots, rect.height())
        shown: set[Place] = set()
        for cell in plots.cells:
            place: Place = (cell.row, cell.column)
            if self.enlarged is not None and cell.column != "margin":
                place = self.enlarged
            geometry = cell_rect(cell, heights, QRectF(rect), column_width, scroll).toRect()
            if geometry.height():
                self._show(place, cell, geometry)
                shown.add(place)

        for place, view in self.views.items():
            if place not in shown:
                view.hide()
                view.clear()

    def _show(self, place: Place, cell: PlotCell, geometry: QRect) -> None:
        view = self.views.get(place) or self._add_view(place)
        if view.parent() is self._viewport:
            geometry = geometry.translated(-self._viewport.pos())
        view.setGeometry(geometry)
        view.present(cell.picture)
        view.setAccessibleName(f"{type(cell.picture).__name__} {self._heading(place)}")
        view.show()

    def _add_view(self, place: Place) -> PlotView:
        _, column = place
        parent: QWidget = self
        if isinstance(column, int) and column > 0:
            parent = self._viewport
        view = PlotView(self.view_state, parent)
        view.picked.connect(self.picked)
        view.activated.connect(partial(self.toggle_enlarged, place))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._ask_for_menu, place))
        self.views[place] = view
        return view

    def _ask_for_menu(self, place: Place, point: QPoint) -> None:
        if self._has_plot_at(place):
            self.menu_wanted.emit(place, self.views[place].mapToGlobal(point))

    def _has_plot_at(self, place: Place) -> bool:
        cell = self.cell_at(place)
        return cell is not None and isinstance(cell.picture, Plot | Surface)

    def _heading(self, place: Place) -> str:
        _, column = place
        if isinstance(column, int) and self._headings:
            return self._headings[column]
        return ""


def _equal_column_width(plots: PlotLayout, width: int) -> int:
    columns = {cell.column for cell in plots.cells}
    if "margin" in columns:
        width -= MARGIN
    return width // max(len(columns - {"all", "margin"}), 1)


def _row_heights(plots: PlotLayout, height: int) -> list[float]:
    """Returns the rows' shares. Short of room, surfaces give way to heatmaps, which need less."""
    heights = list(plots.heights)
    if len(heights) > 1 and height < _MIN_ROW_HEIGHT * len(heights):
        for cell in plots.cells:
            if isinstance(cell.picture, Surface):
                heights[cell.row] = 0
    return heights
