"""The top of a table, from which the names and kinds of its columns are taken."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from basisgui.core.errors import InputError
from basisgui.core.tables.cells import VALUES, Kind, Row, kind_of
from basisgui.core.tables.dates import read_digits
from basisgui.core.tables.description import Description
from basisgui.core.tables.header import column_names
from basisgui.core.tables.text import Text
from basisgui.core.tables.units import has_uncertainty, shared_unit, split_cell
from basisgui.core.text import without_unit

# What a file holds is judged from this much of its top.
_TOP_ROWS = 1_000
_TOP_CELLS = 10_000
_FEWEST_ROWS = 20
_DATE_NAME = re.compile(r"\b(?:date|datum|fecha|day|month|monat|period)\b|yymm|日期|月份")


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """Enough rows to judge by; comments do not use up the allowance."""
    top: list[Row] = []
    count = cells = 0
    for row in rows:
        if row.is_comment and len(top) >= _TOP_ROWS and top[-1].is_comment:
            top.pop()
        top.append(row)
        if not row.is_comment:
            count, cells = count + 1, cells + len(row.cells)
        if count >= _TOP_ROWS or (cells >= _TOP_CELLS and count >= _FEWEST_ROWS):
            break
    return top


class Top:
    def __init__(self, text: Text, description: Description, as_text: Collection[int] = ()) -> None:
        """The columns `as_text`, counted from 0, are text whatever they hold."""
        first, last = description.lines
        self.header = [text.row(line) for line in description.header or ()]
        rows = first_rows(text.rows(first or 1, last))
        self.rows = [row for row in rows if row.columns(*VALUES)]
        if not self.rows:
            raise InputError("Those lines have no numbers.")
        widths = Counter(len(row.cells) for row in self.rows)
        # The cells of a usual row; the header may name more columns than that.
        self.width = self.usual_width = max(widths, key=lambda width: (widths[width], width))
        if text.separator != " ":
            self.width = max([self.width, *(len(row.cells) for row in self.header)])
        self.names = column_names(self.header, self.width, text.separator)
        self.kinds = [self._kind(i, description.date_order != "none") for i in range(self.width)]
        for column in set(as_text) & set(self.of(*VALUES)):
            self.kinds[column] = Kind.TEXT
        # By column, the unit that is written in each cell; and the columns with ± in their cells.
        self.units: dict[int, str] = {}
        self.uncertain: list[int] = []
        # Beside two columns of plain values, cells with units more likely label groups.
        may_be_labels = len(self.of(*VALUES)) >= 2
        for column in self.of(Kind.TEXT):
            if column not in as_text:
                self._take_out_unit(column, may_be_labels)

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def of(self, *kinds: Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]

    def _take_out_unit(self, column: int, may_be_labels: bool) -> None:
        """Makes a column of cells such as "5 kg" one of numbers, with the unit in its name."""
        filled = [row for row in self.rows if kind_of(row.cell(column)) is not Kind.MISSING]
        cells = [row.cell(column) for row in filled]
        unit = shared_unit(cells)
        is_uncertain = any(map(has_uncertainty, cells))
        if unit is None or not (is_uncertain or (unit and not may_be_labels)):
            return
        self.units[column] = unit
        self.kinds[column] = Kind.NUMBER
        if is_uncertain:
            self.uncertain.append(column)
        for row, cell in zip(filled, cells, strict=True):
            row.cells[column], _ = split_cell(cell)
        name = self.names[column]
        if unit and name and name == without_unit(name):
            self.names[column] += f" ({unit})"

    def _kind(self, column: int, digits_may_be_dates: bool) -> Kind:
        """MISSING is a column with nothing in it so far."""
        cells = self.cells(column)
        tally = Counter(map(kind_of, cells))
        kind = max(VALUES, key=tally.__getitem__)
        # Distinct texts are counted, since an instrument may write one word for many readings.
        if tally[kind] < len({cell for cell in cells if kind_of(cell) is Kind.TEXT}):
            return Kind.TEXT
        if kind is Kind.NUMBER and tally[kind] and digits_may_be_dates:
            numbers = [cell for cell in cells if kind_of(cell) is kind]
            return Kind.DATE if _are_dates(numbers, self.names[column]) else kind
        return kind if tally[kind] else Kind.MISSING


def _are_dates(numbers: list[str], name: str) -> bool:
    """Whether all read as dates, and the name, a leading zero or a change of month confirms it."""
    if not all(map(read_digits, numbers)):
        return False
    months = {cell[:6] for cell in numbers if len(cell) == 8}
    is_padded = any(cell.startswith("0") for cell in numbers)
    is_named = bool(_DATE_NAME.search(name.casefold().replace("_", " ")))
    return is_padded or is_named or (len(months) > 1 and len(numbers) > 2)
