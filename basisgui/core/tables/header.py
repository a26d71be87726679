"""Finds the lines that name the columns, and the names that they give."""

import re
from collections.abc import Sequence
from itertools import pairwise

from basisgui.core.tables.cells import VALUES, Kind, Row, kind_of, read_number
from basisgui.core.tables.description import Separator
from basisgui.core.tables.units import is_unit

# Names, units and a logger's row of methods.
_MOST_LINES = 3


def find_header(
    above: list[Row], columns: Sequence[int], width: int, separator: Separator
) -> tuple[int, ...]:
    """The header's lines among the rows `above` data that has its values in these `columns`."""
    # Rules such as ----- and a remark may lie between the names and the values.
    rows = [row for row in above[-20:] if re.search(r"[^-=_:+\s]", "".join(row.cells))]
    cells = {row.line: _aligned(row, width, separator) for row in rows}
    if len(rows) > 1 and rows[-1].is_comment and not rows[-2].is_comment:
        rows = rows if _names(cells[rows[-1].line], columns, width) else rows[:-1]
    if rows and is_axis(rows[-1]._replace(cells=cells[rows[-1].line]), columns):
        return (rows[-1].line,)

    # Go up for as long as a line leaves some names open, as a row of units does.
    header: list[int] = []
    named = 0
    for row in reversed(rows[-_MOST_LINES:]):
        over = _over(cells[row.line], columns)
        has_values = bool(set(row.columns(*VALUES)) & set(columns))
        # Above a row of units, a number may name a channel.
        is_over_units = bool(header) and _are_units(cells[header[0]], strictly=True)
        if header and (row.line + 1 < header[0] or (has_values and not is_over_units)):
            break
        if named and not _leaves_names_open(cells[header[0]], columns, row.is_comment):
            # A heading that was merged over some of the columns belongs to their names.
            if len(set(over)) > 1 and any(a == b != "" for a, b in pairwise(over)):
                return (row.line, *header)
            break
        header.insert(0, row.line)
        if _names(cells[row.line], columns, width):
            named = len(header)
        elif named or has_values or len(over) < len(columns) or not any(over[1:]):
            break
    return tuple(header[len(header) - named :])


def column_names(header: list[Row], width: int, separator: Separator) -> list[str]:
    """Per column: its cells in the header's rows, joined, with units in brackets."""
    rows = [_aligned(row, width, separator) or row.cells for row in header]
    rows = [[" ".join(cell.split()) for cell in (cells + [""] * width)[:width]] for cells in rows]
    names = rows[0] if rows else [""] * width
    for cells in rows[1:]:
        are_units = _are_units(cells, strictly=False)
        for i, cell in enumerate(cells):
            # Saved as text, a merged heading stands only over the first of its columns.
            if i and cell and cells[i - 1] and not names[i]:
                names[i] = names[i - 1]
        for i, cell in enumerate(cells):
            if cell not in ("", "-", names[i]) and not (are_units and kind_of(cell) in VALUES):
                unit = cell[1:-1] if re.fullmatch(r"\(.*\)|\[.*\]", cell) else cell
                names[i] = f"{names[i]} ({unit})" if are_units else f"{names[i]} {cell}"
    return [name.strip() for name in names]


def is_heading(row: Row, columns: Sequence[int]) -> bool:
    """Whether the row gives each of these columns a name of its own."""
    names = {row.cell(column) for column in columns}
    return len(names) == len(columns) > 1 and set(columns) <= set(row.columns(Kind.TEXT))


def is_axis(row: Row, columns: Sequence[int]) -> bool:
    """Whether the row is a matrix's axis: a label or a blank, then numbers that rise or fall."""
    corner, *rest = map(row.cell, columns)
    numbers = [read_number(cell.replace(",", "."), ".") for cell in rest]
    rises = {a < b for a, b in pairwise(x for x in numbers if x == x)}
    is_filled = sum(x != x for x in numbers[1:-1]) < 2 and kind_of(row.cell(columns[-1])) in VALUES
    return (corner == "" or kind_of(corner) is Kind.TEXT) and is_filled and len(rises) == 1


def _aligned(row: Row, width: int, separator: Separator) -> list[str]:
    """The row's cells, placed over the columns; none if it is unclear where they belong."""
    names = row.cells
    # R writes no heading over its row numbers, and some matrices have no corner.
    lacks_corner = separator == " " or len(row.columns(*VALUES)) == len(names)
    if lacks_corner and len(names) == width - 1 > 1 and not row.is_comment:
        return ["", *names]
    if separator != " " or len(names) == width:
        return names
    # "Data: time (s) height (m)" names two columns.
    line = re.sub(r"^\S+: +", "", row.text)
    splits = (re.split(gap, line) for gap in (r" {2,}", r" +(?![ (\[])", r"(?<=[)\]]) +"))
    return next((names for names in splits if len(names) == width), [])


def _over(cells: list[str], columns: Sequence[int]) -> list[str]:
    return [cells[column] for column in columns if column < len(cells)]


def _names(cells: list[str], columns: Sequence[int], width: int) -> bool:
    """Whether the cells name columns. A title fills one cell, and a header several."""
    over = list(filter(None, _over(cells, columns)))
    if all(kind_of(cell) is not Kind.TEXT for cell in over):
        return False
    if len(over) == 1 and len(columns) == 2:
        return len(cells) > columns[1] and not cells[columns[0]]
    return 2 * len(over) > len(columns) or (len(over) > 1 and len(cells) >= width)


def _leaves_names_open(cells: list[str], columns: Sequence[int], is_comment: bool) -> bool:
    over = _over(cells, columns)
    return _are_units(over, strictly=is_comment) or len(set(over) - {""}) < len(over)


def _are_units(cells: list[str], strictly: bool) -> bool:
    """Comments are judged strictly, since any line of prose may stand above their names."""
    given = [cell for cell in cells if cell and kind_of(cell) not in VALUES]
    known = sum(map(is_unit, given))
    return known > 0 and known >= len(given) * (1 if strictly else 0.5)
