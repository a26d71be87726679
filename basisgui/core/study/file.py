"""Studies on disk: one versioned JSON file, replaced atomically."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from basisgui.core.errors import InputError, unreadable
from basisgui.core.files import write_atomically
from basisgui.core.limits import MAX_FILE_BYTES
from basisgui.core.study.migration import from_version_1
from basisgui.core.study.study import Study
from basisgui.core.tables.stored import load_source, save_source
from basisgui.core.tables.table_source import TableSource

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
    table = b""
    if isinstance(source := study.fitting.source, TableSource):
        record["fitting"]["source"], table = save_source(source, path.absolute().parent)
        table = b',\n  "table": ' + table
    # The table goes last and unindented, so that the settings stay easy to read.
    write_atomically(path, [to_json(record, indent=2).removesuffix(b"\n}"), table, b"\n}\n"])


def load_study(path: Path) -> Study:
    """The saved study. It opens even if a data file that it links to has moved or changed."""
    record = _read_record(path)
    try:
        fitting, table = record.get("fitting"), record.pop("table", None)
        source = fitting.get("source") if isinstance(fitting, dict) else None
        if isinstance(source, dict) and source.get("kind") == "table":
            record["fitting"]["source"] = load_source(source, table, path.absolute().parent)
        return Study.checked(**record)
    except InputError as error:
        raise InputError(f"Cannot open “{path.name}”. {error}") from None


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
        if not is_study(path):
            raise InputError(f"“{path.name}” is not a saved study.") from None
        raise InputError(f"“{path.name}” is damaged, or is not a study: {error}.") from None
    if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
        raise InputError(f"“{path.name}” is JSON, but not a basisgui study: save a table as CSV.")
    version = record.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"“{path.name}” is from a newer basisgui (format {version}): upgrade.")
    if version == 1:
        return from_version_1(record)
    if version != VERSION:
        raise InputError(f"“{path.name}” is damaged: its version is {json.dumps(version)[:20]}.")
    return record
