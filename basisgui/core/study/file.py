"""Studies on disk: one versioned JSON file, replaced atomically."""

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from basisgui.core.errors import InputError, unreadable
from basisgui.core.files import write_atomically
from basisgui.core.limits import MAX_FILE_BYTES
from basisgui.core.study.migration import from_version_1
from basisgui.core.study.study import Study
from basisgui.core.tables.columns import Layout
from basisgui.core.tables.stored import from_record, to_record, trimmed
from basisgui.core.tables.table import ReadOptions, Table
from basisgui.core.tables.table_source import TableSource, file_hash

FORMAT = "basisgui study"
VERSION = 2
SUFFIX = ".basis.json"


def is_study(path: Path) -> bool:
    """Told from a table by its name, or by the key that every study starts with."""
    with suppress(OSError):
        if path.suffix.lower() != ".json" and path.is_file():
            with path.open("rb") as file:
                return b'"format"' in file.read(64).partition(b"{")[2]
    return path.suffix.lower() == ".json"


def save_study(study: Study, path: Path) -> None:
    record = {"format": FORMAT, "version": VERSION, **study.model_dump(mode="json")}
    source, table = study.fitting.source, b""
    saved_source = record["fitting"]["source"]
    if isinstance(source, TableSource):
        if source.path is not None:
            saved_source["path"] = _relative(source.path, path.parent)
        if not _is_intact(source.path, source.sha256):
            saved_source["sha256"] = None
            table, layout = _table_json(source.table, source.layout)
            saved_source["layout"] = layout.model_dump(mode="json")
            table = b',\n  "table": ' + table
    # The table goes last and unindented, so that the settings stay easy to read.
    write_atomically(path, [to_json(record, indent=2).removesuffix(b"\n}"), table, b"\n}\n"])


def load_study(path: Path) -> Study:
    record = _read_record(path)
    try:
        fitting, table = record.get("fitting"), record.pop("table", None)
        source = fitting.get("source") if isinstance(fitting, dict) else None
        if isinstance(source, dict) and source.get("kind") == "table":
            if isinstance(source.get("path"), str):
                source["path"] = os.path.normpath(path.absolute().parent / source["path"])
            source["table"] = _linked_table(source) if table is None else from_record(table)
        study = Study.checked(**record)
        if isinstance(study.fitting.source, TableSource):
            study.fitting.source.observe()
    except InputError as error:
        raise InputError(f"Cannot open “{path.name}”. {error}") from None
    return study


@lru_cache(maxsize=1)
def _table_json(table: Table, layout: Layout) -> tuple[bytes, Layout]:
    """Remembered, because the same table is autosaved after every edit."""
    table, layout = trimmed(table, layout)
    return to_json(to_record(table)), layout


def _is_intact(path: str | None, sha256: object) -> bool:
    """Whether a long table's file is still as it was read."""
    if path is None or sha256 is None or not Path(path).is_file():
        return False
    status = Path(path).stat()
    return (
        status.st_size <= MAX_FILE_BYTES
        and _hash(path, (status.st_size, status.st_mtime_ns)) == sha256
    )


@lru_cache(maxsize=4)
def _hash(path: str, stamp: tuple[int, int]) -> str:
    """The stamp is the file's size and time, so that a changed file is hashed again."""
    return file_hash(Path(path))


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On another Windows drive.
        return path


def _read_record(path: Path) -> dict[str, Any]:
    try:
        if not (path.stat().st_size <= MAX_FILE_BYTES and path.is_file()):
            raise InputError(f"“{path.name}” is too large for a study, or is not a file.")
        text = path.read_text(encoding="utf-8-sig")
        record = from_json(text, allow_inf_nan=False)
    except OSError as error:
        raise unreadable(path, error) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"“{path.name}” is damaged, or is not a study: {error}.") from None
    if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
        raise InputError(f"“{path.name}” is not a basisgui study.")
    version = record.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"“{path.name}” is from a newer basisgui (format {version}): upgrade.")
    if version == 1:
        return from_version_1(record)
    if version != VERSION:
        raise InputError(f"“{path.name}” is damaged: its version is {json.dumps(version)[:20]}.")
    return record


def _linked_table(source: dict[str, Any]) -> Table:
    from basisgui.core.tables.reader import read_table

    path, options = source.get("path"), source.get("options", {})
    if not (isinstance(path, str) and isinstance(options, dict)):
        raise InputError("It is damaged: it has no table.")
    if not Path(path).is_file():
        raise InputError(f"Its data file has moved: there is no “{path}”.")
    if not _is_intact(path, source.get("sha256")):
        raise InputError(f"Its data file “{path}” has changed since the study was saved.")
    return read_table(Path(path), ReadOptions.checked(**options))
