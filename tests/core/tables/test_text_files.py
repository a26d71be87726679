"""Delimited text, as people and programs write it."""

import csv
import io
import tracemalloc
from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from basisgui.core.errors import InputError
from basisgui.core.tables import chunks
from basisgui.core.tables.description import Description, Question
from basisgui.core.tables.reader import read_again, read_pasted, read_table

LINE = [[0.5, 1.5, 2.5], [1.25, 3.25, 5.25]]
BODY = "0.5,1.25\n1.5,3.25\n2.5,5.25\n"
finite = st.floats(allow_nan=False, allow_infinity=False)


@given(
    rows=st.lists(st.tuples(finite, finite, finite), min_size=1, max_size=8),
    separator=st.sampled_from("\t;|, "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.booleans(),
)
def test_what_csv_writes_is_read_back_exactly(rows, separator, decimal, quoting, ending, header):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    if header:
        writer.writerow(["time", "height", "speed"])
    writer.writerows([f"{value:.17e}".replace(".", decimal) for value in row] for row in rows)
    table = read_pasted(text.getvalue())
    assert_array_equal(table.columns, np.transpose(rows))
    assert (table.description.separator, table.description.decimal) == (separator, decimal)
    assert table.lines.tolist() == list(range(1 + header, 1 + header + len(rows)))


@pytest.mark.parametrize(
    "text",
    [
        "0,5;1,250\n1,5;3,250\n2,5;5,250",
        "0,5 1,25\n1,5 3,25\n2,5 5,25",
        "  0.5   1.25\n\t1.5\t\t3.25\n\n  2.5 5.25  # last\n",
        "0.5, 1.25,\n1.5, 3.25,\n2.5, 5.25,\n,,\n",
        "| x | y |\n|---|---|\n| 0.5 | 1.25 |\n| 1.5 | 3.25 |\n| 2.5 | 5.25 |",
        "sep=,\n" + BODY,
        "3\n" + BODY,
        "Instrument,A7\nRange,25\nGain,3\n\nx,y\n" + BODY,
        "gain,offset\n1.0,0.5\nx,y\n" + BODY,
        "x,y\n" + BODY + "Total,9.75\nPage 1\n",
        "x,y\n" + BODY + "\nslope,intercept\n2,0.25\n",
        "x,y\n0.5,1.25\n1.5,3.25\n\nx,y\n2.5,5.25",
        "x,y\n0.5,1.25\n1.5,3.25\nerror,timeout\n#9,9\n2.5,5.25",
        "name,x,y\na,0.5,1.25\nb,1.5,3.25\nc,2.5,5.25\nSum,4.5,9.75",
        "x,y,grade\n0.5,1.25,average\n1.5,3.25,good\n2.5,5.25,average",
        'x,y,note\n0.5,1.25,"a, b"\n1.5,3.25,"two\n7,8"\n2.5,5.25,5" pipe',
        "x\ty\t\t\n0.5\t1.25\tslope\t2\n1.5\t3.25\t\t\n2.5\t5.25\t\t",
        "x,y\n" + BODY + "\nFit results:\n2,0.25\n",
        "n;x;y\na;0,5;1,25\nb;1,5;3,25\nc;2,5;5,25\nYhteensä;4,5;9,75\nMax;2,5;5,25",
        "name,x,y\nAl,0.5,1.25\nBo,1.5,3.25\nMax,2.5,5.25",
        "x,0.5,1.5,2.5\ny,1.25,3.25,5.25",
    ],
)
def test_only_the_data_is_read(text):
    assert_array_equal(read_pasted(text).columns, LINE)


def test_title_units_and_total_are_accounted_for():
    table = read_pasted("Run 4\n\nt,v\ns,m/s\n" + BODY + "Total,9.75\n")
    assert table.names == ("t (s)", "v (m/s)")
    assert table.lines.tolist() == [5, 6, 7]
    assert table.notes == ("Skipped as not data: lines 1, 8.",)


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("", ("column 1", "column 2")),
        ("A title of five words\n", ("column 1", "column 2")),
        ("# made today\n# t h\n", ("t", "h")),
        ("Data: y x\n", ("y", "x")),
        ("Time (s)  Height (m)\n-----  -----\n", ("Time (s)", "Height (m)")),
        ("Operator Bob\nx y\n", ("x", "y")),
        ('"wave\nlength" "$(ls)"\n', ("wave length", "$(ls)")),
    ],
)
def test_names_come_from_the_header(top, names):
    assert read_pasted(top + "1 2\n3 4\n").names == names


@pytest.mark.parametrize("cell", ["n/a", "", "NaN", "-inf", "#DIV/0!", "about 3", "1_0", "10²"])
@pytest.mark.parametrize("row", range(3))
def test_a_bad_cell_is_a_gap_and_its_column_stays(cell, row):
    cells, expected = ["1", "3", "5"], [1, 3, 5]
    cells[row], expected[row] = cell, nan
    table = read_pasted("x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(cells)))
    assert_array_equal(table.columns, [[0, 1, 2], expected])


@pytest.mark.parametrize("text", ["1,900\n2,2,345\n3,800\n4,700", "1 900\n5\n3 800\n4 700"])
def test_a_row_whose_cells_may_have_shifted_is_unusable(text):
    assert_array_equal(read_pasted(text).columns, [[1, nan, 3, 4], [900, nan, 800, 700]])


def test_a_short_first_row_under_a_header_is_data():
    table = read_pasted("x,y,z\n1,2\n3,4,5\n6,7,8")
    assert_array_equal(table.columns, [[1, 3, 6], [2, 4, 7], [nan, 5, 8]])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("−1.5", -1.5),
        ("(1.5)", -1.5),
        ("1.5-", -1.5),
        ("１２．５", 12.5),
        ("$1,234.5", 1234.5),
        ("1.234,5 €", 1234.5),
        ("1\u00a0234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("12.5%", 12.5),
        ("1.5D+02", 150),
    ],
)
def test_numbers_are_read_however_they_are_dressed(cell, value):
    assert read_pasted(f"1\t{cell}\n2\t0").columns[1].tolist() == [value, 0]


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("x\ty\n1\t1,234\n2\t2,345", 1234, 1.234),
        ('x,y\n1,"1,234"\n2,"2,345"', 1234, 1.234),
        ("x;y\n1;1.234\n2;2.345", 1.234, 1234),
        ("x\ty\n1\t1.234\n2\t950", 1.234, 1234),
    ],
)
def test_a_mark_that_may_be_a_factor_of_1000_is_asked_about(text, point, comma):
    with pytest.raises(Question, match=r"Line 2: “1.234”") as asked:
        read_pasted(text)
    options = [Description(decimal=mark) for mark in ".,"]
    assert sorted(answer["decimal"] for answer in asked.value.answers.values()) == [",", "."]
    assert [read_pasted(text, each).columns[1][0] for each in options] == [point, comma]


@pytest.mark.parametrize(("last", "value"), [("0.5", 1234), ("0,5", 1.234), ("1,234,567", 1234)])
@pytest.mark.parametrize("rows", [2, 6000])
def test_one_telling_cell_anywhere_settles_the_mark(last, value, rows):
    assert read_pasted("1;1,234\n" * rows + f"2;{last}").columns[1][0] == value


@pytest.mark.parametrize("separator", ",\t ")
def test_three_decimals_are_not_mistaken_for_thousands(separator):
    assert read_pasted("1 1.234\n2 2.345".replace(" ", separator)).columns[1][0] == 1.234


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ("t", "σ (Δy)")),
        ("utf-8-sig", ("x", "y")),
        ("utf-16", ("时间", "温度")),
        ("gb18030", ("时间", "温度")),
        ("cp1252", ("T (°C)", "R")),
        ("cp1252", ("Zeit", "Höhe")),
        ("cp1252", ("t (µs)", "Température")),
        ("cp1251", ("Время", "Масса")),
        ("cp1251", ("t", "Ток")),
        ("shift_jis", ("時間(秒)", "電圧(V)")),
        ("shift_jis", ("距離", "高さ")),
        ("utf-16-le", ("time", "y")),
    ],
)
@pytest.mark.parametrize("repeats", [1, 3000])
def test_common_encodings_are_recognised(tmp_path, encoding, names, repeats):
    path = tmp_path / "table.xls"
    path.write_text(",".join(names) + "\n" + BODY * repeats, encoding, newline="\r\n")
    table = read_table(path)
    assert table.names == names
    assert_array_equal(table.columns, np.tile(LINE, repeats))
    assert read_table(path, table.description).names == names


def test_a_byte_order_mark_does_not_make_a_header(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(b"\xef\xbb\xbf0,1\r\n1,3\r\n2,5\r\n")
    assert_array_equal(read_table(path).columns, [[0, 1, 2], [1, 3, 5]])


def test_any_other_encoding_can_be_chosen(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Время,Масса\n" + BODY, "koi8-r")
    assert read_table(path, Description(encoding="koi8-r")).names == ("Время", "Масса")
    with pytest.raises(InputError, match="no encoding called"):
        read_table(path, Description(encoding="hex"))


@pytest.mark.parametrize(
    ("separator", "decimal"), [(",", "."), (";", ","), (" ", ","), ("\t", ".")]
)
@pytest.mark.parametrize("labelled", [False, True])
def test_faults_deep_in_a_long_file_cost_only_their_own_rows(separator, decimal, labelled):
    random = np.random.default_rng(0)
    values = random.integers(-(10**6), 10**6, (12_000, 2)) / 16
    lines, expected = [], {}
    for (x, y), fault in zip(values.tolist(), random.integers(0, 400, len(values)), strict=True):
        cells = [f"{x}", "n/a" if fault == 0 else f"{y}"]
        row = separator.join(["a"] * labelled + cells).replace(".", decimal)
        lines += {1: [""], 2: ["#" + row], 3: ["paused"]}.get(fault, [])
        lines.append(row)
        expected[len(lines)] = (x, nan if fault == 0 else y)
    table = read_pasted("\n".join(lines))
    assert table.lines.tolist() == list(expected)
    assert_array_equal(np.transpose(table.columns), list(expected.values()))


def test_a_long_row_and_a_short_one_do_not_cancel_out():
    table = read_pasted("1,2\n" * 2000 + "3,4,5\n6\n" + "1,2\n" * 2000)
    assert_array_equal(np.array(table.columns)[:, 2000:2002], [[nan, 6], [nan, nan]])


def test_a_column_that_begins_late_is_kept():
    table = read_pasted("x,y,z\n" + "1,2,\n" * 5000 + "1,2,3.5\n")
    assert table.columns[2][-1] == 3.5


def test_subtotals_and_their_total_are_skipped_and_named():
    table = read_pasted(
        "g,x,y\nA,1,5\nA,2,3\nA,4,9\nA Total,7,17\nB,6,2\nB Total,6,2\nGrand Total,13,19"
    )
    assert_array_equal(table.columns, [[1, 2, 4, 6], [5, 3, 9, 2]])
    assert table.notes[0] == "Skipped as not data: lines 5, 7–8."


@pytest.mark.parametrize(
    "xs",
    [[1, 2, 3], [1, 2, 4, 7], [0, 1, 2, 3], [1, 2, 3, 6, 9], [-2, -1, 1, 2, 0], [1, 1, 2, 2, 5, 5]]
    + [[2**i for i in range(n)] for n in (12, 24)],
)
def test_rows_that_add_up_by_chance_are_kept(xs):
    assert read_pasted("".join(f"{x},{2 * x}\n" for x in xs)).columns[0].tolist() == xs


def test_semicolons_settle_a_doubtful_comma_as_the_decimal_mark():
    table = read_pasted("x;y\n1;99,883\n2;99,902")
    assert table.columns[1].tolist() == [99.883, 99.902]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,900\n2,1,200\n3,1,500\n4,1,800", "Line 3 has 3 cells under 2 headings"),
        ("x,y\n0.5,700\n1.5,900\n2.5,1,100", "Line 4 has 3 cells under 2 headings"),
        ("x,y\n" + "1,900\n" * 2000 + "2,1,100\n" * 50, "Line 2,002 has 3 cells"),
        ("mass\n1,5\n2,25", "Line 2 has 2 cells under 1 heading"),
    ],
    ids=["most", "few", "late", "one column"],
)
def test_numbers_split_at_their_commas_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(text)


def test_one_garbled_line_in_a_long_log_costs_only_itself():
    table = read_pasted("x,y\n" + "1,2\n" * 200 + "1,21,2\n")
    assert table.lines[np.isnan(table.columns[1])].tolist() == [202]


def test_percentages_and_plain_numbers_are_not_read_on_one_scale():
    table = read_pasted("x,y\n0,0\n1,10%\n2,0.2\n3,30%")
    assert_array_equal(table.columns[1], [0, 10, nan, 30])


def test_commas_as_both_decimal_mark_and_separator_are_a_message():
    with pytest.raises(InputError, match="both inside the numbers and between"):
        read_pasted("1,5, 4,0\n2,5, 6,0\n3,5, 8,0")
    assert read_pasted("1, 5\n2, 6\n3, 8").columns[1].tolist() == [5, 6, 8]


def test_a_long_text_is_kept_out_of_memory_and_can_be_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_MOST_BYTES_IN_MEMORY", 1000)
    path = tmp_path / "long.csv"
    path.write_text("t,µ\n" + "".join(f"{i}.{0:040},{2 * i}\n" for i in range(50_000)), "utf-8")
    read_table(path)
    tracemalloc.start()
    table = read_table(path)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 0.75 * path.stat().st_size

    path.unlink()
    again = read_again(table, Description(lines=(40_002, None)))
    assert again.columns[1].tolist() == list(range(80_000, 100_000, 2))
