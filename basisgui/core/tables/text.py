"""Opens delimited text as a source of rows: its encoding, its separator and its batches."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import BinaryIO, TextIO

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_SAMPLES
from basisgui.core.tables.cells import VALUES, kind_of
from basisgui.core.tables.lines import Lines, codes_of
from basisgui.core.tables.source import Source, checkpoint, head
from basisgui.core.tables.table import SEPARATORS, Separator

# In order of preference: a table has too few words for the library's own ranking, by language.
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "gb18030")
_SAMPLE = 1 << 16
_BATCH = 1 << 16
_LONGEST_LINE = 1 << 20
_LINES_IN_A_CELL = 20
_ROWS_COMPARED = 100
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t|]) ?"[^",;\t][^"]*$')
# What splitting at decimal commas leaves between them: "5;1" from "0,5;1,25".
_COMMAS_FOR_BOTH = re.compile(r"(?=.*\d,\d)-?\d+(?:,\d+)?(?:, -?\d+(?:,\d+)?)+")
_DEBRIS = re.compile(r"[-+\d.eE]+(?:[\s;|]+[-+\d.eE]+)+")


def decoded(file: BinaryIO, encoding: str | None) -> TextIO:
    if encoding is None:
        from charset_normalizer import from_bytes

        start = file.read(_SAMPLE)
        # A sample must not end inside a character.
        while len(start) > _SAMPLE - 400 and start[-1] > 127:
            start = start[: (len(start) - 1) // 4 * 4]
        # One step looks at the top, where the words are. No mess rules an encoding out, since
        # the numbers are right even under garbled names.
        matches = from_bytes(start, steps=1, threshold=100, cp_isolation=list(ENCODINGS))
        match = min(
            matches, key=lambda m: (m.chaos >= 0.2, ENCODINGS.index(m.encoding)), default=None
        )
        if match is None or "\0\0" in str(match).rstrip("\0"):
            raise InputError(
                "The file is not a table: it is neither text, a workbook nor an array."
            )
        encoding = match.encoding
    try:
        return io.TextIOWrapper(file, encoding, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding called “{encoding}”.") from None


def text_source(stream: TextIO, size: int, separator: Separator | None) -> Source:
    """`size` is at least the number of characters."""
    if size > 2 * MAX_SAMPLES:
        _check_line_count(stream)

    def split_at(separator: Separator) -> Source:
        return Source(partial(_batches, stream, separator), size // _BATCH + 2, separator)

    if separator:
        return split_at(separator)
    lines = ["\t ".join(map(str, row.cells)) for row in head(split_at("\t"))]
    if 2 * sum(bool(_COMMAS_FOR_BOTH.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            "Commas stand both inside the numbers and between them: put semicolons between cells."
        )
    top = "".join(lines)
    # Of equals the first wins, so SEPARATORS runs from the least to the most likely in a cell.
    present = [split_at(each) for each in SEPARATORS if each in top] or [split_at(",")]
    return present[0] if len(present) == 1 else max(present, key=_regularity)


def _check_line_count(stream: TextIO) -> None:
    """Refuse a file far over the limit before any time goes into its numbers."""
    stream.seek(0)
    count = 0
    while text := stream.read(1 << 20):
        checkpoint()
        ends = codes_of(text) == ord("\n")
        count += int(np.count_nonzero(ends[1:] > ends[:-1]))
        if count > 1.01 * MAX_SAMPLES:
            raise InputError(f"The file has more rows than the limit of {MAX_SAMPLES:,}.")


def _regularity(source: Source) -> tuple[int, ...]:
    """How many rows of one width hold two values and no debris; two values; one; anything."""
    clean, pairs, singles, split = tallies = [Counter[int]() for _ in range(4)]
    rows = head(source)
    # The end of the head is the least likely to be preamble.
    for row in rows[:_ROWS_COMPARED] + rows[_ROWS_COMPARED:][-_ROWS_COMPARED:]:
        if row.comment or len(row.cells) == 1:
            continue
        values = sum(kind_of(cell) in VALUES for cell in row.cells)
        debris = source.separator == "," and any(_DEBRIS.fullmatch(str(c)) for c in row.cells)
        clean[len(row.cells)] += values > 1 and not debris
        pairs[len(row.cells)] += values > 1
        singles[len(row.cells)] += values > 0
        split[len(row.cells)] += 1
    return tuple(max(tally.values(), default=0) for tally in tallies)


def _batches(stream: TextIO, separator: Separator) -> Iterator[Lines]:
    stream.seek(0)
    first = 1
    # The batch in which the values begin is read line by line, so it had better be short.
    while text := stream.read(_BATCH if first > 1 else _BATCH // 32):
        text += stream.readline(_LONGEST_LINE)
        if len(text) >= _BATCH + _LONGEST_LINE:
            raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
        if '"' in text and _has_open_quote(text):
            text = _unwrapped(text, stream)
        # Joined files have byte-order marks inside, and loggers pad theirs with zeros.
        text = text.removesuffix("\n").replace("\ufeff", "").rstrip("\x1a")
        if "\0" in text:
            text = text.replace("\0", "")
        yield Lines(first, text, separator)
        first += int(np.count_nonzero(codes_of(text) == ord("\n"))) + 1


def _has_open_quote(text: str) -> bool:
    codes = codes_of(text)
    return bool((np.logical_xor.accumulate(codes == ord('"')) & (codes == ord("\n"))).any())


def _unwrapped(text: str, stream: TextIO) -> str:
    """Join the lines of each quoted cell that has several, leaving blank lines in their place."""
    for _ in range(_LINES_IN_A_CELL):
        if text.count('"') % 2:
            text += stream.readline(_LONGEST_LINE)
    lines = text.split("\n")
    odd = [i for i, line in enumerate(lines) if line.count('"') % 2]
    for start, end in pairwise(odd):
        if end - start <= _LINES_IN_A_CELL and _OPEN_QUOTE.search(lines[start].replace('""', "")):
            lines[start : end + 1] = [" ".join(lines[start : end + 1])] + [""] * (end - start)
    return "\n".join(lines)
