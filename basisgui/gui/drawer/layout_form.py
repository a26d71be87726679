"""The controls for which cells of a table are fitted: its sheet, its shape, and its columns."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from basisgui.core.limits import MAX_INPUTS
from basisgui.core.tables.description import DETECT
from basisgui.core.tables.layout import Columns, Matrix
from basisgui.core.tables.table import ROW_NUMBER
from basisgui.core.tables.table_source import TableSource
from basisgui.gui.drawer.description_form import DescriptionForm, can_reread
from basisgui.gui.widgets.choices import Choice, Toggle

_INPUTS = ("Input", "2nd input", "3rd input", *(f"{n}th input" for n in range(4, MAX_INPUTS + 1)))
_ALL_OTHERS = "all other columns"
_NO_COLUMN = "none"
_SHAPES = {"columns": "Columns", "rows": "Rows", "matrix": "Matrix", "series": "One series"}
_TIPS = {
    "Input": "The column that the output is a function of.",
    "Output": "The column to fit.",
    "σ": "The column of each sample's standard deviation, to weight the fit.",
    "Shape": "Whether each variable is a column or a row, or all cells are values of one output.",
}
# What was said of one sheet means nothing in another.
_OF_ONE_SHEET = ("lines", "header", "skip", "decimal")


class LayoutForm(DescriptionForm):
    # Carries the new layout.
    laid_out = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._source: TableSource | None = None
        self._sheet = Choice({})
        self._sheet.edited.connect(self._choose_sheet)
        self.add("Sheet", self._sheet, tip="")

        self._roles = {title: Choice({}) for title in (*_INPUTS, "Output", "σ")}
        for title, choice in self._roles.items():
            choice.edited.connect(partial(self._choose_column, title))
            self.add(title, choice, tip=_TIPS.get(title, ""))

        self._axes = {
            "x_in_first_row": Toggle("in the first row"),
            "y_in_first_column": Toggle("in the first column"),
        }
        for title, (name, toggle) in zip("xy", self._axes.items(), strict=True):
            toggle.edited.connect(partial(self._choose_axis, name))
            self.add(title, toggle, tip=f"Whether these cells hold {title}, and not the output.")

        self._shape = Choice(_SHAPES)
        self._shape.edited.connect(self._choose_shape)
        self.add("Shape", self._shape, tip=_TIPS["Shape"])

    def present(self, source: TableSource) -> None:
        self._source = source
        layout, table = source.layout, source.table
        self._sheet.offer({name: name for name in table.sheets})
        self._sheet.present(table.description.sheet)
        self.rows.setRowVisible(self._sheet, len(table.sheets) > 1 and can_reread(source))

        self._show_roles(source)
        for name, toggle in self._axes.items():
            toggle.present(getattr(layout, name, False))
            self.rows.setRowVisible(toggle, isinstance(layout, Matrix))

        is_in_rows = table.description.shape == "rows" and layout.kind == "columns"
        self._shape.present("rows" if is_in_rows else layout.kind)
        self.rows.setRowVisible(self._shape, can_reread(source) or len(table.columns) > 2)

    def _show_roles(self, source: TableSource) -> None:
        chosen: dict[str, int] = {}
        names: dict[Any, str] = {}
        if isinstance(source.layout, Columns):
            chosen = _roles_of(source.layout)
            names = dict(enumerate(source.table.names))
        spare = len(names) - len(chosen)
        next_input = next((title for title in _INPUTS if title not in chosen), None)

        shown = {*chosen}
        if len(names) > 2:
            shown |= {_INPUTS[1], "σ"}
        # One more input is on offer for as long as a column is to spare.
        if spare > 0 and next_input:
            shown.add(next_input)

        for title, choice in self._roles.items():
            self.rows.setRowVisible(choice, title in shown)
            if title not in shown:
                continue
            titles: dict[Any, str] = {}
            if title not in (_INPUTS[0], "Output"):
                titles[_NO_COLUMN] = _NO_COLUMN
            if title == next_input and spare > 1:
                titles[_ALL_OTHERS] = _ALL_OTHERS
            titles |= names
            if title in _INPUTS:
                titles[ROW_NUMBER] = "row number"
            choice.offer(titles)
            choice.present(chosen.get(title, _NO_COLUMN))

    def _choose_sheet(self, sheet: str) -> None:
        forgotten = {name: getattr(DETECT, name) for name in _OF_ONE_SHEET}
        self.described.emit({"sheet": sheet, **forgotten})

    def _choose_shape(self, shape: Any) -> None:
        assert self._source is not None
        if can_reread(self._source):
            self.described.emit({"shape": shape})
        elif shape in ("matrix", "series"):
            self.laid_out.emit(Matrix(kind=shape))
        else:
            self.laid_out.emit(Columns(inputs=(0,), output=1))

    def _choose_column(self, title: str, index: int | str) -> None:
        """A column that had another role leaves that to the column whose place it takes."""
        assert self._source is not None and isinstance(self._source.layout, Columns)
        roles = _roles_of(self._source.layout)
        replaced = roles.pop(title, None)
        for other in [other for other, held in roles.items() if held == index]:
            del roles[other]
            if replaced is not None:
                roles[other] = replaced
        if isinstance(index, int):
            roles[title] = index
        inputs = [roles[each] for each in _INPUTS if each in roles]
        if index == _ALL_OTHERS:
            inputs += [i for i in range(len(self._source.table.names)) if i not in roles.values()]
        lacks_output = roles.get("Output", ROW_NUMBER) == ROW_NUMBER
        if not inputs or lacks_output or roles.get("σ") == ROW_NUMBER:
            self.present(self._source)
            self.refused.emit(f"“{self._source.table.name(int(index))}” is being fitted already.")
            return
        self.laid_out.emit(
            Columns(inputs=tuple(inputs), output=roles["Output"], sigma=roles.get("σ"))
        )

    def _choose_axis(self, name: str, is_axis: bool) -> None:
        assert self._source is not None
        self.laid_out.emit(self._source.layout.but(**{name: is_axis}))


def _roles_of(layout: Columns) -> dict[str, int]:
    """Return the column of each role that has one, by the title of its row."""
    roles = dict(zip(_INPUTS, layout.inputs, strict=False)) | {"Output": layout.output}
    if layout.sigma is not None:
        roles["σ"] = layout.sigma
    return roles
