"""From a table to observations."""

from itertools import product
from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from basisgui.core.data.samples import Grid, Scatter
from basisgui.core.errors import InputError
from basisgui.core.tables.columns import choose_layout
from basisgui.core.tables.description import Description
from basisgui.core.tables.layout import Columns, Matrix
from basisgui.core.tables.observe import observe
from basisgui.core.tables.reader import read_pasted, read_table
from basisgui.core.tables.table import Table


def observed(text, **choice):
    table = read_pasted(text)
    return observe(table, choose_layout(table, Description(**choice)))


def table_of(rows):
    columns = tuple(np.array(rows, float).T)
    names = tuple("abcd"[: len(columns)])
    return Table(names, columns, (False,) * len(columns), np.arange(len(rows)) + 1)


def test_unusable_rows_are_dropped_counted_and_named():
    seen = observed("0,1\n1,3\n2,NaN\n3,7\n,9")
    assert_array_equal([*seen.samples.coordinates, seen.samples.values], [[0, 1, 3], [1, 3, 7]])
    assert (seen.skipped, seen.rows.tolist(), seen.domain) == (2, [0, 1, 3], ((0, 3),))
    assert seen.notes == ("Skipped 2 rows without a number: lines 3, 5.",)
    assert (seen.input_names, seen.output_name) == (("x",), "y")


def test_leaving_out_row_numbers_is_said():
    seen = observed("no,day,level\n1,2024-03-01,5\n2,2024-03-02,3")
    assert (seen.input_names, seen.output_name, seen.dates) == (("day",), "level", (True,))
    assert seen.notes == ("Left out as row numbers: “no”.", "Dates count days since 1899-12-30.")


def test_a_column_named_like_sigma_is_offered_and_not_used():
    seen = observed("x,y,err\n0,1,0.1\n1,3,0.2")
    assert (seen.output_name, seen.samples.sigma) == ("y", None)
    assert seen.notes == ("The fit is not weighted; “err” can be chosen as σ.",)


@pytest.mark.parametrize("sigma", ["0", "-1", ""])
def test_a_bad_sigma_names_its_row(sigma):
    with pytest.raises(InputError, match=r"Line 3 \(data row 2\): σ in “s”"):
        observed(f"x,y,s\n0,0,1\n1,0,{sigma}\n2,3,1", sigma="s")


def test_a_value_too_large_to_square_names_its_row():
    with pytest.raises(InputError, match=r"Line 2: 1e\+200"):
        observed("0,1\n1,1e200")


axes = st.lists(st.integers(-50, 50), min_size=2, max_size=4, unique=True)


@given(st.lists(axes, min_size=2, max_size=3), st.randoms())
def test_rows_that_fill_a_grid_in_any_order_become_that_grid(axes, random):
    rows = [(*point, point[0] + 1000 * point[1]) for point in product(*axes)]
    random.shuffle(rows)
    table = table_of(rows)
    seen = observe(table, Columns(inputs=tuple(range(len(axes))), output=len(axes)))
    assert isinstance(seen.samples, Grid)
    assert [x.tolist() for x in seen.samples.coordinates] == [sorted(axis) for axis in axes]
    x, y, *_ = np.meshgrid(*seen.samples.coordinates, indexing="ij")
    assert_array_equal(seen.samples.values, x + 1000 * y)
    assert_array_equal(table.columns[-1][seen.rows], seen.samples.values)


@pytest.mark.parametrize(("last", "sigma"), [((1, 0, 4, 1), None), ((1, 1, 4, 1), 3)])
def test_repeated_points_and_weighted_rows_stay_scattered(last, sigma):
    table = table_of([(0, 0, 1, 1), (0, 1, 2, 1), (1, 0, 3, 1), last])
    assert isinstance(
        observe(table, Columns(inputs=(0, 1), output=2, sigma=sigma)).samples, Scatter
    )


def test_a_missing_value_is_a_hole_and_a_line_of_them_is_outside_the_domain():
    seen = observed("x,y,z\n0,0,1\n0,1,\n1,0,3\n1,1,4\n2,0,\n2,1,")
    assert_array_equal(seen.samples.values, [[1, nan], [3, 4]])
    assert (seen.domain, seen.skipped) == (((0, 1), (0, 1)), 3)


def test_a_matrix_has_its_columns_along_x_and_rising_axes():
    seen = observed(",0,1,2\n1,10,,12\n0,0,1,2")
    assert [x.tolist() for x in seen.samples.coordinates] == [[0, 1, 2], [0, 1]]
    assert_array_equal(seen.samples.values, [[0, 10], [1, nan], [2, 12]])
    assert (seen.input_names, seen.output_name, seen.skipped) == (("x", "y"), "z", 1)
    assert seen.rows.tolist() == [[1, 0]] * 3


def test_a_header_of_numbers_is_never_a_sample():
    seen = observed("t,20,30\n1,5,6\n2,7,8", inputs=["20"], output="30")
    assert (seen.samples.values.tolist(), seen.skipped) == ([6, 8], 0)


def test_a_repeated_coordinate_cannot_be_an_axis():
    with pytest.raises(InputError, match=r"first row .* 1 twice"):
        observe(table_of([(1, 1), (2, 3), (4, 5)]), Matrix(x_in_first_row=True))


@pytest.mark.parametrize(
    ("name", "choice", "layout", "count"),
    [
        ("sunspots.csv", {}, {"delimiter": ",", "skiprows": 1}, 309),
        ("co2_mm_mlo.txt", {"inputs": ["3"], "output": "4"}, {"usecols": (2, 3)}, 788),
        ("ENSO.dat", {"inputs": ["2"], "output": "1"}, {"skiprows": 60, "usecols": (1, 0)}, 168),
        ("nist/filip.csv", {}, {"delimiter": ",", "skiprows": 1}, 82),
    ],
)
def test_public_series_match_numpy_told_the_layout(reference_data, name, choice, layout, count):
    table = read_table(reference_data / name)
    samples = observe(table, choose_layout(table, Description(**choice))).samples
    expected = np.loadtxt(reference_data / name, unpack=True, encoding="utf-8", **layout)
    assert_array_equal([*samples.coordinates, samples.values], expected)
    assert samples.count == count


def test_the_volcano_is_a_matrix(reference_data):
    table = read_table(reference_data / "volcano.csv")
    heights = np.loadtxt(reference_data / "volcano.csv", delimiter=",", skiprows=1)
    assert_array_equal(observe(table, choose_layout(table)).samples.values, heights.T)
