"""Reads a table from a file of any supported format, or from pasted text."""

import io
import re
import stat
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from basisgui.core.errors import InputError, unreadable
from basisgui.core.limits import check_file_size
from basisgui.core.tables import arrays
from basisgui.core.tables.description import DETECT, Answer, Description, Question
from basisgui.core.tables.detect import NoNumbers, detect
from basisgui.core.tables.extent import find_extent
from basisgui.core.tables.literals import MOST_CHARACTERS, lists_as_table
from basisgui.core.tables.parse import parse
from basisgui.core.tables.phrases import chosen_name, line_list, quoted
from basisgui.core.tables.table import Table
from basisgui.core.tables.text import Text
from basisgui.core.text import counted

# The encodings that tables come in; among all that exist, a few words cannot decide.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-32 cp1252 cp1251 cp932 gb18030 cp949 big5"
_TOP_BYTES = 1 << 16
# How each format begins. The format goes by the content: instruments call their text files .xls.
_SIGNATURES = {
    "npy": rb"\x93NUMPY",
    "npz": rb"PK\x03\x04.{26}[^/\0]{1,200}\.npy",
    "mat": rb"MATLAB 5",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "MATLAB 7.3": rb"MATLAB 7\.3",
    "Parquet": rb"PAR1[\0-\x1f]",
    "Arrow": rb"ARROW1\0",
    "HDF5": rb"\x89HDF",
    "NetCDF": rb"CDF[\1\2\5]",
    "TDMS": rb"TDSm",
    "SQLite": rb"SQLite format 3",
    "gzip": rb"\x1f\x8b",
    "PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*",
    "JSON": rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*[\[{])',
    "XML or HTML": rb"(?i:(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table))",
}
_NOT_CALCULATED = (
    "The sheet has formulas without saved results. To use them, open it in a spreadsheet program "
    "and save it again."
)


def read_table(path: Path, given: Description = DETECT) -> Table:
    """The table in a file, with what `given` leaves open detected; may raise a Question."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"“{path}” is a folder or a device, not a file.")
        check_file_size(status.st_size)
        with path.open("rb") as file:
            top = file.read(_TOP_BYTES) + file.readline(_TOP_BYTES)
        kinds = (kind for kind, start in _SIGNATURES.items() if re.match(start, top, re.DOTALL))
        kind = next(kinds, None)
        if kind in ("npy", "npz", "mat"):
            return arrays.table_of_arrays(arrays.load_arrays(path, kind), given)
        if kind == "workbook":
            return _read_workbook(path, given)
        if kind is not None:
            instead = "with save -v7" if "MATLAB" in kind else "as CSV or xlsx"
            raise InputError(f"The file is {kind}, not a table to fit: save it {instead}.")
        encoding = given.encoding or _encoding_of(top)
        with path.open(encoding=encoding, errors="replace") as stream:
            is_short = status.st_size <= MOST_CHARACTERS
            text = Text.read(io.StringIO(lists_as_table(stream.read())) if is_short else stream)
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {given.encoding}.") from None
    except LookupError:
        raise InputError(f"There is no encoding called “{given.encoding}”.") from None
    except MemoryError:
        raise InputError("There is not enough memory to read the file.") from None
    return read_text(text, given.but(sheet=None, encoding=encoding))


def read_pasted(text: str, given: Description = DETECT) -> Table:
    check_file_size(len(text))
    return read_text(Text.read(io.StringIO(lists_as_table(text), newline=None)), given)


@np.errstate(all="ignore")
def read_text(text: Text, given: Description) -> Table:
    """Detects and parses; then, if the data proves to end early, parses again up to there."""
    if given.header is None and arrays.is_esri_grid(text):
        return arrays.table_of_esri_grid(text, given)
    table = parse(text, detect(text, given))
    arranged = text.arranged(table.description)
    description = find_extent(arranged, table, given)
    if description != table.description:
        table = parse(text, description)
    return _noting_unread_lines(arranged, table)


def read_again(table: Table, given: Description) -> Table:
    """The table's own text under another description, without its file."""
    assert table.text is not None
    # A sheet's text is of our own writing.
    fixed = ("encoding",) if table.description.sheet is None else ("sheet", "separator", "decimal")
    return read_text(table.text, given.but(**{f: getattr(table.description, f) for f in fixed}))


def answering(
    read: Callable[[Description], Table],
    options: Description,
    answer: Callable[[Question], Answer],
) -> Table:
    """The table that `read` gives once each of its questions has an answer."""
    while True:
        try:
            return read(options)
        except Question as question:
            options = options.but(**answer(question))


def read_as_version_1(path: Path, given: Description) -> Table:
    """The table that studies of format version 1 meant, when fewer questions were asked."""
    read = partial(read_table, path)

    def as_then(question: Question) -> Answer:
        if "lines" in question.likeliest:
            return {"lines": (question.likeliest["lines"][0], None)}
        return list(question.answers.values())[-1]

    table = answering(read, given, as_then)
    if table.description.clock == "m:ss":
        table = read(table.description.but(clock="h:mm"))
    # A last row that held the sum of each column was skipped, with or without a label.
    sums = [np.nansum(column[:-1]) for column in table.columns]
    if table.text and np.allclose([column[-1] for column in table.columns], sums, 1e-3, 0):
        return read(table.description.but(lines=(int(table.lines[0]), int(table.lines[-2]))))
    return table


def _noting_unread_lines(text: Text, table: Table) -> Table:
    """The table with a count of the lines that are neither the header, nor data, nor blank."""
    is_unread = np.ones(text.line_count + 1, bool)
    is_unread[[0, *(table.description.header or ())]] = is_unread[table.lines] = False
    skipped = [line for line in np.flatnonzero(is_unread).tolist() if text.is_filled(line)]
    notes = ["Rows were read as columns."] if table.description.shape == "rows" else []
    if skipped:
        notes.append(f"Skipped as not data: {line_list(skipped)}.")
        table = replace(table, left_out=(f"{counted(len(skipped), 'line')} skipped",))
    return replace(table, notes=(*notes, *table.notes))


def _encoding_of(top: bytes) -> str:
    # Only words tell encodings apart, and lines of numbers would drown them.
    words = b"\n".join(line.rstrip(b"\0") for line in top.splitlines() if not line.isascii())
    if not words:
        return "utf-8"
    import chardet

    encoding = chardet.detect(words, include_encodings=_ENCODINGS.split())["encoding"]
    if encoding is None:
        raise InputError("The file is not a table: it is neither text, a workbook nor an array.")
    return encoding.lower()


def _read_workbook(path: Path, given: Description) -> Table:
    """The chosen sheet, or else the first visible one with two columns of numbers."""
    from basisgui.core.tables.workbook import Workbook

    book = Workbook(path)
    names = book.visible if given.sheet is None else [chosen_name(given.sheet, book.names, "sheet")]
    tables = []
    for name in names:
        text, decimal = book.text(name, given.decimal)
        settled = given.but(sheet=name, encoding=None, separator="\t", decimal=decimal)
        try:
            table = read_pasted(text, settled)
        except NoNumbers:
            if len(names) == 1 and book.missing_results(name):
                raise InputError(_NOT_CALCULATED) from None
            if len(names) == 1:
                raise
            continue
        # A cover sheet has a date or a version number, but no table.
        if len(table.columns) > 1 and len(table.lines) > 1:
            tables = [table]
            break
        tables.append(table)
    if not tables:
        raise InputError("No sheet of the workbook has any numbers.")
    table, notes = tables[0], []
    name = table.description.sheet or ""
    if missing := book.missing_results(name):
        # A few formulas are totals under a column, and not the other column of the table.
        if len(table.columns) < 2 and 2 * missing >= len(table.lines):
            raise InputError(_NOT_CALCULATED)
        notes.append(_NOT_CALCULATED)
    if len(names) > 1:
        notes.append(f"Read the sheet {quoted(name)}, one of {len(book.names)}.")
    if len(hidden := table.lines[np.isin(table.lines, book.hidden_rows(name))]):
        count = counted(len(hidden), "hidden row")
        notes.append(f"The data includes {count}: {line_list(hidden)}.")
        table = replace(table, left_out=(*table.left_out, f"{count} included"))
    return replace(table, sheets=book.names, notes=(*notes, *table.notes))
