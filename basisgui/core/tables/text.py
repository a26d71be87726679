"""Delimited text as numbered lines, which are split into cells only when looked at."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import Self, TextIO

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_COLUMNS, MAX_SAMPLES
from basisgui.core.progress import checkpoint
from basisgui.core.tables.cells import Row
from basisgui.core.tables.chunks import Chunks
from basisgui.core.tables.description import Description, Separator

# A # does not begin a comment in a spreadsheet's #N/A or #DIV/0!.
COMMENT = re.compile(r" *(?:#(?![A-Z/0]{2,}[!?]|N/?[AV]\b)|%|//|!)[#%!]*")
_REMARK = re.compile(r"(?<=\S)\s+# .*")
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t|]) ?"[^",;\t][^"]*$')
# Characters in a chunk: enough for numpy's speed, and few enough to stay in the cache.
_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 20
_LINES_IN_A_CELL = 20


@dataclass(frozen=True, eq=False)
class Text:
    # Runs of whole lines; the number of the first line of each, and of the line after the last.
    chunks: Chunks
    starts: tuple[int, ...]
    # The lines that are not empty number at most this.
    most_filled: int
    separator: Separator = ","

    @classmethod
    def read(cls, stream: TextIO) -> Self:
        chunks, starts, filled = Chunks(), [1], 0
        while chunk := stream.read(_CHUNK):
            checkpoint()
            chunk += stream.readline(_LONGEST_LINE)
            if len(chunk) >= _CHUNK + _LONGEST_LINE:
                raise InputError(f"A line is over the limit of {_LONGEST_LINE:,} characters.")
            if '"' in chunk:
                chunk = _with_cells_on_one_line(chunk, stream)
            # Joined files have byte-order marks inside, and loggers pad theirs with zeros.
            chunk = chunk.removesuffix("\n").replace("\ufeff", "").rstrip("\x1a")
            encoded = chunks.append(chunk.replace("\0", "") if "\0" in chunk else chunk)
            ends = np.frombuffer(encoded, np.uint8) == ord("\n")
            starts.append(starts[-1] + int(np.count_nonzero(ends)) + 1)
            filled += int(np.count_nonzero(ends[1:] > ends[:-1])) + 1
            if filled > 1.01 * MAX_SAMPLES:
                raise InputError(f"The file has more rows than the limit of {MAX_SAMPLES:,}.")
        return cls(chunks=chunks, starts=tuple(starts), most_filled=filled)

    @property
    def line_count(self) -> int:
        return self.starts[-1] - 1

    def arranged(self, description: Description) -> "Text":
        """This text split at the description's separator, and with a variable to each column."""
        text = replace(self, separator=description.separator or self.separator)
        if description.shape != "rows":
            return text
        if text.line_count > MAX_COLUMNS:
            raise InputError(f"More than {MAX_COLUMNS:,} rows cannot be read as columns.")
        rows = [row.cells for row in text.rows() if len(row.cells) > 1 and not row.is_comment]
        lines = [joined(cells, text.separator) for cells in zip_longest(*rows, fillvalue="")]
        chunks = Chunks()
        chunks.append("\n".join(lines))
        return replace(text, chunks=chunks, starts=(1, len(lines) + 1), most_filled=len(lines))

    def rows(
        self, first: int = 1, last: int | None = None, having: Callable[[str], object] | None = None
    ) -> Iterator[Row]:
        """The rows on lines `first` to `last`, but for chunks in which `having` finds nothing."""
        for index in range(bisect_right(self.starts, first) - 1, len(self.chunks)):
            start = self.starts[index]
            if last is not None and start > last:
                return
            if start > first:
                checkpoint()
            if having is None or having(self.chunks[index]):
                span = slice(max(first - start, 0), last and last + 1 - start)
                lines = enumerate(_lines_of(self.chunks, index)[span], start + span.start)
                yield from filter(None, (self.split(*line) for line in lines))

    def row(self, line: int) -> Row:
        return self.split(line, self.line(line)) or Row(line, [])

    def line(self, number: int) -> str:
        """The line as it is written; empty beyond the end."""
        if number > self.line_count:
            return ""
        index = bisect_right(self.starts, number) - 1
        return _lines_of(self.chunks, index)[number - self.starts[index]]

    def is_filled(self, line: int) -> bool:
        return bool(self.line(line).strip(self.separator + ' "'))

    def split(self, number: int, line: str) -> Row | None:
        """The line as a row; None if it has nothing in any cell."""
        if self.separator == " ":
            line = line.replace("\t", "  ").strip()
        comment = COMMENT.match(line)
        line = line[comment.end() :].lstrip(" ") if comment else line
        if "#" in line and '"' not in line:
            line = _REMARK.sub("", line)
        cells = line.split(None if self.separator == " " else self.separator)
        if '"' in line:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"Line {number:,} has more cells than the limit of {MAX_COLUMNS:,}.")
        cells = [cell.strip() for cell in cells]
        return Row(number, cells, bool(comment), line) if any(cells) else None


def joined(cells: Iterable[str], separator: Separator) -> str:
    """A line that splits into these cells again."""
    return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)


@lru_cache(maxsize=4)
def _lines_of(chunks: Chunks, index: int) -> list[str]:
    return chunks[index].split("\n")


def _with_cells_on_one_line(chunk: str, stream: TextIO) -> str:
    """Joins the lines of each quoted cell that has several, leaving blank lines in their place."""
    for _ in range(_LINES_IN_A_CELL):
        if chunk.count('"') % 2 == 0:
            break
        chunk += stream.readline(_LONGEST_LINE)
    lines = chunk.split("\n")
    odd = [i for i, line in enumerate(lines) if line.count('"') % 2]
    for start, end in pairwise(odd):
        if end - start <= _LINES_IN_A_CELL and _OPEN_QUOTE.search(lines[start].replace('""', "")):
            lines[start : end + 1] = [" ".join(lines[start : end + 1])] + [""] * (end - start)
    return "\n".join(lines)
