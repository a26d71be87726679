"""The drawer's tab that lists every score of every card."""

from collections.abc import Callable

from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.reports import TableContent
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import (
    column,
)


class ScoresTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self.view = TableView("scores", view_state)
        self.setLayout(column(self.view, margins=(8, 0, 8, 0)))
        self._lay_out_tools(self.view.copy_button())

    def work(self, scene: Scene) -> Callable[[], TableContent]:
        return scene.report.scores

    def present(self, result: TableContent) -> None:
        self.view.present(result)

    def blank(self) -> None:
        self.view.blank()
