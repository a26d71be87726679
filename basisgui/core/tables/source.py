"""What the reader needs from a text file or a sheet: its rows, a batch at a time."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

from basisgui.core.arrays import Array, Indices
from basisgui.core.errors import InputError
from basisgui.core.progress import steps
from basisgui.core.tables.cells import Cell, Row
from basisgui.core.tables.table import MAX_COLUMNS, DecimalMark, Separator

Converter = Callable[[Cell], float]

# The layout is detected from this much of the top of a file.
_HEAD_ROWS = 1_000
_HEAD_CELLS = 10_000
_FEWEST_ROWS = 20


class Plan(NamedTuple):
    width: int
    decimal: DecimalMark
    # For the columns that are not plain numbers; with None, any number may stand for the cell.
    converters: Mapping[int, Converter | None]


class Run(NamedTuple):
    """Converted rows: `values` has one for each of `lines`."""

    lines: Indices
    values: Array


class Batch(Protocol):
    @property
    def first(self) -> int:
        """The number of the first line."""

    def rows(self, start: int = 0) -> Iterator[Row]:
        """Those on line `start` and after."""

    def may_hold(self, pattern: re.Pattern[str]) -> bool:
        """False only if no cell matches; far quicker than looking at the rows."""

    def pieces(self, plan: Plan) -> Iterator[Run | Row]:
        """The same rows in order, those that go by the plan already converted."""


class Cells(NamedTuple):
    """A batch whose rows are already split."""

    first: int
    cells: list[list[Cell]]

    def rows(self, start: int = 0) -> Iterator[Row]:
        for line, cells in enumerate(self.cells, self.first):
            if line >= start and cells.count("") < len(cells):
                yield Row(line, cells)

    def may_hold(self, pattern: re.Pattern[str]) -> bool:
        return any(isinstance(c, str) and pattern.search(c) for row in self.cells for c in row)

    def pieces(self, plan: Plan) -> Iterator[Row]:
        return self.rows()


class Source(NamedTuple):
    # Each call starts again from the top.
    batches: Callable[[], Iterator[Batch]]
    most_batches: int
    separator: Separator | None = None


def head(source: Source) -> list[Row]:
    """The first rows, of which comments do not use up the allowance."""
    rows: list[Row] = []
    counted = cells = 0
    for batch in source.batches():
        checkpoint()
        for row in batch.rows():
            if len(row.cells) > MAX_COLUMNS:
                raise InputError(
                    f"Line {row.line} has more cells than the limit of {MAX_COLUMNS:,}."
                )
            if row.comment and len(rows) >= _HEAD_ROWS and rows[-1].comment:
                rows.pop()
            rows.append(row)
            if not row.comment:
                counted, cells = counted + 1, cells + len(row.cells)
            if counted >= _HEAD_ROWS or (cells >= _HEAD_CELLS and counted >= _FEWEST_ROWS):
                return rows
    return rows


def transposed(rows: list[Row]) -> Source:
    batch = Cells(1, [list(cells) for cells in zip(*(row.cells for row in rows), strict=True)])
    return Source(lambda: iter([batch]), 1)


def checkpoint() -> None:
    """A chance to cancel work of unknown length, which does not advance the progress."""
    list(steps([None]))
