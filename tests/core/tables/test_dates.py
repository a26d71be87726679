"""Dates in cells, typed and displayed."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import to_excel

from basisgui.core.tables.dates import date_text, parse_date
from basisgui.core.tables.reader import read_pasted
from basisgui.core.tables.table import Ambiguous, ReadOptions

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
    with pytest.raises(Ambiguous, match="Line 2: “01/03/2024”") as asked:
        read_pasted(text)
    assert (asked.value.option, list(asked.value.choices)) == ("date_order", ["dmy", "mdy"])
    days = read_pasted(text, ReadOptions(date_order="mdy")).columns[0]
    assert list(map(date_text, days)) == ["2024-01-03", "2024-02-03"]


@pytest.mark.parametrize(("last", "first"), [("13/03", "2024-03-01"), ("03/13", "2024-01-03")])
def test_one_telling_date_anywhere_settles_the_order(last, first):
    table = read_pasted("01/03/2024,1\n" * 1500 + f"{last}/2024,2")
    assert date_text(table.columns[0][0]) == first


def test_dotted_dates_survive_decimal_commas():
    table = read_pasted("01.03.2024;1,5\n" * 1500)
    assert (table.dates, set(table.columns[0])) == ((True, False), {MARCH_1})


def test_a_time_joins_the_date_before_it_and_otherwise_counts_hours():
    assert read_pasted("2024-03-01 18:00 1.5").columns[0].tolist() == [MARCH_1 + 0.75]
    table = read_pasted("t,y\n12:30:00,1")
    assert (table.names[0], table.columns[0][0]) == ("t (h)", 12.5)
