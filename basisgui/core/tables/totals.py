"""Finds the rows that add up those above them, whatever they are labelled."""

import numpy as np

from basisgui.core.arrays import Array

# Further down than this a row is compared only with the sum of all above it.
_MOST_GROUPED = 20_000
# Rows that merely repeat look like groups of one.
_MOST_SMALL_GROUPS = 20


def total_rows(values: Array) -> list[int]:
    """The last row if it is a total, with the subtotals above it; `values` is (columns, rows)."""
    last = values.shape[1] - 1
    if last < 3:
        return []
    with np.errstate(over="ignore", invalid="ignore"):
        if (rows := _subtotals(values, last - 1)) and _first_added(values[:, [*rows, last]]) == 0:
            return [*rows, last]
        return _subtotals(values, last)


def _subtotals(values: Array, last: int) -> list[int]:
    """Empty unless groups, each over its sum, reach from the top down to row `last`."""
    rows: list[int] = []
    convincing = False
    while last >= 0:
        first = _first_added(values[:, : last + 1])
        if first is None or (len(rows) > _MOST_SMALL_GROUPS and not convincing):
            return []
        # 1, 2, 3 beside 2, 4, 6 adds up by chance.
        terms = np.count_nonzero(np.abs(values[:, first:last]) > 0, axis=1)
        convincing |= int(np.count_nonzero((terms > 2) & (np.abs(values[:, last]) > 0))) > 1
        rows.append(last)
        last = first - 1
    return rows[::-1] if convincing else []


def _first_added(values: Array) -> int | None:
    """Where the rows begin whose sum the last row holds, in every column that it fills."""
    filled = np.flatnonzero(~np.isnan(values[:, -1]))
    if not len(filled) or values.shape[1] < 2:
        return None
    total = values[filled, -1:]
    if values.shape[1] > _MOST_GROUPED:
        sums = np.array([[np.nansum(values[column, :-1])] for column in filled])
    else:
        sums = np.nancumsum(values[filled, -2::-1], axis=1)[:, ::-1]
    # Printed sums are rounded; but a series that doubles comes as close to its own sum.
    size, before = np.abs(total), np.nan_to_num(np.abs(values[filled, -2:-1]))
    slack = np.where(size > 2.5 * before, 1e-3 * size, 1e-9 * before) + 1e-300
    misses = (np.abs(sums - total) / slack).max(axis=0)
    return int(misses.argmin()) if misses.min() <= 1 else None
