"""Reads a table from a file of any supported format, or from pasted text."""

import io
import stat
from pathlib import Path

from basisgui.core.errors import InputError, unreadable
from basisgui.core.limits import MAX_FILE_BYTES
from basisgui.core.tables.assemble import assemble
from basisgui.core.tables.npy import read_npy
from basisgui.core.tables.table import DETECT, ReadOptions, Table
from basisgui.core.tables.text import decoded, text_source
from basisgui.core.tables.workbook import read_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path, options: ReadOptions = DETECT) -> Table:
    """The format goes by the content: instruments call their text files .xls."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"“{path}” is a folder or a device, not a file.")
        _check_size(status.st_size)
        with path.open("rb") as file:
            signature = file.read(6)
            file.seek(0)
            if signature.startswith(_WORKBOOKS):
                return read_workbook(file, options)
            if signature == b"\x93NUMPY":
                return read_npy(path)
            with decoded(file, options.encoding) as stream:
                source = text_source(stream, status.st_size, options.separator)
                return assemble(source, options.but(sheet=None, encoding=stream.encoding))
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {options.encoding}.") from None
    except MemoryError:
        raise InputError("There is not enough memory to read the file.") from None


def read_pasted(text: str, options: ReadOptions = DETECT) -> Table:
    _check_size(len(text))
    source = text_source(io.StringIO(text, newline=None), len(text), options.separator)
    return assemble(source, options.but(sheet=None, encoding=None))


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES / 1e9:g} GB.")
