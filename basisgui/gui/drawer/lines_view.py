"""Shows the lines of a table's file, and lets a click mark its header or its first row."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from basisgui.core.tables.description import Answer
from basisgui.core.tables.table_source import TableSource
from basisgui.gui.drawer.lines_model import (
    FIRST_ROW,
    HEADER,
    LINE,
    MARGIN,
    MOST_TITLES,
    PART,
    LinesModel,
)
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.widgets.tables import CELL_PADDING, MEASURED, PlainTableView

# In pixels.
_WIDEST_COLUMN = 220
# A longer preamble than this is scrolled past, but for its last few lines.
_SHORT_PREAMBLE = 8
_LINES_ABOVE_DATA = 3


class LinesView(PlainTableView):
    # The user has changed these fields of the description.
    described = Signal(object)

    def __init__(self, view_state: ViewState) -> None:
        super().__init__("data")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self._view_state = view_state
        self._source: TableSource | None = None
        self._lines: LinesModel | None = None
        self.clicked.connect(self._mark)

    def present(self, source: TableSource | None) -> None:
        earlier = self._source
        if source == earlier:
            return
        self._source = source
        top_row = self.verticalScrollBar().value()
        self.clearSpans()
        if source is None:
            self._lines = None
            self.setModel(None)
            return

        self._lines = lines = LinesModel(source, self._view_state)
        self.setModel(lines)
        own_columns = lines.columnCount() - MARGIN
        for row in range(min(lines.rowCount(), MOST_TITLES)):
            if own_columns > 1 and lines.is_title(row + 1):
                self.setSpan(row, MARGIN, 1, own_columns)
        for column in (HEADER, FIRST_ROW):
            self.setColumnHidden(column, lines.text is None)
        first_row = int(source.table.lines[0]) - 1 if lines.text else 0
        self._fit_columns(lines, first_row)
        self.updateGeometries()

        # The same text, read in another way, stays where it was scrolled to.
        if earlier is None or earlier.table.text is not source.table.text:
            top_row = 0
            if first_row > _SHORT_PREAMBLE:
                top_row = first_row - _LINES_ABOVE_DATA
        self.verticalScrollBar().setValue(top_row)

    def _fit_columns(self, lines: LinesModel, first_row: int) -> None:
        rows = range(first_row, min(first_row + MEASURED, lines.rowCount()))
        measured = [row for row in rows if not lines.is_title(lines.line_of(row))]
        longest = {LINE: str(lines.rowCount()), PART: "no number"}
        for column in range(min(lines.columnCount(), MEASURED)):
            title = lines.headerData(column, Qt.Orientation.Horizontal)
            texts = [f"{title} ", longest.get(column, "")]
            texts += [lines.index(row, column).data() for row in measured]
            width = max(map(self.fontMetrics().horizontalAdvance, texts)) + CELL_PADDING
            self.setColumnWidth(column, min(width, _WIDEST_COLUMN))

    def _mark(self, index: QModelIndex) -> None:
        is_mark = index.column() in (HEADER, FIRST_ROW) and index.data()
        if self._lines is None or self._source is None or not is_mark:
            return
        line = self._lines.line_of(index.row())
        header = self._source.table.description.header or ()
        first, last = self._source.options.lines
        if last is not None and last <= line:
            last = None

        changes: Answer = {}
        if index.column() == FIRST_ROW:
            first = line
            if header and max(header) >= line:
                changes["header"] = tuple(each for each in header if each < line)
        else:
            changes["header"] = (line,)
            if line in header:
                changes["header"] = tuple(each for each in header if each != line)
            # The data starts below the header, wherever it was before.
            if first is not None and first <= line:
                first = None
        self.described.emit({**changes, "lines": (first, last)})
