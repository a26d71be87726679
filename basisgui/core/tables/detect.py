"""Fills in a description from the top of a text: separator, first line, header and notation."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.tables import notation
from basisgui.core.tables.cells import VALUES, Kind, Row, kind_of, read_number
from basisgui.core.tables.convert import too_many_cells
from basisgui.core.tables.description import Description, Question, Separator
from basisgui.core.tables.extent import is_rival
from basisgui.core.tables.header import find_header, is_axis, is_heading
from basisgui.core.tables.phrases import quoted
from basisgui.core.tables.text import Text
from basisgui.core.tables.top import Top, first_rows
from basisgui.core.tables.units import is_measurement

_ROWS_COMPARED = 100
# How far above the data its header is looked for.
_LINES_ABOVE = 40
# What splitting at decimal commas leaves between them: "5;1" from "0,5;1,25".
_DEBRIS = re.compile(r"[-+\d.eE]+(?:[\s;|]+[-+\d.eE]+)+")
_COMMAS_FOR_BOTH = re.compile(r"(?=.*\d,\d)-?\d+(?:,\d+)?(?:, -?\d+(?:,\d+)?)+")


class NoNumbers(InputError):
    """There is no table here; in a workbook, another sheet may have one."""


def detect(text: Text, given: Description) -> Description:
    """`given` with all that parsing needs; raises a Question where the text reads in two ways."""
    found = given.but(separator=given.separator or _find_separator(text))
    if found.shape is None and _runs_across(first_rows(text.arranged(found).rows())):
        found = found.but(shape="rows")
    text = text.arranged(found)

    header, first = _find_header_and_start(text, given)
    found = found.but(header=header, lines=(first, given.lines[1]))

    top = Top(text, found)
    if found.decimal is None:
        numbers = top.of(Kind.NUMBER, Kind.MISSING)
        found = found.but(decimal=notation.find_decimal(text, top.rows, numbers))
    if found.date_order is None and (dates := top.of(Kind.DATE)):
        found = found.but(date_order=notation.find_date_order(text, top.rows, dates))
    if found.clock is None and (times := top.of(Kind.TIME)):
        in_minutes = any(notation.counts_minutes(top.names[i], top.cells(i)) for i in times)
        found = found.but(clock="m:ss" if in_minutes else "h:mm")
    return found


def _find_separator(text: Text) -> Separator:
    """The separator that splits the most rows into like numbers of values."""
    lines = [row.text for row in first_rows(replace(text, separator="\t").rows())]
    if 2 * sum(bool(_COMMAS_FOR_BOTH.fullmatch(line.strip())) for line in lines) > len(lines):
        raise InputError(
            "Commas stand both inside the numbers and between them: put semicolons between cells."
        )
    # The end of the top is the least likely to be preamble.
    lines = lines[:_ROWS_COMPARED] + lines[_ROWS_COMPARED:][-_ROWS_COMPARED:]

    def regularity(separator: Separator) -> list[int]:
        # Rows of one width with two values and no debris; two values; one; anything.
        tallies = [Counter[int]() for _ in range(4)]
        splitter = replace(text, separator=separator)
        for row in filter(None, (splitter.split(1, line) for line in lines if separator in line)):
            values = sum(kind_of(cell) in VALUES or is_measurement(cell) for cell in row.cells)
            debris = separator == "," and any(map(_DEBRIS.fullmatch, row.cells))
            merits = (values > 1 and not debris, values > 1, values > 0, True)
            for tally, merit in zip(tallies, merits, strict=True):
                tally[len(row.cells)] += merit and len(row.cells) > 1
        return [max(tally.values(), default=0) for tally in tallies]

    # Of equals the first wins, so Separator runs from the least to the most likely in a cell.
    return max(get_args(Separator), key=regularity)


def _runs_across(rows: list[Row]) -> bool:
    """Whether the text is a row of x over a row of y, or a few long rows that are labelled."""
    rows = [row for row in rows if len(row.cells) > 1 and not row.is_comment]
    if len(rows) not in (2, 3) or len({len(row.cells) for row in rows}) > 1:
        return False
    if len(rows[0].cells) < 4 or any(kind_of(row.cells[-1]) not in VALUES for row in rows):
        return False
    labels = {row.cells[0] for row in rows if row.columns(Kind.TEXT) == (0,)}
    return len(labels) == len(rows) or (len(rows) == 2 and len(rows[0].cells) > 4)


def _find_header_and_start(text: Text, given: Description) -> tuple[tuple[int, ...], int]:
    """The header's lines, and the first line of the data."""
    first, last = given.lines
    rows = first_rows(text.rows(first or max(given.header or [0]) + 1, last))
    start, usual, width = _find_data(rows, is_given=bool(first or given.header))
    line = rows[start].line
    if given.header is not None:
        return given.header, line

    above = list(text.rows(max(line - _LINES_ABOVE, 1), line))[:-1]
    header = find_header(above, usual, width, text.separator)
    if first is None:
        if above and text.separator == ",":
            _check_for_split_numbers(above[-1], rows[start:], usual)
        if not header:
            _ask_if_header(rows[start:], usual)
    elif not (header and is_heading(text.row(header[0]), usual)):
        # Data from the middle of a table has its header at the top.
        top = first_rows(text.rows(1, line))
        start, _, top_width = _find_data(top, is_given=False)
        if top_width == width:
            header = find_header(top[:start], usual, width, text.separator) or header
    return header, line


def _find_data(rows: list[Row], is_given: bool) -> tuple[int, Sequence[int], int]:
    """Which row is the first of the data; the columns that usually hold values; the width."""
    patterns = [(row.columns(*VALUES), kind_of(row.cells[0]) is Kind.TEXT) for row in rows]
    counts = Counter(pattern for pattern in patterns if pattern[0])
    if not counts:
        raise NoNumbers(_why_empty(rows))

    def merit(pattern: tuple[tuple[int, ...], bool]) -> tuple[bool, float, int]:
        # Settings have one value to a row, or else labels and no header; and they come first.
        (columns, is_labelled), place = pattern, patterns.index(pattern)
        is_settings = is_labelled and not (place and is_heading(rows[place - 1], columns))
        return len(columns) > 1, counts[pattern] * len(columns) / (8 if is_settings else 1), place

    best = max(counts, key=merit)
    usual = best[0]
    typical = _main_section(rows, [pattern == best for pattern in patterns], usual)
    width = Counter(len(rows[i].cells) for i in typical).most_common(1)[0][0]

    def may_be_data(row: Row) -> bool:
        # A rule of dashes is no sample, but a row of NaN is.
        blanks = [i for i in row.columns(Kind.MISSING) if row.cells[i].strip("-")]
        return bool(set(row.columns(*VALUES)) & set(usual)) or set(usual) <= set(blanks)

    if is_given:
        return next(i for i, row in enumerate(rows) if may_be_data(row)), usual, width

    # Take in the rows above the first typical one that are data with some cells amiss.
    start = typical[0]
    while start and may_be_data(rows[start - 1]) and not any(rows[start - 1].cells[width:]):
        start -= 1
    has_header = start > 0 and len(set(rows[start - 1].columns(Kind.TEXT)) & set(usual)) > 1
    for i in range(start, typical[0]):
        is_labelled = bool(set(rows[i].columns(Kind.TEXT)) & set(usual))
        if has_header and not (is_labelled and rows[i].line + 1 < rows[i + 1].line):
            continue
        # With no header over it, a labelled or short line is a setting, a count or the header.
        if is_labelled or len(rows[i].cells) < width or (i == start and is_axis(rows[i], usual)):
            start = i + 1
    return start, usual, width


def _main_section(rows: list[Row], is_typical: list[bool], usual: Sequence[int]) -> list[int]:
    """The typical rows of the first large table among those that stand one below another."""
    sections: list[list[int]] = [[]]
    heading: list[str] = []
    for i, row in enumerate(rows):
        section = sections[-1]
        if is_typical[i]:
            section.append(i)
        elif is_heading(row, usual) and row.cells != heading:
            # A message in a log follows the data directly, where a new table leaves a blank line.
            is_settings = len(section) < (2 if heading else 4)
            if is_settings or rows[section[-1]].line + 1 < row.line:
                sections.append([])
                heading = heading if heading and is_heading(rows[i - 1], usual) else row.cells
    longest = max(sections, key=len)
    # The first section is what lies above any header, and so is data only for want of better.
    return next((each for each in sections[1:] if is_rival(len(each), len(longest))), longest)


def _check_for_split_numbers(header: Row, rows: list[Row], usual: Sequence[int]) -> None:
    """Under the header x,y the line 1,2,5 more likely means 1 and 2.5 than three columns."""
    count = len(header.cells)
    is_header = len(header.columns(Kind.TEXT)) == count and header.line + 1 == rows[0].line
    if not is_header or count > usual[-1]:
        return
    # A lone cell is a title, unless it is one word over what may be one column of decimals.
    if count == 1 and not (usual == (0, 1) and re.fullmatch(r"\w+(?: ?[(\[].*)?", header.text)):
        return
    are_whole = all(re.fullmatch(r"[-+]?\d+", cell) for row in rows for cell in row.cells)
    if are_whole or (count > 1 and any(len(row.cells) == count for row in rows)):
        raise too_many_cells(next(row for row in rows if len(row.cells) > count), count)


def _ask_if_header(rows: list[Row], usual: Sequence[int]) -> None:
    """Whole numbers above decimals may be names, such as years or 0, 1, or a count of rows."""
    rows = [row for row in rows if row.columns(Kind.NUMBER) == tuple(usual)][:_ROWS_COMPARED]
    if len(rows) < 4 or not all(re.fullmatch(r"\d+", rows[0].cell(i)) for i in usual):
        return
    cells = [[row.cell(i).replace(",", ".") for row in rows] for i in usual]
    values = np.array([[read_number(cell, ".") for cell in column] for column in cells])
    first, rest = values[:, 0], values[:, 1:]
    has_decimals = [np.mean(["." in cell for cell in column[1:]]) > 0.7 for column in cells]
    # A column carries on if its first step is like the next, or its steps shrink steadily.
    a, b, c = np.diff(values[:, :4]).T
    carries_on = ((a * b > 0) & (b * c > 0) & (a / b <= 2.5 * np.maximum(1, b / c))).any()
    are_years = (values > 1800) & (values < 2100)
    if len(usual) > 1 and np.array_equal(first, range(len(usual))):
        # A program that writes 1.0 below would not have written 1 here.
        writes_zeros = all(has_decimals) and (rest % 1 == 0).any()
        is_unlike = any(has_decimals) or rest.min() > 3 * len(usual)
        is_suspect = writes_zeros or (is_unlike and not carries_on)
    elif len(usual) > 1 and are_years[:, 0].all():
        is_suspect = not are_years[:, 1].any()
    else:
        is_suspect = len(usual) < 5 and all(has_decimals) and first.any() and not carries_on
    if is_suspect:
        line = rows[0].line
        raise Question(
            f"Line {line:,} is unlike the lines below it, and may be a header.",
            {"It is a header": {"header": (line,)}, "It is data": {"header": ()}},
        )


def _why_empty(rows: list[Row]) -> str:
    if not rows:
        return "The table is empty."
    if len(rows) == 1 and len(rows[0].cells) > 1:
        return "The table has a header but no rows of numbers."
    if measurement := next(filter(is_measurement, rows[-1].cells), None):
        return (
            f"Every column has text with its numbers, as in {quoted(measurement)}. "
            "Put the units in the header."
        )
    return f"There is only text, and no numbers, up to line {rows[-1].line:,}."
