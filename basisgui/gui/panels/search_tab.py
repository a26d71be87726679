"""The drawer's tab for Find best: a ranking that grows as the search goes on."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from basisgui.core.card import MAX_CARDS, Card
from basisgui.core.limits import MAX_TERMS
from basisgui.core.sampling.dataset import Dataset
from basisgui.core.selection.scores import merit_of
from basisgui.core.selection.search import NEARLY, Finding, search
from basisgui.gui.pages.reports import Column, Listing
from basisgui.gui.pages.scene import Scene
from basisgui.gui.panels.controls import IntBox
from basisgui.gui.panels.listing import ListingView
from basisgui.gui.panels.widgets import Line, button, column, holding, label, row
from basisgui.gui.plots.viewing import Viewing
from basisgui.gui.presenter import Presenter
from basisgui.gui.runner import Runner
from basisgui.gui.store import Store


class SearchTab(QWidget):
    def __init__(
        self, store: Store, presenter: Presenter, runner: Runner, viewing: Viewing
    ) -> None:
        super().__init__()
        self._store, self._presenter, self._runner = store, presenter, runner
        self._findings: list[Finding] = []
        self._searched: object = None
        self.view = ListingView("ranking", viewing)
        self.view.clicked.connect(self._add)
        self.view.activated.connect(self._add)
        self.setLayout(column(self.view, margins=(8, 0, 8, 0)))
        self.budget = IntBox(1, MAX_TERMS, blank="auto")
        self.budget.setAccessibleName("most terms")
        self.budget.edited.connect(self.start)
        self.remark = Line("muted")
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
            self._runner.cancel()
            self._show(scene.dataset, [])
            own = [card.basis for card in scene.study.cards]
            work = partial(search, scene.dataset, self.budget.chosen, own)
            self._runner.submit("Searching", work, partial(self._show, scene.dataset))

    def _show(self, dataset: Dataset, findings: list[Finding]) -> None:
        self._findings = findings
        columns = [
            Column("Basis", numeric=False),
            Column("Order", text=lambda order: "" if order is None else str(order)),
            Column("Terms", text=str),
            Column(merit_of(dataset).title, "What the ranking goes by."),
            Column("MSE", "Mean squared error at the fitted samples."),
            Column("", numeric=False),
        ]
        rows = [
            [
                finding.basis.title,
                finding.basis.order_if_any,
                *(finding.terms, finding.merit, finding.mse, _remark(finding, place)),
            ]
            for place, finding in enumerate(findings)
        ]
        self.view.present(Listing(columns, rows))
        self.remark.say("Click a row to add it as a card." if findings else "Nothing to rank yet.")

    def _add(self, index: QModelIndex) -> None:
        basis, study = self._findings[self.view.table.order[index.row()]].basis, self._store.study
        if any(card.basis == basis and not (card.rule or card.ridge) for card in study.cards):
            self.remark.say("That model is a card already.")
        elif len(study.cards) == MAX_CARDS:
            self._store.refused.emit(f"There are {MAX_CARDS} cards already: remove one first.")
        else:
            self._store.edit("add a card", lambda study: study.adding(Card(basis=basis)))

    def _forget_if_outdated(self) -> None:
        study = self._store.study
        if (study.source, study.every) != self._searched:
            self._searched = study.source, study.every
            self._runner.cancel()
            self.view.present(Listing([], []))
            self.remark.say("Search ranks the best order of every family for these samples.")


def _remark(finding: Finding, place: int) -> str:
    remarks = ["★ best"] if place == 0 else []
    if finding.simplest:
        remarks.append(
            f"simplest within {NEARLY - 1:.0%} of the best"
            if place
            else "nothing simpler comes close"
        )
    if finding.also:
        remarks.append(f"same as {', '.join(finding.also)}")
    return "   " + "; ".join(remarks)
