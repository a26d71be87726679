"""The drawer's tab that lists a card's values at many points, or its solutions for one value."""

import math
from collections.abc import Callable
from functools import partial

from basisgui.core.data.dates import date_text
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.readout.point_estimate import value_rows
from basisgui.core.readout.points import read_points
from basisgui.core.study.csv_tables import Row
from basisgui.core.study.study import View
from basisgui.core.text import counted
from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.drawer.table_view import TableView, copy_cells
from basisgui.gui.pages.reports import Column, TableContent
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import button, column, set_tone

_NOTHING = TableContent(columns=[], rows=[])
_SECONDS_PER_DAY = 86400
_INPUT_DIGITS = 12
_VALUE_DIGITS = 7


class ValuesTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self.view = TableView("values", view_state, sortable=False)
        self.view.refused.connect(self.remark.say)
        self.setLayout(column(self.view, margins=(8, 0, 8, 0)))
        copy = button("Copy", tip="Copy the table.", action=self._copy, framed=True)
        self._lay_out_tools(self.card, copy)

    def work(self, scene: Scene) -> Callable[[], tuple[TableContent, str]]:
        position = self.card.chosen
        return lambda: _table(scene.report.success(position).fit, scene.study.view)

    def present(self, result: tuple[TableContent, str]) -> None:
        content, remark = result
        self.view.present(content)
        self.remark.say(remark)
        set_tone(self.remark, "muted")

    def blank(self) -> None:
        self.present((_NOTHING, ""))

    def _copy(self) -> None:
        columns, rows, _ = self.view.table.content
        if rows:
            copy_cells([[each.title for each in columns], *rows])


def _table(fit: Fit, view: View) -> tuple[TableContent, str]:
    """Return the table that Value at asks for, and a remark on it."""
    observations = fit.dataset.observations
    no_interval = fit.no_interval_reason and f" No intervals: {fit.no_interval_reason}."
    rows: list[Row]
    if view.table:
        headings, *values = value_rows(fit, read_points(view.table, observations.dates).tolist())
        rows = list(values)
        remark = f"{counted(len(values), 'point')}."
    elif view.inverse is not None:
        headings = [*observations.input_names, "95% low", "95% high"]
        rows = [[_input(fit, x) for x in solution] for solution in fit.inverse(view.inverse)]
        where = counted(len(rows), "solution")
        remark = f"{observations.output_name} = {view.inverse:.10g} has {where} in the range."
    else:
        return _NOTHING, ""

    columns = []
    for place, title in enumerate(map(str, headings)):
        digits = _INPUT_DIGITS if view.table and place < len(fit.domain) else _VALUE_DIGITS
        is_note = bool(view.table) and place == len(headings) - 1
        columns.append(Column(title, text=partial(_number, digits), numeric=not is_note))
    return TableContent(columns, rows), remark + no_interval


def _input(fit: Fit, x: float | None) -> str | float | None:
    """Return a solution, or an end of its interval; a date is given to the second."""
    if x is None or not (math.isfinite(x) and fit.dataset.inputs[0].is_date):
        return x
    return date_text(round(x * _SECONDS_PER_DAY) / _SECONDS_PER_DAY)


def _number(digits: int, value: float | None) -> str:
    return "–" if value is None else f"{value:.{digits}g}"
