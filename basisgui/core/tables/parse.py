"""Turns a text into a table, as a description says."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.tables import dates
from basisgui.core.tables.cells import VALUES, Kind, read_number
from basisgui.core.tables.convert import Converter, RowReader
from basisgui.core.tables.description import Description
from basisgui.core.tables.groups import Grouping
from basisgui.core.tables.phrases import listed, quoted
from basisgui.core.tables.table import Table, unnamed
from basisgui.core.tables.text import Text
from basisgui.core.tables.top import Top
from basisgui.core.tables.units import holds_units, in_one_unit, size_in, split_cell


@np.errstate(all="ignore")
def parse(text: Text, description: Description, as_text: Collection[int] = ()) -> Table:
    """The table that a complete description makes of the text; see `Top` for `as_text`."""
    arranged = text.arranged(description)
    top = Top(arranged, description, as_text)
    names = [name or unnamed(i + 1) for i, name in enumerate(top.names)]
    converters = {i: _converter(top, i, description) for i in top.of(*VALUES, Kind.MISSING)}
    # Each unit, or name of a group, is read as its position in a list that starts with the blank.
    units: dict[int, defaultdict[str, int]] = {}
    labels: dict[int, defaultdict[str, int]] = {}
    for i in top.of(Kind.TEXT):
        seen: defaultdict[str, int] = defaultdict(None, {"": 0})
        seen.default_factory = seen.__len__
        if i - 1 in top.of(Kind.NUMBER) and holds_units(names[i], top.cells(i)):
            units[i] = seen
        elif 2 * len(set(top.cells(i))) <= len(top.rows):
            labels[i] = seen
        else:
            continue
        converters[i] = seen.__getitem__
    lines, values = RowReader(arranged, description, top, converters).read()

    notes = []
    for i, seen in units.items():
        # Units follow their numbers, unless those are the first column and others come after.
        k = i + 1 if i == 1 and top.of(Kind.NUMBER) == [0, 2] else i - 1
        values[k], remarks = in_one_unit(
            names[k], values[k], list(seen), values[i], lines, description
        )
        notes += remarks
    kept = _columns_with_numbers(top, values)
    groups = {i: each for i in labels if (each := Grouping.of(list(labels[i]), values[i]))}
    notes += _left_out(top, names, [*kept, *groups])
    if uncertain := [quoted(names[i]) for i in top.uncertain]:
        notes.append(
            f"The numbers after ± in {listed(uncertain)} are not used. "
            "To weight the fit by them, put them in a column of their own."
        )
    notes += _settle_times(top, names, values, kept, description)
    heads = [read_number(top.names[i], description.decimal or ".") for i in kept]
    return Table(
        names=tuple(names[i] for i in kept),
        columns=tuple(values[i] for i in kept),
        dates=tuple(top.kinds[i] is Kind.DATE for i in kept),
        lines=lines,
        description=description,
        text=text,
        header_values=np.array(heads) if 2 * np.isfinite(heads).sum() > len(kept) else None,
        others={i + 1: names[i] for i in sorted(set(range(top.width)) - set(kept))},
        groups={names[i]: grouping for i, grouping in groups.items()},
        notes=tuple(notes),
    )


def _converter(top: Top, column: int, description: Description) -> Converter:
    if top.kinds[column] is Kind.DATE:
        order = description.date_order or "dmy"
        return lambda cell: dates.read_date(cell, order) or dates.read_digits(cell) or math.nan
    if top.kinds[column] is Kind.TIME:
        return partial(_time, in_minutes=description.clock == "m:ss")
    signs = ["%" in cell or "％" in cell for cell in top.cells(column) if cell]
    is_percentage = any(signs) and 2 * sum(signs) >= len(signs)

    def number(cell: str) -> float:
        # Among percentages 0.3 may be 30% or 0.3%, so the rarer form is not read.
        value = read_number(cell, description.decimal or ".")
        return value if ("%" in cell or "％" in cell) == is_percentage or value == 0 else math.nan

    def measurement(cell: str) -> float:
        if not math.isnan(value := number(cell.removesuffix(top.units[column]))):
            return value
        digits, unit = split_cell(cell)
        return number(digits) * size_in(unit, wanted=top.units[column])

    return measurement if column in top.units else number


def _time(cell: str, in_minutes: bool) -> float:
    hours = dates.read_hours(cell)
    if hours is None:
        return math.nan
    return 60 * hours if in_minutes and cell.count(":") == 2 else hours


def _columns_with_numbers(top: Top, values: Array) -> list[int]:
    counts = {i: np.count_nonzero(values[i] == values[i]) for i in top.of(*VALUES, Kind.MISSING)}
    kept = [i for i, count in counts.items() if count]
    if not kept:
        raise InputError("There are no numbers with these lines, separator and decimal mark.")
    if len(kept) > 3 and not top.header:
        # An empty column inside a matrix keeps its place along x.
        return [i for i in counts if kept[0] <= i <= kept[-1]]
    # A few cells under no heading are a calculation beside the table.
    fewest = max(counts.values()) / 2 if top.header else 0
    return [i for i in kept if top.names[i] or counts[i] > fewest]


def _left_out(top: Top, names: list[str], kept: list[int]) -> list[str]:
    # A separator at the end of each line makes an empty column that is not worth a word.
    empty = {i for i in top.of(Kind.MISSING) if not top.names[i]}
    others = [quoted(names[i]) for i in sorted(set(range(top.width)) - empty - set(kept))]
    return [f"Left out for lack of numbers: {listed(others)}."] if others else []


def _settle_times(
    top: Top, names: list[str], values: Array, kept: list[int], description: Description
) -> list[str]:
    """Settles in place what no single date or time shows, and returns notes on it."""
    notes = []
    for i in set(top.of(Kind.DATE)) & set(kept):
        has_centuries = any(re.match(r"[^:]*\d{4}", cell) for cell in top.cells(i))
        if not (has_centuries or np.isnan(values[i]).all()):
            values[i] = dates.in_one_run(values[i])
            ends = {date_text(float(end(values[i])))[:4] for end in (np.nanmin, np.nanmax)}
            notes.append(
                f"The years in {quoted(names[i])} were read as {' to '.join(sorted(ends))}."
            )
    unit, period = ("min", 60) if description.clock == "m:ss" else ("h", 24)
    for i in sorted(set(top.of(Kind.TIME)) & set(kept)):
        if i - 1 in top.of(Kind.DATE) and len(kept) > 2 and unit == "h":
            values[i - 1] += values[i] / 24
            kept.remove(i)
            notes.append(f"The times in {quoted(names[i])} were added to the dates.")
            continue
        later = dates.unwrapped(values[i], period)
        if (later > values[i]).any():
            notes.append(f"The times in {quoted(names[i])} count on where the clock starts over.")
        values[i] = later
        names[i] = re.sub(r" ?[(\[]\w+:[\w:.]+[)\]]$", "", names[i]) + f" ({unit})"
    return notes
