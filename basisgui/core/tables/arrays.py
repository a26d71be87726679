"""Makes tables of arrays: those in npy, npz and MATLAB files, and ESRI grids."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from basisgui.core.arrays import Indices
from basisgui.core.data.from_arrays import floats
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_COLUMNS, check_file_size, check_sample_count
from basisgui.core.progress import steps
from basisgui.core.tables.description import Description
from basisgui.core.tables.phrases import chosen_name, listed, quoted
from basisgui.core.tables.table import Table, unnamed
from basisgui.core.tables.text import Text

# numpy's kinds of real numbers, dates and lengths of time.
_NUMERIC = "biufMm"
# An array without a name has the empty one.
Arrays = Mapping[str, np.ndarray]


def load_arrays(path: Path, kind: str) -> Arrays:
    """The variables of a file of the kind "npy", "npz" or "mat". Pickles are never loaded."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if kind == "npy":
                return {"": np.lib.format.open_memmap(path, mode="r")}
            if kind == "npz":
                with np.load(path) as archive:
                    check_file_size(sum(part.file_size for part in archive.zip.infolist()))
                    return {name: _unless_pickled(archive, name) for name in archive}
            from scipy.io import loadmat

            return _flattened(loadmat(path, simplify_cells=True))
    except (MemoryError, InputError):
        raise
    # The libraries report damage by whichever exception they happen to meet.
    except Exception:
        raise InputError(
            f"The {kind} file is damaged, or holds objects instead of numbers."
        ) from None


def table_of_arrays(arrays: Arrays, given: Description) -> Table:
    """The chosen array; or the largest, with the others that go with it."""
    usable = {name: array.squeeze() for name, array in arrays.items() if array.size > 1}
    usable = {name: a for name, a in usable.items() if a.dtype.kind in _NUMERIC or a.dtype.names}
    if not usable:
        raise InputError("The file is empty, or holds something other than real numbers.")
    name = max(usable, key=lambda name: usable[name].size)
    if given.sheet is not None and len(arrays) > 1:
        name = chosen_name(given.sheet, list(usable), "variable")
    main = usable[name]
    if main.ndim > (1 if main.dtype.names else 2):
        raise InputError(f"The array has the shape {main.shape}; a table has rows and columns.")
    is_alone = given.sheet is not None and main.ndim == 2
    parts = _parts({name: main} if is_alone else usable, name)
    others = [quoted(other) for other, a in arrays.items() if other not in parts and a.size > 1]
    notes = [f"Not read: {listed(others)}."] if others else []

    # np.save(path, [x, y]) puts each variable in a row.
    runs_across = main.ndim == 2 and main.shape[1] > {2: 4, 3: 10}.get(len(main), np.inf)
    if len(parts) == 1 and (given.shape == "rows" or (runs_across and given.shape is None)):
        parts, given = {name: main.T}, given.but(shape="rows")
    columns: dict[str, np.ndarray] = {}
    for title, array in parts.items():
        check_sample_count(len(array))
        if array.ndim == 2 and array.shape[1] > MAX_COLUMNS:
            raise InputError(f"The array has more columns than the limit of {MAX_COLUMNS:,}.")
        if array.dtype.names:
            columns |= {field: array[field] for field in array.dtype.names}
        elif array.ndim == 1:
            columns[title or unnamed(1)] = array
        else:
            names = unnamed if len(parts) == 1 else f"{title} {{}}".format
            columns |= {names(number): column for number, column in enumerate(array.T, 1)}
    table = _table(columns, given.but(sheet=name if is_alone else None))
    return replace(table, sheets=tuple(usable) if len(usable) > 1 else (), notes=tuple(notes))


def is_esri_grid(text: Text) -> bool:
    words = [row.text.lower().split()[:1] for row in text.rows(1, 3)]
    return ["ncols"] in words and ["nrows"] in words


def table_of_esri_grid(text: Text, given: Description) -> Table:
    """A matrix with the cells' centres as its axes; the first row is the northmost."""
    lines = [row.text.lower().split() for row in replace(text, separator=" ").rows(1, 8)]
    pairs = [words for words in lines if words[0][0].isalpha() and words[0] != "nan"]
    try:
        keys = {key: float(value.replace(",", ".")) for key, value in pairs}
        cells = (row.text.replace(",", ".").split() for row in text.rows())
        rows = [np.array(words, float) for words in cells if words[0].lower() not in keys]
        values = np.concatenate(rows).reshape(int(keys["nrows"]), int(keys["ncols"]))
        axes = []
        for name, count in zip("xy", values.shape[::-1], strict=True):
            size = keys.get(f"d{name}") or keys["cellsize"]
            corner = keys.get(f"{name}llcorner")
            first = keys[f"{name}llcenter"] if corner is None else corner + size / 2
            axes.append(first + size * np.arange(count))
    except (KeyError, ValueError, OverflowError):
        raise InputError("The ESRI grid is damaged: its values do not match its header.") from None
    values[values == keys.get("nodata_value", -9999)] = np.nan
    columns = {"y": axes[1][::-1]}
    columns |= {f"x = {x:.15g}": z for x, z in zip(axes[0], values.T, strict=True)}
    table = _table(
        columns, given.but(shape=given.shape or "matrix", axes=given.axes or "both", encoding=None)
    )
    return replace(table, header_values=np.array([np.nan, *axes[0]]))


def _parts(arrays: Arrays, name: str) -> Arrays:
    """The named array with those that have a row for each of its rows, or of its cells."""
    main = arrays[name]
    alike = {other: array for other, array in arrays.items() if array.shape == main.shape}
    if main.ndim == 2 and len(alike) > 2:
        # The X, Y and Z of meshgrid.
        return {other: array.ravel() for other, array in alike.items()}
    axes = {other: a for other, a in arrays.items() if a.ndim == 1 and len(a) in main.shape}
    if main.ndim == 2 and sorted(map(len, axes.values())) == sorted(main.shape):
        # A square array has x along its rows, as meshgrid makes it.
        x, y = sorted(axes, key=lambda axis: axis.lower().startswith(("y", "lat")))
        indexing: Any = "xy" if main.shape[1] == len(axes[x]) else "ij"
        across, down = np.meshgrid(axes[x], axes[y], indexing=indexing)
        return {x: across.ravel(), y: down.ravel(), name: main.ravel()}
    return {other: a for other, a in arrays.items() if a.ndim < 3 and len(a) == len(main)}


def _table(stored: Arrays, description: Description) -> Table:
    if any(column.dtype.kind not in _NUMERIC or column.ndim != 1 for column in stored.values()):
        raise InputError("The array holds something other than real numbers.")
    first, last = description.lines
    rows: slice | Indices = slice((first or 1) - 1, last)
    lines = np.arange(1, len(next(iter(stored.values()))) + 1)[rows]
    if description.skip:
        lines = lines[~np.isin(lines, description.skip)]
        rows = lines - 1
    if not len(lines):
        raise InputError("Those lines have no numbers.")
    with np.errstate(over="ignore", invalid="ignore"):
        columns = tuple(np.array(floats(c[rows], "values")) for c in steps(stored.values()))
    for column in columns:
        column[np.isinf(column)] = np.nan
    dates = tuple(column.dtype.kind == "M" for column in stored.values())
    return Table(tuple(stored), columns, dates, lines, description)


def _unless_pickled(archive: Arrays, name: str) -> np.ndarray:
    try:
        return archive[name]
    except ValueError:
        return np.empty(0)


def _flattened(variables: dict[str, Any]) -> Arrays:
    """The arrays among MATLAB's variables, and among the fields of its structures."""
    arrays: dict[str, np.ndarray] = {}
    for name, value in variables.items():
        if isinstance(value, dict):
            arrays |= {f"{name}.{field}": array for field, array in _flattened(value).items()}
        elif isinstance(value, np.ndarray) and not name.startswith("__"):
            arrays[name] = value
    return arrays
