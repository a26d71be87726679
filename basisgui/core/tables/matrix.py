"""Tells a matrix from a set of variables, and finds its axes."""

import re

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.tables.table import Table

# The top of a table is enough to tell.
_ROWS = 200


def matrix_axes(table: Table) -> tuple[bool, bool] | None:
    """Whether the first row and the first column are axes; None unless clearly a matrix."""
    cells = np.array([column[:_ROWS] for column in table.columns]).T
    height, width = cells.shape
    if height < 3 or any(table.dates[1:]):
        return None
    if table.numeric_header:
        return (True, True) if _has_axes(cells) and not _is_data_frame(cells) else None
    # Four columns of many rows are as likely three inputs and an output.
    if width < 4 or (width == 4 and height > 8) or table.dates[0]:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        if _name_places(table.names) and (axes := _axes_of_numbers(cells)):
            return axes if any(axes) or width > 4 or height <= 4 else None
        counts_rows = cells[0, 0] in (0, 1) and bool((np.diff(cells[:, 0]) == 1).all())
        if counts_rows and width > 5 and _name_places(table.names[1:]) and _is_alike(cells[:, 1:]):
            return False, True
    return None


def _has_axes(cells: Array) -> bool:
    return _is_ordered(cells[0, 1:]) and _is_ordered(cells[1:, 0])


def _is_data_frame(cells: Array) -> bool:
    """pandas numbers rows and columns from 0, also where the columns are variables."""
    x, y = cells[0, 1:], cells[1:, 0]
    if len(y) < 4 or (x != np.arange(len(x))).any():
        return False
    is_matrix = len(x) > (3 if len(y) <= 4 else 4) and _is_alike(cells[1:, 1:])
    return len(x) == 2 or (not is_matrix and bool((y == np.arange(len(y))).all()))


def _name_places(names: tuple[str, ...]) -> bool:
    """Headings V1, V2… or A, B… name places; any others name variables."""
    return len({re.sub(r"\d+", "", name) for name in names}) == 1 or names[:5] == tuple("ABCDE")


def _axes_of_numbers(cells: Array) -> tuple[bool, bool] | None:
    """With a number in the corner, an axis shows only by not looking like the values."""
    x, y = cells[0, 1:], cells[1:, 0]
    if np.isnan(cells[0, 0]) and _has_axes(cells):
        return True, True
    x_apart = _is_ordered(x) and _stands_out(cells[:, 1:])
    y_apart = _is_ordered(y) and _stands_out(cells[1:].T)
    if (x_apart or _is_even(x)) and (y_apart or _is_even(y)):
        if cells[0, 0] != 0 and x_apart and _is_even(cells[0]):
            # The corner belongs to the first row, so the first column may be values or an axis.
            return None
        odd_corner = not (_is_ordered(cells[0]) or _is_ordered(cells[:, 0]))
        if x_apart or odd_corner or (y_apart and cells[0, 0] == 0):
            return True, True
    # An axis down the side alone is more often one input beside several outputs.
    if y_apart or (_is_even(y) and not _is_ordered(cells[1:, 1])):
        return None
    return (x_apart, False) if _is_alike(cells[int(x_apart) :]) else None


def _is_ordered(values: Array) -> bool:
    values = values[~np.isnan(values)]
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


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
