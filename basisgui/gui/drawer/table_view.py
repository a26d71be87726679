"""A table of results that can be sorted, and copied at full precision."""

import html
import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from basisgui.core.study.csv_tables import CellValue, as_csv
from basisgui.gui.pages.reports import TableContent
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.widgets.builders import swatch

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Widths go by this many rows, so that a table of any length shows at once.
_MEASURED_ROWS = 30
_MAX_COPIED_CELLS = 100_000


class TableModel(QAbstractTableModel):
    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        self._view_state = view_state
        self.content = TableContent([], [])
        # For each row shown, its position in the listing.
        self.order: range | list[int] = range(0)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.content.columns)

    def text(self, row: int, column: int) -> str:
        cell = self.content.rows[self.order[row]][column]
        return cell if isinstance(cell, str) else self.content.columns[column].text(cell)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role == _Role.TextAlignmentRole:
            return _RIGHT if self.content.columns[index.column()].numeric else _LEFT
        if role == _Role.DecorationRole and index.column() == 0 and self.content.inks:
            return swatch(
                self._view_state.look.theme.colour(self.content.inks[self.order[index.row()]])
            )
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
            return _RIGHT if column.numeric else _LEFT
        return column.title if role == _Role.DisplayRole else html.escape(column.meaning)

    def arrange(self, content: TableContent, column: int, descending: bool) -> None:
        def key(row: int) -> tuple[bool, CellValue]:
            cell = content.rows[row][column]
            undefined = cell is None or (isinstance(cell, float) and math.isnan(cell))
            return undefined != descending, 0 if undefined else cell

        self.beginResetModel()
        self.content, self.order = content, range(len(content.rows))
        if 0 <= column < len(content.columns):
            self.order = sorted(self.order, key=key, reverse=descending)
        self.endResetModel()


class TableView(QTableView):
    refused = Signal(str)

    def __init__(self, name: str, view_state: ViewState, sortable: bool = True) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setObjectName(name)
        self.setAccessibleName(name)
        self.table = TableModel(view_state)
        self.setModel(self.table)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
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
        header, width = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.table.arrange(content, header.sortIndicatorSection(), descending)
        count = len(content.rows)
        rows = {*range(min(count, _MEASURED_ROWS)), *range(count)[-1:]}
        for index, column in enumerate(content.columns[:_MEASURED_ROWS]):
            texts = [column.title + "  ", *(self.table.text(row, index) for row in rows)]
            swatch_room = 22 if index == 0 and content.inks else 0
            header.resizeSection(index, min(max(map(width, texts)) + 18 + swatch_room, 460))

    def copy(self, everything: bool = False) -> None:
        """The selected rows, or all if none is, as text that pastes into a spreadsheet."""
        ranges = self.selectionModel().selection()
        selection = map(ranges.at, range(ranges.size()))
        spans = sorted((each.top(), each.bottom() + 1) for each in selection)
        content, order = self.table.content, self.table.order
        shown = [order] if everything or not spans else [order[top:end] for top, end in spans]
        if sum(map(len, shown)) * len(content.columns) > _MAX_COPIED_CELLS:
            self.refused.emit("That is too much to copy: select fewer rows, or export a CSV file.")
            return
        chosen = (position for span in shown for position in span)
        rows = [[column.title for column in content.columns], *(content.rows[i] for i in chosen)]
        QGuiApplication.clipboard().setText("".join(as_csv(rows, "\t")))
