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
    "List the models with the fewest terms that stay within this error: 1e-6, say, or 0.1% of "
    "each value."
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
        self.view.clicked.connect(self._add)
        self.view.activated.connect(self._add)
        self.failure = label(name="no model", wrap=True)
        set_text(self.failure, "")
        self.setLayout(column(self.failure, self.view, margins=(8, 0, 8, 0)))

        self.budget = IntBox(1, MAX_TERMS, blank="auto")
        self.budget.setAccessibleName("most terms")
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
        """Searches afresh, with the cards as they are now among the candidates."""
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
        fitting, budget = scene.study.fitting, self.budget.chosen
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
        """Shows the ranking, or why there is none."""
        if isinstance(ranking, str):
            set_text(self.failure, ranking)
            self.remark.say("")
            return
        self._candidates = ranking.candidates
        dataset = ranking.candidates[0].fit.dataset
        scores = ranking_scores(dataset)
        if self._tolerance:
            scores = self._tolerance.scores
        columns = [
            Column("Model", numeric=False),
            *(Column(score.title, score.meaning, score.on_screen) for score in scores),
            Column("", numeric=False),
        ]
        rows = [
            [
                candidate.fit.name + " ★" * (place == 0),
                *(score.of(candidate) for score in scores),
                f"   {candidate.reason}",
            ]
            for place, candidate in enumerate(ranking.candidates)
        ]
        if self._tolerance:
            columns.insert(-1, Column("", numeric=False))
            for cells, candidate in zip(rows, ranking.candidates, strict=True):
                cells.insert(-1, f"   {candidate.fit.operations}")
        self.view.present(TableContent(columns, rows))
        self.remark.say("Click a row to add it as a card.")

    def _add(self, index: QModelIndex) -> None:
        method = self._candidates[self.view.table.order[index.row()]].method
        fitting = self._store.study.fitting
        if any(card.method == method and not card.rule for card in fitting.cards):
            self.remark.say("That model is a card already.")
        elif len(fitting.cards) == MAX_CARDS:
            self._store.refused.emit(f"There are {MAX_CARDS} cards already: remove one first.")
        else:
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
        self.view.present(TableContent([], []))
        self.remark.say("")
