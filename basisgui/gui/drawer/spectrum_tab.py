"""The drawer's tab that shows which periods the samples hold."""

from collections.abc import Callable

from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.pages.details.spectrum import has_spectrum, spectrum_plot
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import column


class SpectrumTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self.plot = self._new_plots(view_state)
        self.setLayout(column(self.plot, margins=(8, 0, 8, 0)))
        self._lay_out_tools(self.card)

    def work(self, scene: Scene) -> Callable[[], PlotLayout]:
        dataset = scene.dataset
        if dataset is None or not has_spectrum(dataset):
            return lambda: PlotLayout(())
        position = self.card.chosen
        result = scene.report.results[position]
        period = result.fit.period if isinstance(result, ScoredFit) else None
        colour = scene.report.cards[position].colour
        return lambda: spectrum_plot(dataset, period, colour)

    def present(self, result: PlotLayout) -> None:
        self.plot.present(result)
        self.remark.say("")

    def blank(self) -> None:
        self.plot.present(PlotLayout(()))
