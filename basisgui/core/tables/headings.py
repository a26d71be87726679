"""Column names and units, from the rows above the values."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from basisgui.core.tables.cells import VALUES, Cell, Kind, Row, kind_of
from basisgui.core.tables.table import Separator
from basisgui.core.text import shortest

_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,8}[/°℃%^²³·].{0,8}"
    r"|[pnuµμmcdhkMG]?(?:[msgVAKNWJTFCLlΩ]|Hz|Pa|eV|mol|bar|rad|Wh|Nm)"
    r"|(?i:-|h|d|yr|min|sec|deg ?[cf]?|ohms?|pp[mb]|db|rpm|psi|in|ft|lb|a\.u\.|counts|units?"
    r"|(?:second|minute|hour|day|year|volt|amp|meter|metre|degree)s|kelvin|celsius)"
)


class Headings(NamedTuple):
    # Per column; empty where there is none.
    names: list[str]
    rows: list[Row]

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls([_text(cell) for cell in row.cells], [row])


def is_heading(row: Row, columns: Sequence[int], width: int) -> bool:
    """Whether the row is as wide as the table and gives each of these columns its own name."""
    names = {row.cell(column) for column in columns}
    fits = not row.comment and len(row.cells) == width and len(names) == len(columns) > 1
    return fits and all(kind_of(name) is Kind.TEXT for name in names)


def find_headings(
    above: list[Row], usual: Sequence[int], width: int, separator: Separator | None
) -> Headings:
    """`usual` lists the columns that hold values."""
    # Rules such as ----- and remarks may lie between the names and the values.
    lettered = [row for row in above if re.search(r"[^-=_:+\s]", "".join(map(_text, row.cells)))]
    candidates = [(row, _aligned(row, width, separator)) for row in lettered[-4:]]
    while len(candidates) > 1 and candidates[-1][0].comment and not candidates[-2][0].comment:
        if _names_columns(candidates[-1][1], usual):
            break
        candidates.pop()
    if not candidates:
        return Headings([], [])
    row, lower = candidates[-1]
    if len(candidates) > 1 and _are_units(lower, usual, row.comment):
        top, upper = candidates[-2]
        if _names_columns(upper, usual) and top.line + 1 == row.line:
            units = [*lower, *[""] * len(upper)]
            return Headings(list(map(_with_unit, upper, units)), [top, row])
    return Headings(lower, [row]) if _names_columns(lower, usual) else Headings([], [])


def _text(cell: Cell) -> str:
    return " ".join(cell.split()) if isinstance(cell, str) else shortest(cell)


def _aligned(row: Row, width: int, separator: Separator | None) -> list[str]:
    """The row's cells, placed over the columns; none if it is unclear where they belong."""
    names = [_text(cell) for cell in row.cells]
    if separator != " ":
        return names
    if len(names) > width:
        # "Data: time (s) height (m)" names two columns.
        line = re.sub(r"^\S+: ", "", " ".join(names))
        names = re.split(r" (?![(\[])", line)
        if len(names) != width:
            names = re.split(r"(?<=[)\]]) ", line)
    if len(names) == width - 1 > 1 and not row.comment:
        # R and pandas write no heading over their row numbers.
        return ["", *names]
    return names if len(names) == width else []


def _names_columns(names: list[str], usual: Sequence[int]) -> bool:
    """A title fills one cell; a header fills most of those over the values."""
    over = [names[column] for column in usual if column < len(names) and names[column]]
    if all(kind_of(name) in VALUES for name in over):
        return False
    if len(usual) == 2 and len(over) == 1:
        return len(names) > usual[1] and not names[usual[0]]
    return 2 * len(over) > len(usual)


def _are_units(cells: list[str], usual: Sequence[int], strictly: bool) -> bool:
    """Comments are judged strictly, since any line of prose may stand above their names."""
    given = [cells[column] for column in usual if column < len(cells) and cells[column]]
    known = sum(bool(_UNIT.fullmatch(cell)) for cell in given)
    return known > 0 and known >= len(given) * (1 if strictly else 0.5)


def _with_unit(name: str, unit: str) -> str:
    if re.fullmatch(r"\(.*\)|\[.*\]", unit):
        unit = unit[1:-1]
    return name if unit in ("", "-") else f"{name} ({unit})".strip()
