"""The part of a table that a study file keeps, as plain JSON values."""

import math
from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ConfigDict, Field, ValidationError, model_validator

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.frozen import Frozen, explain
from basisgui.core.tables.columns import Columns, Layout, Matrix, layout_notes
from basisgui.core.tables.table import Table


class _Column(Frozen):
    model_config = ConfigDict(strict=True)

    name: str
    date: bool = False
    values: list[float | None]


class _Record(Frozen):
    model_config = ConfigDict(strict=True)

    columns: list[_Column] = Field(min_length=1)
    lines: list[Annotated[int, Field(gt=0, lt=2**31)]] = Field(min_length=1)
    notes: list[str] = Field(default_factory=list)
    numeric_header: bool = False

    @model_validator(mode="after")
    def _rectangular(self) -> Self:
        if any(len(column.values) != len(self.lines) for column in self.columns):
            raise ValueError("Its columns differ in length.")
        return self


def trimmed(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Only the columns in use, with the same rows; it yields the same observations."""
    if isinstance(layout, Matrix):
        return table, layout
    used = layout.used
    count = len(layout.inputs)
    small = replace(
        table,
        names=tuple(table.names[i] for i in used),
        columns=tuple(table.columns[i] for i in used),
        dates=tuple(table.dates[i] for i in used),
        notes=table.notes + layout_notes(table, layout),
        others={},
    )
    sigma = None if layout.sigma is None else count + 1
    return small, Columns(inputs=tuple(range(count)), output=count, sigma=sigma)


def to_record(table: Table) -> dict[str, Any]:
    columns = zip(table.names, table.dates, table.columns, strict=True)
    return {
        "columns": [{"name": n, "date": d, "values": _plain(values)} for n, d, values in columns],
        "lines": table.lines.tolist(),
        "notes": list(table.notes),
        "numeric_header": table.numeric_header,
    }


def from_record(record: dict[str, Any]) -> Table:
    try:
        saved = _Record.model_validate(record)
    except ValidationError as error:
        raise InputError(f"The saved table is damaged. {explain(error)}") from None
    return Table(
        names=tuple(column.name for column in saved.columns),
        columns=tuple(np.array(column.values, np.float64) for column in saved.columns),
        dates=tuple(column.date for column in saved.columns),
        lines=np.array(saved.lines, np.intp),
        notes=tuple(saved.notes),
        numeric_header=saved.numeric_header,
    )


def _plain(values: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]
