"""Delimited text as batches of rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import BinaryIO, NamedTuple, TextIO

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_SAMPLES
from basisgui.core.tables.cells import SWAP_MARKS, VALUES, Cell, Row, kind_of
from basisgui.core.tables.source import Converter, Source, checkpoint, head
from basisgui.core.tables.table import SEPARATORS, DecimalMark, Separator

ENCODINGS = (
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1252",
    "gb18030",
    "cp932",
    "cp1251",
)
# Small, because one bad cell sends its whole batch down the slow path.
_BATCH = 1 << 14
_LONGEST_LINE = 1 << 20
_LINES_IN_A_CELL = 20
_COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]{2,}[!?]|N/?[AV]\b)|%|//|!)[#%!]*")
_REMARK = re.compile(r"\s#\s.*")
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t|]) ?"[^",;\t][^"]*$')
# What splitting at decimal commas leaves between them: "5;1" from "0,5;1,25".
_DEBRIS = re.compile(r"[-+\d.eE]+(?:[\s;|]+[-+\d.eE]+)+")


class Lines(NamedTuple):
    first: int
    text: str
    separator: Separator

    def rows(self) -> Iterator[Row]:
        for number, line in enumerate(self.text.split("\n"), self.first):
            comment = _COMMENT.match(line)
            cells = _split(line[comment.end() :] if comment else line, self.separator)
            if any(cells):
                yield Row(number, cells, bool(comment))

    def may_hold(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text))

    def at_once(self, decimal: DecimalMark, converters: Mapping[int, Converter]) -> Array | None:
        text, separator = self.text, str(self.separator)
        # A number cannot begin with a comment sign, but a converter would let one through.
        if not text.strip() or (0 in converters and _has_comment(text)):
            return None
        if decimal == ",":
            text, separator = text.translate(SWAP_MARKS), separator.translate(SWAP_MARKS)
            converters = {i: partial(_swapped, convert) for i, convert in converters.items()}
        lines = text.split("\n")
        try:
            values = np.loadtxt(
                lines,
                delimiter=None if separator == " " else separator,
                converters=dict(converters.items()) if converters else None,
                comments=None,
                quotechar='"',
                ndmin=2,
            )
        except ValueError:
            return None
        return values if len(values) == len(lines) else None


def decoded(file: BinaryIO, encoding: str | None) -> TextIO:
    if encoding is None:
        from charset_normalizer import from_bytes

        start = file.read(1 << 16)
        # A sample must not end inside a character.
        while len(start) > 1 << 15 and start[-1] > 127:
            start = start[: (len(start) - 1) // 4 * 4]
        match = from_bytes(start, cp_isolation=list(ENCODINGS), threshold=1).best()
        if match is None or "\0" in str(match).rstrip("\0"):
            raise InputError("The file is not text, a workbook or a .npy array.")
        encoding = match.encoding
    try:
        return io.TextIOWrapper(file, encoding, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding called “{encoding}”.") from None


def text_source(stream: TextIO, size: int, separator: Separator | None) -> Source:
    """`size` is at least the number of characters."""
    if size > 2 * MAX_SAMPLES:
        _check_line_count(stream)
    sources = [
        Source(partial(_batches, stream, each), size // _BATCH + 1, each)
        for each in ([separator] if separator else SEPARATORS)
    ]
    # Of equals the first wins, so the order of SEPARATORS runs from the least to the most
    # likely to occur inside a cell.
    return max(sources, key=_regularity)


def _check_line_count(stream: TextIO) -> None:
    """Refuse a file far over the limit before any time goes into its numbers."""
    stream.seek(0)
    count = 0
    while text := stream.read(1 << 20):
        checkpoint()
        ends = np.frombuffer(text.encode(errors="replace"), np.uint8) == ord("\n")
        count += int(np.count_nonzero(ends[1:] > ends[:-1]))
        if count > 1.01 * MAX_SAMPLES:
            raise InputError(f"The file has more rows than the limit of {MAX_SAMPLES:,}.")


def _regularity(source: Source) -> tuple[int, ...]:
    """How many rows of one width hold two values and no debris; two values; one value."""
    clean, pairs, singles = Counter[int](), Counter[int](), Counter[int]()
    for row in head(source):
        if row.comment or (len(row.cells) == 1 and source.separator != ";"):
            continue
        values = sum(kind_of(cell) in VALUES for cell in row.cells)
        debris = source.separator == "," and any(_DEBRIS.fullmatch(str(c)) for c in row.cells)
        clean[len(row.cells)] += values > 1 and not debris
        pairs[len(row.cells)] += values > 1
        singles[len(row.cells)] += values > 0
    return tuple(max(tally.values(), default=0) for tally in (clean, pairs, singles))


def _batches(stream: TextIO, separator: Separator) -> Iterator[Lines]:
    stream.seek(0)
    first = 1
    while text := stream.read(_BATCH):
        text += stream.readline(_LONGEST_LINE)
        if len(text) >= _BATCH + _LONGEST_LINE:
            raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
        if '"' in text:
            text = _unwrapped(text, stream)
        text = text.removesuffix("\n").replace("\ufeff", "").rstrip("\0\x1a")
        yield Lines(first, text, separator)
        first += text.count("\n") + 1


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


def _split(line: str, separator: Separator) -> list[Cell]:
    if "#" in line and '"' not in line:
        line = _REMARK.sub("", line)
    if separator == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            return [cell.strip() for cell in cells]
    return [cell.strip() for cell in line.split(None if separator == " " else separator)]


def _has_comment(text: str) -> bool:
    suspect = any(sign in text for sign in ("#", "%", "//", "!"))
    return suspect and any(map(_COMMENT.match, text.split("\n")))


def _swapped(convert: Converter, cell: str) -> float:
    return convert(cell.translate(SWAP_MARKS))
