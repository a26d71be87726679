"""Turns the sheets of an xlsx, xls or ods workbook into text, to be read like any other."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from basisgui.core.errors import InputError
from basisgui.core.progress import checkpoint
from basisgui.core.tables.description import DecimalMark
from basisgui.core.tables.notation import choose_decimal
from basisgui.core.tables.text import joined
from basisgui.core.text import shortest

# What the library makes of 0 days; it gives a time of 24 hours or more as a date after this.
_DAY_ZERO = datetime(1899, 12, 31)
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
# A formula whose result is empty text has its type, t="str", which this leaves out.
_BARE_FORMULA = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._path = path
        self._xml = lru_cache(maxsize=1)(self._read_xml)
        with _opening(), path.open("rb") as file:
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def text(self, name: str, decimal: DecimalMark | None) -> tuple[str, DecimalMark]:
        """The sheet with tabs between its cells, and the decimal mark of its numbers."""
        rows = self._cells(name)
        # Numbers that are stored as text decide the mark with which the others are written.
        texts = ((n, c) for n, row in enumerate(rows, 1) for c in row if isinstance(c, str) and c)
        decimal = decimal or choose_decimal(texts, may_group=False, prefer_comma=False)
        # Where no date in a column gets past 1900, they are all lengths of time.
        dated = {i for row in rows for i, c in enumerate(row) if getattr(c, "year", 0) > 1900}
        lines = []
        for row in rows:
            checkpoint()
            lines.append("\t".join(_written(c, decimal, i in dated) for i, c in enumerate(row)))
        return "\n".join(lines), decimal

    def hidden_rows(self, name: str) -> list[int]:
        """The rows that an xlsx sheet hides."""
        return list(map(int, _HIDDEN_ROW.findall(self._xml(name))))

    def missing_results(self, name: str) -> int:
        """How many formulas of an xlsx sheet were never calculated, as when scripts write them."""
        return len(_BARE_FORMULA.findall(self._xml(name)))

    def _read_xml(self, name: str) -> bytes:
        """An xlsx sheet as it is stored, for what the library does not tell; else nothing."""
        with suppress(BadZipFile, KeyError, ElementTree.ParseError), ZipFile(self._path) as parts:
            links = ElementTree.fromstring(parts.read("xl/_rels/workbook.xml.rels"))
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            book = ElementTree.fromstring(parts.read("xl/workbook.xml"))
            for sheet in book.findall("*/{*}sheet"):
                if sheet.get("name") == name:
                    link = next(value for key, value in sheet.items() if key.endswith("}id"))
                    return parts.read("xl/" + targets[link].removeprefix("/xl/"))
        return b""

    def _cells(self, name: str) -> list[list[Any]]:
        """Every cell from A1 on, with a merged cell's value in each of its places."""
        from python_calamine import MergedCellsNotSupported

        with _opening():
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, merges = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            rows = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, right) in merges:
            for row in rows[top : bottom + 1]:
                # Text that starts a row and has it to itself is a title, and names no column.
                is_title = (
                    sheet.start and left == sheet.start[1] < right and not any(row[right + 1 :])
                )
                if left < len(row) and not (is_title and isinstance(row[left], str)):
                    row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
        return rows


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError, Warning):
        raise
    # A panic in the Rust library arrives as a BaseException of a class that cannot be imported.
    except BaseException as error:
        if "password" in str(error).lower():
            raise InputError("The workbook is protected by a password.") from None
        raise InputError("The file is damaged, or is not an xlsx, xls or ods workbook.") from None


def _written(cell: object, decimal: DecimalMark, among_dates: bool) -> str:
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return shortest(cell).replace(".", decimal)
    if isinstance(cell, date) and not among_dates:
        cell = datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")
    if isinstance(cell, date | time) or cell == "":
        return str(cell)
    return joined([" ".join(str(cell).split())], "\t")
