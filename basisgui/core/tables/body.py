"""Turns the rows of a block into columns of numbers, leaving out totals and stray lines."""

import math
import re
from collections import deque
from collections.abc import Iterable
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.limits import check_sample_count
from basisgui.core.progress import steps
from basisgui.core.tables.block import Block
from basisgui.core.tables.cells import VALUES, Cell, Kind, Row, kind_of, read_number
from basisgui.core.tables.dates import read_date, read_hours
from basisgui.core.tables.headings import is_heading
from basisgui.core.tables.source import Batch, Converter, Source, checkpoint
from basisgui.core.tables.table import DateOrder, DecimalMark

_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|totale|sum|summe|gesamt|somme|suma|mean|average|avg|mittelwert"
    r"|moyenne|median|min|max|std|stdev|count|合计|总计|小计|平均值?|合計|итого)\b.{0,20}",
    re.IGNORECASE,
)


class Body:
    """Reads the whole block."""

    def __init__(
        self, block: Block, source: Source, decimal: DecimalMark, order: DateOrder
    ) -> None:
        self._block, self._source, self._decimal = block, source, decimal
        self._width = len(block.kinds)
        self._filled = block.columns(*VALUES)
        by_kind: dict[Kind, Converter] = {
            Kind.NUMBER: partial(read_number, decimal=decimal),
            Kind.MISSING: partial(read_number, decimal=decimal),
            Kind.DATE: partial(_days, order=order),
            Kind.TIME: _hours,
            Kind.TEXT: lambda _: math.nan,
        }
        self._converters = [by_kind[kind] for kind in block.kinds]
        self._special = {
            column: self._converters[column]
            for column in block.columns(Kind.MISSING, Kind.DATE, Kind.TIME, Kind.TEXT)
        }
        # The lines inside and below the block that hold no sample.
        self.skipped: list[int] = []
        # Where a second table begins.
        self.next_table: int | None = None

    def read(self) -> tuple[Indices, Array]:
        """The line of each row, and the values with shape (columns, rows)."""
        parts: list[tuple[Indices, Array]] = []
        recent = deque[Batch](maxlen=2)
        count = last = 0
        progress = steps(range(self._source.most_batches))
        for _, batch in zip(progress, self._source.batches(), strict=False):
            values = None
            if batch.first > self._block.rows[0].line:
                values = batch.at_once(self._decimal, self._special)
            # Converters accept anything, so a row that they all refused needs a closer look.
            if values is None or values.shape[1] != self._width or self._has_empty_row(values):
                lines, values = self._one_by_one(batch.rows(), last)
            else:
                lines = np.arange(batch.first, batch.first + len(values))
            if len(lines):
                parts.append((lines, values))
                recent.append(batch)
                count, last = count + len(lines), int(lines[-1])
                check_sample_count(count - len(self._block.headings.rows))
            if self.next_table:
                break
        footer = self._footer([row for batch in recent for row in batch.rows()], parts[-2:])
        self.skipped = sorted(self.skipped + footer)
        lines, values = _joined(parts, count, self._width)
        return lines[: count - len(footer)], values[:, : count - len(footer)]

    def _has_empty_row(self, values: Array) -> bool:
        plain = len(self._special) < self._width
        return not plain and bool(np.isnan(values).all(axis=1).any())

    def _one_by_one(self, rows: Iterable[Row], last: int) -> tuple[Indices, Array]:
        lines, values = [], []
        top = self._block.rows[0]
        for row in rows:
            if row.line < top.line:
                continue
            numbers = self._numbers(top if row.line == top.line else row)
            if numbers is not None:
                lines.append(last := row.line)
                values.append(numbers)
            elif last + 1 < row.line and self._begins_table(row):
                self.next_table = row.line
                break
            else:
                self.skipped.append(row.line)
        return np.array(lines, np.intp), np.array(values).reshape(-1, self._width)

    def _numbers(self, row: Row) -> list[float] | None:
        """None for a row that is no sample at all; NaN throughout for one that is out of line."""
        if row.comment:
            return None
        cells = row.cells
        numbers = [convert(cell) for convert, cell in zip(self._converters, cells, strict=False)]
        if len(cells) == self._width and math.isfinite(sum([numbers[i] for i in self._filled])):
            return numbers
        labels = [str(c) for c in map(row.cell, self._filled) if kind_of(c) is Kind.TEXT]
        if not any(map(math.isfinite, numbers)):
            if labels or all(row.cell(column) == "" for column in self._filled):
                return None
        elif any(map(_TOTAL.fullmatch, labels)) and row.line > self._block.rows[0].line:
            return None
        if self._is_shifted(cells):
            numbers = []
        return numbers + [math.nan] * (self._width - len(numbers))

    def _is_shifted(self, cells: list[Cell]) -> bool:
        """Commas and spaces also occur inside numbers, and spaces cannot mark an empty cell."""
        separator = self._source.separator
        if separator == " " and len(cells) <= self._filled[-1]:
            return True
        extra = cells[self._width :]
        if separator not in (",", " ") or not any(extra):
            return False
        in_text = (
            self._block.kinds[-1] is Kind.TEXT and kind_of(cells[self._width - 1]) is Kind.TEXT
        )
        return not in_text and kind_of(extra[0]) is not Kind.TEXT

    def _begins_table(self, row: Row) -> bool:
        repeated = any(row.cells == heading.cells for heading in self._block.headings.rows)
        return not repeated and is_heading(row, self._filled, self._width)

    def _footer(self, rows: list[Row], parts: list[tuple[Indices, Array]]) -> list[int]:
        """The last lines read, for as long as they are labelled as totals or remarks."""
        read = {int(line) for lines, _ in parts for line in lines}
        rows = [row for row in rows if row.line in read]
        footer: list[int] = []
        while len(rows) > 1 and self._is_summary(rows[-1]):
            footer.append(rows.pop().line)
        return footer

    def _is_summary(self, row: Row) -> bool:
        first = row.cell(self._filled[0])
        if kind_of(first) is Kind.TEXT and not re.search(r"\d", str(first)):
            return True
        # A word that other rows have too is a category, such as the grade "average".
        return any(
            _TOTAL.fullmatch(str(label := row.cell(column)))
            and not any(r.cell(column) == label for r in self._block.rows if r.line != row.line)
            for column in self._block.columns(Kind.TEXT, Kind.MISSING)
        )


def _days(cell: Cell, order: DateOrder) -> float:
    days = read_date(cell, order) if isinstance(cell, str) else None
    return math.nan if days is None else days


def _hours(cell: Cell) -> float:
    hours = read_hours(cell) if isinstance(cell, str) else None
    return math.nan if hours is None else hours


def _joined(parts: list[tuple[Indices, Array]], count: int, width: int) -> tuple[Indices, Array]:
    """Copied a part at a time, so that other threads keep running and each column is contiguous."""
    lines, values = np.empty(count, np.intp), np.empty((width, count))
    while parts:
        checkpoint()
        part_lines, part = parts.pop()
        part[np.isinf(part)] = np.nan
        span = slice(count - len(part), count)
        lines[span], values[:, span], count = part_lines, part.T, span.start
    return lines, values
