"""The drawer's tab for Find best: the ranking of a search."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from basisgui.core.data.dataset import Dataset
from basisgui.core.fitting.method import Method
from basisgui.core.limits import MAX_TERMS
from basisgui.core.selection.ranking import Candidate
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.selection.scores import selection_score_of
from basisgui.core.selection.search import search
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.reports import Column, TableContent
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import ElidedLabel, button, column, holding, label, row
from basisgui.gui.widgets.controls import IntBox
from basisgui.gui.worker import Worker


class SearchTab(QWidget):
    def __init__(
        self, store: Store, presenter: Presenter, worker: Worker, view_state: ViewState
    ) -> None:
        super().__init__()
        self._store, self._presenter, self._worker = store, presenter, worker
        self._candidates: list[Candidate] = []
        self._searched: object = None
        self.view = TableView("ranking", view_state)
        self.view.clicked.connect(self._add)
        self.view.activated.connect(self._add)
        self.setLayout(column(self.view, margins=(8, 0, 8, 0)))
        self.budget = IntBox(1, MAX_TERMS, blank="auto")
        self.budget.setAccessibleName("most terms")
        self.budget.edited.connect(self.start)
        self.remark = ElidedLabel("muted")
        start = button("Search", "Search every family and order.", self.start, framed=True)
        line = row(self.remark, label("Most terms", "muted"), self.budget, start)
        line.setStretch(0, 1)
        self.tools = holding(line)
        store.changed.connect(self._forget_if_outdated)
        self._forget_if_outdated()

    def start(self) -> None:
        self._presenter.with_scene(self._search)

    def _search(self, scene: Scene) -> None:
        if scene.dataset is not None:
            self._worker.cancel()
            self._show(scene.dataset, [])
            own = [card.method for card in scene.study.fitting.cards]
            work = partial(_ranked, scene.dataset, self.budget.chosen, own)
            self._worker.submit("Searching", work, partial(self._show, scene.dataset))

    def _show(self, dataset: Dataset, candidates: list[Candidate]) -> None:
        self._candidates = candidates
        score = selection_score_of(dataset)
        names = [variable.name for variable in dataset.inputs], dataset.observations.output_name
        columns = [
            Column("Basis", numeric=False),
            Column("Order", text=lambda order: "" if order is None else str(order)),
            Column("Terms", text=str),
            Column(score.title, score.meaning),
            Column("MSE", "Mean squared error at the fitted samples."),
            Column("", numeric=False),
        ]
        rows = [
            [
                " · ".join([candidate.method.family.title, *candidate.method.option_words(*names)]),
                candidate.fit.order,
                candidate.fit.terms,
                score.of(ScoredFit(candidate.fit)),
                candidate.fit.mse,
                "   " + "★ " * (place == 0) + candidate.reason,
            ]
            for place, candidate in enumerate(candidates)
        ]
        self.view.present(TableContent(columns, rows))
        self.remark.say(
            "Click a row to add it as a card." if candidates else "Nothing to rank yet."
        )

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
        study = self._store.study
        if (study.fitting.source, study.fitting.every) != self._searched:
            self._searched = study.fitting.source, study.fitting.every
            self._worker.cancel()
            self.view.present(TableContent([], []))
            self.remark.say("Search ranks the best order of every family for these samples.")


def _ranked(dataset: Dataset, budget: int | None, own: list[Method]) -> Iterator[list[Candidate]]:
    yield search(dataset, budget, own).candidates
