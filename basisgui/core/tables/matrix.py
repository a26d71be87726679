"""Tells a matrix from a set of variables and from a wrapped series, and finds its axes."""

import re

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.tables.description import Answer, Axes, Description, Question
from basisgui.core.tables.layout import Matrix
from basisgui.core.tables.table import Table, is_unnamed

# The top of a table is enough to tell.
_ROWS = 200
# No one wraps a series at more numbers to a line than this.
_WIDEST_SERIES = 25
# Headings that name places; any others name variables.
_PLACE = re.compile(r"(?:V|[cC]ol(?:umn)?|Var)[ _]?\d+")
# By whether the first row, and whether the first column, is an axis.
_AXES: tuple[Axes, ...] = ("none", "row", "column", "both")


def find_matrix(table: Table, given: Description, as_columns: dict[str, Answer]) -> Matrix | None:
    """None for a table of variables. If it may be either, `as_columns` is among the answers."""
    shape = given.shape or ("matrix" if given.axes else None)
    if shape is None and (len(table.columns) < 3 or any(table.dates[1:])):
        return None
    cells = np.array([column[:_ROWS] for column in table.columns]).T
    x, y = _find_axes(table, cells)
    if shape in ("matrix", "series"):
        has_y, has_x = divmod(_AXES.index(given.axes), 2) if given.axes else (y, x)
        return Matrix(kind=shape, x_in_first_row=bool(has_x), y_in_first_column=bool(has_y))

    values = cells[int(x and table.header_values is None) :, int(y) :]
    height, width = len(table.lines), values.shape[1]
    has_axes = x and y and height > 1
    if table.header_values is None:
        names_places = all(map(_PLACE.fullmatch, table.names[1:])) or table.names[:4] == (*"ABCD",)
        may_be_matrix = names_places and height > 2 and len(table.columns) > 3
    else:
        # pandas numbers rows and columns from 0, also where the columns are variables.
        has_axes &= height < 4 or list(table.header_values[1:]) != list(range(width))
        may_be_matrix = has_axes or (x and width > 3)
    if not may_be_matrix:
        return None

    # A long, narrow table is more often variables, and so is one with an axis only at the side.
    is_long = height > 4 if width < 5 else height > (2 if width < 20 else 8) * width
    is_numbered = y and not is_unnamed(table.names[1]) and (np.diff(cells[:, 0]) == 1).all()
    is_matrix = has_axes or (_is_alike(values) and not is_long and (x == y or is_numbered))
    ends_short = np.isnan(table.columns[-1][-1]) and not np.isnan(cells[:-1]).any()
    is_series = not has_axes and (
        _is_wrapped(values) or (ends_short and 4 < width < _WIDEST_SERIES)
    )
    if is_matrix and not is_series:
        return Matrix(x_in_first_row=x, y_in_first_column=y)
    if not (x or is_series or _is_alike(values)):
        return None
    matrix: dict[str, Answer] = {"A matrix": {"shape": "matrix", "axes": _AXES[x + 2 * y]}}
    series: dict[str, Answer] = {"One series, row by row": {"shape": "series"}}
    answers = matrix | as_columns if x else as_columns | matrix
    raise Question(
        f"The {len(table.columns):,} columns may be variables, a matrix or one series.",
        series | answers if is_series else answers | series,
    )


def _find_axes(table: Table, cells: Array) -> tuple[bool, bool]:
    """Whether the first row and the first column are coordinates."""
    if table.header_values is not None:
        has_corner = bool(np.isnan(table.header_values[0]))
        return _is_ordered(table.header_values[1:]), has_corner and _is_ordered(cells[:, 0])
    corner, x, y = cells[0, 0], cells[0, 1:], cells[1:, 0]
    if np.isnan(corner) and not np.isnan([*x, *y]).any() and _is_ordered(x) and _is_ordered(y):
        return True, True
    if _is_wrapped(cells[:, 1:]):
        return False, _is_ordered(cells[:, 0]) and not _is_wrapped(cells)
    # With a number in the corner, an axis shows only by not looking like the values.
    x_apart = _is_ordered(x) and _stands_out(cells[:, 1:])
    y_apart = _is_ordered(y) and _stands_out(cells[1:].T)
    # A corner that goes with neither axis is a placeholder, and so is 0 before one that stands out.
    is_corner = not (_is_ordered(cells[0]) or _is_ordered(cells[:, 0])) or (x_apart and corner == 0)
    if is_corner and (x_apart or _is_even(x)) and (y_apart or _is_even(y)):
        return True, True
    return x_apart, not x_apart and (y_apart or (_is_even(y) and not _is_ordered(cells[1:, 1:2])))


def _is_wrapped(cells: Array) -> bool:
    """Whether each row carries on from the end of the one above, as it does within itself."""
    if min(cells.shape) < 3 or cells.shape[1] > _WIDEST_SERIES or np.isnan(cells[:-1]).any():
        return False
    along = np.abs(np.diff(cells[:-1])).mean()
    down = np.abs(np.diff(cells[:-1], axis=0)).mean()
    over_the_end = np.abs(cells[1:-1, 0] - cells[:-2, -1]).mean()
    if over_the_end <= 2.5 * along and down > max(2 * along, 1.3 * over_the_end):
        return True
    # In a smooth series that swings, rows may be as near each other as neighbours in a row.
    is_smooth = along < 0.7 * cells[:-1].std() and len(cells) > cells.shape[1] + 1
    return bool(is_smooth and 0.6 < over_the_end / along < 1.6 and down > 0.7 * along)


def _is_ordered(values: Array) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())


def _is_even(values: Array) -> bool:
    gaps = np.diff(values)
    return len(gaps) > 1 and gaps[0] != 0 and bool(np.allclose(gaps, gaps[0], rtol=1e-3, atol=0))


def _stands_out(rows: Array) -> bool:
    """Whether the first row is much further from the second than later rows are from theirs."""
    gaps = _means(np.abs(np.diff(rows[:5], axis=0)))
    return len(gaps) > 1 and bool(gaps[0] > 3 * gaps[1:].max())


def _is_alike(cells: Array) -> bool:
    """Whether no column jumps from its neighbour by most of the range of all the values."""
    known = cells[~np.isnan(cells)]
    return known.size > 0 and bool((np.abs(np.diff(_means(cells.T))) <= np.ptp(known) / 2).all())


def _means(rows: Array) -> Array:
    """Of the rows that have any values."""
    counts = np.count_nonzero(~np.isnan(rows), axis=1)
    return np.nansum(rows, axis=1)[counts > 0] / counts[counts > 0]
