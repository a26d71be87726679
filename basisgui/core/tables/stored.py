"""A table's part of a study file: its text and description, its numbers, or a link to its file."""

import io
import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PositiveInt, StrictFloat, ValidationError
from pydantic_core import to_json

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.frozen import Frozen, explain
from basisgui.core.limits import MAX_FILE_BYTES
from basisgui.core.tables.cells import Kind
from basisgui.core.tables.dates import is_quarter
from basisgui.core.tables.description import DETECT, Description
from basisgui.core.tables.groups import Grouping, rows_in
from basisgui.core.tables.layout import Columns, Layout
from basisgui.core.tables.table import ROW_NUMBER, Table
from basisgui.core.tables.table_source import TableSource
from basisgui.core.tables.text import Text

Record = dict[str, Any]
# A study holds tables up to this long, and refers to the file of longer ones.
MAX_EMBEDDED_ROWS = 100_000
# A file that has grown beyond this is not read merely for its other columns.
_MAX_REREAD_BYTES = 100_000_000


class _Column(Frozen):
    name: str
    date: bool = False
    values: list[StrictFloat | None] = Field(default_factory=list)


class _Table(Frozen):
    """Has text; or columns with lines; or, for a linked file, only the columns' names."""

    # None for a file that a study of format version 1 links to.
    description: Description | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    text: str | None = None
    # The text's columns that were not read as numbers, from 1. The layout counts only the others,
    # so they must stay as they were when the reader learns to read more.
    text_columns: list[PositiveInt] | None = None
    columns: list[_Column] = Field(default_factory=list)
    lines: list[Annotated[int, Field(gt=0, lt=2**31)]] = Field(default_factory=list)
    header_values: list[StrictFloat | None] | None = None


def save_source(source: TableSource, folder: Path) -> tuple[Record, bytes]:
    """The source's record for a study in that folder, and the JSON of its table."""
    is_linked = source.lacks_data or _is_intact(source.path, source.sha256)
    if source.path is not None and not is_linked:
        # Studies are passed on, and a file may hold much that was never meant to go with them.
        source = _fitted_part(source)
    record = source.model_dump(mode="json") | {"sha256": source.sha256 if is_linked else None}
    if is_linked and source.excluded and not source.lacks_data:
        # By these the excluded samples are found again if the file changes.
        samples = source.records(np.array(source.excluded))
        record["excluded_samples"] = samples[~np.isnan(samples[:, -1])].tolist()
    if source.path is not None:
        record["path"] = _relative(source.path, folder)
    return record, _table_json(source.table, is_linked)


def load_source(record: Record, table: object, folder: Path) -> TableSource:
    """The source that was saved; without rows if its linked file has moved or changed."""
    try:
        saved = _Table.model_validate(table or {})
    except ValidationError as error:
        raise InputError(f"The saved table is damaged. {explain(error)}") from None
    source = TableSource.checked(**record | {"table": _table_of(saved)})
    if isinstance(source.layout, Columns) and source.layout.group and not source.table.text:
        # Only the rows of the group were saved.
        column, label = source.layout.group
        groups = {column: Grouping([label], np.zeros(len(source.table.lines)))}
        source = source.but(table=replace(source.table, groups=groups))
    if source.path is not None:
        source = source.but(path=os.path.normpath(folder / source.path))
    if source.lacks_data and None in (source.path, source.sha256):
        raise InputError("It is damaged: it has no table.")
    if source.lacks_data:
        return relinked(source, Path(source.path or "")) or source
    source.observe()
    return _with_whole_file(source) if source.path and source.table.text is None else source


def relinked(source: TableSource, path: Path) -> TableSource | None:
    """A source without rows, filled from this file; None unless that is the very one it had."""
    from basisgui.core.tables.opening import same_layout
    from basisgui.core.tables.reader import read_as_version_1, read_table

    if not _is_intact(str(path), source.sha256):
        return None
    if source.table.description == DETECT:
        table = read_as_version_1(path, source.options)
    else:
        table = read_table(path, source.table.description)
    layout = same_layout(source, table)
    return source.but(table=table, layout=layout, path=str(path), excluded_samples=())


def link_hash(table: Table, path: Path) -> str | None:
    """The hash of the table's file, if a study is to refer to that."""
    # A few rows may have been chosen from a long text.
    has_long_text = table.text is not None and table.text.line_count > 3 * MAX_EMBEDDED_ROWS
    is_long = has_long_text or len(table.lines) > MAX_EMBEDDED_ROWS
    return (is_long and _hash(path)) or None


def _fitted_part(source: TableSource) -> TableSource:
    """The source with only its fitted columns, and none of its file's other text."""
    table, layout = _fitted_columns(source.table, source.layout)
    return source.but(table=table, layout=layout)


@lru_cache(maxsize=1)
def _fitted_columns(table: Table, layout: Layout) -> tuple[Table, Layout]:
    if not isinstance(layout, Columns):
        return replace(table, text=None, sheets=(), notes=()), layout
    kept = [index for index in layout.used if index != ROW_NUMBER]
    rows = rows_in(layout.group, table.groups) if layout.group else slice(None)
    part = Table(
        names=tuple(table.names[index] for index in kept),
        columns=tuple(table.columns[index][rows] for index in kept),
        dates=tuple(table.dates[index] for index in kept),
        lines=table.lines[rows],
        description=table.description,
        left_out=table.left_out,
    )
    place = {ROW_NUMBER: ROW_NUMBER} | {index: position for position, index in enumerate(kept)}
    inputs = tuple(place[index] for index in layout.inputs)
    sigma = None if layout.sigma is None else place[layout.sigma]
    return part, layout.but(inputs=inputs, output=place[layout.output], sigma=sigma)


def _with_whole_file(part: TableSource) -> TableSource:
    """With its file's other columns and text, if that file still holds the very same samples."""
    from basisgui.core.tables.opening import same_layout
    from basisgui.core.tables.reader import read_table

    path = Path(part.path or "")
    with suppress(InputError, OSError):
        if path.stat().st_size <= _MAX_REREAD_BYTES:
            table = read_table(path, part.table.description)
            whole = part.but(table=table, layout=same_layout(part, table))
            if _has_same_samples(whole, part):
                return whole
    # Exclusions under other outputs go by the file's columns.
    return part.but(excluded_elsewhere=())


def _has_same_samples(first: TableSource, second: TableSource) -> bool:
    one, other = (np.asarray(source.observe().samples.sigma) for source in (first, second))
    is_same = np.array_equal(first.records(), second.records(), equal_nan=True)
    return is_same and np.array_equal(one, other)


@lru_cache(maxsize=1)
def _table_json(table: Table, is_linked: bool) -> bytes:
    """Remembered, because the same table is autosaved after every edit."""
    record: Record = {"description": table.description.model_dump(mode="json")}
    record |= {"sheets": table.sheets, "notes": table.notes, "left_out": table.left_out}
    columns = [{"name": n, "date": d} for n, d in zip(table.names, table.dates, strict=True)]
    if is_linked:
        record["columns"] = columns
    elif table.text is not None:
        record["text"] = "\n".join(table.text.chunks)
        record["text_columns"] = list(table.others)
    else:
        values = (column.tolist() for column in table.columns)
        record["columns"] = [c | {"values": v} for c, v in zip(columns, values, strict=True)]
        record["lines"] = table.lines.tolist()
        if table.header_values is not None:
            record["header_values"] = table.header_values.tolist()
    return to_json(record, inf_nan_mode="null")


def _table_of(saved: _Table) -> Table:
    if saved.text is not None and saved.description is not None:
        from basisgui.core.tables.parse import parse

        text = Text.read(io.StringIO(saved.text))
        if saved.text_columns is None:
            as_text = _once_taken_for_text(text, saved.description)
        else:
            as_text = [number - 1 for number in saved.text_columns]
        table = parse(text, saved.description, as_text)
    elif any(len(column.values) != len(saved.lines) for column in saved.columns) or (
        len(saved.header_values or saved.columns) != len(saved.columns)
    ):
        raise InputError("The saved table is damaged. Its columns differ in length.")
    else:
        table = Table(
            names=tuple(column.name for column in saved.columns),
            columns=tuple(np.array(column.values, float) for column in saved.columns),
            dates=tuple(column.date for column in saved.columns),
            lines=np.array(saved.lines, np.intp),
            description=saved.description or DETECT,
            header_values=np.array(saved.header_values, float) if saved.header_values else None,
        )
    return replace(table, sheets=saved.sheets, notes=saved.notes, left_out=saved.left_out)


def _once_taken_for_text(text: Text, description: Description) -> list[int]:
    """Studies without `text_columns` read no quarters, no ± and no mixed prefixes."""
    from basisgui.core.tables.top import Top
    from basisgui.core.tables.units import split_cell

    arranged = text.arranged(description)
    top = Top(arranged, description)
    rows = [arranged.row(row.line) for row in top.rows]
    columns = top.uncertain + [i for i in top.of(Kind.DATE) if any(map(is_quarter, top.cells(i)))]
    for i in top.units:
        if len({split_cell(row.cell(i))[1] for row in rows} - {""}) > 1:
            columns.append(i)
    return columns


def _is_intact(path: str | None, sha256: str | None) -> bool:
    """Whether a long table's file is still as it was read."""
    return path is not None and sha256 is not None and _hash(Path(path)) == sha256


def _hash(path: Path) -> str:
    """Empty for a file that is missing, or too large to be a table."""
    with suppress(OSError):
        if (status := path.stat()).st_size <= MAX_FILE_BYTES:
            return _hash_at(path, (status.st_size, status.st_mtime_ns))
    return ""


@lru_cache(maxsize=4)
def _hash_at(path: Path, stamp: tuple[int, int]) -> str:
    """The stamp is the file's size and time, so that a changed file is hashed again."""
    return fingerprint(path)


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On another Windows drive.
        return path
