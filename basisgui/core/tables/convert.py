"""Converts lines of text to numbers: by numpy where they are regular, and else one by one."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array, Indices
from basisgui.core.errors import InputError
from basisgui.core.limits import check_sample_count
from basisgui.core.progress import checkpoint, steps
from basisgui.core.tables.cells import SWAP_MARKS, VALUES, Kind, Row, kind_of
from basisgui.core.tables.description import Description
from basisgui.core.tables.stamps import read_stamps
from basisgui.core.tables.text import COMMENT, Text
from basisgui.core.tables.top import Top
from basisgui.core.text import counted

Converter = Callable[[str], float]
# The numbers of some lines, and a row of values for each.
Run = tuple[Indices, Array]
_PLAIN = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?|nan|NaN")
# Starting numpy again costs about as much as reading this many lines one by one.
_RESTART = 8
# A timestamp may be so much longer than those at the top of its column.
_SPARE_CHARACTERS = 10
# Dates are read in days, and times in hours.
_SECONDS = {Kind.DATE: 86_400, Kind.TIME: 3600}


class RowReader:
    def __init__(
        self, text: Text, description: Description, top: Top, converters: dict[int, Converter]
    ) -> None:
        """Columns without a converter are text, whose values mean nothing."""
        self._text, self._description, self._top = text, description, top
        self._converters = converters
        self._filled = top.of(*VALUES)
        # numpy knows only the decimal point, so it is shown points for commas and the reverse.
        self._marks = SWAP_MARKS if description.decimal == "," else {}
        special = {i: self._for_numpy(i) for i in range(top.usual_width) if not self._is_plain(i)}
        self._starts_plain = 0 not in special
        # numpy hands these columns over as text, since converting them a cell at a time is slow.
        self._stamps = {i: special.pop(i) for i in list(special) if self._holds_stamps(i)}
        fields = [(str(i), self._field_type(i)) for i in range(top.usual_width)]
        self._load = partial(
            np.loadtxt,
            delimiter=text.separator.translate(self._marks).strip(" ") or None,
            converters=special or None,
            comments=None,
            quotechar='"',
            dtype=fields if self._stamps else float,
            ndmin=1 if self._stamps else 2,
        )
        # The rows with more numbers between commas than the header has cells.
        self._overlong: list[Row] = []

    def read(self) -> Run:
        """The line of each row, and the values as (columns, rows), with NaN for the unusable."""
        first, last = self._description.lines
        most_rows = min(self._text.most_filled, (last or self._text.line_count) + 1 - (first or 1))
        # No file within the limit has more lines than 32 bits count.
        lines: NDArray[Any] = np.empty(most_rows, np.int32)
        values = np.empty((self._top.width, len(lines)))
        count = 0
        for numbers, run in self._all_runs():
            run[np.isinf(run)] = np.nan
            rows = slice(count, count + len(numbers))
            lines[rows] = numbers
            values[: run.shape[1], rows] = run.T
            values[run.shape[1] :, rows] = np.nan
            count = rows.stop
        check_sample_count(count)
        # A logger garbles a line now and then; more than that is numbers split at their commas.
        if len(self._overlong) > count / 100:
            raise too_many_cells(self._overlong[0], self._top.width)
        return self._without_strays(lines[:count], values[:, :count])

    def _all_runs(self) -> Iterator[Run]:
        text, (first, last) = self._text, self._description.lines
        for index in steps(range(len(text.chunks))):
            start = text.starts[index]
            if last is not None and start > last:
                return
            chunk = text.chunks[index]
            lines = (_swapped(chunk) if self._marks else chunk).split("\n")
            skipped = max((first or 1) - start, 0)
            if skipped or last:
                lines = lines[skipped : last and last + 1 - start]
            yield from self._runs(start + skipped, lines, chunk)

    def _is_plain(self, column: int) -> bool:
        """Whether numpy can read nearly all of the column by itself."""
        if column in self._top.units:
            return False
        cells = self._top.cells(column)
        plain = sum(bool(_PLAIN.fullmatch(cell)) for cell in cells)
        return self._top.kinds[column] is Kind.NUMBER and plain >= 0.95 * len(cells)

    def _holds_stamps(self, column: int) -> bool:
        kind = self._top.kinds[column]
        if kind is not Kind.DATE and (kind is not Kind.TIME or self._description.clock == "m:ss"):
            return False
        text = "".join(self._top.cells(column))
        return text.isascii() and ":" in text

    def _field_type(self, column: int) -> str:
        if column not in self._stamps:
            return "f8"
        return f"S{max(map(len, self._top.cells(column))) + _SPARE_CHARACTERS}"

    def _numbers(self, feed: Iterator[str]) -> Array:
        """A row of values for each line that is not blank."""
        loaded: Any = self._load(feed)
        if not self._stamps:
            return loaded
        columns = [loaded[str(i)] for i in range(self._top.usual_width)]
        for i, convert in self._stamps.items():
            columns[i] = read_stamps(columns[i], convert, _SECONDS[self._top.kinds[i]])
        return np.column_stack(columns)

    def _for_numpy(self, column: int) -> Converter:
        """Neither `len`, for text, nor a hit in the cache runs any Python code."""
        convert = self._converters.get(column)
        if convert is None:
            return len
        if self._marks:
            return lru_cache(256)(lambda cell: convert(cell.translate(SWAP_MARKS).strip()))
        return lru_cache(256)(lambda cell: convert(cell.strip()))

    def _runs(self, first: int, lines: list[str], chunk: str) -> Iterator[Run]:
        """The rows of these lines of a chunk, of which the first has the number `first`."""
        # numpy refuses a comment only where it expects a number.
        is_suspect = not self._starts_plain and any(sign in chunk for sign in "#%!/")
        is_safe = not (is_suspect and any(COMMENT.match(line.lstrip()) for line in lines))
        start = failures = 0
        while is_safe and start < len(lines) and failures <= _RESTART + start // _RESTART:
            remaining = lines[start:] if start else lines
            rest = iter(remaining)
            with suppress(ValueError):
                yield self._by_numpy(first + start, remaining, rest)
                return
            # numpy takes a line at a time, so the last one taken is the one that it refused.
            bad = max(start, len(lines) - length_hint(rest) - 1)
            try:
                yield self._by_numpy(first + start, lines[start:bad], iter(lines[start:bad]))
                yield self._one_by_one(first + bad, lines[bad : bad + 1])
            except ValueError:
                yield self._one_by_one(first + start, lines[start : bad + 1])
            start, failures = bad + 1, failures + 1
        yield self._one_by_one(first + start, lines[start:])

    def _by_numpy(self, first: int, lines: list[str], feed: Iterator[str]) -> Run:
        numbers = np.arange(first, first + len(lines))
        # numpy warns if it is given nothing but blank lines, and passes over any others.
        values = self._numbers(feed) if any(map(str.strip, lines)) else np.empty((0, 0))
        if len(values) < len(numbers):
            numbers = numbers[[bool(line.strip()) for line in lines]]
        if values.shape != (len(numbers), self._top.usual_width):
            raise ValueError("The lines are not like the usual ones.")
        return numbers, values

    def _one_by_one(self, first: int, lines: list[str]) -> Run:
        originals = enumerate((line.translate(self._marks) for line in lines), first)
        split = (self._text.split(*line) for line in originals)
        rows = [row for row in split if row and not row.is_comment]
        values = np.full((len(rows), self._top.width), np.nan)
        for numbers, row in zip(values, rows, strict=True):
            if not self._is_shifted(row):
                for column, convert in self._converters.items():
                    numbers[column] = convert(row.cell(column))
        return np.array([row.line for row in rows], np.intp), values

    def _is_shifted(self, row: Row) -> bool:
        """Commas and spaces also occur inside numbers, and spaces cannot mark an empty cell."""
        separator, width = self._text.separator, self._top.width
        if separator == " " and len(row.cells) <= self._filled[-1]:
            # A long series that is wrapped over lines ends in a short one.
            return width < 5 or bool(self._text.row(row.line + 1).columns(*VALUES))
        if separator not in (",", " ") or not any(row.cells[width:]):
            return False
        in_text = self._top.kinds[-1] is Kind.TEXT and kind_of(row.cells[width - 1]) is Kind.TEXT
        if in_text or kind_of(row.cells[width]) is Kind.TEXT:
            return False
        if separator == "," and self._top.header and row.cells[width]:
            self._overlong.append(row)
        return True

    def _without_strays(self, lines: Indices, values: Array) -> Run:
        """Leaves out the lines that are to be skipped, and those with words but no number."""
        strays = list(self._description.skip or ())
        suspects = np.flatnonzero(np.isnan(values[self._filled[0]]))
        # After a blank line, "Run 2" is a title although it has a number.
        after_gap = lines[suspects] > lines[suspects - 1] + 1
        is_empty = np.isnan(values[:, suspects][self._filled]).all(axis=0)
        for line in lines[suspects[after_gap | is_empty]].tolist():
            checkpoint()
            row = self._text.row(line)
            cells = [row.cell(column) for column in self._filled]
            has_words = Kind.TEXT in map(kind_of, cells)
            if has_words or not "".join(cells).strip("-:="):
                strays.append(line)
        if not strays:
            return lines, values
        keep = ~np.isin(lines, strays)
        return lines[keep], values.compress(keep, axis=1)


def too_many_cells(row: Row, headings: int) -> InputError:
    return InputError(
        f"Line {row.line:,} has {len(row.cells)} cells under {counted(headings, 'heading')}. "
        "Numbers that contain commas need quotes, or semicolons between them."
        + (" A title needs a blank line under it." if headings == 1 else "")
    )


def _swapped(text: str) -> str:
    """With points for commas and commas for points, whose codes differ in one bit."""
    codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
    is_mark = (codes | 2) == ord(".")
    return (codes ^ (is_mark.view(np.uint8) * np.uint8(2))).tobytes().decode()
