"""Detects how numbers, dates and times are written, or asks."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from basisgui.core.data.dates import date_text
from basisgui.core.tables.cells import Row, read_number
from basisgui.core.tables.dates import is_dotted, read_date
from basisgui.core.tables.description import DateOrder, DecimalMark, Question
from basisgui.core.tables.text import Text
from basisgui.core.text import shortest

# A line number and the text of a cell on it.
Place = tuple[int, str]
# Once a cell has told, this many more may still contradict it.
_SECOND_OPINIONS = 400
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1\d")
_ABOVE_12 = re.compile(r"(?:1[3-9]|[23]\d)[-/.](?:\d\d?[-/.]\d|(?<=[-/.]...)\d)")
_IN_MINUTES = re.compile(r"(?<![:\w])(?:mm?|min):(?:ss?|sec)\b", re.IGNORECASE)


def find_decimal(text: Text, top: list[Row], columns: Sequence[int]) -> DecimalMark:
    """The mark under which the cells of these columns are numbers; `top` is their first rows."""
    # Further down, only chunks in which this occurs can change the answer.
    telling = {",": r'"[^",]*,\d', ";": r",|\.(?<!\d\.\d\d\.)\d+(?![\d.])"}.get(
        text.separator, r",\d"
    )
    if text.separator == ";" and any("," in cell for _, cell in cells_in(top, columns)):
        # The comma then marks decimals, unless a point or a second comma speaks against it.
        telling = r"\.|,\d{3},"
    rest = text.rows(top[-1].line + 1, having=re.compile(telling).search)
    # Those who write semicolons between cells mostly write points between thousands.
    may_group = text.separator == ";" or any(_looks_grouped(top, column) for column in columns)
    places = chain(cells_in(top, columns), cells_in(rest, columns))
    return choose_decimal(places, may_group, prefer_comma=text.separator == ";")


def choose_decimal(places: Iterator[Place], may_group: bool, prefer_comma: bool) -> DecimalMark:
    """Each cell that is a number under one mark only votes for it; 1,234 and 1.234 raise doubt."""
    votes = Counter[DecimalMark]()
    doubts: dict[DecimalMark, Place] = {}

    def hear(place: Place) -> bool:
        point, comma = read_number(place[1], "."), read_number(place[1], ",")
        if math.isnan(point) != math.isnan(comma):
            votes["," if math.isnan(point) else "."] += 1
        elif abs(point - comma) > 0:
            doubts.setdefault("," if abs(comma) < abs(point) else ".", place)
        return bool(votes)

    if any(map(hear, places)):
        list(map(hear, islice(places, _SECOND_OPINIONS)))
    if len(votes) == 1 or (votes and not doubts):
        return votes.most_common(1)[0][0]
    if not votes and prefer_comma and set(doubts) == {","}:
        return ","
    if not (votes or "," in doubts or (may_group and doubts)):
        return "."
    line, cell = doubts.get(",") or doubts["."]
    point, comma = shortest(read_number(cell, ".")), shortest(read_number(cell, ","))
    answers = [(f"Decimal point ({point})", "."), (f"Decimal comma ({comma})", ",")]
    # Among whole numbers a mark more likely groups thousands; else it marks decimals.
    if ("," in cell) != may_group:
        answers.reverse()
    raise Question(
        f"Line {line:,}: “{cell}” is {point} with a decimal point, but {comma} with a comma.",
        {title: {"decimal": mark} for title, mark in answers},
    )


def find_date_order(text: Text, top: list[Row], columns: Sequence[int]) -> DateOrder:
    """The order under which the cells of these columns are dates."""
    if not any(_YEAR_LAST.match(cell) for _, cell in cells_in(top, columns)):
        return "ymd"
    doubts: list[tuple[int, str, str, str]] = []
    # Once there is a doubt, only a number above 12 can settle it.
    rows = text.rows(top[0].line, having=lambda chunk: not doubts or _ABOVE_12.search(chunk))
    for line, cell in cells_in(rows, columns):
        day_first, month_first = read_date(cell, "dmy"), read_date(cell, "mdy")
        if (day_first is None) != (month_first is None):
            return "mdy" if day_first is None else "dmy"
        if day_first and month_first and day_first != month_first and not doubts:
            doubts.append((line, cell, date_text(day_first), date_text(month_first)))
    if not doubts or is_dotted(doubts[0][1]):
        return "dmy"
    line, cell, dmy, mdy = doubts[0]
    raise Question(
        f"Line {line:,}: “{cell}” is {dmy} with the day first and {mdy} with the month first.",
        {
            f"Day first ({dmy})": {"date_order": "dmy"},
            f"Month first ({mdy})": {"date_order": "mdy"},
        },
    )


def counts_minutes(name: str, cells: list[str]) -> bool:
    """Whether times such as 58:00 are minutes and seconds, by their heading or their form."""
    short = [cell for cell in cells if cell.count(":") == 1]
    has_fractions = any(re.search(r"[.,]\d", cell) for cell in short)
    # No clock of hours starts over after 50.
    starts_over = re.search(r" 5\d:\d\d 0?\d:", " " + " ".join(short))
    # A stopwatch shows its hours only once it has some: 36:00, and then 1:20:00.
    gains_hours = re.search(r" (?:2[5-9]|[3-5]\d):\d\d 0?\d:\d\d:", " " + " ".join(cells))
    return bool(short and (_IN_MINUTES.search(name) or has_fractions or starts_over or gains_hours))


def cells_in(rows: Iterable[Row], columns: Sequence[int]) -> Iterator[Place]:
    """The cells of these columns that are not empty."""
    for row in rows:
        if not row.is_comment:
            yield from ((row.line, cell) for cell in map(row.cell, columns) if cell)


def _looks_grouped(rows: list[Row], column: int) -> bool:
    """Whether a column runs like 950, 1.200: fixed decimals would have given 950.000."""
    cells = [row.cell(column) for row in rows]
    has_mark = any("." in cell or "," in cell for cell in cells)
    return has_mark and any(re.fullmatch(r"-?\d{2,3}", cell) for cell in cells)
