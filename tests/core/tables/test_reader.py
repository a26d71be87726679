"""Workbooks, arrays, failures, limits and progress."""

import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from basisgui.core import limits
from basisgui.core.errors import InputError
from basisgui.core.progress import Cancelled, watching
from basisgui.core.tables.columns import choose_layout
from basisgui.core.tables.description import Description
from basisgui.core.tables.observe import observe
from basisgui.core.tables.reader import read_pasted, read_table


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active.append(["Version", 2])
    sheet = book.create_sheet("Levels")
    for row in (
        [],
        [None, "day", "level"],
        [None, date(2024, 3, 1), 1.234],
        [None, datetime(2024, 3, 2, 6), "#N/A"],
        [None, date(2024, 3, 3), "2,5"],
        [None, "Total", 3.734],
    ):
        sheet.append(row)
    book.create_sheet("Empty")
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_a_workbook_opens_at_its_first_table(workbook):
    table = read_table(workbook)
    assert (table.description.sheet, table.sheets) == ("Levels", ("Cover", "Levels", "Empty"))
    assert (table.names, table.dates, table.numbers) == (("day", "level"), (True, False), (2, 3))
    assert_array_equal(table.columns, [[45352, 45353.25, 45354], [1.234, np.nan, 2.5]])
    assert table.lines.tolist() == [3, 4, 5]


@pytest.mark.parametrize("sheet", ["Levels", "levels", "2"])
def test_a_sheet_is_chosen_by_name_or_number(workbook, sheet):
    assert read_table(workbook, Description(sheet=sheet)).description.sheet == "Levels"


@pytest.mark.parametrize(("sheet", "cause"), [("Empty", "empty"), ("Nope", "“Cover”, “Levels”")])
def test_an_unusable_sheet_is_explained(workbook, sheet, cause):
    with pytest.raises(InputError, match=cause):
        read_table(workbook, Description(sheet=sheet))


def test_open_document_spreadsheets_are_read(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(x / 4)}</table:table-row>" for x in (1, 2))
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert_array_equal(read_table(tmp_path / "book.ods").columns, [[1, 2], [0.25, 0.5]])


PAIRS = np.arange(24).reshape(12, 2)


@pytest.mark.parametrize(
    "array", [PAIRS, PAIRS.T, PAIRS.astype(">f4"), np.rec.fromarrays(PAIRS.T, names="t,v")]
)
def test_arrays_are_read_with_the_variables_as_columns(tmp_path, array):
    np.save(tmp_path / "array.npy", array)
    assert_array_equal(read_table(tmp_path / "array.npy").columns, PAIRS.T)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([[{}, 1]], object), "objects"),
        (np.ones((2, 2), complex), "real numbers"),
        (np.ones((2, 2, 2)), "shape"),
        (np.ones((0, 2)), "empty"),
    ],
)
def test_arrays_that_are_no_table_are_refused(tmp_path, array, cause):
    np.save(tmp_path / "array.npy", array)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "array.npy")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n", "header but no rows"),
        (b"Dear all,\nno data today.\n", "only text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"x,y\n1,2,5\n2,3,7\n", "3 cells under 2 headings"),
        (b"1," * 30_000, "more cells than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_table_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "file")


def test_a_missing_file_and_a_folder_are_input_errors(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_table(tmp_path / "huge.csv")


def test_too_many_rows_are_refused_before_any_is_converted(tmp_path):
    (tmp_path / "long.csv").write_bytes(b"1\n" * 10_200_000)
    done = []
    with watching(done.append), pytest.raises(InputError, match="10,000,000"):
        read_table(tmp_path / "long.csv")
    assert max(done) == 0


def test_progress_rises_through_a_long_file():
    done = []
    with watching(done.append):
        read_pasted("1.5,2.5\n" * 100_000)
    assert done == sorted(done)
    assert len(set(done)) > 10
    assert 0.9 < done[-1] < 1


def test_reading_can_be_cancelled_half_way():
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        read_pasted("1.5,2.5\n" * 100_000)


SCRAPS = ["1", "2.5", "1,234", "x", "Total", "nan", "1e308", "1/2/03", "12:00", *',;\t "#-\0']


@given(st.lists(st.lists(st.sampled_from(SCRAPS), max_size=7).map("".join), max_size=7))
def test_any_text_gives_observations_or_an_input_error(lines):
    try:
        table = read_pasted("\n".join(lines))
        samples = observe(table, choose_layout(table)).samples
    except InputError:
        return
    assert all(np.isfinite(x).all() for x in samples.coordinates)
