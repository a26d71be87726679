"""Periods on a date axis as people write them, such as "1 year" or "24 h"."""

import re

from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.text import shortest

# The Julian year, which is the calendar's mean from 1901 to 2099.
DAYS_PER_YEAR = 365.25
DAYS_PER_UNIT = {
    "year": DAYS_PER_YEAR,
    "quarter": DAYS_PER_YEAR / 4,
    "month": DAYS_PER_YEAR / 12,
    "week": 7.0,
    "day": 1.0,
    "hour": 1 / 24,
    "minute": 1 / 1440,
    "second": 1 / 86400,
}
# A lone "m" is left out: it could be a month or a minute.
_ABBREVIATIONS = {
    "y": "year",
    "yr": "year",
    "mo": "month",
    "w": "week",
    "wk": "week",
    "d": "day",
    "h": "hour",
    "hr": "hour",
    "min": "minute",
    "s": "second",
    "sec": "second",
}
_UNITS = {name: name for name in DAYS_PER_UNIT} | _ABBREVIATIONS
_DURATION = re.compile(rf"(|.*[^a-z])({'|'.join(_UNITS)})s?")


def split_duration(text: str) -> tuple[float, str] | None:
    """The count and the unit's full name, as (24, "hour") for "24 h"; None if there is no unit."""
    found = _DURATION.fullmatch(text.strip().lower())
    if found is None:
        return None
    count = read_number(found[1].strip() or "1")
    if not 1e-50 < count < 1e50:
        raise InputError("The period should be greater than 0.")
    return count, _UNITS[found[2]]


def spelled(count: float, unit: str) -> str:
    """A count of a unit with all its digits: "1 year", "2.5 days"."""
    return f"{shortest(count)} {unit}{'' if count == 1 else 's'}"


def unit_for(days: float) -> str:
    """The longest everyday unit of which a duration is about one or more."""
    for unit in ("year", "day", "hour", "minute"):
        if days > 0.999 * DAYS_PER_UNIT[unit]:
            return unit
    return "second"


def duration_text(days: float, digits: int = 15) -> str:
    """A number of days in the unit that suits it, to that many significant digits."""
    unit = unit_for(days)
    # Weeks and months are used only in whole numbers.
    for whole in ("month", "week"):
        count = days / DAYS_PER_UNIT[whole]
        if unit == "day" and abs(count - round(count)) < 0.1**digits * count:
            return spelled(round(count), whole)
    return spelled(float(f"{days / DAYS_PER_UNIT[unit]:.{digits}g}"), unit)


def period_text(period: float, is_date: bool, digits: int = 4) -> str:
    """A period to show, with its unit if the input is a date."""
    if is_date:
        return duration_text(period, digits)
    return shortest(float(f"{period:.{digits}g}"))
