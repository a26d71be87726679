"""What one cell holds, however it is spelled."""

import math
import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from basisgui.core.tables.dates import read_date, read_hours
from basisgui.core.tables.description import DecimalMark


class Kind(Enum):
    NUMBER = auto()
    DATE = auto()
    TIME = auto()
    MISSING = auto()
    TEXT = auto()


VALUES = (Kind.NUMBER, Kind.DATE, Kind.TIME)


class Row(NamedTuple):
    """A line that is not blank, with its cells stripped of spaces and quotes."""

    line: int
    cells: list[str]
    is_comment: bool = False
    text: str = ""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def columns(self, *kinds: Kind) -> tuple[int, ...]:
        """The columns in which the row has a cell of these kinds; a comment has none."""
        cells = [] if self.is_comment else self.cells
        return tuple(column for column, cell in enumerate(cells) if kind_of(cell) in kinds)


SWAP_MARKS = str.maketrans(".,", ",.")
# Not Unicode normalisation, which would turn 10² into 102.
_TO_ASCII = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},
    **str.maketrans("−–\u00a0\u202f\u2009’", "--   '", "$€£¥￥₹%％\u200b\u200e\ufeff"),
}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([, '])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?:\.\d*)?")
_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_SHORT_DECIMAL = re.compile(r"-?\d{1,20}(?:[.,]\d+)?")
_FORTRAN = re.compile(r"[dD](?=[-+]\d)")
_MISSING = re.compile(
    r"[-–—?.*]*|#.*[!?]|#+|#?n[/.]?[adv]\.?|[-+]?(?:nan|inf|infinity|∞)|nat|null|none|missing"
    r"|err|err:\d+|overflow",
    re.IGNORECASE,
)


def read_number(cell: str, decimal: DecimalMark) -> float:
    """NaN unless the cell is a number when written with this decimal mark."""
    if not cell:
        return math.nan
    text = cell if decimal == "." else cell.translate(SWAP_MARKS)
    try:
        return math.nan if "_" in text else float(text)
    except ValueError:
        return _decorated(cell, decimal)


def _decorated(cell: str, decimal: DecimalMark) -> float:
    """A number with grouped digits, a currency or percent sign, or an unusual minus."""
    text = cell.translate(_TO_ASCII).strip().removeprefix("'")
    if decimal == ",":
        text = text.translate(SWAP_MARKS)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if _GROUPED.fullmatch(text):
        return float(re.sub("[, ']", "", text))
    text = _FORTRAN.sub("e", text)
    return float(text) if _PLAIN.fullmatch(text) else math.nan


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> Kind:
    """What the cell would be under either decimal mark and either order of dates."""
    if _SHORT_DECIMAL.fullmatch(cell) or math.isfinite(read_number(cell, ".")):
        return Kind.NUMBER
    if _MISSING.fullmatch(cell):
        return Kind.MISSING
    if math.isfinite(read_number(cell, ",")):
        return Kind.NUMBER
    if read_hours(cell) is not None:
        return Kind.TIME
    if read_date(cell, "dmy") is not None or read_date(cell, "mdy") is not None:
        return Kind.DATE
    return Kind.TEXT
