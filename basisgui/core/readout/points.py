"""Reads the places at which a fit is wanted: a point, a list, a range, or a grid of ranges."""

import calendar
import math
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Limit
from basisgui.core.data.dates import DAY, EPOCH, date_text, serial
from basisgui.core.data.observations import Observations
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.tables.dates import parse_date
from basisgui.core.tables.phrases import chosen_name
from basisgui.core.text import shortest

MAX_POINTS = 100_000
# A range with no step gets a round one that divides it into at least so many parts.
_LEAST_PARTS = 10
# An end that lies within this share of a step of the last point counts as reached.
_SLACK = 1e-6
_TO = r"\s+to\s+|\s*(?:\.\.\.?|…)\s*"
# Not one between a function's brackets.
_LIST_COMMA = r",\s(?![^()]*\))"
_PLAIN_NUMBERS = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?(?:\s+[-+]?[\d.,]+(?:e[-+]?\d+)?)+", re.I)
# Such as 1,500 and 2,000,000; but not 100,200,300, which is a list.
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3}|(,\d{3})*,0\d\d(,\d{3})*)(\.\d*)?")
_CLOCK = re.compile(r"(?<![\d.:-])(\d{1,2}):([0-5]\d)(?![\d.:])")
_DAYS_IN = {"second": 1 / 86400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "year": 12}
_TIME_STEP = re.compile(rf"(.*?)\s*({'|'.join([*_DAYS_IN, *_MONTHS_IN])})s?")


def read_points(text: str, dates: Sequence[bool]) -> Array:
    """Returns a row for each point, with a column for each input. A date input takes dates.

    >>> read_points("1; 10 to 20 step 5", dates=[False]).ravel().tolist()
    [1.0, 10.0, 15.0, 20.0]
    >>> read_points("0 to 1 step 1, 7", dates=[False, False]).tolist()
    [[0.0, 7.0], [1.0, 7.0]]
    """
    blocks, count = [], 0
    for parts in _items(text.strip(), list(dates)):
        if len(parts) != len(dates):
            wanted = f"{len(dates)} numbers separated by commas"
            raise InputError(f"'{text[:40]}' is not a point: give {wanted}, with decimal points.")
        axes = [_values(part.strip(), is_date) for part, is_date in zip(parts, dates, strict=True)]
        count += math.prod(map(len, axes))
        _check_count(count)
        blocks.append(np.column_stack([x.ravel() for x in np.meshgrid(*axes, indexing="ij")]))
    return np.vstack(blocks)


def refuse_clock_time(text: str, inputs: Sequence[Variable]) -> None:
    """Refuse a text such as 10:30, which reads as a range, where it may be meant as a time."""
    for match in _CLOCK.finditer(text):
        first, second = map(int, match.groups())
        time = first + second / 60
        for name, (low, high), *_ in inputs:
            is_range = low <= first < second <= high
            if name.endswith(("(h)", "(min)")) and not is_range and first >= math.floor(low):
                raise InputError(
                    f"'{match[0]}' may be a time or a range: write {time:.6g}, or "
                    f"{first} to {second}."
                )


def read_limits(texts: Sequence[str], observations: Observations) -> tuple[Limit, ...]:
    """Returns a limit for each text such as "T = 0 to 10". A single input needs no name."""
    names, limits = observations.input_names, []
    for text in texts:
        name, _, ends = (part.strip() for part in text.rpartition("="))
        if not name and len(names) > 1:
            raise InputError(f"Name the input to limit, as in {names[0]}={ends}.")
        name = chosen_name(name or names[0], names, "input")
        is_date = observations.dates[names.index(name)]
        limits.append(Limit(name, *sorted(_ends(ends, is_date))))
    return tuple(limits)


def limits_text(limits: Sequence[Limit], observations: Observations) -> str:
    """Returns the limits as they can be typed."""
    names, parts = observations.input_names, []
    for name, low, high in limits:
        write = date_text if observations.dates[names.index(name)] else shortest
        prefix = f"{name} = " if len(names) > 1 else ""
        parts.append(f"{prefix}{write(low)} to {write(high)}")
    return "; ".join(parts)


def _ends(text: str, is_date: bool) -> tuple[float, float]:
    """Returns the two ends of "LO to HI", "LO..HI" or "LO:HI"."""
    ends = re.split(_TO, text.strip())
    if len(ends) == 1:
        ends = text.split(":")
    if len(ends) != 2:
        raise InputError(f"'{text[:40]}' is not a range: write it like 0 to 10, or 0:10.")
    return read_coordinate(ends[0].strip(), is_date), read_coordinate(ends[1].strip(), is_date)


def read_coordinate(text: str, is_date: bool) -> float:
    """Returns one input's value. A comma that is left in it can only be a decimal mark."""
    text = text.rpartition("=")[2].strip()
    if not is_date:
        return read_number(re.sub(r"(?<=\d),(?=\d)", ".", text))
    if (day := parse_date(text)) is not None:
        return day
    # Not a formula here: 2024-13-01 must not be taken for a subtraction.
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    raise InputError(f"'{text[:40]}' is not a date: write it like 2024-03-01.")


def _items(text: str, dates: list[bool]) -> list[list[str]]:
    """Returns each point or grid in the text, as a part per input."""
    if dates == [True] and parse_date(text) is not None:
        return [[text]]
    dimension = len(dates)
    if dimension > 1:
        items = [item.split(",") for item in text.split(";")]
        # Otherwise the semicolons part the coordinates of one point, as in 0,5; 1.
        is_list = len(items) == 1 or all(len(parts) == dimension for parts in items)
        return items if is_list else [text.split(";")]
    if _THOUSANDS.fullmatch(text):
        raise InputError(f"'{text[:40]}' is unclear: use a decimal point, or ; between points.")
    if ";" in text:
        return [[item] for item in text.strip(";").split(";")]
    if len(listed := re.split(_LIST_COMMA, text)) > 1:
        return [[item] for item in listed]
    if _PLAIN_NUMBERS.fullmatch(text):
        return [[item] for item in text.split()]
    if not re.search(rf"{_TO}|[:(]", text) and (text.count(",") > 1 or re.search(r"\.|\d-", text)):
        return [[item] for item in text.split(",")]
    return [[text]]


def _values(text: str, is_date: bool) -> Array:
    """Returns one value, or those of a range with both its ends."""
    span, _, step = text.partition(" step ")
    if not (step or re.search(_TO, span)):
        if ":" not in text or (is_date and parse_date(text) is not None):
            return np.array([read_coordinate(text, is_date)])
        if text.count(":") == 2 and not is_date:
            return _by_colons(text)
    low, high = _ends(span, is_date)
    if low == high:
        return np.array([low])
    if not is_date:
        size = read_coordinate(step, is_date) if step else _round_step(abs(high - low))
        return _stepped(low, high, size)

    step = step.strip() or _round_time_step(abs(high - low))
    in_unit = _TIME_STEP.fullmatch(step)
    number, unit = in_unit.groups() if in_unit else (step, "day")
    size = read_number(number or "1")
    if unit in _MONTHS_IN:
        return _by_months(low, high, size * _MONTHS_IN[unit])
    return _stepped(low, high, size * _DAYS_IN[unit])


def _by_colons(text: str) -> Array:
    """The step stands in the middle in MATLAB and last in Python; one of them must fit."""
    start, *others = (read_coordinate(part, is_date=False) for part in text.split(":"))
    readings = {
        (end, step) for end, step in (others, others[::-1]) if step and (end - start) / step >= 1
    }
    if len(readings) != 1:
        raise InputError(f"The step in '{text[:40]}' is unclear: write it like 0 to 10 step 2.")
    return _stepped(start, *readings.pop())


def _stepped(start: float, end: float, step: float) -> Array:
    if step == 0:
        raise InputError("A range's step cannot be 0.")
    step = math.copysign(step, end - start)
    parts = (end - start) / step + _SLACK
    _check_count(parts + 1)
    # In decimals, so that three steps of 0.1 make 0.3.
    first, size = Decimal(repr(start)), Decimal(repr(step))
    values = np.array([float(first + k * size) for k in range(int(parts) + 1)])
    if abs(values[-1] - end) < _SLACK * abs(step):
        values[-1] = end
    return values


def _by_months(start: float, end: float, months: float) -> Array:
    """Returns the same day of every so many months, or the last day of a month that is shorter."""
    if not (months >= 1 and float(months).is_integer() and start < end):
        raise InputError("A step in months or years needs whole months, and dates that rise.")
    try:
        first, last = EPOCH + start * DAY, EPOCH + end * DAY
    except OverflowError:
        raise InputError("Those dates lie beyond the calendar.") from None
    days = []
    for count in range(12 * first.year + first.month - 1, 12 * last.year + last.month, int(months)):
        year, month = count // 12, count % 12 + 1
        day = min(first.day, calendar.monthrange(year, month)[1])
        days.append(serial(first.replace(year=year, month=month, day=day)))
    return np.array([day for day in days if day <= end])


def _round_step(width: float) -> float:
    """Returns the largest of 1, 2 or 5 times a power of ten that gives enough parts."""
    leading, exponent = f"{width / _LEAST_PARTS:.6e}".split("e")
    return float(f"{max(digit for digit in (1, 2, 5) if digit <= float(leading))}e{exponent}")


def _round_time_step(days: float) -> str:
    """Returns the longest unit of which there are at least six."""
    lengths = {"year": 365, "month": 30, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}
    return next((unit for unit, length in lengths.items() if days >= 6 * length), "second")


def _check_count(count: float) -> None:
    if not count < MAX_POINTS + 1:
        raise InputError(f"That is over the limit of {MAX_POINTS:,} points: take longer steps.")
