"""Finds the block of values among the titles, preambles and headings at the top of a file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from basisgui.core.errors import InputError
from basisgui.core.tables.cells import VALUES, Cell, Kind, Row, kind_of
from basisgui.core.tables.dates import read_digits
from basisgui.core.tables.headings import Headings, find_headings, is_heading
from basisgui.core.tables.table import Separator
from basisgui.core.text import counted

_DATE_NAME = re.compile(r"\b(?:date|datum|fecha|day|month|monat|period)\b|yymm|日期|月份")


class NoNumbers(InputError):
    """There is no table here; in a workbook, another sheet may have one."""


@dataclass(frozen=True)
class Block:
    # The first rows of the block.
    rows: list[Row]
    # Per column. MISSING is a column with nothing in it so far.
    kinds: list[Kind]
    headings: Headings
    # The lines above the block that are not its headings.
    preamble: list[int]
    numeric_header: bool

    def columns(self, *kinds: Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]


def find_block(rows: list[Row], separator: Separator | None) -> Block:
    filled = [_filled(row) for row in rows]
    patterns = Counter(pattern for pattern in filled if pattern)
    if not patterns:
        raise NoNumbers(_why_empty(rows))
    # The columns in which a typical row has its values. Settings have one value to a row.
    usual = max(patterns, key=lambda p: (len(p) > 1, patterns[p] * len(p), filled.index(p)))
    typical = _longest_section(rows, [pattern == usual for pattern in filled], usual)
    width = Counter(len(rows[i].cells) for i in typical).most_common(1)[0][0]

    if separator == ",":
        _check_for_split_numbers(rows[: typical[-1] + 1], typical[0], usual)
    start = _first_row(rows, filled, typical[0], width)
    headings = find_headings(rows[:start], usual, width, separator)
    body = rows[start:]
    numeric_header = False
    if not headings.rows:
        while len(body) > 1 and _is_labelled(body[0], usual) and _is_labelled(body[1], usual):
            start, body = start + 1, body[1:]
        if start and _lacks_corner(rows[start - 1], filled[start - 1], width):
            start -= 1
            body = [rows[start]._replace(cells=["", *rows[start].cells]), *body]
        numeric_header = len(body) > 1 and _is_numeric_header(body[0], usual)
        if numeric_header or _is_labelled(body[0], usual):
            headings = Headings.of(body[0])
            body = body if numeric_header else body[1:]
    width = max(width, len(headings.names))
    sample = [row for row in body if not row.comment and row.line <= rows[typical[-1]].line]
    names = [*headings.names, *[""] * width]
    kinds = [_column_kind([row.cell(c) for row in sample], names[c]) for c in range(width)]
    if not set(kinds) & set(VALUES):
        raise NoNumbers("Every column has more text than numbers.")
    other = [row.line for row in rows[:start] if row not in headings.rows]
    headed = {row.line for row in headings.rows}
    preamble = [n for n in range(other[0], other[-1] + 1) if n not in headed] if other else []
    return Block(body, kinds, headings, preamble, numeric_header)


def _filled(row: Row) -> tuple[int, ...]:
    cells = [] if row.comment else row.cells
    return tuple(column for column, cell in enumerate(cells) if kind_of(cell) in VALUES)


def _why_empty(rows: list[Row]) -> str:
    if not rows:
        return "The table is empty."
    if len(rows) == 1 and len(rows[0].cells) > 1:
        return "The table has a header but no rows of numbers."
    return f"There is only text, and no numbers, up to line {rows[-1].line}."


def _longest_section(rows: list[Row], typical: list[bool], usual: Sequence[int]) -> list[int]:
    """The typical rows of the longest of the tables that stand one below another."""
    sections: list[list[int]] = [[]]
    seen: list[Cell] = []
    width = len(rows[typical.index(True)].cells)
    for i, row in enumerate(rows):
        if typical[i]:
            sections[-1].append(i)
        elif is_heading(row, usual, width) and row.cells != seen:
            # A message in the middle of a log follows the data directly; a new table does not.
            section = sections[-1]
            if section and (len(section) == 1 or rows[section[-1]].line + 1 < row.line):
                sections.append([])
            if not sections[-1] and (not seen or not is_heading(rows[i - 1], usual, width)):
                seen = row.cells
    return max(sections, key=len)


def _first_row(rows: list[Row], filled: list[tuple[int, ...]], typical: int, width: int) -> int:
    """Takes in the rows above the first typical one that are data with some cells amiss."""
    usual = filled[typical]

    def may_be_data(i: int) -> bool:
        row = rows[i]
        if row.comment or any(row.cells[width:]):
            return False
        if row.line + 1 < rows[i + 1].line and _is_labelled(row, usual):
            return False
        # A rule of dashes is no sample, but a row of NaN is.
        missing = (kind_of(c) is Kind.MISSING and str(c).strip("-") for c in map(row.cell, usual))
        return bool(set(filled[i]) & set(usual)) or all(missing)

    start = typical
    while start and may_be_data(start - 1):
        start -= 1
    if start and is_heading(rows[start - 1], usual, width):
        return start
    # With no header over it, a short line is a count or a setting.
    return max((i + 1 for i in range(start, typical) if len(rows[i].cells) < width), default=start)


def _is_labelled(row: Row, usual: Sequence[int]) -> bool:
    return any(kind_of(row.cell(column)) is Kind.TEXT for column in usual)


def _lacks_corner(row: Row, filled: Sequence[int], width: int) -> bool:
    """Whether the row is a matrix's axis, with no cell at all above the other axis."""
    return len(filled) == len(row.cells) == width - 1 > 1


def _is_numeric_header(row: Row, usual: Sequence[int]) -> bool:
    corner, *rest = (row.cell(column) for column in usual)
    is_label = corner == "" or kind_of(corner) is Kind.TEXT
    numbers = sum(kind_of(cell) is Kind.NUMBER for cell in rest)
    return is_label and numbers > 1 and 2 * numbers > len(rest)


def _column_kind(cells: list[Cell], name: str) -> Kind:
    tally = Counter(map(kind_of, cells))
    kind = max(VALUES, key=tally.__getitem__)
    if not tally[kind]:
        return Kind.TEXT if tally[Kind.TEXT] else Kind.MISSING
    if kind is Kind.NUMBER and _are_dates((c for c in cells if kind_of(c) is kind), name):
        return Kind.DATE
    # Distinct texts are counted, since an instrument may write one word for many readings.
    texts = {cell for cell in cells if kind_of(cell) is Kind.TEXT} if tally[Kind.TEXT] else ()
    return kind if tally[kind] >= len(texts) else Kind.TEXT


def _are_dates(numbers: Iterable[Cell], name: str) -> bool:
    """Whether all read as dates, and the name, a leading zero or a change of month confirms it."""
    texts = []
    for cell in numbers:
        if read_digits(cell) is None:
            return False
        texts.append(str(cell).removesuffix(".0"))
    months = {text[:6] for text in texts if len(text) == 8}
    if len(months) > 1 and len(texts) > 2:
        return True
    padded = any(text.startswith("0") for text in texts)
    return padded or bool(_DATE_NAME.search(name.casefold().replace("_", " ")))


def _check_for_split_numbers(rows: list[Row], start: int, usual: Sequence[int]) -> None:
    """Under the header x,y the line 1,2,5 more likely means 1 and 2.5 than three columns."""
    while start and not _is_labelled(rows[start - 1], usual):
        start -= 1
    header, below = rows[start - 1], [row for row in rows[start:] if not row.comment]
    count = len(header.cells)
    if not start or header.comment or _filled(header) or count > usual[-1]:
        return
    # A lone cell is a title, unless it is one word over what may be one column of decimals.
    is_name = re.fullmatch(r"\w+(?: ?[(\[].*)?", str(header.cells[0]))
    if header.line + 1 < below[0].line or (count == 1 and not (is_name and usual == (0, 1))):
        return
    whole = all(re.fullmatch(r"[-+]?\d+", str(cell)) for row in below for cell in row.cells)
    if whole or (count > 1 and any(len(row.cells) == count for row in below)):
        row = next(row for row in below if len(row.cells) > count)
        raise too_many_cells(row.line, len(row.cells), count)


def too_many_cells(line: int, cells: int, headings: int) -> InputError:
    return InputError(
        f"Line {line:,} has {cells} cells under {counted(headings, 'heading')}. Numbers that "
        "contain commas need quotes, or semicolons between them."
        + (" A title needs a blank line under it." if headings == 1 else "")
    )
