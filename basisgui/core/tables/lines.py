"""Splits lines of delimited text into cells, leaving runs of plain numbers to numpy."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from operator import length_hint
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array
from basisgui.core.tables.cells import SWAP_MARKS, Cell, Row
from basisgui.core.tables.source import Converter, Plan, Run
from basisgui.core.tables.table import Separator

# A # does not begin a comment in a spreadsheet's #N/A or #DIV/0!.
_COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]{2,}[!?]|N/?[AV]\b)|%|//|!)[#%!]*")
_REMARK = re.compile(r"\s#\s.*")
# Starting numpy again costs about as much as reading this many lines one by one.
_RESTART = 8


class Lines(NamedTuple):
    first: int
    text: str
    separator: Separator

    def rows(self, start: int = 0) -> Iterator[Row]:
        numbered = enumerate(self.text.split("\n"), self.first)
        return self._rows(islice(numbered, max(start - self.first, 0), None))

    def may_hold(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text))

    def pieces(self, plan: Plan) -> Iterator[Run | Row]:
        # A number cannot begin with a comment sign, but a converter would let one through.
        if 0 in plan.converters and _has_comment(self.text):
            yield from self.rows()
            return
        marks = SWAP_MARKS if plan.decimal == "," else {}
        separator = self.separator.translate(marks)
        lines = (_swapped(self.text) if marks else self.text).split("\n")
        load = partial(
            np.loadtxt,
            delimiter=None if separator == " " else separator,
            converters={i: _on_original(c, marks) for i, c in plan.converters.items()} or None,
            comments=None,
            quotechar='"',
            ndmin=2,
        )
        for start, end, values in _loaded(lines, load):
            numbers = np.arange(self.first + start, self.first + end)
            if values is not None and len(values) < len(numbers):
                # numpy passes over blank lines.
                numbers = numbers[np.fromiter(map(len, map(str.strip, lines[start:end])), bool)]
            if values is not None and values.shape == (len(numbers), plan.width):
                yield Run(numbers, values)
            else:
                originals = (line.translate(marks) for line in lines[start:end])
                yield from self._rows(enumerate(originals, self.first + start))

    def _rows(self, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
        for number, line in lines:
            comment = _COMMENT.match(line)
            cells = _split(line[comment.end() :] if comment else line, self.separator)
            if any(cells):
                yield Row(number, cells, bool(comment))


def codes_of(text: str) -> NDArray[np.uint8]:
    """The text as bytes, on which numpy works several times quicker than str does."""
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def _swapped(text: str) -> str:
    """With points for commas and commas for points; their codes differ in one bit."""
    codes = codes_of(text)
    is_mark = (codes | 2) == ord(".")
    return (codes ^ (is_mark.view(np.uint8) * np.uint8(2))).tobytes().decode()


def _loaded(
    lines: list[str], load: Callable[[Iterable[str]], Array]
) -> Iterator[tuple[int, int, Array | None]]:
    """Consecutive stretches of the lines, with their values where `load` could read them."""
    start = failures = 0
    while start < len(lines) and failures <= _RESTART + start // _RESTART:
        # numpy warns if it is given nothing but blank lines.
        if not lines[start].strip():
            start += 1
            continue
        rest = iter(lines[start:] if start else lines)
        try:
            yield start, len(lines), load(rest)
            return
        except ValueError:
            # numpy takes a line at a time, so the last one taken is the one it refused.
            bad = max(start, len(lines) - length_hint(rest) - 1)
        if bad > start:
            values = None
            with suppress(ValueError):
                values = load(lines[start:bad])
            yield start, bad, values
        yield bad, bad + 1, None
        start, failures = bad + 1, failures + 1
    yield start, len(lines), None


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


def _on_original(convert: Converter | None, marks: dict[int, int]) -> Callable[[str], float]:
    """Neither `len` nor a hit in the cache, as for a blank column, runs any Python code."""
    if convert is None:
        return len
    return lru_cache(64)(lambda cell: convert(cell.translate(marks) if marks else cell))
