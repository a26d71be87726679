"""The drawer's tab that shows whether a card's residuals look like noise."""

from collections.abc import Callable

from basisgui.core.fitting.results.diagnostics import Diagnostics
from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.pages.details.residual_plots import residual_plots
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import column, label


class ResidualsTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self.sentence = label(name="verdict", wrap=True)
        self.plots = self._new_plots(view_state)
        layout = column(self.sentence, self.plots, spacing=2, margins=(12, 0, 8, 0))
        layout.setStretchFactor(self.plots, 1)
        self.setLayout(layout)
        self._lay_out_tools(self.card)

    def work(self, scene: Scene) -> Callable[[], tuple[str, PlotLayout]]:
        position = self.card.chosen

        def judge() -> tuple[str, PlotLayout]:
            diagnostics = Diagnostics(scene.report.success(position).fit)
            plots = residual_plots(diagnostics, ink=scene.report.cards[position].colour)
            cells = (PlotCell(plot, row=0, column=place) for place, plot in enumerate(plots))
            return diagnostics.sentence, PlotLayout(tuple(cells))

        return judge

    def present(self, result: tuple[str, PlotLayout]) -> None:
        sentence, plots = result
        self.sentence.setText(sentence)
        self.plots.present(plots)
        self.remark.say("")

    def blank(self) -> None:
        self.present(("", PlotLayout(())))
