"""Decides which columns are inputs, output and σ, or that the table is a matrix."""

import re
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator

from basisgui.core.errors import InputError
from basisgui.core.frozen import Frozen
from basisgui.core.tables.matrix import matrix_axes
from basisgui.core.tables.phrases import listed, quoted
from basisgui.core.tables.table import Table, is_unnamed

_LABEL = re.compile(r"(?:\w+[ _])?id|idx|index|unnamed: 0(?:\.\d)?")
_COUNTER = re.compile(
    r"(?:row|sample|record|point|obs|line)?[ _]?(?:#|n[or]?\.?|num|number)?|序号|" + _LABEL.pattern
)
_SIGMA = re.compile(
    r"(?:.*[ _]|[xyz])?(?:σ|sigma|sd|std ?(?:dev)?|stderr|err|error|unc|uncertainty)"
    r"(?:[ _]?[xyz])?|dy"
)
_AXES = {"x": 0, "y": 1, "z": 2}


class Columns(Frozen):
    """Indices into `Table.columns`."""

    kind: Literal["columns"] = "columns"
    inputs: tuple[NonNegativeInt, ...] = Field(min_length=1)
    output: NonNegativeInt
    sigma: NonNegativeInt | None = None

    @property
    def used(self) -> tuple[int, ...]:
        return (*self.inputs, self.output, *(() if self.sigma is None else (self.sigma,)))

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(self.used)) < len(self.used):
            raise ValueError("A column is chosen twice.")
        return self


class Matrix(Frozen):
    """Columns run along x and rows along y; an axis that the table lacks counts from 0."""

    kind: Literal["matrix"] = "matrix"
    x_in_first_row: bool = False
    y_in_first_column: bool = False


Layout = Columns | Matrix


class UnclearColumns(InputError):
    """The user has to say which columns to fit; the message lists them."""


def choose_layout(
    table: Table,
    inputs: Sequence[str] | None = None,
    output: str | None = None,
    sigma: str | None = None,
) -> Layout:
    """Columns go by name or by their number in the file; what is not given is completed."""
    if len(table.columns) < 2:
        only = f"Only {quoted(table.names[0])} holds numbers; a fit needs two columns."
        raise InputError(" ".join([only, *table.notes]))
    if not inputs and output is None and sigma is None and (axes := matrix_axes(table)):
        return Matrix(x_in_first_row=axes[0], y_in_first_column=axes[1])
    xs = [_find(table, name) for name in inputs or ()]
    y, deviation = (None if name is None else _find(table, name) for name in (output, sigma))
    if xs and y is not None:
        return Columns.checked(inputs=xs, output=y, sigma=deviation)

    free = [i for i in range(len(table.columns)) if i not in (*xs, y, deviation)]
    wanted = (1,) if xs else (2, 3) if y is None else (1, 2)
    for i in _deviations(table):
        if i in free and len(free) > wanted[0]:
            free.remove(i)
    for i in _row_numbers(table):
        if i in free and len(free) + len(xs) + (y is not None) > 2:
            free.remove(i)
    names = {_bare(table.names[i]) for i in free}
    # In t, x, y the time is no output, and y may or may not depend on x.
    is_track = len(free) == 3 and names in ({"t", "x", "y"}, {"time", "x", "y"})
    if names <= set(_AXES) or names >= {"x", "y"}:
        free.sort(key=lambda i: _AXES.get(_bare(table.names[i]), 3))
    free.sort(key=lambda i: not table.dates[i])
    doubtful = len(free) > wanted[0] and (is_track or _any_sparse(table, free))
    if len(free) not in wanted or doubtful:
        which = "the output" if xs else "the inputs and the output" if y is None else "the inputs"
        raise UnclearColumns(f"Choose {which}. {_listing(table)}")
    if y is None:
        y = free.pop()
    return Columns.checked(inputs=xs or free, output=y, sigma=deviation)


def layout_notes(table: Table, layout: Columns) -> tuple[str, ...]:
    """What the unused columns and the names suggest that the user should know."""
    counters = [quoted(table.names[i]) for i in _row_numbers(table) if i not in layout.used]
    notes = [f"Left out as row numbers: {listed(counters)}."] if counters else []
    spare = [quoted(table.names[i]) for i in _deviations(table) if i not in layout.used]
    if spare and layout.sigma is None:
        notes.append(f"The fit is not weighted; {listed(spare)} can be chosen as σ.")
    return tuple(note for note in notes if note not in table.notes)


def _bare(name: str) -> str:
    """Without case or unit."""
    return re.split(r"[(\[（]", name)[0].strip().casefold()


def _find(table: Table, wanted: str) -> int:
    wanted = wanted.strip()
    names = {**table.others, **dict(zip(table.numbers, table.names, strict=True))}
    # Numbers come first: under headings such as 0, 1, 2 they must not change their meaning.
    found = (
        [number for number in names if str(number) == wanted]
        or [number for number, name in names.items() if name == wanted]
        or [number for number, name in names.items() if name.casefold() == wanted.casefold()]
        or [number for number, name in names.items() if _bare(name) == wanted.casefold()]
    )
    if len(found) != 1:
        fault = "Several columns are called" if found else "There is no column"
        raise UnclearColumns(f"{fault} {quoted(wanted)}. {_listing(table)}")
    if found[0] in table.others:
        raise UnclearColumns(f"The column {quoted(wanted)} has no numbers. {_listing(table)}")
    return table.numbers.index(found[0])


def _listing(table: Table) -> str:
    pairs = zip(table.numbers, table.names, strict=True)
    items = [f"{n}" if is_unnamed(name) else f"{n} {quoted(name)}" for n, name in pairs]
    return f"The numeric columns are {listed(items, 12)}."


def _deviations(table: Table) -> list[int]:
    return [i for i, name in enumerate(table.names) if _SIGMA.fullmatch(_bare(name))]


def _row_numbers(table: Table) -> list[int]:
    """The columns that only number the rows, those named so first."""
    named, placed = [], []
    headed = not all(map(is_unnamed, table.names))
    for i, (title, column) in enumerate(zip(table.names, table.columns, strict=True)):
        name, values = _bare(title), column[int(table.numeric_header) :]
        is_named = bool(_COUNTER.fullmatch(title.casefold()))
        at_end = i == 0 or (i == len(table.columns) - 1 and len(values) > 3)
        if table.dates[i] or name in _AXES or not (is_named or at_end):
            continue
        # Labels keep their numbers when the rows are filtered or sorted.
        is_blank = headed and is_unnamed(title)
        if i == 0 and (is_blank or _LABEL.fullmatch(name)) and not (values % 1 > 0).any():
            named.append(i)
            continue
        starts = (values - np.arange(len(values)))[~np.isnan(values)]
        if len(starts) > 1 and (starts == starts[0]).all():
            if is_named:
                named.append(i)
            elif starts[0] in (0, 1):
                placed.append(i)
    return named + placed


def _any_sparse(table: Table, columns: list[int]) -> bool:
    """A mostly empty column may be a variable or a few remarks."""
    return any(np.isnan(table.columns[i]).mean() > 0.5 for i in columns)
