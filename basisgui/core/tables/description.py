"""Everything that decides how a file is read, and the questions that a file can leave open."""

from typing import Any, Literal, Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from basisgui.core.errors import InputError
from basisgui.core.frozen import Frozen

# A space stands for any run of spaces and tabs.
Separator = Literal["\t", ";", "|", ",", " "]
DecimalMark = Literal[".", ","]
# With "none", 20240301 and 03.2024 stay numbers.
DateOrder = Literal["dmy", "mdy", "ymd", "none"]
Shape = Literal["columns", "rows", "matrix", "series"]
Axes = Literal["none", "row", "column", "both"]


class Description(Frozen):
    """Lines count from 1, and None leaves a field to detection."""

    # A workbook's sheet, or a variable of an npz or mat file.
    sheet: str | None = None
    encoding: str | None = None
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # What a time such as 12:30 counts.
    clock: Literal["h:mm", "m:ss"] | None = None
    # The lines that name the columns.
    header: tuple[PositiveInt, ...] | None = None
    # The first and last line of the data, and the lines between them that are no samples.
    lines: tuple[PositiveInt | None, PositiveInt | None] = (None, None)
    skip: tuple[PositiveInt, ...] | None = None
    # Numbers that stand for a blank. Unless it is empty, well-known codes are excluded too.
    missing: tuple[float, ...] | None = None
    # What to do about a column of units that changes, as from mV to V.
    units: Literal["convert", "ignore"] | None = None
    shape: Shape | None = None
    # Whether a matrix or series has coordinates in its first row, its first column, or both.
    axes: Axes | None = None
    # Columns, by name or by their number in the file; 0 is the row number.
    inputs: tuple[NonNegativeInt | str, ...] | None = None
    output: NonNegativeInt | str | None = None
    sigma: NonNegativeInt | str | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        first, last = self.lines
        if first and last and first > last:
            raise ValueError("The first line of the data comes after the last.")
        if first and self.header and max(self.header) >= first:
            raise ValueError("The header should be above the first line of the data.")
        return self


DETECT = Description()
# Values for some fields of a description.
Answer = dict[str, Any]


class Question(InputError):
    """The file reads in several ways: `answers` has each by its title, the likeliest first."""

    def __init__(self, message: str, answers: dict[str, Answer], listing: str = "") -> None:
        """The `listing` of the columns is for those who cannot see the table."""
        super().__init__(f"{message} {listing}".rstrip())
        self.message = message
        self.answers = answers

    @property
    def likeliest(self) -> Answer:
        return next(iter(self.answers.values()))
