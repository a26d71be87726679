"""The controls for a table's description: which cells are fitted, and how the file is read."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from basisgui.core.limits import MAX_INPUTS
from basisgui.core.tables.layout import Columns, Matrix
from basisgui.core.tables.phrases import read_codes, read_line_range, read_lines
from basisgui.core.tables.table import ROW_NUMBER
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.builders import STRETCH, column, holding, label, row, set_tip
from basisgui.gui.widgets.choices import Choice, Toggle

_INPUTS = ("Input", "2nd input", "3rd input", *(f"{n}th input" for n in range(4, MAX_INPUTS + 1)))
_ALL_OTHERS = "all other columns"
_NO_COLUMN = "none"
_ALL_LINES = (None, None)
_ENCODINGS = "utf-8 utf-16 cp1252 cp1250 cp1251 koi8-r gb18030 big5 shift-jis euc-kr"
_SHAPES = {"columns": "Columns", "rows": "Rows", "matrix": "Matrix", "series": "One series"}
_CHOICES: dict[str, dict[Any, str]] = {
    "separator": {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"},
    "decimal": {".": "point", ",": "comma"},
    "date_order": {
        "dmy": "day first",
        "mdy": "month first",
        "ymd": "year first",
        "none": "no dates",
    },
    "clock": {"h:mm": "hours:minutes", "m:ss": "minutes:seconds"},
    "units": {"convert": "converted", "ignore": "as written"},
    "encoding": {name: name for name in _ENCODINGS.split()},
}
_TIPS = {
    "Input": "The column that the output is a function of.",
    "Output": "The column to fit.",
    "σ": "The column of each sample's standard deviation, to weight the fit.",
    "Shape": "Whether each variable is a column or a row, or all cells are values of one output.",
    "Decimal": "The decimal mark.",
    "Clock": "How a time such as 12:30 is read.",
    "Units": "Whether values in unlike units, such as mV and V, are converted to one unit.",
    "Encoding": "Change this if the columns' names look garbled.",
    "Lines": "The first and last line of the data, as in 3:40. Either may be left out.",
    "Header": "The lines that name the columns, or “none”.",
    "Skip": "Lines among the data to leave out, or “none”.",
    "Missing": "Numbers that stand for a blank. With “none”, even -9999 is a value.",
}
_CONTROL_WIDTH = 132


class DescriptionForm(QWidget):
    described = Signal(object)
    laid_out = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._source: TableSource | None = None
        self._shape = Choice(_SHAPES)
        self._roles = {title: Choice({}) for title in (*_INPUTS, "Output", "σ")}
        self._axes = {
            "x_in_first_row": Toggle("in the first row"),
            "y_in_first_column": Toggle("in the first column"),
        }
        self._texts = {
            "lines": TextBox(read_line_range, _range_text, "auto"),
            "header": TextBox(read_lines, _list_text, "auto"),
            "skip": TextBox(read_lines, _list_text, "auto"),
            "missing": TextBox(read_codes, _list_text, "auto"),
        }
        self._choices = {name: Choice(titles) for name, titles in _CHOICES.items()}

        self._cells_form, self._file_form = QFormLayout(), QFormLayout()
        self._sheet = Choice({})
        _add_row(self._cells_form, "Sheet", self._sheet)
        self._sheet.edited.connect(self._choose_sheet)
        for title, role in self._roles.items():
            _add_row(self._cells_form, title, role)
            role.edited.connect(partial(self._choose_column, title))
        for title, (name, toggle) in zip("xy", self._axes.items(), strict=True):
            _add_row(self._cells_form, title, toggle)
            toggle.edited.connect(partial(self._choose_axis, name))
        _add_row(self._cells_form, "Shape", self._shape)
        self._shape.edited.connect(partial(self._describe, "shape"))
        controls: dict[str, Choice | TextBox] = {**self._texts, **self._choices}
        for name, control in controls.items():
            _add_row(self._file_form, name.replace("_", " ").capitalize(), control)
            control.edited.connect(partial(self._describe, name))
        for box in self._texts.values():
            box.refused.connect(self.refused)
        self._file_form.setContentsMargins(0, 0, 0, 0)
        self.file_format = holding(self._file_form)
        self.setLayout(column(row(self._cells_form, self.file_format, spacing=14), STRETCH))

    def present(self, source: TableSource) -> None:
        self._source = source
        self._show_layout(source)
        self._show_file(source)

    def _show_layout(self, source: TableSource) -> None:
        layout, table, form = source.layout, source.table, self._cells_form
        is_across = table.description.shape == "rows"
        self._shape.present("rows" if is_across and layout.kind == "columns" else layout.kind)
        form.setRowVisible(self._shape, can_reread(source) or len(table.columns) > 2)
        chosen = _roles_of(layout) if isinstance(layout, Columns) else {}
        names: dict[Any, str] = dict(enumerate(table.names)) if chosen else {}
        # One more input is on offer for as long as a column is to spare.
        spare = len(names) - len(chosen)
        further = next((title for title in _INPUTS if title not in chosen), None)
        for title, control in self._roles.items():
            has_use = title in chosen or (title == further and spare > 0)
            has_use |= title in ("2nd input", "σ") and len(names) > 2
            form.setRowVisible(control, has_use)
            if not has_use:
                continue
            titles = names if title in (_INPUTS[0], "Output") else {_NO_COLUMN: "none"} | names
            if title in _INPUTS:
                titles = titles | {ROW_NUMBER: "row number"}
            if title == further and spare > 1:
                titles = {_NO_COLUMN: "none", _ALL_OTHERS: _ALL_OTHERS} | titles
            control.offer(titles)
            control.present(chosen.get(title, _NO_COLUMN))
        for name, toggle in self._axes.items():
            toggle.present(getattr(layout, name, False))
            form.setRowVisible(toggle, isinstance(layout, Matrix))

    def _show_file(self, source: TableSource) -> None:
        table, found, form = source.table, source.table.description, self._file_form
        detected = {
            "lines": f"{table.lines[0]}:{table.lines[-1]}",
            "header": _list_text(found.header or ()),
            "skip": _list_text(found.skip or ()),
            "missing": _list_text(tuple(source.codes)),
        }
        for name, box in self._texts.items():
            given = getattr(source.options, name)
            box.setPlaceholderText(detected[name])
            box.present(None if given == _ALL_LINES else given)
            form.setRowVisible(
                box, table.text is not None or (name != "header" and can_reread(source))
            )
        self._sheet.offer({name: name for name in table.sheets})
        self._sheet.present(found.sheet)
        self._cells_form.setRowVisible(self._sheet, len(table.sheets) > 1 and can_reread(source))
        if found.encoding:
            self._choices["encoding"].offer(_CHOICES["encoding"] | {found.encoding: found.encoding})
        for name, control in self._choices.items():
            control.present(getattr(found, name))
            applies = getattr(found, name) is not None
            is_ours = name == "separator" and found.sheet is not None
            form.setRowVisible(control, applies and not is_ours and can_reread(source))

    def _describe(self, name: str, value: Any) -> None:
        source = self._source
        if name == "shape" and source and not can_reread(source):
            is_grid = value in ("matrix", "series")
            self.laid_out.emit(Matrix(kind=value) if is_grid else Columns(inputs=(0,), output=1))
        elif name == "lines" and value is None:
            self.described.emit({"lines": _ALL_LINES})
        else:
            self.described.emit({name: value})

    def _choose_sheet(self, sheet: str) -> None:
        # Lines of one sheet mean nothing in another.
        forgotten = {"lines": _ALL_LINES, "header": None, "skip": None, "decimal": None}
        self.described.emit({"sheet": sheet, **forgotten})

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
        if (
            not inputs
            or roles.get("Output", ROW_NUMBER) == ROW_NUMBER
            or roles.get("σ") == ROW_NUMBER
        ):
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
    roles = dict(zip(_INPUTS, layout.inputs, strict=False)) | {"Output": layout.output}
    return roles if layout.sigma is None else roles | {"σ": layout.sigma}


def can_reread(source: TableSource) -> bool:
    return source.table.text is not None or source.path is not None


def _add_row(form: QFormLayout, title: str, control: QWidget) -> None:
    control.setAccessibleName(title)
    set_tip(control, _TIPS.get(title, ""))
    control.setMinimumWidth(_CONTROL_WIDTH)
    form.setSpacing(4)
    form.addRow(label(title, "muted"), control)


def _list_text(numbers: tuple[float, ...]) -> str:
    return ", ".join(map(shortest, numbers)) or "none"


def _range_text(ends: tuple[int | None, int | None]) -> str:
    return ":".join(str(end or "") for end in ends)
