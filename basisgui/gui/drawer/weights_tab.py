"""The drawer's tab that lists a card's weights, and draws the chosen term."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex

from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.details.inspector import inspection
from basisgui.gui.pages.reports import Column, TableContent, Weights
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import (
    row,
    set_tone,
)

# A copy of the table has every digit.
_WEIGHT_DIGITS = 8
# Smaller p values than this all mean the same.
_LEAST_P = 1e-4


def _p_text(p: float | None) -> str:
    if p is None or np.isnan(p):
        return "–"
    if p < _LEAST_P:
        return f"< {_LEAST_P:g}"
    return f"{p:.2g}"


def _end_text(end: float | None) -> str:
    if end is None or np.isnan(end):
        return "–"
    return f"{end:.5g}"


_TEST_COLUMNS = [
    Column("p value", meaning="The chance of so large a weight if it were truly 0.", text=_p_text),
    Column("95% from", meaning="The low end of the weight's 95% interval.", text=_end_text),
    Column("to", meaning="The high end of the weight's 95% interval.", text=_end_text),
]


class WeightsTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self._weights: Weights | None = None
        self._term = 0
        self.view = TableView("weights", view_state)
        self.view.selectionModel().currentRowChanged.connect(self._choose_row)
        self.inspector = self._new_plots(view_state)
        self.inspector.picked.connect(self._pick)
        self._line = row(self.view, self.inspector, margins=(8, 0, 0, 0))
        self._line.setStretchFactor(self.view, 2)
        self._line.setStretchFactor(self.inspector, 3)
        self.setLayout(self._line)
        self._lay_out_tools(self.card, self.view.copy_button())

    def work(self, scene: Scene) -> Callable[[], Weights]:
        position = self.card.chosen
        return lambda: scene.report.weights(position)

    def present(self, result: Weights) -> None:
        self._weights = result
        columns = [
            Column("Term", numeric=False),
            Column("Weight", text=lambda w: f"{w:.{_WEIGHT_DIGITS}g}"),
        ]
        cells: list[Any] = [result.labels, result.values.tolist()]
        if result.standard_errors is not None:
            meaning = "How much the weight would vary over draws of the noise."
            columns.append(
                Column("Standard error", meaning=meaning, text=lambda error: f"{error:.4g}")
            )
            cells.append(result.standard_errors.tolist())
        if result.p_values is not None and result.intervals is not None:
            columns += _TEST_COLUMNS
            cells += [each.tolist() for each in (result.p_values, *result.intervals)]
        # The table's share of the width grows with its columns, and where no term is drawn.
        share = 2 if result.standard_errors is None else 4
        self._line.setStretchFactor(self.view, share + 2 * (len(result.domain) > 2))
        self.view.present(TableContent(columns, list(zip(*cells, strict=True))))
        self.remark.say(result.remark)
        set_tone(self.remark, "muted")
        # Keep the chosen term; at first, choose the one after the constant.
        self._pick(np.array([min(self._term or 1, len(result.labels) - 1)]))

    def blank(self) -> None:
        self._weights = None
        self.view.blank()
        self.inspector.present(PlotLayout(()))
        self.remark.say("")

    def _pick(self, terms: np.ndarray) -> None:
        self.view.selectRow(self.view.table.order.index(int(terms[0])))

    def _choose_row(self, current: QModelIndex) -> None:
        if current.isValid() and self._weights:
            self._term = self.view.table.order[current.row()]
            self.inspector.present(inspection(self._weights, self._term))
