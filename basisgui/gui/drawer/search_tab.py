"""The drawer's tab for Find best: the ranking of a search, which follows the samples."""

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_TERMS
from basisgui.core.search.ranking import Ranking
from basisgui.core.search.tolerance import Tolerance, read_tolerance
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.selection.scores import ranking_scores
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.core.study.csv_tables import Row
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.reports import Column, TableContent
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import IntBox, TextBox
from basisgui.gui.widgets.builders import (
    ElidedLabel,
    column,
    holding,
    label,
    row,
    set_text,
    set_tip,
)
from basisgui.gui.worker import Worker

_TOLERANCE_WIDTH = 80
_TOLERANCE_TIP = (
    "Find the smallest formulas that stay within this error everywhere. Give it in the output's "
    "units, as 1e-6, or as a share of each value, as 0.1%."
)


class SearchTab(QWidget):
    """It searches only while it is in view."""

    def __init__(
        self, store: Store, presenter: Presenter, worker: Worker, view_state: ViewState
    ) -> None:
        super().__init__()
        self._store = store
        self._presenter = presenter
        self._worker = worker
        self._candidates: list[ScoredFit] = []
        # The source and the thinning that the ranking is of, or is being made for.
        self._samples: object = None
        self.view = TableView("ranking", view_state)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.clicked.connect(self._add)
        self.view.activated.connect(self._add)
        self.failure = label(name="no model", wrap=True)
        set_text(self.failure, "")
        self.setLayout(column(self.failure, self.view, margins=(8, 0, 8, 0)))

        self.budget = IntBox(1, MAX_TERMS, blank="auto")
        self.budget.setAccessibleName("most terms")
        set_tip(self.budget, "List only the models with at most this many terms.")
        self.budget.edited.connect(self.start)
        self.remark = ElidedLabel("muted")
        self._tolerance: Tolerance | None = None
        self.tolerance = TextBox(read_tolerance, Tolerance.as_typed, blank="any")
        self.tolerance.setAccessibleName("largest error")
        self.tolerance.setFixedWidth(_TOLERANCE_WIDTH)
        set_tip(self.tolerance, _TOLERANCE_TIP)
        self.tolerance.present(None)
        self.tolerance.edited.connect(self._set_tolerance)
        self.tolerance.refused.connect(store.refused)
        line = row(
            self.remark,
            label("Largest error", "muted"),
            self.tolerance,
            label("Most terms", "muted"),
            self.budget,
        )
        line.setStretch(0, 1)
        self.tools = holding(line)
        store.changed.connect(self._forget_if_outdated)
        presenter.shown.connect(self._start_if_needed)

    def start(self) -> None:
        """Search afresh, with the cards as they are now among the candidates."""
        self._presenter.with_scene(self._search)

    def showEvent(self, event: QShowEvent) -> None:
        self._start_if_needed()

    def _start_if_needed(self) -> None:
        scene = self._presenter.scene
        is_ready = scene is not None and self._presenter.up_to_date and not scene.growing
        if self._samples is None and self.isVisible() and is_ready:
            self.start()

    def _search(self, scene: Scene) -> None:
        if scene.dataset is None:
            return
        fitting = scene.study.fitting
        budget = self.budget.chosen
        self._clear()
        self._samples = fitting.sampling
        self.remark.say("Searching…")
        evaluator = self._presenter.evaluator
        tolerance = self._tolerance

        def search() -> list[Ranking | str]:
            try:
                return [evaluator.search(fitting, budget, tolerance)]
            except InputError as error:
                return [str(error)]

        self._worker.submit("Searching", search, self._show)

    def _set_tolerance(self, tolerance: Tolerance | None) -> None:
        self._tolerance = tolerance
        self.tolerance.present(tolerance)
        self.start()

    def _show(self, ranking: Ranking | str) -> None:
        """Show the ranking, or why there is none."""
        if isinstance(ranking, str):
            set_text(self.failure, ranking)
            self.remark.say("")
            return
        self._candidates = ranking.candidates
        dataset = ranking.candidates[0].fit.dataset
        scores = ranking_scores(dataset)
        if self._tolerance:
            scores = self._tolerance.scores
        columns = [Column("Model", numeric=False)]
        for score in scores:
            columns.append(Column(score.title, meaning=score.meaning, text=score.on_screen))
        columns.append(Column("", numeric=False))

        rows: list[Row] = []
        for place, candidate in enumerate(ranking.candidates):
            name = candidate.fit.name
            if place == 0:
                name += " ★"
            remark = candidate.reason
            if self._tolerance:
                remark = f"{candidate.fit.operations}. {remark}"
            rows.append([name, *(score.of(candidate) for score in scores), f"   {remark}"])
        self.view.present(TableContent(columns, rows))
        self.remark.say("Click a row to see it as a card.")

    def _add(self, index: QModelIndex) -> None:
        """Add the row's model as a card; or select the card that has it already."""
        method = self._candidates[self.view.table.order[index.row()]].method
        fitting = self._store.study.fitting
        for position, card in enumerate(fitting.cards):
            if card.method == method and not card.rule:
                self._presenter.selection.pick(position)
                self.remark.say(f"That is card {position + 1}.")
                return
        if len(fitting.cards) == MAX_CARDS:
            self._store.refused.emit(f"There are {MAX_CARDS} cards already: remove one first.")
            return
        added = fitting.adding(FitCard(method=method))
        self._store.edit("add a card", lambda study: study.but(fitting=added))

    def _forget_if_outdated(self) -> None:
        fitting = self._store.study.fitting
        if fitting.sampling != self._samples:
            self._clear()

    def _clear(self) -> None:
        self._samples = None
        set_text(self.failure, "")
        self._worker.cancel()
        self.view.blank()
        self.remark.say("")
