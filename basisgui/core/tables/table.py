"""A table of numbers as read, and the choices that govern reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from basisgui.core.arrays import Array, Indices
from basisgui.core.errors import InputError
from basisgui.core.frozen import Frozen

# A space stands for any run of spaces and tabs.
Separator = Literal["\t", ";", "|", ",", " "]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]

# A spreadsheet has 16,384.
MAX_COLUMNS = 20_000
SEPARATORS: dict[Separator, str] = {
    "\t": "tab",
    ";": "semicolon",
    "|": "bar",
    ",": "comma",
    " ": "space",
}


class ReadOptions(Frozen):
    """None leaves a choice to detection."""

    sheet: str | None = None
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None


DETECT = ReadOptions()


class Ambiguous(InputError):
    """The file reads in two ways; setting `option` to a key of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: dict[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    # The numeric and date columns, with NaN where a cell is unusable.
    columns: tuple[Array, ...]
    dates: tuple[bool, ...]
    # Per row: its line in the file or row in the sheet, from 1.
    lines: Indices
    detected: ReadOptions = DETECT
    sheets: tuple[str, ...] = ()
    summary: str = ""
    # What was left out that could change a fit; passed on to the observations.
    notes: tuple[str, ...] = ()
    # The first row heads the columns with numbers: a matrix's axis, and never a sample.
    numeric_header: bool = False
    # The names of the file's other columns, text or empty, by their number from 1.
    others: Mapping[int, str] = field(default_factory=dict)

    @property
    def numbers(self) -> tuple[int, ...]:
        """Per column: its number in the file, from 1."""
        every = range(1, len(self.columns) + len(self.others) + 1)
        return tuple(number for number in every if number not in self.others)


def unnamed(number: int) -> str:
    """The name of a column that has no heading."""
    return f"column {number}"


def is_unnamed(name: str) -> bool:
    return name.startswith("column ") and name.removeprefix("column ").isdigit()
