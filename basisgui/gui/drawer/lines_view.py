"""The lines of a table's file, with the header, the data and what is skipped marked."""

from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from basisgui.core.data.dates import date_text
from basisgui.core.tables.description import Answer
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest
from basisgui.gui.drawer.table_view import Index
from basisgui.gui.plots.view_state import ViewState

Part = Literal["header", "data", "excluded", "no number", "skipped", ""]
_Role = Qt.ItemDataRole
_Align = Qt.AlignmentFlag
# The columns to the left of the file's own, with what each is for.
_LINE, _HEADER, _FIRST, _PART = range(4)
_MARGIN = {
    "Line": "",
    "Header": "Click to take the columns' names from a line, or to stop doing so.",
    "First row": "Click the line on which the data starts.",
    "": "",
}
# Widths go by this many rows, so that a table of any length shows at once.
_MEASURED_ROWS = 30
_MOST_TITLES = 300
_WIDEST = 220
# A longer preamble is scrolled past.
_SHORT_PREAMBLE = 8


class LinesModel(QAbstractTableModel):
    """Rows are made as they are looked at. A table without a text shows its values."""

    def __init__(self, source: TableSource, view_state: ViewState) -> None:
        super().__init__()
        self._view_state, self.table = view_state, source.table
        self.text = self.table.text and self.table.text.arranged(self.table.description)
        self._layout = source.layout
        self._excluded = set(source.excluded_lines().tolist())
        # Per column of the file: its index among the table's, if it holds numbers.
        self._indices = {number - 1: index for index, number in enumerate(self.table.numbers)}

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self.text.line_count if self.text else len(self.table.lines)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(_MARGIN) + len(self.table.columns) + len(self.table.others)

    def line_of(self, row: int) -> int:
        return row + 1 if self.text else int(self.table.lines[row])

    def part_of(self, line: int) -> Part:
        lines = self.table.lines
        row = int(np.searchsorted(lines, line))
        if line in (self.table.description.header or ()):
            return "header"
        if row == len(lines) or lines[row] != line:
            return "skipped" if self.text and self.text.is_filled(line) else ""
        if not isinstance(self._layout, Columns):
            return "data"
        used = [self.table.columns[i][row] for i in self._layout.used if i >= 0]
        if np.isnan(used).any() or set(used) & set(self.table.description.missing or ()):
            return "no number"
        return "excluded" if line in self._excluded else "data"

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, line = index.column(), self.line_of(index.row())
        theme = self._view_state.look.theme
        if role == _Role.DisplayRole:
            return self._text_at(index.row(), column)
        if role == _Role.TextAlignmentRole:
            if column in (_HEADER, _FIRST):
                return _Align.AlignCenter
            is_prose = column == _PART or (column > _PART and self.is_title(line))
            return _Align.AlignVCenter | (_Align.AlignLeft if is_prose else _Align.AlignRight)
        if role == _Role.BackgroundRole:
            part = self.part_of(line)
            if part == "header":
                return theme.colour("accent", 0.14)
            return theme.colour("muted", 0.1) if part in ("skipped", "") else None
        if role == _Role.ForegroundRole:
            part = self.part_of(line)
            if column in (_HEADER, _FIRST):
                is_set = self._text_at(index.row(), column) == "●"
                return theme.colour("accent") if is_set else theme.colour("muted", 0.5)
            if column == _PART and part in ("excluded", "no number"):
                return theme.colour("warning")
            is_used = self._role_of(column) and part in ("header", "data")
            return theme.colour("text" if is_used else "muted")
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if section < len(_MARGIN):
            title, tip = list(_MARGIN.items())[section]
            return {_Role.DisplayRole: title, _Role.ToolTipRole: tip}.get(_Role(role))
        column, use = section - len(_MARGIN), self._role_of(section)
        if role == _Role.DisplayRole:
            name = self.table.others.get(column + 1) or self.table.names[self._indices[column]]
            return f"{name} · {use}" if use and isinstance(self._layout, Columns) else name
        if role == _Role.TextAlignmentRole:
            return _Align.AlignVCenter | _Align.AlignRight
        return None

    def _role_of(self, section: int) -> str:
        index, layout = self._indices.get(section - len(_MARGIN)), self._layout
        if index is None or not isinstance(layout, Columns):
            return "" if index is None else "value"
        roles = dict.fromkeys(layout.inputs, "input") | {layout.output: "output"}
        return "σ" if index == layout.sigma else roles.get(index, "")

    def _text_at(self, row: int, column: int) -> str:
        line = self.line_of(row)
        if column == _LINE:
            return str(line)
        part = self.part_of(line)
        if column == _PART:
            return "" if part == "data" else part
        if column in (_HEADER, _FIRST):
            is_set = part == "header" if column == _HEADER else line == self.table.lines[0]
            return "●" if is_set else "○" if part else ""
        column -= len(_MARGIN)
        if self.text is None:
            index = self._indices[column]
            value = float(self.table.columns[index][row])
            write = date_text if self.table.dates[index] else shortest
            return "" if np.isnan(value) else write(value)
        if self.is_title(line):
            return "" if column else " ".join(self.text.line(line)[:1000].split())
        return self.text.row(line).cell(column)

    def is_title(self, line: int) -> bool:
        """Whether a line near the top is shown whole, since its words go with no columns."""
        if self.text is None or line > _MOST_TITLES:
            return False
        if self.part_of(line) == "header" and self.text.separator == " ":
            return len(self.text.row(line).cells) != self.columnCount() - len(_MARGIN)
        return self.part_of(line) == "skipped"


class LinesView(QTableView):
    # The user has changed these fields of the description.
    described = Signal(object)

    def __init__(self, view_state: ViewState) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setObjectName("data")
        self.setAccessibleName("data")
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(False)
        self._view_state = view_state
        self._source: TableSource | None = None
        self._lines: LinesModel | None = None
        self.clicked.connect(self._mark)

    def present(self, source: TableSource | None) -> None:
        earlier, self._source = self._source, source
        if source == earlier:
            return
        is_same_text = bool(earlier and source and earlier.table.text is source.table.text)
        place = self.verticalScrollBar().value()
        self._lines = lines = None if source is None else LinesModel(source, self._view_state)
        self.setModel(lines)
        self.clearSpans()
        if source is None or lines is None:
            return
        own_columns = lines.columnCount() - len(_MARGIN)
        first = int(source.table.lines[0]) - 1 if lines.text else 0
        for row in range(min(lines.rowCount(), _MOST_TITLES)):
            if own_columns > 1 and lines.is_title(row + 1):
                self.setSpan(row, len(_MARGIN), 1, own_columns)
        for column in (_HEADER, _FIRST):
            self.setColumnHidden(column, lines.text is None)
        self._fit_columns(lines, first)
        self.updateGeometries()
        if not is_same_text:
            place = first - 3 if first > _SHORT_PREAMBLE else 0
        self.verticalScrollBar().setValue(place)

    def _fit_columns(self, lines: LinesModel, first: int) -> None:
        width = self.fontMetrics().horizontalAdvance
        rows = range(first, min(first + _MEASURED_ROWS, lines.rowCount()))
        rows_shown = [row for row in rows if not lines.is_title(lines.line_of(row))]
        for column in range(min(lines.columnCount(), _MEASURED_ROWS)):
            texts = [lines.headerData(column, Qt.Orientation.Horizontal) + " "]
            texts += [lines.index(row, column).data() for row in rows_shown]
            texts += {_LINE: [str(lines.rowCount())], _PART: ["no number"]}.get(column, [])
            self.setColumnWidth(column, min(max(map(width, texts)) + 18, _WIDEST))

    def _mark(self, index: QModelIndex) -> None:
        if self._lines is None or self._source is None or not index.data():
            return
        line, options = self._lines.line_of(index.row()), self._source.options
        header, (first, last) = self._source.table.description.header or (), options.lines
        changes: Answer
        if index.column() == _HEADER:
            lines = tuple(each for each in header if each != line) if line in header else (line,)
            # The data starts below the header, wherever it was before.
            changes = {"header": lines, "lines": (first if first and first > line else None, last)}
        elif index.column() == _FIRST:
            changes = {"lines": (line, last)}
            if header and max(header) >= line:
                changes["header"] = tuple(each for each in header if each < line)
        else:
            return
        if last is not None and last <= line:
            changes["lines"] = (changes["lines"][0], None)
        self.described.emit(changes)
