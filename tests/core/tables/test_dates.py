"""Dates in cells, typed and displayed."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import to_excel

from basisgui.core.data.dates import date_text
from basisgui.core.tables.dates import parse_date
from basisgui.core.tables.description import Description, Question
from basisgui.core.tables.reader import read_pasted

MARCH_1 = 45352


@given(st.datetimes(datetime(1900, 3, 1), datetime(2200, 1, 1)))
def test_dates_are_spreadsheet_serial_numbers_and_read_back(moment):
    moment = moment.replace(microsecond=0)
    days = parse_date(moment.isoformat())
    assert days == pytest.approx(to_excel(moment), abs=1e-9)
    assert datetime.fromisoformat(date_text(days)) == moment


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2024-03-01", 0),
        ("2024/3/1", 0),
        ("2024-03", 0),
        ("2024年3月1日", 0),
        ("01.03.2024", 0),
        ("1-Mar-24", 0),
        ("2024 Q2", 31),
        ("2024Q1", -60),
        ("Q2/2024", 31),
        ("March 1, 2024", 0),
        ("13/03/2024", 12),
        ("3/13/2024 6:00 PM", 12.75),
        ("2024-03-01T08:00+02:00", 0.25),
    ],
)
def test_usual_spellings_are_understood(text, days):
    assert parse_date(text) == MARCH_1 + days


@pytest.mark.parametrize("text", ["", "2024", "20240301", "1.5", "2024-02-30", "01/03/2024"])
def test_numbers_and_doubtful_dates_are_not_dates(text):
    assert parse_date(text) is None


def test_a_date_is_shown_with_no_more_time_than_it_has():
    shown = [date_text(days) for days in (MARCH_1, MARCH_1 + 0.5, 1e30)]
    assert shown == ["2024-03-01", "2024-03-01 12:00", "1e+30"]


def test_an_open_order_of_day_and_month_is_asked_about():
    text = "day,y\n01/03/2024,1\n02/03/2024,2"
    with pytest.raises(Question, match="Line 2: “01/03/2024”") as asked:
        read_pasted(text)
    assert list(asked.value.answers.values()) == [{"date_order": "dmy"}, {"date_order": "mdy"}]
    days = read_pasted(text, Description(date_order="mdy")).columns[0]
    assert list(map(date_text, days)) == ["2024-01-03", "2024-02-03"]


@pytest.mark.parametrize(("last", "first"), [("13/03", "2024-03-01"), ("03/13", "2024-01-03")])
def test_one_telling_date_anywhere_settles_the_order(last, first):
    table = read_pasted("01/03/2024,1\n" * 15_000 + f"{last}/2024,2")
    assert date_text(table.columns[0][0]) == first


def test_dotted_dates_survive_decimal_commas():
    table = read_pasted("01.03.2024;1,5\n" * 1500)
    assert (table.dates, set(table.columns[0])) == ((True, False), {MARCH_1})


def test_a_time_joins_the_date_before_it_and_otherwise_counts_hours():
    assert read_pasted("2024-03-01 18:00 1.5").columns[0].tolist() == [MARCH_1 + 0.75]
    table = read_pasted("t,y\n12:30:00,1")
    assert (table.names[0], table.columns[0][0]) == ("t (h)", 12.5)


def column_of(name, cells):
    return read_pasted(f"{name};y\n" + "".join(f"{cell};1,5\n" for cell in cells.split()))


@pytest.mark.parametrize(
    ("name", "cells", "dates"),
    [
        ("d", "15/06/62 15/06/68 15/06/70", "1962-06-15 1968-06-15 1970-06-15"),
        ("d", "15/06/70 15/06/22 15/06/24", "1970-06-15 2022-06-15 2024-06-15"),
        ("d", "20240130 20240131 20240201", "2024-01-30 2024-01-31 2024-02-01"),
        ("Date", "20240101 20240102", "2024-01-01 2024-01-02"),
        ("month", "202312 202401", "2023-12-01 2024-01-01"),
        ("d", "11.2023 01.2024", "2023-11-01 2024-01-01"),
        ("d", "Dec-23 Jan-24", "2023-12-01 2024-01-01"),
    ],
)
def test_the_column_settles_what_one_date_leaves_open(name, cells, dates):
    table = column_of(name, cells)
    assert table.dates[0]
    assert table.columns[0].tolist() == [to_excel(datetime.fromisoformat(d)) for d in dates.split()]


@pytest.mark.parametrize("cells", ["1.2003 2.2011 3.1998", "20000101 20000102 20000103"])
def test_numbers_that_only_resemble_dates_stay_numbers(cells):
    assert not column_of("f", cells).dates[0]


@pytest.mark.parametrize(
    ("cells", "hours"), [("22:00 23:30 01:00", [22, 23.5, 25]), ("14:00 09:00 11:00", [14, 9, 11])]
)
def test_only_times_that_run_through_midnight_count_on(cells, hours):
    assert column_of("t", cells).columns[0].tolist() == hours


@pytest.mark.parametrize(
    "write",
    [
        datetime.isoformat,
        lambda at: f"{at:%d.%m.%Y %H:%M:%S,%f}",
        lambda at: f"{at + timedelta(hours=5.5):%Y-%m-%dT%H:%M:%S.%f}+05:30",
        lambda at: f" {at.month}/{at.day}/{at.year} {at.hour % 12 or 12}:{at:%M:%S.%f %p}",
    ],
)
def test_a_long_column_of_timestamps_is_read_to_the_microsecond(write):
    steps = np.random.default_rng(0).integers(10**9, size=4000)
    steps[:1500] *= 0
    steps[:1500] += 61_000_000
    moments = [datetime(2024, 1, 28) + timedelta(microseconds=int(n)) for n in steps.cumsum()]
    lines = [f"{write(at)};{i}" for i, at in enumerate(moments)]
    lines[2000] = "2024-01-30 10:61:00;2000"
    lines[3000] = "the logger was restarted at 10:30, and its clock was set again;"
    table = read_pasted("t;v\n" + "\n".join(lines))
    expected = [(at - datetime(1899, 12, 30)) / timedelta(days=1) for at in moments]
    expected[2000] = np.nan
    np.testing.assert_array_equal(table.columns[0], np.delete(expected, 3000))


def test_durations_keep_their_sign():
    table = read_pasted("t,v\n-0:30:36,1\n0:00,2\n1:15:09.9,3\n120:45,4")
    assert table.columns[0] == pytest.approx([-0.51, 0, 1.25275, 120.75])
