"""Turns the chosen cells of a table into observations."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.core.data.domain import input_names
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.core.data.variable import variables_over
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE, check_sample_count
from basisgui.core.tables.codes import far_codes
from basisgui.core.tables.columns import layout_notes
from basisgui.core.tables.groups import pooling, pooling_note, rows_in
from basisgui.core.tables.layout import Columns, Layout, Matrix
from basisgui.core.tables.phrases import line_list, listed, quoted
from basisgui.core.tables.table import ROW_NUMBER, Table, is_unnamed
from basisgui.core.text import counted, shortest

_DATES = ("Dates count days since 1899-12-30.",)


class Observed(NamedTuple):
    observations: Observations
    # The positions of the samples that hold a well-known code for a missing value; those codes.
    coded: list[int]
    codes: list[float]


def observe(table: Table, layout: Layout) -> Observations:
    if isinstance(layout, Matrix):
        return _of_matrix(table, layout)
    if max(layout.used) >= len(table.columns):
        raise InputError(f"The table has only {counted(len(table.columns), 'numeric column')}.")
    return _of_columns(table, layout)


def observe_with_codes(table: Table, layout: Layout) -> Observed:
    """The observations, and which of them hold a well-known code far from the other values."""
    seen = observe(table, layout)
    seen = replace(seen, left_out=seen.left_out + table.left_out)
    values = seen.samples.values
    inputs = np.ix_(*seen.samples.coordinates) if values.ndim > 1 else seen.samples.coordinates
    has_code, codes = np.zeros(values.shape, bool), set()
    for variable in (*inputs, values) if table.description.missing != () else ():
        for code in far_codes(variable):
            has_code |= variable == code
            codes.add(code)
    if codes:
        lines = np.unique(table.lines[has_code if seen.rows is None else seen.rows[has_code]])
        note = f"{listed([f'{code:g}' for code in sorted(codes)])} usually means a missing value"
        seen = replace(seen, notes=(*seen.notes, f"{note}: {line_list(lines)}."))
    return Observed(seen, np.flatnonzero(has_code).tolist(), sorted(codes))


def dated_inputs(table: Table, layout: Layout) -> tuple[bool, ...]:
    """Per input: whether it is a date."""
    if isinstance(layout, Columns):
        return tuple(i != ROW_NUMBER and any(table.dates[i : i + 1]) for i in layout.inputs)
    is_date = layout.y_in_first_column and any(table.dates[:1])
    return (False, is_date) if layout.kind == "matrix" else (is_date,)


def _of_columns(table: Table, layout: Columns) -> Observations:
    _check_magnitudes(table, layout.used)
    coordinates, values = tuple(map(table.column, layout.inputs)), table.column(layout.output)
    wanted = rows_in(layout.group, table.groups) if layout.group else np.ones(len(values), bool)
    if layout.group:
        # Row numbers count within the group.
        pairs = zip(layout.inputs, coordinates, strict=True)
        coordinates = tuple(
            np.cumsum(wanted, dtype=float) if i == ROW_NUMBER else x for i, x in pairs
        )
    placed = wanted & ~np.logical_or.reduce([np.isnan(x) for x in coordinates])
    usable = placed & ~np.isnan(values)
    if not usable.any():
        raise InputError("No row has a number in every chosen column.")
    sigma = None if layout.sigma is None else _deviations(table, layout.sigma, usable)

    points = Scatter(coordinates, values, sigma)
    samples: Samples
    rows: Indices | None
    if sigma is None and (grid := _as_grid(points, placed)):
        samples, rows = grid
    else:
        samples, rows = points.select(usable), None if usable.all() else np.flatnonzero(usable)
    notes = table.notes + layout_notes(table, layout)
    if len(bad := table.lines[wanted & ~usable]):
        notes += (f"Skipped {counted(len(bad), 'row')} without a number: {line_list(bad)}.",)
    defaults = (*input_names(len(layout.inputs)), "z" if len(layout.inputs) == 2 else "y")
    chosen = zip(map(table.name, layout.used), defaults, strict=False)
    *names, output = (default if is_unnamed(name) else name for name, default in chosen)
    dates = dated_inputs(table, layout)
    variables = variables_over(samples.span, names, dates)
    pooled = pooling(table.groups, usable)
    notes += tuple(pooling_note(name, labels) for name, labels in pooled.items())
    words = [f"only {layout.group}"] if layout.group else []
    words += [f"{len(labels)} groups of {name} pooled" for name, labels in pooled.items()]
    notes += _DATES * any(dates)
    groups = {
        name: table.groups[name].codes[slice(None) if rows is None else rows] for name in pooled
    }
    return Observations(
        samples, variables, output, len(bad), notes, rows, left_out=tuple(words), groups=groups
    )


def _of_matrix(table: Table, layout: Matrix) -> Observations:
    top = int(layout.x_in_first_row and table.header_values is None)
    left = int(layout.y_in_first_column)
    width, height = len(table.columns) - left, len(table.lines) - top
    if min(width, height) < 2:
        raise InputError(f"A {layout.kind} needs at least two rows and two columns of values.")
    check_sample_count(width * height)
    _check_magnitudes(table, range(len(table.columns)))
    cells = np.array([table.column(i) for i in range(len(table.columns))])
    x, y, values = np.arange(float(width)), np.arange(float(height)), cells[left:, top:]
    if layout.x_in_first_row:
        x = (cells[:, 0] if table.header_values is None else table.header_values)[left:]
    if left:
        y = cells[0, top:]
    known = ~np.isnan(values) & ~np.isnan(x)[:, None] & ~np.isnan(y)
    if not known.any():
        raise InputError(f"The {layout.kind} has no usable values.")

    samples: Samples
    is_hole = ~known
    if layout.kind == "matrix":
        across, down = _rising(x, known.any(axis=1), "row"), _rising(y, known.any(axis=0), "column")
        samples = Grid((x[across], y[down]), values[np.ix_(across, down)])
        rows = np.broadcast_to(down + top, samples.values.shape)
        x_from = "from the first row" if layout.x_in_first_row else "counting columns from 0"
        y_from = "from the first column" if left else "counting rows from 0"
        notes = (*table.notes, f"Read as a matrix, with x {x_from} and y {y_from}.")
    else:
        rows, across = np.nonzero(known.T)
        starts = y if left else y * width
        # The cells of a row share evenly the step from one row to the next.
        first, last = rows[0], rows[-1]
        step = (starts[last] - starts[first]) / (last - first) if last > first else width
        offsets = x if layout.x_in_first_row else x * step / width
        samples = Scatter((starts[rows] + offsets[across],), values[across, rows])
        notes = (*table.notes, "Read as one series, row by row.")
        is_hole[across[-1] :, rows[-1] :] = False
    if holes := int(np.count_nonzero(is_hole)):
        where = line_list(table.lines[top:][is_hole.any(axis=0)])
        notes += (f"Skipped {counted(holes, 'cell')} without a number: {where}.",)
    dates = dated_inputs(table, layout)
    variables, output = variables_over(samples.span, dates=dates), "yz"[len(dates) - 1]
    return Observations(samples, variables, output, holes, notes + _DATES * any(dates), rows)


def _check_magnitudes(table: Table, columns: Iterable[int]) -> None:
    for i in columns:
        column = table.column(i)
        if (huge := (column > MAX_MAGNITUDE) | (column < -MAX_MAGNITUDE)).any():
            row = huge.argmax()
            raise InputError(
                f"Line {table.lines[row]}: {table.columns[i][row]:g} is larger than the limit of "
                f"{MAX_MAGNITUDE:g}."
            )


def _deviations(table: Table, column: int, usable: Mask) -> Array:
    sigma = table.column(column)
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
