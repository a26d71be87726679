"""The menu that a right click on a plot opens."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from basisgui.gui.menus.actions import add_action, add_alternatives, filled_when_shown
from basisgui.gui.menus.axes import add_drawing_actions
from basisgui.gui.menus.exports import add_figure_actions
from basisgui.gui.panels.block_grid import BlockGrid
from basisgui.gui.panels.sample_editor import SampleEditor
from basisgui.gui.plots.layout import Place
from basisgui.gui.session.exporting import Exporter
from basisgui.gui.store import Store

_ERROR_UNITS = {
    False: "In the output's units",
    True: "In percent",
    None: "In percent if the values span decades",
}


class PlotMenu(QMenu):
    def __init__(
        self,
        store: Store,
        plot_grid: BlockGrid,
        sample_editor: SampleEditor,
        exporter: Exporter,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._store = store
        self._plot_grid = plot_grid
        self._sample_editor = sample_editor
        self._exporter = exporter
        # The View menu has this one too.
        self.error_units = filled_when_shown("Show &errors", window, self._fill_error_units)
        plot_grid.menu_wanted.connect(self._open)

    def _open(self, place: Place, point: QPoint) -> None:
        grid = self._plot_grid
        view = grid.views[place]
        self.clear()
        self._sample_editor.add_actions(self, view, pixel=view.mapFromGlobal(point).toPointF())
        title = "Show all plots" if grid.enlarged else "Enlarge"
        add_action(self, title, partial(grid.toggle_enlarged, place))
        add_action(self, "Reset views", grid.reset_views)
        self.addSeparator()
        add_drawing_actions(self, view, grid.view_state, at=point)
        if self._store.study.view.page == "compare":
            self.addMenu(self.error_units)
        self.addSeparator()
        add_figure_actions(self, self._exporter, noun="Plot", place=place)
        self.popup(point)

    def _fill_error_units(self, menu: QMenu) -> None:
        store = self._store
        add_alternatives(
            menu,
            titles=_ERROR_UNITS,
            chosen=store.study.view.percent,
            choose=lambda percent: store.look(percent=percent),
        )
