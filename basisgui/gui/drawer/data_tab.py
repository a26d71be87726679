"""The drawer's tab for the table as it was read, and for how to read it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.study.csv_tables import Row
from basisgui.core.tables.columns import Columns, Layout, Matrix
from basisgui.core.tables.table import SEPARATORS, Table
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.reports import Column, TableContent
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.opening import Opener
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, button, column, holding, label, row
from basisgui.gui.widgets.controls import Choice, Toggle

_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "gb18030",
    "big5",
    "shift-jis",
    "euc-kr",
)
_READ_OPTIONS: dict[str, dict[Any, str]] = {
    "sheet": {},
    "separator": SEPARATORS,
    "decimal": {".": "point", ",": "comma"},
    "date_order": {"dmy": "day first", "mdy": "month first"},
    "encoding": {name: name for name in _ENCODINGS},
}
_NONE = -1


class DataTab(QWidget):
    def __init__(
        self, store: Store, presenter: Presenter, opener: Opener, view_state: ViewState
    ) -> None:
        super().__init__()
        self._store, self._presenter, self._opener = store, presenter, opener
        self.view = TableView("data", view_state, sortable=False)
        self.view.refused.connect(store.refused)
        self._table: Table | None = None
        self.shape = Choice({"columns": "Columns", "matrix": "Matrix"})
        self.columns = {name: Choice({}) for name in ("x", "y", "output", "σ")}
        self.axes = {
            "x_in_first_row": Toggle("in the first row"),
            "y_in_first_column": Toggle("in the first column"),
        }
        self.options = {name: Choice(titles) for name, titles in _READ_OPTIONS.items()}
        self._layout_form, self._option_form = QFormLayout(), QFormLayout()
        layout_rows: list[tuple[str, Any]] = [
            ("Shape", self.shape),
            *zip(("Input", "2nd input", "Output", "σ"), self.columns.values(), strict=True),
            *zip("xy", self.axes.values(), strict=True),
        ]
        for title, control in layout_rows:
            _add_row(self._layout_form, title, control)
            control.edited.connect(self._choose_layout)
        for name, control in self.options.items():
            _add_row(self._option_form, name.replace("_", " ").capitalize(), control)
            control.edited.connect(lambda value, name=name: self._reread(**{name: value}))
        self._settings = holding(row(self._layout_form, self._option_form, spacing=16))
        self.summary = label(tone="muted", name="summary", small=True, wrap=True)
        table = column(self.summary, self.view, spacing=2)
        line = row(self._settings, table, spacing=16, margins=(12, 4, 8, 0))
        line.setStretch(1, 1)
        self.setLayout(line)
        self._reload = button(
            "Reload", "Read the file again, with these settings.", self._reread, True
        )
        self.tools = holding(row(STRETCH, self._reload))
        store.changed.connect(self._refresh)
        opener.asked.connect(self._refresh)
        presenter.shown.connect(self._show_summary)

    @property
    def source(self) -> TableSource | None:
        """A table that waits for its columns to be chosen, or else the study's."""
        source = self._store.study.fitting.source
        return self._opener.waiting or (source if source.kind == "table" else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        source = self.source
        if not self.isVisible():
            return
        self._settings.setVisible(source is not None)
        self._reload.setVisible(source is not None and source.path is not None)
        if (table := source.table if source else None) is not self._table:
            self._table = table
            self.view.present(_content(table) if table else TableContent([], []))
        if source is not None:
            self._show_layout(source, unchosen=source is self._opener.waiting)
            self._show_options(source)
        self._show_summary(self._presenter.scene)

    def _show_summary(self, scene: Scene | None) -> None:
        if (source := self.source) is None:
            self.summary.setText(
                "The target is a formula. Open, drop or paste a table to see it here."
            )
            return
        current = scene and scene.dataset and scene.study.fitting.source == source
        notes = scene.dataset.observations.notes if scene and scene.dataset and current else ()
        more = (note for note in notes if note not in source.table.summary)
        self.summary.setText(" ".join([source.table.summary, *more]).strip())

    def _show_layout(self, source: TableSource, unchosen: bool) -> None:
        layout, names = source.layout, dict(enumerate(source.table.names))
        self.shape.present(layout.kind)
        self._layout_form.setRowVisible(self.shape, len(names) > 2 or layout.kind == "matrix")
        chosen: dict[str, int | None] = {"y": _NONE, "σ": _NONE}
        if isinstance(layout, Columns) and not unchosen:
            chosen |= dict(zip("xy", layout.inputs, strict=False))
            chosen |= {
                "output": layout.output,
                "σ": _NONE if layout.sigma is None else layout.sigma,
            }
        for name, control in self.columns.items():
            control.offer({_NONE: "none", **names} if name in ("y", "σ") else names)
            control.present(chosen.get(name))
            self._layout_form.setRowVisible(control, isinstance(layout, Columns))
        for name, toggle in self.axes.items():
            toggle.present(getattr(layout, name, False))
            self._layout_form.setRowVisible(toggle, isinstance(layout, Matrix))

    def _show_options(self, source: TableSource) -> None:
        table, readable = source.table, source.path is not None or source.pasted is not None
        self.options["sheet"].offer({name: name for name in table.sheets})
        for name, control in self.options.items():
            value = getattr(table.detected, name)
            if name == "encoding" and value:
                value = value.replace("_", "-")
                control.offer({value: value, **_READ_OPTIONS[name]})
            control.present(value)
            is_text = table.detected.separator is not None and name in ("separator", "decimal")
            self._option_form.setRowVisible(control, readable and (value is not None or is_text))

    def _choose_layout(self) -> None:
        if (source := self.source) is None:
            return
        try:
            if layout := self._chosen_layout(source):
                self._opener.use_layout(source, layout)
        except InputError as error:
            # The choice stays on show, since the next one may well complete it.
            self._store.refused.emit(str(error))

    def _chosen_layout(self, source: TableSource) -> Layout | None:
        if self.shape.chosen == "matrix":
            return Matrix.checked(
                **{name: toggle.isChecked() for name, toggle in self.axes.items()}
            )
        if source.layout.kind == "matrix":
            return Columns(inputs=(0,), output=1)
        x, y, output, sigma = (control.chosen for control in self.columns.values())
        if x is None or output is None:
            return None
        inputs = [x] if y == _NONE else [x, y]
        return Columns.checked(
            inputs=inputs, output=output, sigma=None if sigma == _NONE else sigma
        )

    def _reread(self, **options: Any) -> None:
        if source := self.source:
            self._opener.reread(source, source.options.but(**options))


def _add_row(form: QFormLayout, title: str, control: QWidget) -> None:
    control.setAccessibleName(title)
    control.setMinimumWidth(110)
    form.setSpacing(4)
    form.addRow(label(title, "muted"), control)


def _content(table: Table) -> TableContent:
    def text(value: float | None) -> str:
        return "" if value is None or np.isnan(value) else shortest(value)

    columns = [Column(name, text=text) for name in ("line", *table.names)]
    return TableContent(columns, _Rows(table))


class _Rows(Sequence[Row]):
    """Made as they are looked at, so that a table of any length shows at once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._last: tuple[int, Row] = (-1, ())

    def __len__(self) -> int:
        return len(self._table.lines)

    def __getitem__(self, index: Any) -> Any:
        if index != self._last[0]:
            table = self._table
            values = zip(
                (float(column[index]) for column in table.columns), table.dates, strict=True
            )
            cells = (date_text(v) if is_date and not np.isnan(v) else v for v, is_date in values)
            self._last = index, [int(table.lines[index]), *cells]
        return self._last[1]
