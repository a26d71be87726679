"""The lines of a table's file, with the header, the data and what is skipped marked."""

from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from basisgui.core.data.dates import date_text
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.widgets.tables import LEFT, RIGHT, Index

Part = Literal["header", "data", "excluded", "no number", "skipped", ""]
_Role = Qt.ItemDataRole
# The columns to the left of the file's own: their places, titles and tips.
LINE, HEADER, FIRST_ROW, PART = range(4)
_MARGIN_TITLES = ("Line", "Header", "First row", "")
_MARGIN_TIPS = {
    HEADER: "Click to take the columns' names from a line, or to stop doing so.",
    FIRST_ROW: "Click the line on which the data starts.",
}
MARGIN = len(_MARGIN_TITLES)
_SET = "●"
_UNSET = "○"
# Only so many lines from the top are looked at for titles.
MOST_TITLES = 300
_LONGEST_TITLE = 1000


class LinesModel(QAbstractTableModel):
    """Rows are made as they are looked at. A table without a text shows its values."""

    def __init__(self, source: TableSource, view_state: ViewState) -> None:
        super().__init__()
        self._view_state = view_state
        self.table = source.table
        self.text = self.table.text and self.table.text.arranged(self.table.description)
        self._layout = source.layout
        self._excluded = set(source.excluded_lines().tolist())
        # Per column of the file: its index among the table's, if it holds numbers.
        self._indices = {number - 1: index for index, number in enumerate(self.table.numbers)}

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        if self.text:
            return self.text.line_count
        return len(self.table.lines)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return MARGIN + len(self.table.columns) + len(self.table.others)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            return self._text_at(row, column)
        if role == _Role.TextAlignmentRole:
            return self._alignment_at(row, column)
        if role == _Role.BackgroundRole:
            return self._background_of(row)
        if role == _Role.ForegroundRole:
            return self._colour_at(row, column)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.DisplayRole:
            return self._title_of(section)
        if role == _Role.ToolTipRole:
            return _MARGIN_TIPS.get(section)
        if role == _Role.TextAlignmentRole and section >= MARGIN:
            return RIGHT
        return None

    def line_of(self, row: int) -> int:
        """Return the line of the file, counted from 1, that a row shows."""
        if self.text:
            return row + 1
        return int(self.table.lines[row])

    def is_title(self, line: int) -> bool:
        """Return whether a line near the top is shown whole, since it goes with no columns."""
        if self.text is None or line > MOST_TITLES:
            return False
        if self._part_of(line) == "header" and self.text.separator == " ":
            return len(self.text.row(line).cells) != self.columnCount() - MARGIN
        return self._part_of(line) == "skipped"

    def _part_of(self, line: int) -> Part:
        """Return what a line is read as; nothing for a blank one."""
        if line in (self.table.description.header or ()):
            return "header"
        lines = self.table.lines
        row = int(np.searchsorted(lines, line))
        if row == len(lines) or lines[row] != line:
            if self.text and self.text.is_filled(line):
                return "skipped"
            return ""
        if not isinstance(self._layout, Columns):
            return "data"
        used = [self.table.columns[i][row] for i in self._layout.used if i >= 0]
        if np.isnan(used).any() or set(used) & set(self.table.description.missing or ()):
            return "no number"
        if line in self._excluded:
            return "excluded"
        return "data"

    def _use_of(self, column: int) -> str:
        """Return what a column is fitted as; nothing if it is not."""
        index = self._indices.get(column - MARGIN)
        layout = self._layout
        if index is None:
            return ""
        if not isinstance(layout, Columns):
            return "value"
        if index in layout.inputs:
            return "input"
        return {layout.output: "output", layout.sigma: "σ"}.get(index, "")

    def _title_of(self, column: int) -> str:
        if column < MARGIN:
            return _MARGIN_TITLES[column]
        place = column - MARGIN
        name = self.table.others.get(place + 1) or self.table.names[self._indices[place]]
        use = self._use_of(column)
        if use and isinstance(self._layout, Columns):
            return f"{name} · {use}"
        return name

    def _text_at(self, row: int, column: int) -> str:
        line = self.line_of(row)
        if column < MARGIN:
            return self._margin_text(line, column)
        place = column - MARGIN
        if self.text is None:
            return self._value_text(row, self._indices[place])
        if not self.is_title(line):
            return self.text.row(line).cell(place)
        if place == 0:
            return " ".join(self.text.line(line)[:_LONGEST_TITLE].split())
        return ""

    def _margin_text(self, line: int, column: int) -> str:
        if column == LINE:
            return str(line)
        part = self._part_of(line)
        if not part or (column, part) == (PART, "data"):
            return ""
        if column == PART:
            return part
        is_set = {HEADER: part == "header", FIRST_ROW: line == self.table.lines[0]}[column]
        return _SET if is_set else _UNSET

    def _value_text(self, row: int, index: int) -> str:
        value = float(self.table.columns[index][row])
        if np.isnan(value):
            return ""
        if self.table.dates[index]:
            return date_text(value)
        return shortest(value)

    def _alignment_at(self, row: int, column: int) -> Qt.AlignmentFlag:
        if column in (HEADER, FIRST_ROW):
            return Qt.AlignmentFlag.AlignCenter
        if column == PART or (column >= MARGIN and self.is_title(self.line_of(row))):
            return LEFT
        return RIGHT

    def _background_of(self, row: int) -> QColor | None:
        theme = self._view_state.look.theme
        part = self._part_of(self.line_of(row))
        if part == "header":
            return theme.colour("accent", opacity=0.14)
        if part in ("skipped", ""):
            return theme.colour("muted", opacity=0.1)
        return None

    def _colour_at(self, row: int, column: int) -> QColor:
        theme = self._view_state.look.theme
        part = self._part_of(self.line_of(row))
        if column in (HEADER, FIRST_ROW):
            if self._text_at(row, column) == _SET:
                return theme.colour("accent")
            return theme.colour("muted", opacity=0.5)
        if column == PART and part in ("excluded", "no number"):
            return theme.colour("warning")
        if self._use_of(column) and part in ("header", "data"):
            return theme.colour("text")
        return theme.colour("muted")
