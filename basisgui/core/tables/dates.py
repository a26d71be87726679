"""Reads dates and times as people write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dates import serial
from basisgui.core.tables.description import DateOrder

# Not calendar.month_name, which follows the locale.
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
_SIXTIETHS = r"([0-5]\d(?:[.,]\d+)?)"
_CLOCK = rf"(\d{{1,4}}):{_SIXTIETHS}(?::{_SIXTIETHS})? ?(?:([ap])m)?"
_TIME = re.compile(_CLOCK)
_STAMP = re.compile(rf"(.+?)(?:(?:t|,? +){_CLOCK} ?(?:z|utc|gmt)?)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")
_YEAR_MONTH = re.compile(r"(\d{4})(?:[-/](\d\d)|年(\d\d?)月)")
_YEAR_QUARTER = re.compile(r"(?P<y>\d{4})[-/ :]?q(?P<q>[1-4])")
_QUARTER_YEAR = re.compile(r"q(?P<q>[1-4])[-/ ](?P<y>\d{4})")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_DAY_NAME = re.compile(r"(?P<d>\d\d?)\.?[- /]?(?P<m>[a-z]+)\.?[- /]?(?P<y>\d{4}|\d\d)")
_NAME_DAY = re.compile(r"(?P<m>[a-z]+)\.?[- ](?:(?P<d>\d\d?),?[- ])?(?P<y>\d{4}|(?<=[a-z]-)\d\d)")
_DIGITS = (
    re.compile(r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)?"),
    re.compile(r"(?P<m>\d\d?)\.(?P<y>(?:19|20)\d\d)"),
)
_CENTURY = 36_525


def parse_date(text: str) -> float | None:
    """None unless the text is a date that reads in only one way."""
    day_first, month_first = read_date(text, "dmy"), read_date(text, "mdy")
    if day_first is None:
        return month_first
    return day_first if month_first in (None, day_first) or is_dotted(text) else None


def is_dotted(text: str) -> bool:
    """Whether a date is written like 01.03.2024, which by custom puts the day first."""
    return "." in text.strip()[:3]


def is_quarter(text: str) -> bool:
    return bool(_YEAR_QUARTER.fullmatch(text.lower()) or _QUARTER_YEAR.fullmatch(text.lower()))


def read_date(text: str, order: DateOrder) -> float | None:
    text = text.strip()
    with suppress(ValueError):
        if _ISO.match(text):
            return serial(datetime.fromisoformat(text))
    stamp = _STAMP.fullmatch(text.lower()) if len(text) < 50 else None
    day = _day(stamp[1], order) if stamp else None
    if stamp is None or day is None:
        return None
    try:
        return serial(datetime(*day) + timedelta(seconds=_seconds(*stamp.groups("")[1:])))
    except (ValueError, OverflowError):
        return None


def read_digits(text: str) -> float | None:
    """20240301, 202403 or 03.2024, which are dates only where their column shows it."""
    with suppress(ValueError):
        if found := _DIGITS[0].fullmatch(text) or _DIGITS[1].fullmatch(text):
            day = found.groupdict().get("d") or 1
            return serial(datetime(int(found["y"]), int(found["m"]), int(day)))
    return None


def in_one_run(days: Array) -> Array:
    """Dates with two-digit years, those to come put back a century if that joins the others."""
    known = np.unique(days[~np.isnan(days)])
    after = known[np.diff(known, prepend=known[-1] - _CENTURY).argmax()]
    if after == known[0] or after < serial(datetime.now(UTC)):
        return days
    return np.where(days >= after, days - _CENTURY, days)


def unwrapped(times: Array, period: int) -> Array:
    """The times counted on where a clock starts over, if it runs forward throughout."""
    known = ~np.isnan(times)
    steps = np.diff(times[known])
    if ((times < 0) | (times >= period)).any() or (steps % period >= period / 2).any():
        return times
    later = times.copy()
    later[known] += period * np.cumsum([0, *(steps < 0)])
    return later


def read_hours(text: str) -> float | None:
    """A time of day or a duration, h:mm or h:mm:ss."""
    clock = _TIME.fullmatch(text.lower().removeprefix("-"))
    sign = -1 if text.startswith("-") else 1
    return sign * _seconds(*clock.groups("")) / 3600 if clock else None


def _seconds(hour: str, minute: str, second: str, half: str) -> float:
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + 12 * (half == "p")
    minutes, seconds = (float(part.replace(",", ".") or 0) for part in (minute, second))
    return 3600 * hours + 60 * minutes + seconds


def _day(text: str, order: DateOrder) -> tuple[int, int, int] | None:
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        if order == "ymd":
            return _year(found[1]), second, int(found[4])
        return (_year(found[4]), *((first, second) if order == "mdy" else (second, first)))
    if found := _YEAR_FIRST.fullmatch(text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := _YEAR_MONTH.fullmatch(text):
        return int(found[1]), int(found[2] or found[3]), 1
    if found := _YEAR_QUARTER.fullmatch(text) or _QUARTER_YEAR.fullmatch(text):
        return int(found["y"]), 3 * int(found["q"]) - 2, 1
    found = _DAY_NAME.fullmatch(text) or _NAME_DAY.fullmatch(text)
    if found and found["m"] in _MONTHS:
        return _year(found["y"]), _MONTHS[found["m"]], int(found["d"] or 1)
    return None


def _year(digits: str) -> int:
    """Two digits stand for 1969 to 2068, as in POSIX."""
    return int(digits) if len(digits) == 4 else 1969 + (int(digits) - 69) % 100
