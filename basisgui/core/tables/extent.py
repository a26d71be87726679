"""Detects where the data ends: at another table, another run, or rows labelled as totals."""

import re
from itertools import pairwise

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.tables.cells import Kind, Row
from basisgui.core.tables.description import Answer, Description, Question
from basisgui.core.tables.header import is_heading
from basisgui.core.tables.table import Table
from basisgui.core.tables.text import Text

_TOTALS = (
    "totale?s?|totaal|summ?[ae]?|gesamt|ergebnis|somm[ae]|yhteensä|razem|celkem|toplam"
    "|итого|всего|合计|总计|小计|合計|小計"
)
_TOTAL = re.compile(
    rf"(?:(?:grand |sub-?|zwischen|gesamt)?(?:{_TOTALS})|.+ (?:total|ergebnis))"
    r"\W*(?:\(.*\)|\d+)?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(?:mean|average|avg|mittelwert|moyenne|median|min|max|sd|std|st\.? ?dev|count|平均值?)"
    r"\W*(?:\(.*\)|values?|dev\w*)?",
    re.IGNORECASE,
)
# More rows than this under a remark are data, and not the results of a calculation.
_MOST_RESULTS = 3
# With more gaps than this, blank lines and remarks are the file's habit.
_MOST_GAPS = 2_000


def find_extent(text: Text, table: Table, given: Description) -> Description:
    """The description of a table that was parsed to the text's end, cut to its own data."""
    first, last = table.description.lines
    if last is None:
        end = _above_footer(text, table, _count_own_rows(text, table, given.lines[0] is None))
        last = end if end < table.lines[-1] else None
    skip = (_subtotals(text, table, last) or None) if given.skip is None else given.skip
    return table.description.but(lines=(first, last), skip=skip)


def is_rival(rows: int, others: int) -> bool:
    """Whether a table of so many rows may as well be the data as another."""
    return rows > 2 and 2 * rows >= others


def _count_own_rows(text: Text, table: Table, may_ask: bool) -> int:
    """The rows above any other table. Runs of data under one header are asked about."""
    lines = table.lines
    starts = [0, *(np.flatnonzero(np.diff(lines) > 1)[:_MOST_GAPS] + 1).tolist(), len(lines)]
    header = [text.row(line).cells for line in table.description.header or ()]
    columns = [number - 1 for number in table.numbers[:2]]
    runs, end, is_one_table = [0], len(lines), True
    for before, row, after in zip(starts, starts[1:], starts[2:], strict=False):
        between = list(text.rows(lines[row - 1] + 1, lines[row] - 1))
        has_blank = len(between) < lines[row] - lines[row - 1] - 1
        remarks = [each for each in between if each.cells not in header]
        has_heading = any(is_heading(each, columns) for each in remarks)
        has_results = len(lines) - row <= min(_MOST_RESULTS, row / 2)
        has_results &= any(not each.is_comment for each in remarks)
        if has_blank and has_heading and may_ask and is_rival(after - row, row):
            runs.append(row)
            is_one_table = False
            continue
        if has_blank and (has_heading or has_results):
            end = row
            break
        is_marked = (has_blank and bool(remarks)) or (has_heading and after - row > _MOST_RESULTS)
        is_long = min(row - before, after - row) > 1
        if may_ask and is_long and _is_new_run(table, slice(before, row), is_marked):
            runs.append(row)
    if len(runs) == 1:
        return end
    spans = [(int(lines[a]), int(lines[b - 1])) for a, b in pairwise([*runs, end])]
    answers: dict[str, Answer] = {f"Lines {a:,}–{b:,}": {"lines": (a, b)} for a, b in spans[:6]}
    if is_one_table:
        answers["All together"] = {"lines": (spans[0][0], None)}
    raise Question(f"The file holds {len(runs):,} blocks of data, one below another.", answers)


def _is_new_run(table: Table, rows: slice, is_marked: bool) -> bool:
    """Whether the row after these starts over. After a mark, it is enough not to carry on."""
    for column in table.columns[:-1]:
        # A column that is constant in each run tells them apart, as in a grid's scans.
        if (column[rows] == column[rows.start]).all() and column[rows.stop] != column[rows.start]:
            return False
    x: Array = table.columns[0][rows.start : rows.stop + 1]
    steps = np.diff(x) * np.sign(x[-2] - x[0])
    is_ordered = bool((steps[:-1] >= 0).all() and steps[:-1].any())
    if is_marked:
        return not (is_ordered and steps[-1] > 0)
    repeats = x[0] != x[1] and np.array_equal(x[:2], table.columns[0][rows.stop :][:2])
    goes_back = is_ordered and abs(x[-1] - x[0]) <= steps[0] / 2 and steps[-1] < 0
    return len(x) > 3 and bool(repeats or goes_back)


def _above_footer(text: Text, table: Table, count: int) -> int:
    """The last line of the first `count` rows, but for closing ones labelled Total or Mean."""
    rows = [text.row(line) for line in table.lines[:count][-30:].tolist()]
    labels = [_labels(row) for row in rows]
    end = len(rows)
    while end > 1:
        first = rows[end - 1].cell(table.numbers[0] - 1)
        # A word that other rows have too is a category, such as the grade "average".
        own = labels[end - 1].difference(*labels[: end - 1])
        is_word = first in own and not re.search(r"\d", first)
        if not (is_word or any(_TOTAL.fullmatch(w) or _STATISTIC.fullmatch(w) for w in own)):
            break
        end -= 1
    # Max and Min are also names, so by themselves they make no footer.
    if end == len(rows) - 1 and labels[end] & {"Max", "Min"}:
        end += 1
    return rows[end - 1].line


def _subtotals(text: Text, table: Table, last: int | None) -> tuple[int, ...]:
    """The lines among the data that are labelled as totals, unless most are."""
    if not table.others:
        return ()
    words = ("total", "summe", "ergebnis", "итог", "计", "計")
    rows = text.rows(table.lines[0], last, lambda chunk: any(map(chunk.lower().count, words)))
    totals = [row.line for row in rows if any(map(_TOTAL.fullmatch, row.cells))]
    totals = table.lines[np.isin(table.lines, totals)].tolist()
    return tuple(totals) if 2 * len(totals) <= len(table.lines) else ()


def _labels(row: Row) -> set[str]:
    return {row.cells[column] for column in row.columns(Kind.TEXT)}
