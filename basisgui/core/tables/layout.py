"""What the cells of a table stand for: variables in columns, a matrix, or one long series."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from basisgui.core.frozen import Frozen
from basisgui.core.tables.groups import Group
from basisgui.core.tables.table import ROW_NUMBER


class Columns(Frozen):
    """Indices into `Table.columns`."""

    kind: Literal["columns"] = "columns"
    inputs: tuple[Annotated[int, Field(ge=ROW_NUMBER)], ...] = Field(min_length=1)
    output: NonNegativeInt
    sigma: NonNegativeInt | None = None
    # The only rows to fit; None for all.
    group: Group | None = None

    @property
    def used(self) -> tuple[int, ...]:
        return (*self.inputs, self.output, *(() if self.sigma is None else (self.sigma,)))

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(self.used)) < len(self.used):
            raise ValueError("A column is chosen twice.")
        return self


class Matrix(Frozen):
    """Columns run along x and rows along y; an axis that the table lacks counts from 0.

    A series runs through the same cells row by row, and has the sum of the two as its input.
    """

    kind: Literal["matrix", "series"] = "matrix"
    # The first row is the header if that is of numbers.
    x_in_first_row: bool = False
    y_in_first_column: bool = False


Layout = Columns | Matrix
