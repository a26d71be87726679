"""Periods with units, read and written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basisgui import InputError
from basisgui.core.periods.durations import DAYS_PER_UNIT, duration_text, split_duration


def days_in(text):
    count, unit = split_duration(text)
    return count * DAYS_PER_UNIT[unit]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("1 year", 365.25),
        ("year", 365.25),
        ("2yrs", 730.5),
        ("1 Month", 30.4375),
        ("1/2 week", 3.5),
        (" 7 days ", 7),
        ("24 h", 1),
        ("90min", 0.0625),
        ("8.64e4 s", 1),
    ],
)
def test_a_duration_is_read(text, days):
    assert days_in(text) == pytest.approx(days)


@pytest.mark.parametrize("text", ["12", "2pi", "1e3", "5 m", "5 ms", "3 moons"])
def test_other_text_has_no_unit(text):
    assert split_duration(text) is None


@pytest.mark.parametrize("text", ["0 days", "-1 year", "some days"])
def test_a_bad_count_is_refused(text):
    with pytest.raises(InputError):
        split_duration(text)


@pytest.mark.parametrize(
    ("days", "text"),
    [
        (365.25, "1 year"),
        (4018, "11 years"),
        (182.625, "6 months"),
        (29.53, "29.5 days"),
        (7, "1 week"),
        (1, "1 day"),
        (0.5175, "12.4 hours"),
        (1 / 96, "15 minutes"),
    ],
)
def test_a_duration_is_written_in_the_unit_that_suits_it(days, text):
    assert duration_text(days, digits=3) == text


@given(st.floats(1e-9, 1e7))
def test_what_is_written_reads_back(days):
    assert days_in(duration_text(days)) == pytest.approx(days, rel=1e-13)
