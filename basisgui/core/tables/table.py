"""The numbers of a file, as parsed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.tables.codes import is_among
from basisgui.core.tables.description import DETECT, Description
from basisgui.core.tables.groups import Grouping
from basisgui.core.tables.text import Text
from basisgui.core.text import counted

# Stands for the row number wherever an index into the columns is expected.
ROW_NUMBER = -1


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    # The numeric and date columns, with NaN where a cell is unusable.
    columns: tuple[Array, ...]
    dates: tuple[bool, ...]
    # Per row: its line in the file or row in the sheet, from 1.
    lines: Indices
    # Parsing the text by the description gives this table again. An array has no text.
    description: Description = DETECT
    text: Text | None = None
    # Per column: the number that heads it, if the header is a matrix's axis.
    header_values: Array | None = None
    # The names of the file's other columns, text or empty, by their number from 1.
    others: Mapping[int, str] = field(default_factory=dict)
    # Those of them that sort the rows into groups, by name.
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    # The file's sheets or variables.
    sheets: tuple[str, ...] = ()
    # What was left out or converted; and counts of that, each in a few words.
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    @property
    def numbers(self) -> tuple[int, ...]:
        """Per column: its number in the file, from 1."""
        every = range(1, len(self.columns) + len(self.others) + 1)
        return tuple(number for number in every if number not in self.others)

    @property
    def summary(self) -> str:
        if not len(self.lines):
            return "No rows."
        return f"{counted(len(self.lines), 'row')}, {counted(len(self.columns), 'column')}."

    def column(self, index: int) -> Array:
        """Its values, with NaN for the codes that the description gives as missing."""
        if index == ROW_NUMBER:
            return np.arange(1.0, len(self.lines) + 1)
        values, codes = self.columns[index], self.description.missing
        return np.where(is_among(values, codes), np.nan, values) if codes else values

    def name(self, index: int) -> str:
        return "row number" if index == ROW_NUMBER else self.names[index]


def unnamed(number: int) -> str:
    """The name of a column that has no heading."""
    return f"column {number}"


def is_unnamed(name: str) -> bool:
    return name.startswith("column ") and name.removeprefix("column ").isdigit()
