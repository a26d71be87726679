"""What the reader needs from a text file or a sheet: its rows, a batch at a time."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

from basisgui.core.arrays import Array
from basisgui.core.progress import steps
from basisgui.core.tables.cells import Cell, Row
from basisgui.core.tables.table import DecimalMark, Separator

Converter = Callable[[Cell], float]

# The layout is detected from this much of the top of a file.
_HEAD_ROWS = 1_000
_HEAD_CELLS = 10_000
_FEWEST_ROWS = 20


class Batch(Protocol):
    @property
    def first(self) -> int:
        """The number of the first line."""

    def rows(self) -> Iterator[Row]: ...

    def may_hold(self, pattern: re.Pattern[str]) -> bool:
        """False only if no cell matches; far quicker than looking at the rows."""

    def at_once(self, decimal: DecimalMark, converters: Mapping[int, Converter]) -> Array | None:
        """One row per line, columns without a converter being plain numbers; else None."""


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
            if row.comment and len(rows) >= _HEAD_ROWS and rows[-1].comment:
                rows.pop()
            rows.append(row)
            if not row.comment:
                counted, cells = counted + 1, cells + len(row.cells)
            if counted >= _HEAD_ROWS or (cells >= _HEAD_CELLS and counted >= _FEWEST_ROWS):
                return rows
    return rows


def checkpoint() -> None:
    """A chance to cancel work of unknown length, which does not advance the progress."""
    list(steps([None]))
