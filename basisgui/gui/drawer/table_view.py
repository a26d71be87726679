"""A table of results that can be sorted, and copied at full precision."""

import html
import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QLocale,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QToolButton

from basisgui.core.study.csv_tables import CellValue, Row, as_csv
from basisgui.gui.pages.reports import Column, TableContent
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.widgets.builders import button, swatch
from basisgui.gui.widgets.tables import CELL_PADDING, LEFT, MEASURED, RIGHT, Index, PlainTableView

_Role = Qt.ItemDataRole
_MAX_COPIED_CELLS = 100_000
# In pixels.
_SWATCH_WIDTH = 22
_MAX_COLUMN_WIDTH = 460


class TableModel(QAbstractTableModel):
    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        self._view_state = view_state
        self.content = TableContent([], [])
        # For each row shown, its position in the content.
        self.order: range | list[int] = range(0)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.content.columns)

    def text(self, row: int, column: int) -> str:
        cell = self.content.rows[self.order[row]][column]
        if isinstance(cell, str):
            return cell
        return self.content.columns[column].text(cell)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role == _Role.ToolTipRole and not self.content.columns[index.column()].numeric:
            # Words may be cut short by their column.
            return f"<qt>{html.escape(self.text(index.row(), index.column()))}</qt>"
        if role == _Role.TextAlignmentRole:
            return _alignment(self.content.columns[index.column()])
        if role == _Role.DecorationRole and index.column() == 0 and self.content.inks:
            ink = self.content.inks[self.order[index.row()]]
            return swatch(self._view_state.look.theme.colour(ink))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.TextAlignmentRole):
            return None
        if orientation != Qt.Orientation.Horizontal or section >= len(self.content.columns):
            return None
        column = self.content.columns[section]
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        if role == _Role.ToolTipRole:
            return html.escape(column.meaning)
        return column.title

    def arrange(self, content: TableContent, column: int, descending: bool) -> None:
        """Take new content, sorted by a column if there is such. Undefined cells come last."""

        def key(row: int) -> tuple[bool, CellValue]:
            cell = content.rows[row][column]
            if cell is None or (isinstance(cell, float) and math.isnan(cell)):
                return not descending, 0
            return descending, cell

        self.beginResetModel()
        self.content = content
        self.order = range(len(content.rows))
        if 0 <= column < len(content.columns):
            self.order = sorted(self.order, key=key, reverse=descending)
        self.endResetModel()


class TableView(PlainTableView):
    refused = Signal(str)

    def __init__(self, name: str, view_state: ViewState, sortable: bool = True) -> None:
        super().__init__(name)
        self.table = TableModel(view_state)
        self.setModel(self.table)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicatorClearable(True)
        header.setSectionsClickable(sortable)
        header.sortIndicatorChanged.connect(lambda: self.present(self.table.content))
        copy = QAction("Copy", self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: self.copy())
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def present(self, content: TableContent) -> None:
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.table.arrange(content, column=header.sortIndicatorSection(), descending=descending)

        # Fit each column to its title, its first rows and its last.
        rows = range(len(content.rows))
        measured = {*rows[:MEASURED], *rows[-1:]}
        for index, column in enumerate(content.columns[:MEASURED]):
            texts = [column.title + "  ", *(self.table.text(row, index) for row in measured)]
            width = max(map(self.fontMetrics().horizontalAdvance, texts)) + CELL_PADDING
            if index == 0 and content.inks:
                width += _SWATCH_WIDTH
            if header.stretchLastSection() and index == len(content.columns) - 1:
                # It takes whatever room is left.
                width = CELL_PADDING
            header.resizeSection(index, min(width, _MAX_COLUMN_WIDTH))

    def blank(self) -> None:
        self.present(TableContent(columns=[], rows=[]))

    def copy_button(self) -> QToolButton:
        """Return a button that copies the whole table."""
        copy_all = partial(self.copy, everything=True)
        return button("Copy", tip="Copy the table, with every digit.", action=copy_all, framed=True)

    def copy(self, everything: bool = False) -> None:
        """Copy the selected rows, or all if none is, as text that pastes into a spreadsheet."""
        content = self.table.content
        runs = self._selected_runs()
        if everything or not runs:
            runs = [self.table.order]
        if sum(map(len, runs)) * len(content.columns) > _MAX_COPIED_CELLS:
            self.refused.emit("That is too much to copy: select fewer rows, or export a CSV file.")
            return
        titles = [column.title for column in content.columns]
        rows = [content.rows[position] for run in runs for position in run]
        copy_cells([titles, *rows])

    def _selected_runs(self) -> list[Sequence[int]]:
        """Return each run of selected rows, from the top down, as positions in the content."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.size()))
        ends = sorted((selected.top(), selected.bottom()) for selected in ranges)
        return [self.table.order[top : bottom + 1] for top, bottom in ends]


def copy_cells(rows: Iterable[Row]) -> None:
    """Copy rows with the system's decimal mark, which is the one that a spreadsheet expects."""
    pieces = as_csv(rows, separator="\t", decimal=QLocale().decimalPoint())
    QGuiApplication.clipboard().setText("".join(pieces))


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return RIGHT if column.numeric else LEFT
