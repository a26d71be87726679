"""The drawer's tabs, and when each is offered."""

from basisgui.core.study.fitting import Fitting
from basisgui.gui.drawer.basis_tab import BasisTab
from basisgui.gui.drawer.data_tab import DataTab
from basisgui.gui.drawer.drawer import Drawer
from basisgui.gui.drawer.formula_tab import FormulaTab
from basisgui.gui.drawer.residuals_tab import ResidualsTab
from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.drawer.scores_tab import ScoresTab
from basisgui.gui.drawer.search_tab import SearchTab
from basisgui.gui.drawer.spectrum_tab import SpectrumTab
from basisgui.gui.drawer.values_tab import ValuesTab
from basisgui.gui.drawer.weights_tab import WeightsTab
from basisgui.gui.pages.details.spectrum import has_spectrum
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.opening import Opener
from basisgui.gui.store import Store
from basisgui.gui.worker import Worker

_TIPS = {
    "Scores": "Every score of every card.",
    "Weights": "The weight, or coefficient, of each term of the selected card.",
    "Formula": "The selected card as an equation and as code.",
    "Data": "The table's rows, and which columns are fitted.",
    "Best": "A ranking of every basis and order.",
    "Basis": "The functions that the selected card adds up.",
    "Spectrum": "The periods that the samples hold.",
    "Residuals": "Whether what the selected card leaves over looks like noise.",
    "Values": "The table that Value at asks for.",
}


class StudyDrawer(Drawer):
    """Offers only the tabs that apply to the page and the data in view."""

    def __init__(
        self,
        store: Store,
        presenter: Presenter,
        opener: Opener,
        search_worker: Worker,
        view_state: ViewState,
    ) -> None:
        super().__init__(
            {
                "Scores": lambda: ScoresTab(presenter, view_state),
                "Weights": lambda: WeightsTab(presenter, view_state),
                "Formula": lambda: FormulaTab(presenter),
                "Data": lambda: DataTab(store, opener, view_state),
                "Best": lambda: SearchTab(store, presenter, search_worker, view_state),
                "Basis": lambda: BasisTab(presenter, view_state),
                "Spectrum": lambda: SpectrumTab(presenter, view_state),
                "Residuals": lambda: ResidualsTab(presenter, view_state),
                "Values": lambda: ValuesTab(presenter, view_state),
            },
            tips=_TIPS,
        )
        self._store = store
        self._presenter = presenter
        self._opener = opener
        self._table_of_values = store.study.view.table
        presenter.shown.connect(self._offer_spectrum)

    def follow_study(self) -> None:
        shows_fits = isinstance(self._store.study.experiment, Fitting)
        shows_table = shows_fits and self._opener.source is not None
        self.offer(["Data"], shows_table or self._opener.waiting is not None)
        self.offer(["Best", "Residuals"], shows_fits)
        self._offer_spectrum()

        # The Values tab is there while Value at asks for one, and opens for each new table.
        view = self._store.study.view
        has_values = shows_fits and (bool(view.table) or view.inverse is not None)
        self.offer(["Values"], has_values)
        if has_values and view.table not in ("", self._table_of_values):
            self.show_tab("Values")
        self._table_of_values = view.table

    def blank_results(self) -> None:
        for tab in self.tabs.values():
            if isinstance(tab, ResultTab):
                tab.blank()

    def _offer_spectrum(self) -> None:
        scene = self._presenter.scene
        self.offer(["Spectrum"], scene is not None and has_spectrum(scene.dataset))
