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
from basisgui.core.tables.block import Block, too_many_cells
from basisgui.core.tables.cells import VALUES, Cell, Kind, Row, kind_of, read_number
from basisgui.core.tables.dates import read_date, read_digits, read_hours
from basisgui.core.tables.headings import is_heading
from basisgui.core.tables.source import Batch, Converter, Plan, Run, Source
from basisgui.core.tables.table import DateOrder, DecimalMark
from basisgui.core.tables.totals import total_rows

_LONGEST_FOOTER = 30
_MOST_RESULTS = 3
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
        special = block.columns(Kind.MISSING, Kind.DATE, Kind.TIME)
        for column in block.columns(Kind.NUMBER):
            cells = [row.cell(column) for row in block.rows]
            signs = [_is_percentage(cell) for cell in cells if cell]
            percent = any(signs) and 2 * sum(signs) >= len(signs)
            self._converters[column] = partial(self._on_scale, column, percent)
            special += [column] * percent
        converters = {column: self._converters[column] for column in special}
        self._plan = Plan(
            self._width, decimal, converters | dict.fromkeys(block.columns(Kind.TEXT))
        )
        # The lines inside and below the block that hold no sample.
        self.skipped: list[int] = []
        # Where a second table begins.
        self.next_table: int | None = None
        # The lines that add up those above them.
        self.totals: list[int] = []
        # The columns that have numbers both with and without a percent sign.
        self.mixed: set[int] = set()
        # The last remark that follows a blank line.
        self._remark = 0
        # The rows with more numbers than there are headings, by line, and their widths.
        self._overlong: dict[int, int] = {}

    def read(self) -> tuple[Indices, Array]:
        """The line of each row, and the values (columns, rows), NaN in text columns."""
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
        # A logger garbles a line now and then; more than that is numbers split at their commas.
        if len(self._overlong) > count / 100:
            raise too_many_cells(*min(self._overlong.items()), self._width)
        values[self._block.columns(Kind.TEXT)] = np.nan
        end = self._footer(recent, lines, values)
        top = int(self._block.numeric_header)
        # The totals may or may not be among the labelled rows.
        found = (total_rows(values[:, top:stop]) for stop in range(count, end - 1, -1))
        totals = [top + row for row in next(filter(None, found), []) if top + row < end]
        self.skipped += lines[end:].tolist()
        self.totals = lines[totals].tolist()
        if totals:
            return np.delete(lines[:end], totals), np.delete(values[:, :end], totals, axis=1)
        return lines[:end], values[:, :end]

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
                    continue
                if last + 1 < piece.line and not self._repeats_header(piece):
                    if is_heading(piece, self._filled, self._width):
                        self.next_table = piece.line
                        break
                    if piece.line - 1 not in self.skipped[-1:]:
                        self._remark = piece.line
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
            if self._source.separator == "," and self._block.headings.rows and cells[self._width]:
                self._overlong[row.line] = len(cells)
        return numbers + [math.nan] * (self._width - len(numbers))

    def _on_scale(self, column: int, percent: bool, cell: Cell) -> float:
        """Among percentages 0.3 may be 30% or 0.3%, so the rarer form is not read."""
        number = read_number(cell, self._decimal)
        if _is_percentage(cell) != percent and abs(number) > 0:
            self.mixed.add(column)
            return math.nan
        return number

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

    def _repeats_header(self, row: Row) -> bool:
        return any(row.cells == heading.cells for heading in self._block.headings.rows)

    def _footer(self, batches: Iterable[Batch], lines: Indices, values: Array) -> int:
        """How many rows lie above the closing results, and those labelled as totals or remarks."""
        end = int(np.searchsorted(lines, self._remark))
        if len(lines) - end > min(_MOST_RESULTS, end / 2):
            end = len(lines)
        last = lines[:end][-_LONGEST_FOOTER:].tolist()
        rows = [row for batch in batches for row in batch.rows(last[0]) if row.line in last]
        while len(rows) > 1 and self._is_summary(rows.pop(), values[:, :end]):
            end -= 1
        return end

    def _is_summary(self, row: Row, values: Array) -> bool:
        """`values` ends with this row."""
        first = row.cell(self._filled[0])
        if kind_of(first) is Kind.TEXT and not re.search(r"\d", str(first)):
            return True
        for column in self._block.columns(Kind.TEXT, Kind.MISSING):
            label = str(row.cell(column))
            # A word that other rows have too is a category, such as the grade "average".
            others = (r.cell(column) for r in self._block.rows if r.line != row.line)
            if _TOTAL.fullmatch(label) and label not in others:
                # Max and Min are also names; a true extreme repeats a value from above.
                repeats = all(np.isnan(v[-1]) or v[-1] in v[:-1] for v in values)
                return repeats or label[:3].lower() not in ("min", "max")
        return False


def _is_percentage(cell: Cell) -> bool:
    return isinstance(cell, str) and ("%" in cell or "％" in cell)


def _days(cell: Cell, order: DateOrder) -> float:
    days = (read_date(cell, order) if isinstance(cell, str) else None) or read_digits(cell)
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
