"""Reads a numpy array file."""

import warnings
from pathlib import Path
from tokenize import TokenError

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.limits import check_sample_count
from basisgui.core.progress import steps
from basisgui.core.tables.assemble import TRANSPOSED, summary
from basisgui.core.tables.table import MAX_COLUMNS, Table, unnamed


def read_npy(path: Path) -> Table:
    try:
        # Mapping shows the shape before anything is loaded, and never unpickles.
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, TypeError, SyntaxError, OverflowError, TokenError):
        raise InputError("The .npy file is damaged, or holds objects instead of numbers.") from None
    fields = array.dtype.names
    if array.size == 0:
        raise InputError("The array is empty.")
    if array.ndim not in ((1,) if fields else (1, 2)):
        raise InputError(f"The array has the shape {array.shape}; a table has rows and columns.")
    notes = []
    if array.ndim == 2 and len(array) in (2, 3) and array.shape[1] > (4 if len(array) == 2 else 10):
        # np.save(path, [x, y]) puts each variable in a row.
        array = array.T
        notes.append(TRANSPOSED)
    check_sample_count(len(array))
    if array.ndim == 2 and array.shape[1] > MAX_COLUMNS:
        raise InputError(f"The array has more columns than the limit of {MAX_COLUMNS:,}.")
    stored = [array[name] for name in fields] if fields else list(array.reshape(len(array), -1).T)
    if any(column.dtype.kind not in "biuf" or column.ndim != 1 for column in stored):
        raise InputError("The array holds something other than real numbers.")
    with np.errstate(over="ignore", invalid="ignore"):
        columns = tuple(np.array(column, np.float64) for column in steps(stored))
    for column in columns:
        column[np.isinf(column)] = np.nan
    names = fields or tuple(unnamed(i + 1) for i in range(len(columns)))
    lines = np.arange(1, len(array) + 1)
    text = summary(lines, columns, ["numpy array"], notes)
    return Table(names, columns, (False,) * len(columns), lines, summary=text, notes=tuple(notes))
