"""Turns the rows of a block into columns of numbers, leaving out totals and stray lines."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.limits import check_sample_count
from basisgui.core.progress import steps
from basisgui.core.tables.block import Block
from basisgui.core.tables.cells import VALUES, Cell, Kind, Row, kind_of, read_number
from basisgui.core.tables.dates import read_date, read_hours
from basisgui.core.tables.headings import is_heading
from basisgui.core.tables.source import Batch, Converter, Plan, Run, Source
from basisgui.core.tables.table import DateOrder, DecimalMark

_LONGEST_FOOTER = 30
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
        special = {
            i: self._converters[i] for i in block.columns(Kind.MISSING, Kind.DATE, Kind.TIME)
        }
        self._plan = Plan(self._width, decimal, special | dict.fromkeys(block.columns(Kind.TEXT)))
        # The lines inside and below the block that hold no sample.
        self.skipped: list[int] = []
        # Where a second table begins.
        self.next_table: int | None = None

    def read(self) -> tuple[Indices, Array]:
        """The line of each row, and the values (columns, rows), meaningless for text columns."""
        runs: list[Run] = []
        recent = deque[Batch](maxlen=2)
        count = 0
        for _, batch in zip(
            steps(range(self._source.most_batches)), self._source.batches(), strict=False
        ):
            if new := list(self._runs(batch, int(runs[-1].lines[-1]) if runs else 0)):
                runs += new
                recent.append(batch)
                count += sum(len(run.lines) for run in new)
                check_sample_count(count)
            if self.next_table:
                break
        lines, values = _joined(runs, count, self._width)
        footer = self._footer(recent, lines[-_LONGEST_FOOTER:].tolist())
        self.skipped += footer
        return lines[: count - len(footer)], values[:, : count - len(footer)]

    def _runs(self, batch: Batch, last: int) -> Iterator[Run]:
        """`last` is the line of the latest sample."""
        top = self._block.rows[0]
        # Converters refuse nothing, so only a column of plain numbers shows up stray lines.
        quick = batch.first > top.line and Kind.NUMBER in self._block.kinds
        lines: list[int] = []
        values: list[list[float]] = []
        for piece in batch.pieces(self._plan) if quick else batch.rows(top.line):
            if isinstance(piece, Run):
                if lines:
                    yield Run(np.array(lines), np.array(values))
                yield piece
                lines, values, last = [], [], int(piece.lines[-1])
            else:
                numbers = self._numbers(top if piece.line == top.line else piece)
                if numbers is not None:
                    lines.append(last := piece.line)
                    values.append(numbers)
                elif last + 1 < piece.line and self._begins_table(piece):
                    self.next_table = piece.line
                    break
                else:
                    self.skipped.append(piece.line)
        if lines:
            yield Run(np.array(lines), np.array(values))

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
            if labels or not any(str(row.cell(i)).strip("-:") for i in self._filled):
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

    def _footer(self, batches: Iterable[Batch], lines: list[int]) -> list[int]:
        """The last lines read, for as long as they are labelled as totals or remarks."""
        rows = [row for batch in batches for row in batch.rows(lines[0]) if row.line in lines]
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


def _joined(runs: list[Run], count: int, width: int) -> tuple[Indices, Array]:
    """Copied a run at a time, so that other threads keep going and each column is contiguous."""
    lines, values = np.empty(count, np.intp), np.empty((width, count))
    while runs:
        run = runs.pop()
        run.values[np.isinf(run.values)] = np.nan
        span = slice(count - len(run.lines), count)
        lines[span], values[:, span], count = run.lines, run.values.T, span.start
    return lines, values
