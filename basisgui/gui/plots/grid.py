"""Shows a layout's pictures as views."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from basisgui.gui.plots.arranging.arrangement import arrange_plainly
from basisgui.gui.plots.layout import Place, PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Bars, Plot, Surface
from basisgui.gui.plots.view import PlotView
from basisgui.gui.plots.view_state import ViewState


class PlotGrid(QFrame):
    # The ids of the points that were clicked or boxed in one of the views.
    picked = Signal(object)
    # A cell's place, and where on the screen its menu was asked for.
    menu_wanted = Signal(object, QPoint)
    view_added = Signal(object)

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

    def present(self, plots: PlotLayout, headings: Sequence[str] = ()) -> None:
        """Show the plots. `headings` name the columns for screen readers."""
        self.plots = plots
        self._headings = headings
        if self.enlarged is not None and not self._has_plot_at(self.enlarged):
            self.enlarged = None
        self.arrange()

    def set_faded(self, faded: bool) -> None:
        for view in self.views.values():
            view.setEnabled(not faded)

    def toggle_enlarged(self, place: Place | None) -> None:
        """Enlarge the plot at `place`. Show them all if it was enlarged, or if there is none."""
        if place is not None and place != self.enlarged and self._has_plot_at(place):
            self.enlarged = place
        else:
            self.enlarged = None
        self.arrange()

    def arrange(self) -> None:
        """Give each picture that is to be shown a view, in its place."""
        plots = self.plots
        if self.enlarged is not None:
            plots = plots.only(self.enlarged)
        placed = {(cell.row, cell.column): (cell, rect) for cell, rect in self.place(plots)}
        for place, view in self.views.items():
            if place not in placed:
                view.hide()
                view.clear()
        for place, (cell, rect) in placed.items():
            view = self.views.get(place) or self._add_view(place)
            view.setGeometry(rect.toRect())
            view.present(cell.picture)
            view.setAccessibleName(f"{type(cell.picture).__name__} {self._heading(place)}")
            view.show()

    def place(self, plots: PlotLayout) -> list[tuple[PlotCell, QRectF]]:
        """Return the cells that there is room for, each with its rectangle."""
        return arrange_plainly(plots, QRectF(self.rect())).cells

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.enlarged is not None:
            self.toggle_enlarged(None)
        else:
            super().keyPressEvent(event)

    def _add_view(self, place: Place) -> PlotView:
        view = PlotView(self.view_state, self)
        # Whatever else stands in the grid may reach over a view's edge.
        view.lower()
        view.picked.connect(self.picked)
        view.activated.connect(partial(self.toggle_enlarged, place))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._ask_for_menu, place))
        self.views[place] = view
        self.view_added.emit(view)
        return view

    def _ask_for_menu(self, place: Place, point: QPoint) -> None:
        if self._has_plot_at(place):
            self.menu_wanted.emit(place, self.views[place].mapToGlobal(point))

    def _has_plot_at(self, place: Place) -> bool:
        cell = self.plots.cell_at(place)
        return cell is not None and isinstance(cell.picture, Plot | Surface | Bars)

    def _heading(self, place: Place) -> str:
        _, column = place
        if isinstance(column, int) and column < len(self._headings):
            return self._headings[column]
        return ""
