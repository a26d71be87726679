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

_COUNTER = re.compile(r"#|n[or]?\.?|id|idx|index|row|unnamed: 0|序号", re.IGNORECASE)
_SIGMA = re.compile(r"(?:.*[ _]|y)?(?:σ|sigma|sd|std|stdev|err|error|unc|uncertainty)|dy")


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
    counter = _row_numbers(table)
    if counter in free and len(table.columns) - (deviation is not None) > 2:
        free.remove(counter)
    if {_bare(table.names[i]) for i in free} <= {"x", "y", "z"}:
        free.sort(key=lambda i: _bare(table.names[i]))
    free.sort(key=lambda i: not table.dates[i])
    wanted = (1,) if xs else (2, 3) if y is None else (1, 2)
    if len(free) not in wanted or (len(free) > wanted[0] and _any_sparse(table, free)):
        which = "the output" if xs else "the inputs and the output" if y is None else "the inputs"
        raise UnclearColumns(f"Choose {which}. {_listing(table)}")
    if y is None:
        y = free.pop()
    return Columns.checked(inputs=xs or free, output=y, sigma=deviation)


def layout_notes(table: Table, layout: Columns) -> tuple[str, ...]:
    """What the unused columns and the names suggest that the user should know."""
    notes = []
    counter = _row_numbers(table)
    if counter is not None and counter not in layout.used:
        notes.append(f"Left out as row numbers: {quoted(table.names[counter])}.")
    output = table.names[layout.output]
    if layout.sigma is None and _SIGMA.fullmatch(_bare(output)):
        notes.append(f"The output is {quoted(output)}; to weight by it, choose it as σ instead.")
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


def _row_numbers(table: Table) -> int | None:
    """The column that counts up from 0 or 1, if it comes first or is named as a counter."""
    for i, (name, column) in enumerate(zip(table.names, table.columns, strict=True)):
        if (i == 0 and _bare(name) != "x") or _COUNTER.fullmatch(name):
            values = column[int(table.numeric_header) :]
            steps = values - np.arange(len(values))
            steps = steps[~np.isnan(steps)]
            if len(steps) > 1 and steps[0] in (0, 1) and (steps == steps[0]).all():
                return i
    return None


def _any_sparse(table: Table, columns: list[int]) -> bool:
    """A mostly empty column may be a variable or a few remarks."""
    return any(np.isnan(table.columns[i]).mean() > 0.5 for i in columns)
