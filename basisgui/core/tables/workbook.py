"""Reads a sheet of an xlsx, xls or ods workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING, BinaryIO

from basisgui.core.errors import InputError
from basisgui.core.tables.assemble import assemble
from basisgui.core.tables.block import NoNumbers
from basisgui.core.tables.cells import Cell
from basisgui.core.tables.phrases import listed, quoted
from basisgui.core.tables.source import Cells, Source
from basisgui.core.tables.table import ReadOptions, Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_BATCH_CELLS = 4_000


def read_workbook(file: BinaryIO, options: ReadOptions) -> Table:
    """The chosen sheet, or else the first visible one with two columns of numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _opening():
        book = CalamineWorkbook.from_filelike(file)
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in found)
    if options.sheet is None:
        candidates = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
    else:
        candidates = [_sheet_name(options.sheet, names)]
    best: Table | None = None
    for name in candidates:
        with _opening():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        size = _BATCH_CELLS // (sheet.total_width + 1) + 1
        source = Source(partial(_batches, sheet, size), (sheet.total_height + 1) // size + 1)
        try:
            table = assemble(source, options.but(sheet=name, encoding=None))
        except NoNumbers:
            if len(candidates) == 1:
                raise
            continue
        # A cover sheet has a date or a version number, but no table.
        if len(table.columns) > 1 and len(table.lines) > 1:
            best = table
            break
        best = best or table
    if best is None:
        raise InputError("No sheet of the workbook has any numbers.")
    notes = best.notes
    if len(candidates) > 1:
        notes = (
            f"Read the sheet {quoted(best.detected.sheet or '')}, one of {len(names)}.",
            *notes,
        )
    return replace(best, sheets=names, notes=notes)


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


def _sheet_name(wanted: str, names: tuple[str, ...]) -> str:
    """By name, in any case, or by number from 1."""
    choices = {str(number): name for number, name in enumerate(names, 1)}
    choices |= {name.casefold(): name for name in names} | {name: name for name in names}
    name = choices.get(wanted) or choices.get(wanted.casefold())
    if name is None:
        sheets = listed([quoted(name) for name in names], 12)
        raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {sheets}.")
    return name


def _batches(sheet: "CalamineSheet", size: int) -> Iterator[Cells]:
    if sheet.start is None:
        return
    # The library yields the empty rows above the cells, but not the empty columns to their left.
    margin: list[Cell] = [""] * sheet.start[1]
    rows = sheet.iter_rows()
    for first in count(1, size):
        with _opening():
            batch = list(islice(rows, size))
        if not batch:
            return
        yield Cells(first, [margin + [_cell(value) for value in row] for row in batch])


def _cell(value: object) -> Cell:
    """Dates and times become ISO text, to be read like those in any other file."""
    if isinstance(value, float | int) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value).strip()
