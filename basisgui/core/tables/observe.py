"""Turns the chosen columns of a table into observations."""

import re
from collections.abc import Iterable

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.core.data.domain import input_names
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.core.data.variable import variables_over
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE, check_sample_count
from basisgui.core.tables.columns import Columns, Layout, Matrix, layout_notes
from basisgui.core.tables.phrases import line_list, quoted
from basisgui.core.tables.table import Table, is_unnamed
from basisgui.core.text import counted, shortest


def observe(table: Table, layout: Layout) -> Observations:
    if isinstance(layout, Matrix):
        return _of_matrix(table, layout)
    if max(layout.used) >= len(table.columns):
        raise InputError(f"The table has only {counted(len(table.columns), 'numeric column')}.")
    return _of_columns(table, layout)


def _of_columns(table: Table, layout: Columns) -> Observations:
    _check_magnitudes(table, layout.used)
    top = int(table.numeric_header)
    values = table.columns[layout.output]
    placed = np.arange(len(values)) >= top
    for i in layout.inputs:
        placed &= ~np.isnan(table.columns[i])
    usable = placed & ~np.isnan(values)
    if not usable.any():
        raise InputError("No row has a number in every chosen column.")
    sigma = None if layout.sigma is None else _deviations(table, layout.sigma, usable)

    points = Scatter(tuple(table.columns[i] for i in layout.inputs), values, sigma)
    samples: Samples
    rows: Indices | None
    if sigma is None and (grid := _as_grid(points, placed)):
        samples, rows = grid
    else:
        samples, rows = points.select(usable), None if usable.all() else np.flatnonzero(usable)
    notes = table.notes + layout_notes(table, layout)
    bad = table.lines[top:][~usable[top:]]
    if len(bad):
        notes += (f"Skipped {counted(len(bad), 'row')} without a number: {line_list(bad)}.",)
    defaults = (*input_names(len(layout.inputs)), "z" if len(layout.inputs) == 2 else "y")
    chosen = zip((table.names[i] for i in layout.used), defaults, strict=False)
    *names, output = (default if is_unnamed(name) else name for name, default in chosen)
    dates = tuple(table.dates[i] for i in layout.inputs)
    notes += _cautions(any(dates), (table.columns[i][top:] for i in layout.used))
    return Observations(
        samples, variables_over(samples.span, names, dates), output, len(bad), notes, rows
    )


def _of_matrix(table: Table, layout: Matrix) -> Observations:
    top, left = int(layout.x_in_first_row or table.numeric_header), int(layout.y_in_first_column)
    width, height = len(table.columns) - left, len(table.lines) - top
    if min(width, height) < 2:
        raise InputError("A matrix needs at least two rows and two columns of values.")
    check_sample_count(width * height)
    _check_magnitudes(table, range(len(table.columns)))
    values = np.array([column[top:] for column in table.columns[left:]])
    x = np.arange(width, dtype=float)
    if layout.x_in_first_row:
        x = np.array([column[0] for column in table.columns[left:]])
    y = table.columns[0][top:] if left else np.arange(height, dtype=float)

    known = ~np.isnan(values) & ~np.isnan(x)[:, None] & ~np.isnan(y)
    if not known.any():
        raise InputError("The matrix has no usable values.")
    across, down = _rising(x, known.any(axis=1), "row"), _rising(y, known.any(axis=0), "column")
    grid = Grid((x[across], y[down]), values[np.ix_(across, down)])
    axes = (
        "x from the first row" if layout.x_in_first_row else "x counting columns from 0",
        "y from the first column" if left else "y counting rows from 0",
    )
    notes = (*table.notes, f"Read as a matrix, with {axes[0]} and {axes[1]}.")
    holes = known.size - int(np.count_nonzero(known))
    if holes:
        where = line_list(table.lines[top:][~known.all(axis=0)])
        notes += (f"Skipped {counted(holes, 'cell')} without a number: {where}.",)
    rows = np.broadcast_to(down + top, grid.values.shape)
    dates = (False, bool(left) and table.dates[0])
    notes += _cautions(any(dates), [grid.values])
    return Observations(grid, variables_over(grid.span, dates=dates), "z", holes, notes, rows)


def _cautions(dated: bool, columns: Iterable[Array]) -> tuple[str, ...]:
    notes = ["Dates count days since 1899-12-30."] if dated else []
    for values in columns:
        for extreme in (np.nanmin(values), np.nanmax(values)):
            if re.fullmatch(r"-?99+(?:\.9+)?", text := shortest(float(extreme))):
                rest = values[np.abs(values - extreme) > 0]
                if len(rest) > 2 and np.abs(rest - extreme).min() > 3 * np.ptp(rest):
                    notes.append(f"{text} is fitted as a value, but may mark a missing one.")
    return tuple(dict.fromkeys(notes))


def _check_magnitudes(table: Table, columns: Iterable[int]) -> None:
    for i in columns:
        if (huge := np.abs(table.columns[i]) > MAX_MAGNITUDE).any():
            row = huge.argmax()
            raise InputError(
                f"Line {table.lines[row]}: {table.columns[i][row]:g} is larger than the limit of "
                f"{MAX_MAGNITUDE:g}."
            )


def _deviations(table: Table, column: int, usable: Mask) -> Array:
    sigma = table.columns[column]
    if (bad := usable & ~(sigma > 0)).any():
        row = bad.argmax()
        found = "missing" if np.isnan(sigma[row]) else shortest(sigma[row])
        raise InputError(
            f"Line {table.lines[row]} (data row {row + 1}): σ in {quoted(table.names[column])} is "
            f"{found}, but must be above 0."
        )
    return sigma


def _rising(axis: Array, keep: Mask, place: str) -> Indices:
    """The kept positions, in the order of their coordinates."""
    order = np.flatnonzero(keep)[np.argsort(axis[keep])]
    if (repeats := np.diff(axis[order]) == 0).any():
        value = shortest(axis[order][repeats.argmax()])
        raise InputError(f"The first {place} cannot be an axis: it has {value} twice.")
    return order


def _as_grid(points: Scatter, placed: Mask) -> tuple[Grid, Indices] | None:
    """The grid whose every cell has exactly one row, and the row of each cell."""
    if points.dimension < 2:
        return None
    coordinates = points.select(placed).coordinates
    count = len(coordinates[0])
    axes = _axes(coordinates, count)
    if axes is None:
        return None
    shape = tuple(map(len, axes))
    rows = np.full(shape, -1, np.intp)
    rows[tuple(map(np.searchsorted, axes, coordinates))] = np.flatnonzero(placed)
    if (rows < 0).any():
        return None
    # A line of holes at the edge must not widen the domain.
    known = ~np.isnan(points.values[rows])
    lines = [np.unique(along) for along in np.nonzero(known)] if not known.all() else None
    if lines is not None:
        axes, rows = tuple(a[i] for a, i in zip(axes, lines, strict=True)), rows[np.ix_(*lines)]
    return Grid(axes, points.values[rows]), rows


def _axes(coordinates: Coordinates, count: int) -> tuple[Array, ...] | None:
    axes: list[Array] = []
    for x in coordinates:
        axes.append(np.unique(x))
        count, left_over = divmod(count, len(axes[-1]))
        if left_over or len(axes[-1]) < 2:
            return None
    return tuple(axes) if count == 1 else None
