"""Settles the decimal mark and the order of day and month from the cells, or asks."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from basisgui.core.data.dates import date_text
from basisgui.core.tables.block import Block
from basisgui.core.tables.cells import Kind, Row, read_number
from basisgui.core.tables.dates import is_dotted, read_date
from basisgui.core.tables.source import Source, checkpoint
from basisgui.core.tables.table import Ambiguous, DateOrder, DecimalMark
from basisgui.core.text import shortest

# A line number and the text of a cell on it.
_Place = tuple[int, str]
_FIRST_LOOK = 200


def settle_decimal(block: Block, source: Source) -> DecimalMark:
    columns = block.columns(Kind.NUMBER, Kind.MISSING)
    # Those who write semicolons between cells mostly write points between thousands.
    telling = {",": [r'"[^",]*,\d'], ";": [",", r"\."]}.get(source.separator or "", [r",\d"])
    votes = Counter[DecimalMark]()
    doubts: dict[DecimalMark, _Place] = {}
    for rows in _stretches(block, source, telling):
        for line, cell in _cells(rows, columns):
            point, comma = read_number(cell, "."), read_number(cell, ",")
            if math.isnan(point) != math.isnan(comma):
                votes["," if math.isnan(point) else "."] += 1
            elif abs(point - comma) > 0:
                doubts.setdefault("," if abs(comma) < abs(point) else ".", (line, cell))
        if votes:
            break
        if source.separator == ";" and "," in doubts:
            # From here on only a cell that speaks against the decimal comma matters.
            telling[0] = r",\d{3},"
    if len(votes) == 1 or (votes and not doubts):
        return votes.most_common(1)[0][0]
    if source.separator == ";" and not votes and set(doubts) == {","}:
        return ","
    doubt = doubts.get(",") or doubts.get(".")
    if doubt is None:
        return "."
    may_group = source.separator == ";" or _looks_grouped(block.rows, columns)
    if not (may_group or votes or "," in doubts):
        return "."
    line, cell = doubt
    point_text, comma_text = shortest(read_number(cell, ".")), shortest(read_number(cell, ","))
    raise Ambiguous(
        f"Line {line:,}: “{cell}” is {point_text} with a decimal point and {comma_text} with a "
        "decimal comma. Choose the decimal mark.",
        "decimal",
        {".": f"Decimal point ({point_text})", ",": f"Decimal comma ({comma_text})"},
    )


def settle_date_order(block: Block, source: Source) -> DateOrder | None:
    """None where no date depends on it."""
    columns = block.columns(Kind.DATE)
    doubt = None
    for rows in _stretches(block, source, [r"[-/.]\d\d?[-/.]"]):
        votes = Counter[DateOrder]()
        depends = False
        for line, cell in _cells(rows, columns):
            day_first, month_first = read_date(cell, "dmy"), read_date(cell, "mdy")
            depends |= bool(re.match(r"\d\d?[-/.]\d", cell))
            if (day_first is None) != (month_first is None):
                votes["mdy" if day_first is None else "dmy"] += 1
            elif day_first and month_first and day_first != month_first:
                doubt = doubt or (line, cell, date_text(day_first), date_text(month_first))
        if len(votes) == 1 or (votes and not doubt):
            return votes.most_common(1)[0][0]
        if votes or not (depends or doubt):
            break
    if doubt is None:
        return None
    line, cell, dmy, mdy = doubt
    if is_dotted(cell) and not votes:
        return "dmy"
    raise Ambiguous(
        f"Line {line:,}: “{cell}” is {dmy} with the day first and {mdy} with the month first. "
        "Choose the order of dates.",
        "date_order",
        {"dmy": f"Day first ({dmy})", "mdy": f"Month first ({mdy})"},
    )


def _stretches(block: Block, source: Source, telling: list[str]) -> Iterator[Iterable[Row]]:
    """The top of the block, then each batch that may hold a telling cell."""
    yield block.rows[:_FIRST_LOOK]
    for batch in source.batches():
        checkpoint()
        if any(batch.may_hold(re.compile(pattern)) for pattern in telling):
            yield batch.rows(block.rows[0].line)


def _cells(rows: Iterable[Row], columns: list[int]) -> Iterator[_Place]:
    for row in rows:
        for column in columns:
            if not row.comment and isinstance(cell := row.cell(column), str) and cell:
                yield row.line, cell


def _looks_grouped(rows: list[Row], columns: list[int]) -> bool:
    """Whether a column runs like 950, 1.200: fixed decimals would have given 950.000."""
    for column in columns:
        cells = [cell for _, cell in _cells(rows, [column])]
        if any("." in cell for cell in cells) and any(re.fullmatch(r"-?\d{2,3}", c) for c in cells):
            return True
    return False
